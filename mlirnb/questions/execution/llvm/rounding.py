"""How far the IR lets float results move.

An op is loose if its result is not fixed to the bit: it has fast-math flags, may be fused, or is a function such as
`exp`, which libraries only approximate. Noise of a few ulps in each loose op shows how far that can move each output,
through cancellation and branches too. This is Monte Carlo arithmetic.
"""

import re
import struct
from dataclasses import replace
from itertools import count

from mlirnb.ir.llvm.form import Slot
from mlirnb.questions.execution.llvm.checks import element_of, lanes_of, splat, typed
from mlirnb.questions.execution.llvm.module import Function, Line, Module

_EPSILON = {"half": 2.0**-10, "bfloat": 2.0**-7, "float": 2.0**-23, "double": 2.0**-52}
_LOOSE_FLAGS = re.compile(r"\b(?:fast|reassoc|contract|arcp|afn|nsz)\b")
_APPROXIMATED = re.compile(
    r"(?:llvm\.)?(?:a?(?:sin|cos|tan)h?|atan2|exp(?:2|10|m1)?|log(?:2|10|1p)?|powi?|erfc?|cbrt|hypot|[lt]gamma)f?(?:\.|$)"
)
_FUSABLE = "llvm.fmuladd."
_SUM = "llvm.vector.reduce.fadd."
_ROUNDS = ("fadd", "fsub", "fmul", "fdiv")
_EITHER_ZERO = re.compile(r"llvm\.(?:minnum|maxnum|vector\.reduce\.fm(?:in|ax))\.")
_ULPS, _APPROXIMATION_ULPS = 2, 16


def has_loose_ops(module: Module) -> bool:
    """`minnum` counts: given two zeros, it may return either."""
    return any(_is_loose(one, False) or _EITHER_ZERO.match(one.callee) for one in module.instructions())


def add_noise(module: Module, everywhere: bool) -> None:
    """With `everywhere`, all arithmetic is loose: the stage has ops that leave the order of a sum open."""
    for function in module.functions:
        _Noise(function, everywhere).add()


def _is_loose(instruction: Line, everywhere: bool) -> bool:
    form, callee = instruction.form, instruction.callee
    if element_of(form.result) not in _EPSILON or not instruction.result:
        return False
    if form.opcode == "call" and (_APPROXIMATED.match(callee) or callee.startswith(_FUSABLE)):
        return True
    rounds = form.opcode in _ROUNDS or callee.startswith(("llvm.sqrt.", "llvm.fma.", "llvm.vector.reduce.f"))
    return rounds and (everywhere or bool(_LOOSE_FLAGS.search(form.keywords)))


class _Noise:
    """Rewrites one function so that its float results vary as far as they are allowed to."""

    def __init__(self, function: Function, everywhere: bool) -> None:
        self.function, self.everywhere = function, everywhere
        self._numbers = count()
        self._written: list[Line] = []

    def add(self) -> None:
        for block in self.function.blocks:
            self._written = []
            for instruction in block.instructions:
                if _is_loose(instruction, self.everywhere):
                    self._perturb(instruction)
                else:
                    self._written.append(instruction)
            block.instructions = self._written

    def _perturb(self, original: Line) -> None:
        def value(text: str) -> str:
            self._written.append(replace(original, result=f"%mlirnb.noisy.{next(self._numbers)}", text=text))
            return self._written[-1].result

        def magnitude(number: Slot) -> str:
            return value(f"call {number.type} @llvm.fabs({typed(number)})")

        kind, operands, callee = original.form.result, original.operands, original.callee
        element, ulps = element_of(kind), _ULPS
        exact = value(original.text)
        scale = magnitude(Slot(kind, exact))
        # The error is in proportion to the terms, which may have cancelled.
        if callee.startswith((_FUSABLE, "llvm.fma.")):
            scale = value(f"fadd {kind} {scale}, {magnitude(operands[3])}")
        elif callee.startswith(_SUM):
            terms = f"{operands[2].type} {magnitude(operands[2])}"
            scale = value(f"call {kind} @{callee}({kind} {scale}, {terms})")
        elif _APPROXIMATED.match(callee):
            ulps = _APPROXIMATION_ULPS if element in ("float", "double") else _ULPS
            if "exp" not in callee:  # near a zero of the function, the error is absolute
                scale = value(f"fadd {kind} {scale}, {splat(kind, 0.125)}")
        (step,) = struct.unpack("Q", struct.pack("d", ulps * _EPSILON[element]))
        noise = value(f"fmul double {value('call double @mlirnb.noise()')}, 0x{step:016X}")
        if element != "double":
            noise = value(f"fptrunc double {noise} to {element}")
        if lanes := lanes_of(kind):
            first = value(f"insertelement {kind} zeroinitializer, {element} {noise}, i32 0")
            noise = value(f"shufflevector {kind} {first}, {kind} zeroinitializer, <{lanes} x i32> zeroinitializer")
        self._written.append(replace(original, text=f"fadd {kind} {exact}, {value(f'fmul {kind} {scale}, {noise}')}"))
