"""Loops and guards, each in every form that MLIR has for it. What their bodies observe reaches the checksum."""

from contextlib import contextmanager
from dataclasses import dataclass

from tests.programs.mlir.kernel import N, Value, X, declared, names, typed, types


@dataclass(frozen=True)
class Steps:
    """Each bound is a number or a value. Only the `TESTED` forms take any predicate, and a flag on the increment."""

    lower: int | Value
    upper: int | Value
    step: int | Value = 1
    type: str = "index"
    predicate: str = "slt"
    flag: str | None = None

    def values(self, kernel):
        bounds = (self.lower, self.upper, self.step)
        return [kernel.constant(bound, self.type) if isinstance(bound, int) else bound for bound in bounds]


@dataclass
class Trip:
    """The body of a loop reads `carried` and replaces it for the next trip. After the loop it holds the results."""

    counter: Value
    carried: list


def like(kernel, values):
    return [kernel.fresh(value.type) for value in values]


def assigned(targets, sources):
    return ", ".join(f"{target} = {source}" for target, source in zip(targets, sources, strict=True))


@contextmanager
def blocks(kernel, results):
    """A place for branches. They must end at the label that it gives, whose arguments become `results`."""
    done = kernel.label()
    if kernel.scope.allows_blocks and kernel.chance(0.5):
        yield done
        kernel.write(f"{done}({declared(results)}):")
    else:
        kernel.write(f"{names(results)} = scf.execute_region -> ({types(results)}) {{")
        yield done
        last = like(kernel, results)
        kernel.write(f"{done}({declared(last)}):\nscf.yield {typed(last)}\n}}")


@contextmanager
def scf_for(kernel, steps, trip, starts, results):
    lower, upper, step = steps.values(kernel)
    sign = "unsigned " if steps.predicate == "ult" else ""
    kernel.write(
        f"{names(results)} = scf.for {sign}{trip.counter} = {lower} to {upper} step {step} "
        f"iter_args({assigned(trip.carried, starts)}) -> ({types(starts)}) : {steps.type} {{"
    )
    yield
    kernel.write(f"scf.yield {typed(trip.carried)}\n}}")


@contextmanager
def affine_for(kernel, steps, trip, starts, results):
    kernel.write(
        f"{names(results)} = affine.for {trip.counter} = {steps.lower} to {steps.upper} step {steps.step} "
        f"iter_args({assigned(trip.carried, starts)}) -> ({types(starts)}) {{"
    )
    yield
    kernel.write(f"affine.yield {typed(trip.carried)}\n}}")


@contextmanager
def scf_while(kernel, steps, trip, starts, results):
    lower, upper, step = steps.values(kernel)
    state = [trip.counter, *trip.carried]
    tested = like(kernel, state)
    kernel.write(
        f"{names([kernel.fresh(steps.type), *results])} = scf.while ({assigned(tested, [lower, *starts])}) "
        f": ({types(state)}) -> ({types(state)}) {{"
    )
    more = kernel.compare(steps.predicate, tested[0], upper)
    kernel.write(f"scf.condition({more}) {typed(tested)}\n}} do {{\n{kernel.label()}({declared(state)}):")
    yield
    following = kernel.arith("addi", trip.counter, step, steps.flag)
    kernel.write(f"scf.yield {typed([following, *trip.carried])}\n}}")


@contextmanager
def top_tested(kernel, steps, trip, starts, results):
    lower, upper, step = steps.values(kernel)
    header, body = kernel.label(), kernel.label()
    with blocks(kernel, results) as done:
        kernel.write(f"cf.br {header}({typed([lower, *starts])})\n{header}({declared([trip.counter, *trip.carried])}):")
        more = kernel.compare(steps.predicate, trip.counter, upper)
        kernel.write(f"cf.cond_br {more}, {body}, {done}({typed(trip.carried)})\n{body}:")
        yield
        following = kernel.arith("addi", trip.counter, step, steps.flag)
        kernel.write(f"cf.br {header}({typed([following, *trip.carried])})")


