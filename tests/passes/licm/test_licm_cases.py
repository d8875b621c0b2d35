"""In the case files, a line's comment gives its op's verdicts and words of their reasons. Other ops get no remark."""

import pkgutil
import re
from functools import cache
from importlib import import_module
from typing import NamedTuple

import pytest

import mlirnb
from mlirnb.ir.message import is_literal
from mlirnb.ir.traverse import walk
from mlirnb.semantics import dialects
from mlirnb.semantics.model import Safe
from mlirnb.semantics.pure import Pure
from mlirnb.semantics.registry import key_for, model_of, split_name
from tests.support import CASES, program

MLIR_AND_LLVM = sorted([*CASES.glob("licm/*"), *CASES.glob("masks/*")])
FIR = sorted(CASES.glob("fortran/*.fir"))
MARK = re.compile(r"(?://|;) ((?:hoisted ?|blocked)+):? ?(.*)")


def after_licm(source, suffix):
    if suffix == ".ll":
        return mlirnb.llvm(source, ["licm"])
    return mlirnb.mlir(source, ["licm"], tool=program("fir-opt") if suffix == ".fir" else None)


@cache
def result_of(path):
    return after_licm(path, path.suffix)


@pytest.mark.parametrize("path", MLIR_AND_LLVM + FIR, ids=lambda path: path.name)
def test_decisions_and_reasons(path):
    result = result_of(path)
    marks = map(MARK.search, path.read_text().split("\n"))
    expected = {number: mark for number, mark in enumerate(marks, 1) if mark}
    remarks = {line: [r for r in result.remarks if r.line == line] for line in {r.line for r in result.remarks}}
    verdicts = {line: " ".join(remark.verdict for remark in own) for line, own in remarks.items()}
    assert verdicts == {line: mark[1] for line, mark in expected.items()}
    for line, mark in expected.items():
        assert mark[2] or mark[1] == "hoisted", f"line {line} must say why its op stays"
        said = " ".join(f"{remark.reason} {remark.fix}" for remark in remarks[line])
        assert all(words in said for words in mark[2].split(" ... ")), f"line {line}: {said}"
    for remark in result.remarks:
        assert not re.search(r"%\?|a new line|unnumbered line|no source line", str(remark.reason))


@pytest.mark.parametrize("path", MLIR_AND_LLVM, ids=lambda path: path.name)
def test_a_second_run_finds_nothing(path):
    assert not after_licm(result_of(path), path.suffix).stages[-1].changed


class Entries(NamedTuple):
    """The entries of one `MODELS` table whose ops the cases show to stay, and to move."""

    stay: set[str]
    move: set[str]


def entries_in_cases(dialect, models):
    def entry(op):
        prefix, name = split_name(op.name)
        return key_for(name, models) if prefix == dialect else None

    entries = Entries(set(), set())
    for path in FIR if dialect in ("fir", "hlfir", "omp") else MLIR_AND_LLVM:
        result = result_of(path)
        for remark in result.remarks:
            (entries.move if remark.verdict == "hoisted" else entries.stay).add(entry(remark.subject))
        for op in walk(result.stages[-1].module):
            if is_literal(op):  # LLVM's constants have no place
                entries.stay.add(entry(op))
                entries.move.add(entry(op))
            elif model_of(op).fixed or model_of(op).wrappers(op):
                entries.stay.add(entry(op))
            elif path.name == "safe_instructions.ll" and result.stages[-1].analyses.runs.of_op(op).in_loop:
                entries.stay.add(entry(op))  # these have no attributes, so only an operand can hold them back
    return entries


@pytest.mark.parametrize("dialect", [module.name for module in pkgutil.iter_modules(dialects.__path__)])
def test_every_model_has_a_case_that_stays_and_every_safe_one_a_case_that_moves(dialect):
    models = import_module(f"{dialects.__name__}.{dialect}").MODELS
    entries = entries_in_cases(dialect, models)
    assert set(models) - entries.stay == set()
    safe = {name for name, model in models.items() if isinstance(model, Safe | Pure) and not model.fixed}
    assert safe - entries.move == set()
