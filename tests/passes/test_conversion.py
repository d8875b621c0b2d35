import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xdsl.dialects.builtin import f32, i32
from xdsl.ir import Block

import mlirnb
from tests.support import RATIO, execute

CAST = "builtin.unrealized_conversion_cast"


def values(*types):
    return Block(arg_types=types).args


def test_lookups_follow_each_value_and_then_the_vector():
    whole, a, b, a0, a1, rebuilt = values(f32, i32, f32, i32, i32, f32)
    mapping = mlirnb.ValueMapping()
    assert mapping.lookup_or_null([whole]) is None and mapping.lookup_or_default([whole]) == (whole,)
    mapping.map([whole], [a, b])
    mapping.map([a], [a0, a1])
    assert mapping.lookup_or_default([whole]) == (a0, a1, b)
    assert mapping.lookup_or_default([whole], [i32, f32]) == (a, b)
    assert mapping.lookup_or_default([whole], [i32]) == (a0, a1, b) and mapping.lookup_or_null([whole], [i32]) is None
    mapping.map([a0, a1, b], [rebuilt])
    assert mapping.lookup_or_null([whole], [f32]) == (rebuilt,) and mapping.is_mapped_to(a1)
    with pytest.raises(mlirnb.Error, match="cycle"):
        mapping.map([rebuilt], [whole])
    mapping.erase([a])
    assert mapping.lookup_or_default([whole]) == (a, b) and not mapping.is_mapped_to(a1)
    mapping.map([b], [])
    assert mapping.lookup_or_null([b]) == ()


@given(st.lists(st.tuples(st.integers(0, 7), st.lists(st.integers(0, 7), max_size=3)), max_size=12))
def test_the_deepest_values_are_the_leaves_of_the_replacement_tree(steps):
    pool, mapping, tree = values(*[i32] * 8), mlirnb.ValueMapping(), {}

    def reaches(number, goal):
        return number == goal or any(reaches(child, goal) for child in tree.get(number, ()))

    def leaves(number):
        return [leaf for child in tree[number] for leaf in leaves(child)] if number in tree else [pool[number]]

    for old, new in steps:
        if any(reaches(child, old) for child in new):
            with pytest.raises(mlirnb.Error):
                mapping.map([pool[old]], [pool[child] for child in new])
        else:
            mapping.map([pool[old]], [pool[child] for child in new])
            tree[old] = new
    for number, value in enumerate(pool):
        assert list(mapping.lookup_or_default([value])) == leaves(number)
        assert mapping.is_mapped_to(value) == any(number in children for children in tree.values())


@given(st.integers(0, 10_000))
def test_materializations_dominate_their_uses_and_are_shared(seed):
    """Tuples are built from values of many blocks and regions. MLIR's verifier checks dominance as it prints."""
    rng, lines, numbers = random.Random(seed), [], iter(range(1000))

    def block(scalars, pairs, depth):
        for _ in range(rng.randint(2, 5)):
            n, kind = next(numbers), rng.randrange(5)
            if kind == 0:
                lines.append(f'%s{n} = "my.make"() : () -> i32')
                scalars = [*scalars, f"%s{n}"]
            elif kind == 1:
                lines.append(
                    f"%p{n} = {CAST} {rng.choice(scalars)}, {rng.choice(scalars)} : i32, i32 to tuple<i32, i32>"
                )
                pairs = [*pairs, f"%p{n}"]
            elif kind == 2 and depth < 2:
                lines.append("scf.if %c {")
                block(scalars, pairs, depth + 1)
                lines.append("}")
            elif kind == 3 and not depth:
                lines.append(f"cf.br ^b{n}({rng.choice(scalars)} : i32)\n^b{n}(%a{n}: i32):")
                scalars = [*scalars, f"%a{n}"]
            else:
                lines.append(f'"my.use"({rng.choice(pairs)}) : (tuple<i32, i32>) -> ()')

    block(["%x"], ["%pair"], 0)
    source = "\n".join(["func.func @f(%c: i1, %x: i32, %pair: tuple<i32, i32>) {", *lines, "return\n}"])
    result = mlirnb.mlir(source, ["decompose-tuples"])
    inputs = [tuple(op.operands) for op in result.module.walk() if op.name == CAST]
    assert result.ir.count("my.use") == source.count("my.use") and len(inputs) == len(set(inputs))


