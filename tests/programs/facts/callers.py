"""Private functions that hand their buffers to each other, in LLVM IR and in MLIR."""

from typing import NamedTuple

from tests.programs.facts.control import loop, total_of

PARAMETERS = ["%a", "%b", "%c"]


class Call(NamedTuple):
    callee: int
    arguments: list
    is_indirect: bool


def call_graph(rng, own_buffers):
    """For each of three functions, its one call, which may be recursive. Then the calls that start it all."""

    def call(buffers):
        arguments = rng.sample(buffers, 3) if rng.random() < 0.85 else rng.choices(buffers, k=3)
        return Call(rng.randrange(3), arguments, is_indirect=rng.random() < 0.1)

    return [call([*PARAMETERS, "%local"]) for _ in range(3)], [call(own_buffers) for _ in range(2)]


def private_functions(rng, name):
    inner, outer = call_graph(rng, ["@first", "@second", "%one", "%other"])

    def spelt(call, depth):
        arguments = ", ".join(f"ptr {argument}" for argument in call.arguments)
        return f"{f'%address{call.callee}' if call.is_indirect else f'@{name}{call.callee}'}({arguments}, i32 {depth})"

    def addresses(calls):
        taken = {call.callee for call in calls if call.is_indirect}
        return "\n".join(f"%address{callee} = freeze ptr @{name}{callee}" for callee in sorted(taken))

    texts = []
    for number, call in enumerate(inner):
        read, written = rng.sample([*PARAMETERS, "@first"], 2)
        body = loop("icmp ult i32 %i, 9", f"%x = load i32, ptr {read}", after=f"store i32 %total, ptr {written}")
        recursion = f"""%local = alloca i32
        store i32 %total, ptr %local
        {addresses([call])}
        %less = sub i32 %depth, 1
        %is_done = icmp eq i32 %depth, 0
        br i1 %is_done, label %done, label %deeper
        deeper:
        %rest = call i32 {spelt(call, "%less")}
        %both = xor i32 %total, %rest
        ret i32 %both
        done:
        ret i32 %total"""
        header = f"define internal i32 @{name}{number}(ptr %a, ptr %b, ptr %c, i32 %depth)"
        texts.append(f"{header} {body.replace('ret i32 %total', recursion)}")
    prologue = "%one = alloca i32\n%other = alloca i32\nstore i32 1, ptr %one\nstore i32 2, ptr %other\n"
    top = total_of([spelt(call, 4) for call in outer], prologue + addresses(outer))
    return "\n".join([*texts, f"define i32 @{name}() {top}"])


def private_mlir_functions(rng):
    """A whole program."""
    buffers = ["%one", "%two", "%three", "%four"]
    inner, outer = call_graph(rng, buffers)
    signature = "(memref<i32>, memref<i32>, memref<i32>, i32) -> i32"

    def spelt(result, call, depth):
        arguments = f"({', '.join(call.arguments)}, {depth}) : {signature}"
        if not call.is_indirect:
            return f"{result} = func.call @f{call.callee}{arguments}"
        address = f"{result}_address = func.constant @f{call.callee} : {signature}"
        return f"{address}\n{result} = func.call_indirect {result}_address{arguments}"

    texts = []
    for number, call in enumerate(inner):
        read, written = rng.sample(PARAMETERS, 2)
        texts.append(f"""
func.func private @f{number}(%a: memref<i32>, %b: memref<i32>, %c: memref<i32>, %depth: i32) -> i32 {{
  %unit = arith.constant 1 : i32
  %total = affine.for %i = 0 to 3 iter_args(%sum = %depth) -> i32 {{
    %x = affine.load {read}[] : memref<i32>
    %more = arith.addi %sum, %x : i32
    affine.store %more, {written}[] : memref<i32>
    affine.yield %more : i32
  }}
  %local = memref.alloca() : memref<i32>
  affine.store %total, %local[] : memref<i32>
  %goes_on = arith.cmpi sgt, %depth, %unit : i32
  %result = scf.if %goes_on -> i32 {{
    %less = arith.subi %depth, %unit : i32
    {spelt("%rest", call, "%less")}
    %both = arith.xori %total, %rest : i32
    scf.yield %both : i32
  }} else {{
    scf.yield %total : i32
  }}
  return %result : i32
}}""")
    made = [f"{b} = memref.alloca() : memref<i32>\naffine.store %depth, {b}[] : memref<i32>" for b in buffers]
    calls = [spelt(f"%r{at}", call, "%depth") for at, call in enumerate(outer)]
    main = ["%depth = arith.constant 5 : i32", *made, *calls, "%r = arith.addi %r0, %r1 : i32", "return %r : i32"]
    return "\n".join([*texts, "func.func @main() -> i32 {", *main, "}\n"])
