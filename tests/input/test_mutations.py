"""Damaged IR gives a result or an `mlirnb.Error`, through every view. MLIRNB_MUTATIONS sets how many are tried."""

import contextlib
import os
import random
import re

import pytest

import mlirnb
from mlirnb.views.table import VIEWS
from tests.passes.test_conversion import CONTROL_FLOW
from tests.support import CASES, RATIO, STRIDES, UPDATE, run

COUNT = int(os.environ.get("MLIRNB_MUTATIONS", "600"))
PASSES = {
    "mlir": ["licm", "licm", "split-wide-ints", "decompose-tuples"],
    "llvm": ["licm", "licm", "amdgpu-perf-hint", "sroa"],
}


def mutate(text, rng):
    for _ in range(rng.choice([1, 1, 2, 3])):
        pieces = text.splitlines(keepends=True) if rng.random() < 0.5 else re.findall(r"[%@^#!]?[\w.]+|\s+|.", text)
        at = rng.randrange(len(pieces))
        # Swapping like with like keeps many mutants valid, so they reach the analyses.
        alike = [
            n
            for n, piece in enumerate(pieces)
            if piece[0] == pieces[at][0] or (piece.isdigit() and pieces[at].isdigit())
        ]
        other = rng.choice(alike)
        match rng.randrange(4):
            case 0:
                pieces[at] = " "
            case 1:
                pieces[at], pieces[other] = pieces[other], pieces[at]
            case 2:
                pieces.insert(other, pieces[at])
            case _:
                pieces[at] = pieces[other]
        text = "".join(pieces)
    return text


def exercise(language, text, passes):
    """Whether the input was valid. Then nothing of ours may refuse it."""
    try:
        getattr(mlirnb, language)(text)
    except mlirnb.Error as error:
        assert "generic form" not in error.cause or "--tool" in error.cause
        return False
    result = getattr(mlirnb, language)(text, passes)
    getattr(mlirnb, language)(result)
    for name, view in VIEWS.items():
        if language in view.languages and (name != "perf" or "amdgpu" in text):
            with contextlib.suppress(mlirnb.Error) if name == "buffers" else contextlib.nullcontext():
                assert result.to_text(name) and result.to_html(name) and result.to_dict(name)
    return True


@pytest.mark.parametrize("language", PASSES)
def test_mutants(language):
    suffix, others = (".mlir", [UPDATE, RATIO, CONTROL_FLOW]) if language == "mlir" else (".ll", [STRIDES])
    originals = [path.read_text() for path in sorted(CASES.glob(f"*/*{suffix}"))] + others
    valid = 0
    for seed in range(COUNT // 2):
        rng = random.Random(seed)
        text = mutate(rng.choice(originals), rng)
        try:
            valid += exercise(language, text, [rng.choice(PASSES[language])])
        except Exception as error:
            error.add_note(f"seed {seed}:\n{text}")
            raise
    assert valid > COUNT // 20


@pytest.mark.parametrize("seed", range(max(5, COUNT // 200)))
def test_the_llvm_reader_on_random_valid_modules(seed):
    source = run("llvm-stress", f"-seed={seed}", "-size=200")
    assert (
        run("opt", "-S", text=mlirnb.llvm(source).ir).split("\n")[1:] == run("opt", "-S", text=source).split("\n")[1:]
    )
    assert exercise("llvm", source, ["licm"])
