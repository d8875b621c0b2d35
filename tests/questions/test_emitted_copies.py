"""The Buffers view counts the copies in the IR that One-Shot Bufferize emits, and gives each its line and reason."""

import random
import re

import pytest

import mlirnb
from tests.support import UPDATE

OPTIONS = "bufferize-function-boundaries allow-return-allocs-from-loops allow-unknown-ops"
IDENTITY = "function-boundary-type-conversion=identity-layout-map"
T, HALF, GRID = "tensor<8xf32>", "tensor<4xf32>", "tensor<2x4xf32>"
ARGUMENTS = f"%t: {T}, %u: {T}, %half: {HALF}, %grid: {GRID}, %s: f32, %i: index, %c: i1"


def function(body, result=T):
    """The body starts on line 2, and defines `%r`."""
    return f"func.func @f({ARGUMENTS}) -> {result} {{\n{body}\nreturn %r : {result}\n}}\n"


def bufferized(source, options=""):
    return mlirnb.mlir(source, [f"one-shot-bufferize{{{OPTIONS} {options}}}"])


def view(result, **options):
    return result.to_dict("buffers", **options)["views"]["buffers"]


def copy_rows(result):
    return {row["line"]: row for row in view(result)["rows"] if "copies" in row["margin"]}


def headline_count(result):
    return int(re.match(r"\d*", view(result)["headline"])[0] or 0)