EDGES = [0, 1, -1, 31, 32, 2**31, 2**32 - 1, 2**32, 2**63 - 1, -(2**63), 0x123456789ABCDEF]
BINARY = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxui", "shli", "shrui", "shrsi"]


@pytest.mark.parametrize(
    "operation",
    [*BINARY, *(f"cmpi {p}," for p in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"])],
)
def test_split_integers_compute_the_same(operation):
    step = f"%r = arith.{operation} %a, %b : i64"
    if operation.startswith("cmpi"):
        step = f"%t = arith.{operation} %a, %b : i64\n%r = arith.extsi %t : i1 to i64"
    seconds = [0, 1, 31, 32, 33, 63] if operation.startswith("sh") else EDGES
    pairs = [(a, b) for a in EDGES for b in seconds]
    calls = "\n".join(
        f"%a{n} = arith.constant {a} : i64\n%b{n} = arith.constant {b} : i64\n%h{n + 1} = call @mix(%h{n}, %a{n}, %b{n}) : (i32, i64, i64) -> i32"
        for n, (a, b) in enumerate(pairs)
    )
    source = f"""func.func @mix(%h: i32, %a: i64, %b: i64) -> i32 {{
      {step}
      %half = arith.constant 32 : i64
      %k = arith.constant 33 : i32
      %top = arith.shrui %r, %half : i64
      %high = arith.trunci %top : i64 to i32
      %low = arith.trunci %r : i64 to i32
      %s = arith.addi %h, %high : i32
      %m = arith.muli %s, %k : i32
      %x = arith.xori %m, %low : i32
      return %x : i32
    }}
    func.func @main() -> i32 {{\n%h0 = arith.constant 1 : i32\n{calls}\nreturn %h{len(pairs)} : i32\n}}"""
    converted = mlirnb.mlir(source, ["split-wide-ints"]).ir
    assert "i64" not in converted and execute(converted) == execute(source)


CONTROL_FLOW = """
func.func private @outside(i64 {my.mark}) -> i64
func.func @flow(%a: i64, %c: i1, %k: i32, %i: index) -> i64 {
  %f = func.constant @outside : (i64) -> i64
  %called = func.call_indirect %f(%a) : (i64) -> i64
  %w = scf.while (%x = %called) : (i64) -> i64 {
    scf.condition(%c) %x : i64
  } do {
  ^bb0(%y: i64):
    %z = scf.if %c -> i64 { scf.yield %y : i64 } else { scf.yield %a : i64 }
    scf.yield %z : i64
  }
  %s = scf.index_switch %i -> i64 case 1 { scf.yield %w : i64 } default { scf.yield %a : i64 }
  cf.cond_br %c, ^one(%s : i64), ^two(%k, %a : i32, i64)
^one(%p: i64):
  cf.switch %k : i32, [default: ^one(%p : i64), 1: ^two(%k, %p : i32, i64), 2: ^one(%a : i64)]
^two(%n: i32, %q: i64):
  return %q : i64
}"""


def test_signatures_and_control_flow_need_no_pattern():
    ir = mlirnb.mlir(CONTROL_FLOW, ["split-wide-ints{partial=false}"]).ir
    assert "i64" not in ir and "@outside(i32 {my.mark}, i32 {my.mark})" in ir


def test_a_tuple_of_wide_integers_becomes_four_in_one_conversion():
    source = f"""func.func private @use(tuple<i64, i64>)
    func.func @f(%t: tuple<i64, i64>) {{
      %a, %b = {CAST} %t : tuple<i64, i64> to i64, i64
      %sum = arith.addi %a, %b : i64
      %pair = {CAST} %sum, %b : i64, i64 to tuple<i64, i64>
      call @use(%pair) : (tuple<i64, i64>) -> ()
      return
    }}"""
    result = mlirnb.mlir(source, ["decompose-tuples{split-wide-ints}"])
    assert "call @use(%sum.lo, %sum.hi, %t.1.lo, %t.1.hi)" in result.ir and CAST not in result.ir
    assert "└ %t.1 : i64 becomes 2 values" in result.to_text()


def test_nested_and_empty_tuples_of_stablehlo():
    source = """func.func @f(%x: tensor<f32>) -> (tensor<f32>, tuple<>) {
      %none = stablehlo.tuple : tuple<>
      %inner = stablehlo.tuple %x, %none : tuple<tensor<f32>, tuple<>>
      %outer = stablehlo.tuple %none, %inner : tuple<tuple<>, tuple<tensor<f32>, tuple<>>>
      %back = stablehlo.get_tuple_element %outer[1] : (tuple<tuple<>, tuple<tensor<f32>, tuple<>>>) -> tuple<tensor<f32>, tuple<>>
      %y = stablehlo.get_tuple_element %back[0] : (tuple<tensor<f32>, tuple<>>) -> tensor<f32>
      "my.use"(%none) : (tuple<>) -> ()
      return %y, %none : tensor<f32>, tuple<>
    }"""
    ir = mlirnb.mlir(source, ["decompose-tuples"]).ir
    assert "return %x : tensor<f32>" in ir and f"{CAST} to tuple<>" in ir and "stablehlo" not in ir


def test_what_cannot_be_split_stays_behind_explained_casts():
    reasons = [str(remark.reason) for remark in mlirnb.mlir(RATIO, ["split-wide-ints"]).remarks]
    assert len(reasons) == 3 and all("no pattern for arith.divui" in reason for reason in reasons)
    assert "the arith.divui on line 3 still wants i64" in reasons[0]


def test_a_failed_conversion_names_what_is_missing_and_changes_nothing():
    result = mlirnb.mlir(RATIO)
    with pytest.raises(
        mlirnb.Error, match=r"2:\d+: .*'arith.xori': %a is i64 and must become i32, i32, but there is no pattern"
    ):
        mlirnb.Conversion("halves", {"i64": ["i32", "i32"]}).apply(result.module)
    assert mlirnb.mlir(result.module).ir == mlirnb.mlir(RATIO).ir


def test_own_materializations_replace_casts():
    converter = mlirnb.TypeConverter(
        {"complex<f32>": ["f32", "f32"]},
        source=lambda builder, parts, types: [builder.value("complex.create", *parts, type=types[0])],
        target=lambda builder, whole, types: [
            builder.value(f"complex.{part}", *whole, type="f32") for part in ("re", "im")
        ],
    )
    mlirnb.register(mlirnb.Conversion("parts", converter, partial=True))
    source = "func.func @f(%z: complex<f32>) -> complex<f32> {\n%w = complex.mul %z, %z : complex<f32>\nreturn %w : complex<f32>\n}"
    ir = mlirnb.mlir(source, ["parts"]).ir
    assert ir.count("complex.create") == 1 and "complex.im %w" in ir and CAST not in ir


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        (lambda op, operands, builder: operands[0], "one list of values for each result"),
        (lambda op, operands, builder: [operands[0][:1]], "must replace %mixed by a list of i32, i32"),
        (lambda op, operands, builder: operands[5], "IndexError"),
        (lambda op, operands, builder: None, "declined"),
    ],
)
def test_a_faulty_pattern_is_named(pattern, words):
    conversion = mlirnb.Conversion("faulty", {"i64": ["i32", "i32"]})
    conversion.pattern("arith.xori")(pattern)
    with pytest.raises(mlirnb.Error, match=words):
        conversion.apply(mlirnb.mlir(RATIO).module)
