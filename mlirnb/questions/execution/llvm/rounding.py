"""How far the IR lets float results move.

An op is loose if its result is not fixed to the bit: it has fast-math flags, may be fused, or is a function such as
`exp`, which libraries only approximate. Noise of a few ulps in each loose op shows how far that can move each output,
through cancellation and branches too. This is Monte Carlo arithmetic.

In floats of 16 bits that noise soon outgrows any real error. But sums and products of whole numbers that are not
negative are exact in any order while the results stay small, so on an input that has only those they need no noise.
"""

import math
import re
import struct
from dataclasses import replace
from itertools import count

from mlirnb.engines.runner import Cause
from mlirnb.ir.llvm.form import Slot
from mlirnb.questions.execution.llvm.checks import element_of, lanes_of, shaped_like, splat, typed
from mlirnb.questions.execution.llvm.module import Function, Line, Module

_EPSILON = {
    "half": 2.0**-10,
    "bfloat": 2.0**-7,
    "float": 2.0**-23,
    "double": 2.0**-52,
    "x86_fp80": 2.0**-63,
    "fp128": 2.0**-112,
}
_EXACT_UP_TO = {"half": 2048.0, "bfloat": 256.0}
"""The narrow types, and up to where they hold every whole number."""
_WIDER_THAN_DOUBLE = ("x86_fp80", "fp128")
_NO_SIGNED_ZEROS = re.compile(r"\b(?:fast|nsz)\b")
_LOOSE_FLAGS = re.compile(r"\b(?:fast|reassoc|contract|arcp|afn|nsz)\b")
_APPROXIMATED = re.compile(
    r"(?:llvm\.)?(?:a?(?:sin|cos|tan)h?|atan2|exp(?:2|10|m1)?|log(?:2|10|1p)?|powi?|erfc?|cbrt|hypot|[lt]gamma)[fl]?(?:\.|$)"
)
_FUSABLE = "llvm.fmuladd."
_FUSED = "llvm.fma."
_SUM = "llvm.vector.reduce.fadd."
_ROUNDS = ("fadd", "fsub", "fmul", "fdiv")
_EITHER_ZERO = re.compile(r"llvm\.(?:minnum|maxnum|vector\.reduce\.fm(?:in|ax))\.")
_ULPS, _APPROXIMATION_ULPS = 2, 16


def has_loose_ops(module: Module) -> bool:
    return any(_is_loose(one, False) or _may_give_either_zero(one) for one in module.instructions())


def has_narrow_floats(module: Module) -> bool:
    return any(element_of(one.form.result) in _EXACT_UP_TO for one in module.instructions())


def add_noise(module: Module, everywhere: bool, spares_narrow: bool) -> None:
    """With `everywhere`, all arithmetic is loose: the stage has ops that leave the order of a sum open.

    With `spares_narrow`, floats of 16 bits get no noise, and the run is cut short where one may round.
    """
    for function in module.functions:
        _Noise(function, everywhere, spares_narrow).add()


def _may_give_either_zero(instruction: Line) -> bool:
    """`nsz` allows that on any op, also one that does not round. So does `minnum`, given two zeros."""
    form = instruction.form
    if element_of(form.result) not in _EPSILON or not instruction.result:
        return False
    return bool(_NO_SIGNED_ZEROS.search(form.keywords) or _EITHER_ZERO.match(instruction.callee))


def _is_loose(instruction: Line, everywhere: bool) -> bool:
    form, callee = instruction.form, instruction.callee
    if element_of(form.result) not in _EPSILON or not instruction.result:
        return False
    if form.opcode == "call" and (_APPROXIMATED.match(callee) or callee.startswith(_FUSABLE)):
        return True
    rounds = form.opcode in _ROUNDS or callee.startswith(("llvm.sqrt.", _FUSED, "llvm.vector.reduce.f"))
    return rounds and (everywhere or bool(_LOOSE_FLAGS.search(form.keywords)))


