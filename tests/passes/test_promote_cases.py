"""The cases of `promote` and `hoist-allocs`. A line's comment gives its op's verdict and words of its reason."""

import re
from functools import cache

import pytest

import mlirnb
from mlirnb.ir.attributes import symbol_name
from mlirnb.pipeline.lookup import functions_in
from tests.support import CASES, program

FILES = sorted([*CASES.glob("promote/*"), *CASES.glob("hoist_allocs/*")])
MARK = re.compile(r"(?://|;) (promoted|hoisted|sunk|removed|blocked):? ?(.*)")


def named(path):
    return f"{path.parent.name}/{path.name}"


@cache
def result_of(path):
    passes = [path.parent.name.replace("_", "-")]
    if path.suffix == ".ll":
        return mlirnb.llvm(path, passes)
    return mlirnb.mlir(path, passes, tool=program("fir-opt") if path.suffix == ".fir" else None)


@pytest.mark.parametrize("path", FILES, ids=named)
def test_decisions_and_reasons(path):
    marks = map(MARK.search, path.read_text().split("\n"))
    expected = {number: mark for number, mark in enumerate(marks, 1) if mark}
    remarks = result_of(path).remarks
    assert [(remark.line, remark.verdict) for remark in remarks] == [(line, mark[1]) for line, mark in expected.items()]
    for remark in remarks:
        said = f"{remark.reason} {remark.fix}"
        assert all(words in said for words in expected[remark.line][2].split(" ... ")), f"line {remark.line}: {said}"
        assert not re.search(r"unnumbered line|no source line", said)


@pytest.mark.parametrize("path", [path for path in FILES if path.stem == "unchanged"], ids=named)
def test_what_must_not_change_does_not(path):
    before, after = result_of(path).stages
    assert after.ir == before.ir


@pytest.mark.parametrize("path", [path for path in FILES if path.stem in ("structured", "scratch")], ids=named)
def test_each_function_computes_the_same(path):
    result = result_of(path)
    for function in functions_in(result.stages[0].module).values():
        assert result.compare(function=symbol_name(function)).outcome == "same", symbol_name(function)