@contextmanager
def bottom_tested(kernel, steps, trip, starts, results):
    lower, upper, step = steps.values(kernel)
    body = kernel.label()
    with blocks(kernel, results) as done:
        enters = kernel.compare(steps.predicate, lower, upper)
        kernel.write(f"cf.cond_br {enters}, {body}({typed([lower, *starts])}), {done}({typed(starts)})")
        kernel.write(f"{body}({declared([trip.counter, *trip.carried])}):")
        yield
        following = kernel.arith("addi", trip.counter, step, steps.flag)
        more = kernel.compare(steps.predicate, following, upper)
        kernel.write(f"cf.cond_br {more}, {body}({typed([following, *trip.carried])}), {done}({typed(trip.carried)})")


BRANCHED = (top_tested, bottom_tested)
TESTED = (scf_while, *BRANCHED)
COUNTED = (scf_for, affine_for)
FORMS = (scf_for, *COUNTED, *TESTED)


@contextmanager
def loop(kernel, steps, forms=FORMS, carried=()):
    """Its checksum starts from `%x`, so the loop as a whole may be invariant in one around it."""
    form, starts = kernel.rng.choice(forms), [X, *carried]
    trip, results = Trip(kernel.fresh(steps.type), like(kernel, starts)), like(kernel, starts)
    with form(kernel, steps, trip, starts, results):
        total, *trip.carried = trip.carried
        with kernel.nested(total=total, allows_blocks=form in BRANCHED):
            yield trip
            trip.carried = [kernel.scope.total, *trip.carried]
    total, *trip.carried = results
    kernel.observe(total)


@contextmanager
def repeated(kernel):
    """A loop that goes round more than once, most often in a form that shows it."""
    steps = Steps(kernel.rng.randrange(2), 4, kernel.rng.choice([1, 1, 2]))
    with loop(kernel, steps, (*COUNTED, *FORMS)) as trip:
        kernel.scope.counters += (trip.counter,)
        yield trip


@contextmanager
def branch(kernel, condition):
    """Runs if the condition holds."""
    result, skipped = kernel.fresh("i32"), kernel.scope.total
    start = X if kernel.chance(0.2) else skipped
    form = kernel.rng.choice(["then", "then", "else", "switch", "blocks"])
    if form == "blocks":
        with blocks(kernel, [result]) as done, kernel.nested(total=start, allows_blocks=True):
            taken = kernel.label()
            kernel.write(f"cf.cond_br {condition}, {taken}, {done}({skipped} : i32)\n{taken}:")
            yield
            kernel.write(f"cf.br {done}({kernel.scope.total} : i32)")
    else:
        other, closing = f"{{\nscf.yield {skipped} : i32\n}}", "}"
        if form == "then":
            kernel.write(f"{result} = scf.if {condition} -> i32 {{")
            closing = f"}} else {other}"
        elif form == "else":
            kernel.write(f"{result} = scf.if {kernel.arith('xori', condition, 1)} -> i32 {other} else {{")
        else:
            case = kernel.convert("arith.index_castui", condition, "index")
            kernel.write(f"{result} = scf.index_switch {case} -> i32 case 0 {other} default {{")
        with kernel.nested(total=start, allows_blocks=False):
            yield
            kernel.write(f"scf.yield {kernel.scope.total} : i32\n{closing}")
    kernel.observe(result)


@contextmanager
def guard(kernel, condition=None):
    """Runs unless `%n` is zero. `condition`, if given, says the same."""
    with branch(kernel, condition or kernel.compare("ne", N, 0)):
        kernel.scope.guarded = True
        yield


@contextmanager
def guarded_loop(kernel, condition=None):
    """Code in a loop, which the loop's bounds or a guard inside it keep from running when `%n` is zero."""
    if kernel.chance(0.4):
        with loop(kernel, Steps(0, N)) as trip:
            kernel.scope.guarded = True
            kernel.scope.counters += (trip.counter,)
            yield
    else:
        with repeated(kernel), guard(kernel, condition):
            yield