KINDS = {
    "insert_slice": (
        function(f"%r = tensor.insert_slice %half into %t[%i] [4] [1] : {HALF} into {T}"),
        {2: ("copies 16 B", "copy of %half into a slice")},
    ),
    "insert_slice into a tensor that is still read": (
        function(
            f"%r = tensor.insert_slice %half into %t[%i] [4] [1] : {HALF} into {T}\n"
            f"%x = tensor.extract %t[%i] : {T}\nvector.print %x : f32"
        ),
        {2: ("copies 32 B, copies 16 B", "line 3 still reads.* copy of %half into")},
    ),
    "parallel_insert_slice": (
        function(
            f"%r = scf.forall (%k) in (2) shared_outs(%o = %t) -> {T} {{\nscf.forall.in_parallel {{\n"
            f"tensor.parallel_insert_slice %half into %o[%k] [4] [2] : {HALF} into {T}\n}}\n}}"
        ),
        {4: ("copies 16 B × 2", "copy of %half into a slice")},
    ),
    "pad": (
        function(
            f"%r = tensor.pad %half low[2] high[2] {{\n^bb0(%k: index):\ntensor.yield %s : f32\n}} : {HALF} to {T}"
        ),
        {2: ("copies 16 B, allocates 32 B", "new buffer and copies %half")},
    ),
    "concat": (
        function(f"%r = tensor.concat dim(0) %t, %half : ({T}, {HALF}) -> tensor<12xf32>", "tensor<12xf32>"),
        {2: ("copies 32 B, copies 16 B, allocates 48 B", "copies %t into it.* copies %half into it")},
    ),
    "collapse_shape": (
        function(f"%r = tensor.collapse_shape %grid [[0, 1]] : {GRID} into {T}"),
        {2: ("copies 32 B", r"%grid is memref<2x4xf32, strided.*contiguous copy")},
    ),
    "materialize_in_destination": (
        function(f"%r = bufferization.materialize_in_destination %u in %t : ({T}, {T}) -> {T}"),
        {2: ("copies 32 B", "copy of %u into %t")},
    ),
    "alloc_tensor": (
        function(f"%r = bufferization.alloc_tensor() copy(%t) : {T}"),
        {2: ("copies 32 B", "asks for a copy of %t")},
    ),
    "a view that is not in place": (
        function(
            f"%part = tensor.extract_slice %t[0] [4] [1] : {T} to {HALF}\n"
            f"%r = tensor.insert %s into %part[%i] : {HALF}\n%x = tensor.extract %t[%i] : {T}\nvector.print %x : f32",
            HALF,
        ),
        {2: ("copies 16 B", "line 4 still reads")},
    ),
    "the yield of a for loop": (
        function(f"%r = scf.for %k = %i to %i step %i iter_args(%a = %t) -> {T} {{\nscf.yield %u : {T}\n}}"),
        {3: ("copies 32 B on every trip", "would carry %u's buffer")},
    ),
    "the condition of a while loop": (
        function(
            f"%r = scf.while (%a = %t) : ({T}) -> {T} {{\nscf.condition(%c) %u : {T}\n}} do {{\n"
            f"^bb0(%b: {T}):\nscf.yield %b : {T}\n}}"
        ),
        {3: ("copies 32 B on every trip", "both regions, so %u is copied")},
    ),
    "a buffer of another layout": (
        function(
            f"%m = bufferization.to_buffer %t read_only : {T} to memref<8xf32>\n%r = memref.load %m[%i] : memref<8xf32>",
            "f32",
        ),
        {2: ("copies 32 B", "needs memref<8xf32>, but %t is memref<8xf32, strided")},
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_copy_is_on_its_line(kind):
    source, expected = KINDS[kind]
    result = mlirnb.mlir(source)
    rows = copy_rows(result)
    assert headline_count(result) == bufferized(source).ir.count("memref.copy")
    assert {line: row["margin"] for line, row in rows.items()} == {line: pair[0] for line, pair in expected.items()}
    for line, (_, reason) in expected.items():
        assert re.search(reason, " ".join(rows[line]["notes"]))


def test_a_copy_for_a_function_boundary_is_at_the_call_or_return():
    source = function(
        f"%r = tensor.extract_slice %t[0] [4] [2] : {T} to {HALF}\ncall @g(%s, %r) : (f32, {HALF}) -> ()", HALF
    )
    rows = copy_rows(bufferized(source + f"func.func @g(%s: f32, %a: {HALF}) {{\nreturn\n}}", IDENTITY))
    assert list(rows) == [3, 4]
    assert all("needs memref<4xf32>, but %r is memref<4xf32, strided<[2]>>" in row["notes"][0] for row in rows.values())


def test_a_reshaping_that_needs_no_copy_shows_none():
    assert view(bufferized(KINDS["collapse_shape"][0], IDENTITY))["headline"].startswith("No copy.")


def test_a_copied_reshaping_does_not_share_its_buffer():
    report = mlirnb.mlir(KINDS["collapse_shape"][0]).report("buffers")
    badges = next(row.badges for row in report.rows if "collapse_shape" in row.text)
    assert badges["%r"] != badges["%grid"]


def test_a_slice_that_is_computed_in_place_says_what_removes_its_copy():
    source = function(
        f"%part = tensor.extract_slice %t[%i] [4] [1] : {T} to {HALF}\n"
        f"%new = linalg.fill ins(%s : f32) outs(%part : {HALF}) -> {HALF}\n"
        f"%r = tensor.insert_slice %new into %t[%i] [4] [1] : {HALF} into {T}"
    )
    (fix,) = mlirnb.mlir(source).fixes()
    assert "canonicalize,cse,canonicalize as the last passes (checked: 1 → 0 copies" in str(fix.advice)
    assert not mlirnb.mlir(KINDS["insert_slice"][0]).fixes()


def test_ops_that_share_a_line_keep_their_own_copies():
    source = function(
        f"%e = tensor.insert %s into %t[%i] : {T} %r = tensor.insert_slice %half into %e[0] [4] [1] : {HALF} into {T}"
    )
    (row,) = copy_rows(mlirnb.mlir(source)).values()
    assert "insert_slice" in row["text"]


@pytest.mark.parametrize("option", ["copy-before-write", "no-analysis-func-filter=f"])
def test_copies_that_an_option_forces(option):
    result = bufferized(function(f"%r = tensor.insert %s into %t[%i] : {T}"), option)
    assert "switch the analysis off" in copy_rows(result)[2]["notes"][0]
    assert [copy.cause for copy in result.bufferization().copies] == ["option"]


def test_a_pass_that_only_analyses_is_still_counted():
    assert headline_count(bufferized(UPDATE, "test-analysis-only print-conflicts")) == 1


def test_a_copy_that_the_input_asks_for_is_named():
    source = function(f"%r = linalg.copy ins(%u : {T}) outs(%t : {T}) -> {T}")
    assert "leaves out the linalg.copy on line 2" in view(mlirnb.mlir(source))["headline"]


def test_ops_that_the_filter_leaves_are_not_called_impossible_to_bufferize():
    source = function(f"%r = tensor.insert %s into %t[%i] : {T}")
    filtered = "one-shot-bufferize{dialect-filter=arith allow-unknown-ops}"
    for later in ([], [f"one-shot-bufferize{{{OPTIONS}}}"]):
        headline = view(mlirnb.mlir(source, [filtered, *later]))["headline"]
        assert headline.startswith("This pass does not bufferize 1 op")
        assert "dialect-filter excludes" in headline and "Lower" not in headline
        assert ("again later" in headline) == bool(later)


def test_ops_that_later_passes_bufferize_are_not_called_impossible_to_bufferize():
    source = function(f"%r = math.exp %t : {T}")
    passes = [
        "one-shot-bufferize{allow-unknown-ops}",
        "convert-elementwise-to-linalg",
        f"one-shot-bufferize{{{OPTIONS}}}",
    ]
    headline = view(mlirnb.mlir(source, passes))["headline"]
    assert "cannot" not in headline and "Lower" not in headline


def test_ops_that_cannot_be_bufferized_are_named_and_nothing_is_counted():
    source = function(f'%a = "my.op"(%t) : ({T}) -> {T}\n%b = math.exp %a : {T}\n%r = arith.addf %a, %b : {T}') + UPDATE
    result = mlirnb.mlir(source)
    headline = view(result)["headline"]
    assert headline.startswith("3 ops cannot be bufferized, so there is no count")
    assert "my.op, math.exp and arith.addf" in headline
    assert list(copy_rows(result)) == [8]
    assert view(result, function="update")["headline"].startswith("1 copy, 4 KiB.")


def test_a_nested_module_is_not_counted():
    assert (
        "does not enter nested modules" in view(mlirnb.mlir(f"module {{ module @inner {{ {UPDATE} }} }}"))["headline"]
    )


def test_function_boundaries_that_stay_on_tensors_do_not_stop_the_count():
    result = mlirnb.mlir(UPDATE, ["one-shot-bufferize"])
    assert headline_count(result) == result.ir.count("memref.copy") == 1


def test_a_failure_after_the_analysis_gives_no_count():
    report = view(
        mlirnb.mlir(
            function(
                f"%m = arith.constant dense<true> : tensor<8xi1>\n%r = arith.select %m, %t, %u : tensor<8xi1>, {T}"
            )
        )
    )
    assert re.match(r"Bufferization fails, so there is no count of copies\. 3:\d+: .*only i1", report["headline"])
    assert [row["line"] for row in report["rows"]] == [3]


def test_a_saving_is_counted_on_the_emitted_ir():
    source = KINDS["insert_slice into a tensor that is still read"][0].replace("vector.print %x : f32", "")
    result = mlirnb.mlir(source)
    assert "(checked: 2 → 1 copies" in str(result.fixes()[0].advice)
    assert bufferized(result.report("buffers").offer[1]()).ir.count("memref.copy") == 1


def test_a_move_says_which_ir_it_was_checked_on():
    assert "In the IR after cse, move %old above %new" in mlirnb.mlir(UPDATE, ["cse"]).to_text("buffers")


def random_function(rng):
    tensors, lines = ["%t", "%u"], []
    for n in range(rng.randrange(3, 9)):
        a, b = rng.choice(tensors), rng.choice(tensors)
        part = f"%p{n} = tensor.extract_slice {a}[%i] [4] [1] : {T} to {HALF}\n"
        choices = [
            f"%v{n} = tensor.insert %s into {a}[%i] : {T}",
            f"%v{n} = linalg.fill ins(%s : f32) outs({a} : {T}) -> {T}",
            f"%v{n} = arith.select %c, {a}, {b} : {T}",
            f"%v{n} = tensor.empty() : {T}",
            f"%v{n} = bufferization.alloc_tensor() copy({a}) : {T}",
            f"%v{n} = func.call @g({a}, {b}, %s, %i) : ({T}, {T}, f32, index) -> {T}",
            f"{part}%v{n} = tensor.insert_slice %p{n} into {b}[0] [4] [1] : {HALF} into {T}",
            f"{part}%v{n} = tensor.concat dim(0) %p{n}, %half : ({HALF}, {HALF}) -> {T}",
            f"%p{n} = tensor.expand_shape {a} [[0, 1]] output_shape [2, 4] : {T} into {GRID}\n"
            f"%v{n} = tensor.collapse_shape %p{n} [[0, 1]] : {GRID} into {T}",
            f"%v{n} = scf.if %c -> {T} {{\nscf.yield {a} : {T}\n}} else {{\nscf.yield {b} : {T}\n}}",
            f"%v{n} = scf.for %k = %i to %i step %i iter_args(%a = {a}) -> {T} {{\n"
            f"%w = tensor.insert %s into {rng.choice(['%a', b])}[%k] : {T}\nscf.yield {rng.choice(['%w', b])} : {T}\n}}",
        ]
        lines.append(rng.choice(choices))
        tensors.append(f"%v{n}")
    lines += [f"%x{n} = tensor.extract {rng.choice(tensors)}[%i] : {T}\nvector.print %x{n} : f32" for n in range(2)]
    callee = f"""func.func @g(%a: {T}, %b: {T}, %s: f32, %i: index) -> {T} {{
      %r = tensor.insert %s into %b[%i] : {T}
      return %r : {T}
    }}"""
    return function("\n".join(lines).replace(tensors[-1], "%r")) + callee


@pytest.mark.parametrize("options", ["", IDENTITY])
def test_random_programs_have_a_line_and_a_reason_for_each_emitted_copy(options):
    for seed in range(30):
        result = bufferized(random_function(random.Random(seed)), options)
        rows = view(result)["rows"]
        shown = sum(row["margin"].count("copies") for row in rows)
        assert headline_count(result) == shown == result.ir.count("memref.copy"), seed
        assert not [note for row in rows for note in row["notes"] if "no reason" in note], seed
