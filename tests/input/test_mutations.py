"""Damaged input gives a result or an `mlirnb.Error`, through every view and format.

MLIRNB_MUTATIONS sets how many mutants are tried in all, and MLIRNB_SEED the seed of each kind's first. So
`MLIRNB_SEED=123 MLIRNB_MUTATIONS=1 pytest tests/input/test_mutations.py -k tensors` tries one again.
"""

import math
import os
import random
import signal
import traceback

import pytest

import mlirnb
from tests.mutants.originals import SHARES, Mutant, make_mutant
from tests.mutants.use import use
from tests.support import run

COUNT = int(os.environ.get("MLIRNB_MUTATIONS", "400"))
FIRST_SEED = int(os.environ.get("MLIRNB_SEED", "0"))
HANG_SECONDS = 300


@pytest.fixture
def alarm():
    """Turns a hang into a failure that names its mutant."""

    def ring(number, frame):
        pytest.fail(f"no answer in {HANG_SECONDS} s")

    previous = signal.signal(signal.SIGALRM, ring)
    yield lambda: signal.alarm(HANG_SECONDS)
    signal.alarm(0)
    signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize("kind", SHARES)
def test_mutants(kind, alarm, tmp_path):
    count, valid, failures = math.ceil(COUNT * SHARES[kind] / 100), 0, []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        alarm()
        mutant = None
        try:
            mutant = make_mutant(kind, seed)
            valid += use(mutant, random.Random(seed))
        except (Exception, pytest.fail.Exception):  # a long run goes on, and lists all that failed
            saved = tmp_path / f"{seed}.txt"
            saved.write_text(mutant.text if mutant else "")
            failures.append(f"seed {seed}, saved as {saved}:\n{traceback.format_exc(-6)}")
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)
    assert valid >= count // 10


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + max(5, COUNT // 400)))
def test_the_llvm_reader_on_random_valid_modules(seed):
    source = run("llvm-stress", f"-seed={seed}", "-size=200")
    assert (
        run("opt", "-S", text=mlirnb.llvm(source).ir).split("\n")[1:] == run("opt", "-S", text=source).split("\n")[1:]
    )
    assert use(Mutant("llvm", source, "licm"), random.Random(seed))
