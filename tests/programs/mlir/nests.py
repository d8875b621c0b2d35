"""Loop nests of arbitrary statements over overlapping buffers."""

from tests.programs.mlir import buffers, control
from tests.programs.mlir.buffers import ANY, FLAT, LOCAL
from tests.programs.mlir.kernel import N, X

MAX_DEPTH = 3
CALLEES = f"""
func.func private @pure(%x: i32) -> i32 {{
  %y = arith.muli %x, %x : i32
  return %y : i32
}}
func.func private @peek(%m: {ANY}) -> i32 {{
  %v = affine.load %m[1] : {ANY}
  return %v : i32
}}
func.func private @poke(%m: {ANY}, %v: i32) {{
  affine.store %v, %m[2] : {ANY}
  return
}}
func.func private @tick(%depth: i32) {{
  %one = arith.constant 1 : i32
  %more = arith.cmpi sgt, %depth, %one : i32
  scf.if %more {{
    %less = arith.subi %depth, %one : i32
    func.call @tick(%less) : (i32) -> ()
  }} else {{
    %g = memref.get_global @flat : {FLAT}
    %v = affine.load %g[1] : {FLAT}
    %w = arith.addi %v, %one : i32
    affine.store %w, %g[1] : {FLAT}
  }}
  return
}}
"""


def any_buffer(kernel):
    return kernel.rng.choice(kernel.scope.buffers)


def load(kernel):
    kernel.observe(kernel.load(*buffers.address(kernel)))


def store(kernel):
    kernel.store(kernel.any_value(), *buffers.address(kernel))


def compute(kernel):
    kernel.observe(kernel.arith(kernel.rng.choice(["addi", "muli", "xori"]), kernel.any_value(), kernel.any_value()))


def divide(kernel):
    divisor = kernel.unknown("i32", 3, 0) if kernel.scope.guarded else 7
    operation = kernel.rng.choice(["divsi", "remsi", "divui", "floordivsi"])
    kernel.observe(kernel.arith(operation, kernel.any_value(), divisor))


def reading_call(kernel):
    if kernel.chance(0.5):
        kernel.observe(kernel.call("pure", kernel.any_value()))
    else:
        kernel.observe(kernel.call("peek", any_buffer(kernel)))


def writing_call(kernel):
    signature = f"({ANY}, i32) -> ()"
    operands = f"({any_buffer(kernel)}, {kernel.any_value()}) : {signature}"
    match kernel.rng.randrange(3):
        case 0:
            kernel.write(f"func.call @poke{operands}")
        case 1:
            kernel.write(f"func.call_indirect {kernel.once(f'func.constant @poke : {signature}', signature)}{operands}")
        case 2:
            kernel.write(f"func.call @tick({kernel.constant(7, 'i32')}) : (i32) -> ()")


def bulk_write(kernel):
    match kernel.rng.randrange(3):
        case 0:
            kernel.write(f"linalg.copy ins({any_buffer(kernel)} : {ANY}) outs({any_buffer(kernel)} : {ANY})")
        case 1:
            kernel.write(f"linalg.fill ins({kernel.any_value()} : i32) outs({any_buffer(kernel)} : {ANY})")
        case 2:
            source, target = kernel.rng.sample([buffers.flat(kernel), LOCAL], 2)
            kernel.write(f"memref.copy {source}, {target} : {FLAT} to {FLAT}")


def view(kernel):
    kernel.scope.buffers += (buffers.new_buffer(kernel),)


def branch(kernel):
    with control.guard(kernel) if kernel.chance(0.4) else control.branch(kernel, kernel.any_condition()):
        block(kernel)


def loop(kernel):
    lower, upper = kernel.rng.choice([(0, 4), (0, 3), (1, 4), (2, 4), (2, 2), (0, N), (0, N)])
    steps = control.Steps(lower, upper, kernel.rng.choice([1, 1, 2]))
    if kernel.chance(0.15):
        parallel_loop(kernel, steps)
        return
    swapped = kernel.rng.choices(kernel.scope.buffers, k=kernel.rng.choice([0, 0, 0, 2]))
    with control.loop(kernel, steps, carried=swapped) as trip:
        kernel.scope.buffers += tuple(trip.carried)
        body(kernel, steps, trip.counter)
        trip.carried.reverse()


def parallel_loop(kernel, steps):
    """It is lowered to a plain loop, so its result is repeatable."""
    counter = kernel.fresh("index")
    lower, upper, step = steps.values(kernel)
    kernel.write(f"scf.parallel ({counter}) = ({lower}) to ({upper}) step ({step}) {{")
    with kernel.nested(total=X, allows_blocks=False):
        body(kernel, steps, counter)
        kernel.store(kernel.scope.total, LOCAL, counter)
    kernel.write("}")


def body(kernel, steps, counter):
    kernel.scope.counters += (counter,)
    if steps.upper in (N, steps.lower):
        kernel.scope.guarded = True
    block(kernel)


PLAIN = {load: 8, store: 4, compute: 2, divide: 2, reading_call: 1, writing_call: 1, bulk_write: 1, view: 1}
NESTING = {branch: 2, loop: 3}


def block(kernel):
    weights = PLAIN | NESTING if kernel.scope.depth < MAX_DEPTH else PLAIN
    for statement in kernel.rng.choices(list(weights), weights.values(), k=kernel.rng.randint(1, 5)):
        statement(kernel)


def window_argument(caller, trips):
    return buffers.window(caller, caller.rng.choice([buffers.flat, buffers.flat, buffers.rows])(caller))


def nests(kernel):
    kernel.callees.append(CALLEES)
    kernel.scope.buffers = (kernel.parameter(ANY, window_argument), kernel.parameter(ANY, window_argument))
    kernel.scope.values += (kernel.constant(7, "i32"),)
    for _ in range(3):
        view(kernel)
    loop(kernel)
    loop(kernel)
