"""One loop gets the same verdicts as LLVM IR and in MLIR's llvm dialect, and runs the same after them."""

import os
import re
from collections import defaultdict

import pytest

import mlirnb
from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.attributes import dictionary_text, symbol_name, text_of
from mlirnb.ir.traverse import walk
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.llvm.readers.intrinsics import INTRINSICS
from tests.programs import c, mlir
from tests.programs.running import llvm_outcome, lowered, outcome, with_checked_assumptions
from tests.support import CASES, run

SEEDS = range(int(os.environ.get("MLIRNB_PROGRAMS", "12")))
PREPARATIONS = ["sroa", "sroa,simplifycfg,loop-rotate", "function(sroa,instcombine<no-verify-fixpoint>),function-attrs"]
# MLIR has no such instruction.
PTRTOADDR = re.compile(r"(?m)^.*= ptrtoaddr .*$")
# The functions that are not the same program once imported.
CHANGED_BY_IMPORT = {
    "call_effects.ll": {"calls_that_are_tied_to_their_place": "assembly loses its attributes"},
    "control.ll": {
        "entered_by_an_invoke": "a new block follows the invoke, and can take hoisted ops",
        "metadata_that_switches_licm_off": "`llvm.licm.disable` is dropped if it has a value",
    },
    "first_trip.ll": {"ranges": "a load loses its `!range`"},
    "layout_implied.ll": {"f": "the module gains the default layout, which disagrees with its triple"},
    "speculated_calls.ll": {"attributes": "a call loses `noreturn`, and one of another type becomes indirect"},
}


def imported(llvm):
    return run("mlir-translate", "--import-llvm", text=llvm)


def verdicts(result):
    """For each function, the opcode and verdict of each op that gets a remark."""
    found = defaultdict(list)
    for remark in sorted(result.remarks, key=lambda remark: remark.line):
        opcode = remark.subject.name.removeprefix("llvm.")
        if opcode.startswith("intr.") or opcode in ("call_intrinsic", "inline_asm"):
            opcode = "call"
        found[symbol_name(function_of(remark.subject))].append((opcode, remark.verdict))
    return found


@pytest.mark.parametrize("path", sorted(CASES.glob("licm/*.ll")), ids=lambda path: path.name)
def test_an_imported_case_gets_the_same_verdicts(path):
    source = PTRTOADDR.sub("", path.read_text())
    as_ir = verdicts(mlirnb.llvm(source, ["licm"]))
    in_dialect = verdicts(mlirnb.mlir(imported(source), ["licm"]))
    assert as_ir
    differing = {name for name in [*as_ir, *in_dialect] if as_ir[name] != in_dialect[name]}
    assert differing == set(CHANGED_BY_IMPORT.get(path.name, ()))


def test_a_speculated_op_drops_its_promises():
    result = mlirnb.mlir(CASES / "licm" / "llvm_dialect.mlir", ["licm"])
    for promise in ("invariant", "llvm.noundef"):
        assert promise in result.stages[0].ir
        assert promise not in result.ir


def operand_for(op, kind):
    """An op that gives a value of the type, such as the intrinsic accepts."""
    if kind == "!llvm.token":
        return "llvm.mlir.none"
    return "llvm.mlir.addressof @mine" if "threadlocal" in op.name else "llvm.mlir.poison"


def function_with(op):
    """A function that only holds a copy of the op."""
    types = [text_of(operand.type) for operand in op.operands]
    lines = [f"%{at} = {operand_for(op, kind)} : {kind}" for at, kind in enumerate(types)]
    operands = ", ".join(f"%{at}" for at in range(len(types)))
    signature = f"({', '.join(types)}) -> ({', '.join(text_of(result.type) for result in op.results)})"
    lines.append(f'"{op.name}"({operands}) {{{dictionary_text(op.properties)}}} : {signature}')
    return "\n".join([f"llvm.func @uses.{op.name}() {{", *lines, "llvm.return", "}", ""])


def test_the_intrinsics_claim_no_attribute_that_llvm_does_not_give_them():
    modules = [mlirnb.mlir(path).stages[0].module for path in CASES.glob("licm/*llvm_dialect.mlir")]
    ops = {op.name: op for module in modules for op in walk(module)}
    uses = "llvm.mlir.global thread_local @mine() : i32\n"
    uses += "".join(function_with(ops[f"llvm.intr.{name}"]) for name in INTRINSICS)
    translated = run("mlir-translate", "--mlir-to-llvmir", text=uses)
    declarations = "\n".join(re.findall(r"(?m)^(?:declare|attributes) .*", translated))
    declared = [
        reader_of(op).header(op) for op in walk(mlirnb.llvm(declarations).stages[0].module) if op.name == "declare"
    ]
    for (name, claimed), header in zip(INTRINSICS.items(), declared, strict=True):
        assert set(claimed.attributes.split()) <= set(header.attributes.split()), name
        for attributes, parameter in zip(claimed.parameters, header.parameters, strict=False):
            assert set(attributes.split()) <= set(parameter.attributes.split()), name


@pytest.mark.parametrize("seed", SEEDS)
def test_a_lowered_program_computes_the_same(seed):
    source = lowered(with_checked_assumptions(mlir.mlir_program(seed)))
    result = mlirnb.mlir(source, ["licm"])
    before, after = (outcome("mlir-runner", "--entry-point-result=i32", text=text) for text in (source, result.ir))
    assert result.stages[-1].changed
    assert before.succeeds
    assert after == before


@pytest.mark.parametrize("seed", SEEDS)
def test_an_imported_c_program_computes_the_same(seed):
    flags = ["-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
    raw = run("clang", *flags, "-xc", "-", "-o", "-", text=c.c_program(seed, c.KINDS))
    source = imported(run("opt", "-S", f"-passes={PREPARATIONS[seed % len(PREPARATIONS)]}", text=raw))
    result = mlirnb.mlir(source, ["licm"])
    before, after = (llvm_outcome(run("mlir-translate", "--mlir-to-llvmir", text=text)) for text in (source, result.ir))
    assert result.stages[-1].changed
    assert before.succeeds
    assert after == before
