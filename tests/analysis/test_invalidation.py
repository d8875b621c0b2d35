"""After an edit, invalidating one function must give the answers of fresh analyses, and spare the other functions."""

import random

import pytest

import mlirnb
from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.memory.wording import describe_root
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.copy import copy_op
from mlirnb.ir.traverse import children, walk
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_address
from tests.programs.mlir import mlir_program

CHAIN = """\
@cell = global ptr null
define void @leaf(ptr %p) {
  store ptr %p, ptr @cell
  ret void
}
define void @middle(ptr %p) {
  call void @leaf(ptr %p)
  ret void
}
define i32 @top(i1 %c) {
entry:
  %local = alloca i32
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void @middle(ptr %local)
  %loaded = load ptr, ptr @cell
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
define i32 @apart(ptr %p) {
  %at = getelementptr i32, ptr %p, i64 1
  %x = load i32, ptr %at
  ret i32 %x
}"""


def private_copy(result):
    module = copy_op(result.module)[result.module]
    return module, {symbol_name(op): op for op in children(module) if model_of(op).is_function}


def answers(analyses, functions):
    """All that the analyses say of each op, in a form that can be compared."""
    effects, found = analyses.effects, []
    for function in functions:
        addresses = []
        for op in walk(function)[1:]:
            findings = (effects.may_trap(op), effects.may_not_return(op), effects.must_not_move(op))
            found.append((op, [repr(access) for access in effects.own(op)], analyses.runs.of_op(op)))
            found.append([(finding.op, str(finding.what)) for finding in findings if finding])
            for value in op.results:
                integer = analyses.program.integer(value)
                found.append((integer.low, integer.high))
                if is_address(value):
                    found.append([str(describe_root(root)) for root in analyses.places.roots(value)])
                    found += [analyses.aliases.of_values(value, other).verdict for other in addresses[-3:]]
                    addresses.append(value)
    return found


def erase(op):
    op.detach()
    op.erase()


def edit_at_random(function, rng):
    """Erases ops whose results are unused, and gives others an earlier value of their block as an operand."""
    ops = [op for op in walk(function)[1:] if op.next_op]
    for op in rng.sample(ops, min(4, len(ops))):
        if not op.regions and not any(result.first_use for result in op.results):
            erase(op)
        elif op.operands:
            index = rng.randrange(len(op.operands))
            earlier = list(op.parent.ops)[: op.parent.get_operation_index(op)]
            options = [value for other in earlier for value in other.results if value.type == op.operands[index].type]
            if options:
                op.operands[index] = rng.choice(options)


@pytest.mark.parametrize("seed", range(4))
def test_answers_after_edits_equal_those_of_fresh_analyses(seed):
    rng = random.Random(seed)
    module, by_name = private_copy(mlirnb.mlir(mlir_program(seed, ["aliases", "counters", "carried"])))
    functions, analyses = list(by_name.values()), Analyses(module)
    first = answers(analyses, functions)
    for function in rng.sample(functions, len(functions)):
        edit_at_random(function, rng)
        analyses.invalidate(function)
        last = answers(analyses, functions)
        assert last == answers(Analyses(module), functions)
    assert last != first


def test_callers_of_callers_see_the_edit():
    module, functions = private_copy(mlirnb.llvm(CHAIN))
    analyses = Analyses(module)
    local, loaded = (next(op for op in walk(functions["top"]) if op.name == name) for name in ("alloca", "load"))
    answers(analyses, functions.values())
    assert analyses.aliases.of_values(local.results[0], loaded.results[0]).verdict == "may"
    erase(next(op for op in walk(functions["leaf"]) if op.name == "store"))
    analyses.invalidate(functions["leaf"])
    assert analyses.aliases.of_values(local.results[0], loaded.results[0]).verdict == "no"
    assert answers(analyses, functions.values()) == answers(Analyses(module), functions.values())


def test_an_op_that_left_the_function_is_forgotten():
    module, functions = private_copy(mlirnb.llvm(CHAIN))
    analyses = Analyses(module)
    store = next(op for op in walk(functions["leaf"]) if op.name == "store")
    before = analyses.effects.own(store)
    store.detach()
    analyses.invalidate(functions["leaf"])
    assert analyses.effects.own(store) is not before


def test_only_the_function_and_its_callers_are_analysed_again(monkeypatch):
    module, functions = private_copy(mlirnb.llvm(CHAIN))
    analyses, asked = Analyses(module), set()
    answers(analyses, functions.values())
    model = type(model_of(functions["leaf"]))
    source = model.source

    def recording_source(self, value, facts):
        asked.add(symbol_name(function_of(value.owner.parent_op())))
        return source(self, value, facts)

    monkeypatch.setattr(model, "source", recording_source)
    analyses.invalidate(functions["middle"])
    for function in functions.values():
        analyses.places.roots(function.regions[0].first_block.args[0])
    assert asked == {"middle", "top"}


PRIVATE = """\
define internal void @callee(ptr %p, ptr %q) {
  ret void
}
define void @caller(ptr %given) {
  %one = alloca i32
  %other = alloca i32
  call void @callee(ptr %one, ptr %other)
  ret void
}
define void @leaker(ptr %cell) {
  store ptr @callee, ptr %cell
  ret void
}"""


def test_a_private_function_sees_edits_of_its_callers_and_of_those_that_take_its_address():
    module, functions = private_copy(mlirnb.llvm(PRIVATE))
    analyses = Analyses(module)

    def verdict():
        return analyses.aliases.of_values(*functions["callee"].regions[0].first_block.args).verdict

    assert verdict() == "may"
    erase(next(op for op in walk(functions["leaker"]) if op.name == "store"))
    analyses.invalidate(functions["leaker"])
    assert verdict() == "no"
    call = next(op for op in walk(functions["caller"]) if op.name == "call")
    call.operands[2] = call.operands[1]
    analyses.invalidate(functions["caller"])
    assert verdict() == "may"