class _Noise:
    """Rewrites one function so that its float results vary as far as they are allowed to."""

    def __init__(self, function: Function, everywhere: bool, spares_narrow: bool) -> None:
        self.function, self.everywhere, self.spares_narrow = function, everywhere, spares_narrow
        self._numbers = count()
        self._written: list[Line] = []
        self._original: Line

    def add(self) -> None:
        for block in self.function.blocks:
            self._written = []
            for instruction in block.instructions:
                self._rewrite(instruction)
            block.instructions = self._written

    def _rewrite(self, original: Line) -> None:
        self._original = original
        text = original.text
        if _is_loose(original, self.everywhere):
            if self.spares_narrow and element_of(original.form.result) in _EXACT_UP_TO:
                self._demand_exactness()
            else:
                text = self._perturbed(self._value(text))
        if _may_give_either_zero(original) and original.form.opcode != "invoke":  # nothing can follow a terminator
            text = self._with_either_zero(self._value(text))
        self._written.append(replace(original, text=text))

    def _demand_exactness(self) -> None:
        original = self._original
        if original.form.opcode not in ("fadd", "fmul") and not original.callee.startswith((_FUSABLE, _FUSED, _SUM)):
            self._stop_if("true")
            return
        terms = original.operands[1:] if original.callee else original.operands
        for number in (*terms, Slot(original.form.result, self._value(original.text))):
            kind = number.type
            whole = self._value(f"call {kind} @llvm.floor({kind} {self._magnitude(number)})")
            # A sum that has rounded may come out at the limit itself.
            limit = splat(kind, _double(_EXACT_UP_TO[element_of(kind)]))
            for test in (f"fcmp une {typed(number)}, {whole}", f"fcmp uge {typed(number)}, {limit}"):
                fails = self._value(test)
                if lanes_of(kind):
                    fails = self._value(f"call i1 @llvm.vector.reduce.or({shaped_like(kind, 'i1')} {fails})")
                self._stop_if(fails)

    def _stop_if(self, condition: str) -> None:
        text = f"call void @mlirnb.forbid(i1 {condition}, i64 {Cause.ROUNDING.value}, i64 0)"
        self._written.append(replace(self._original, result="", text=text))

    def _perturbed(self, exact: str) -> str:
        kind, operands, callee = self._original.form.result, self._original.operands, self._original.callee
        element, ulps = element_of(kind), _ULPS
        scale = self._magnitude(Slot(kind, exact))
        # The error is in proportion to the terms, which may have cancelled.
        if callee.startswith((_FUSABLE, _FUSED)):
            scale = self._value(f"fadd {kind} {scale}, {self._magnitude(operands[3])}")
        elif callee.startswith(_SUM):
            ulps = max(ulps, (lanes_of(operands[2].type) or 0) // 4)  # in some order, each term is rounded away
            terms = f"{operands[2].type} {self._magnitude(operands[2])}"
            scale = self._value(f"call {kind} @{callee}({kind} {scale}, {terms})")
        elif _APPROXIMATED.match(callee):
            ulps = _ULPS if element in ("half", "bfloat") else _APPROXIMATION_ULPS
            if "exp" not in callee:  # near a zero of the function, the error is absolute
                scale = self._value(f"fadd {kind} {scale}, {self._converted('0.125')}")
        error = self._value(f"fmul {kind} {scale}, {self._noise(ulps * _EPSILON[element])}")
        # Noise must not turn an infinity into a NaN.
        is_finite = self._value(f"fcmp one {kind} {scale}, {self._converted(_double(math.inf))}")
        moved = self._value(f"fadd {kind} {exact}, {error}")
        return f"select {shaped_like(kind, 'i1')} {is_finite}, {kind} {moved}, {kind} {exact}"

    def _with_either_zero(self, number: str) -> str:
        kind = self._original.form.result
        is_zero = self._value(f"fcmp oeq {kind} {number}, zeroinitializer")
        return f"select {shaped_like(kind, 'i1')} {is_zero}, {kind} {self._noise(0.0)}, {kind} {number}"

    def _noise(self, size: float) -> str:
        """A random number between `-size` and `size`."""
        random = self._value("call double @mlirnb.noise()")
        return self._converted(self._value(f"fmul double {random}, {_double(size)}"))

    def _converted(self, number: str) -> str:
        """A `double` in the type of the op's result."""
        kind = self._original.form.result
        element = element_of(kind)
        if element != "double":
            cast = "fpext" if element in _WIDER_THAN_DOUBLE else "fptrunc"
            number = self._value(f"{cast} double {number} to {element}")
        if lanes := lanes_of(kind):
            first = self._value(f"insertelement {kind} zeroinitializer, {element} {number}, i32 0")
            return self._value(f"shufflevector {kind} {first}, {kind} zeroinitializer, <{lanes} x i32> zeroinitializer")
        return number

    def _magnitude(self, number: Slot) -> str:
        return self._value(f"call {number.type} @llvm.fabs({typed(number)})")

    def _value(self, text: str) -> str:
        self._written.append(replace(self._original, result=f"%mlirnb.noisy.{next(self._numbers)}", text=text))
        return self._written[-1].result


def _double(number: float) -> str:
    return f"0x{struct.pack('>d', number).hex().upper()}"
