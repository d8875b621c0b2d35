"""Random programs with LLVM's attributes and metadata must do the same before and after hoisting, in both notations.

MLIRNB_PROGRAMS sets how many each test tries.
"""

import os
import random

import pytest

import mlirnb
from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.control.conditions import Conditions
from mlirnb.analysis.control.order import Order
from mlirnb.analysis.memory import constancy, validity
from mlirnb.analysis.memory.arguments import PassedArguments
from mlirnb.ir.attributes import symbol_name
from mlirnb.passes.licm.loops import Loop
from mlirnb.passes.licm.rules import Rules
from tests.programs.facts import KINDS, facts_program
from tests.programs.facts.callers import private_mlir_functions
from tests.programs.running import llvm_outcome, mlir_outcome
from tests.support import run

SEEDS = range(int(os.environ.get("MLIRNB_PROGRAMS", "20")))
PASSES = ["licm", "promote"]


def hoisted_as_ir(source):
    return mlirnb.llvm(source, PASSES).ir


def hoisted_in_the_dialect(source):
    imported = run("mlir-translate", "--import-llvm", text=source)
    return run("mlir-translate", "--mlir-to-llvmir", text=mlirnb.mlir(imported, PASSES).ir)


def differs(seed, kinds, hoisted=hoisted_as_ir):
    source = facts_program(seed, kinds)
    before = llvm_outcome(source)
    assert before.succeeds, f"as written, it {before}"
    return llvm_outcome(hoisted(source)) != before


@pytest.mark.parametrize("hoisted", [hoisted_as_ir, hoisted_in_the_dialect])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_program_with_promises_does_the_same(seed, hoisted):
    assert not differs(seed, KINDS, hoisted), [kind for kind in KINDS if differs(seed, [kind], hoisted)]


@pytest.mark.parametrize("seed", SEEDS)
def test_private_mlir_functions_compute_the_same(seed):
    source = private_mlir_functions(random.Random(seed))
    before = mlir_outcome(source)
    assert before.succeeds
    assert mlir_outcome(mlirnb.mlir(source, PASSES).ir) == before


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_has_reads_that_leave_and_reads_that_stay(kind):
    verdicts = set()
    for seed in range(20):
        for remark in mlirnb.llvm(facts_program(seed, [kind]), ["licm"]).remarks:
            is_in_kernel = symbol_name(function_of(remark.subject)).startswith(kind)
            if is_in_kernel and remark.subject.name == ("call" if kind == "early_exits" else "load"):
                verdicts.add(remark.verdict)
    assert verdicts == {"hoisted", "blocked"}


@pytest.mark.parametrize(
    ("kind", "owner", "name", "wrong"),
    [
        ("scopes", Loop, "declared_scopes", {}),
        ("constants", constancy, "_covers", lambda *_: True),
        ("nullable", validity, "_may_not_hold", lambda *_: None),
        ("unmapped", Order, "may_run_between", lambda *_: False),
        ("first_trips", Conditions, "imply", lambda *_: True),
        ("private_functions", PassedArguments, "apart_at_every_call", lambda *_: True),
        ("early_exits", Rules, "_effect_before", lambda *_: None),
    ],
    ids=lambda value: value if value in tuple(KINDS) else "",
)
def test_a_careless_rule_is_caught(monkeypatch, kind, owner, name, wrong):
    monkeypatch.setattr(owner, name, wrong)
    assert any(differs(seed, [kind]) for seed in range(60))
