"""Words for the ways in which a run is cut short."""

from mlirnb.engines.runner import MEMORY_LIMIT, OUTPUT_LIMIT, Cause, Fault

_PHRASES = {
    Cause.OUT_OF_BOUNDS: "goes out of bounds",
    Cause.MISALIGNED: "accesses an address that is less aligned than it promises",
    Cause.OVERLAPPING_COPY: "copies between buffers that overlap",
    Cause.STEPS: "does not end within the limit of steps",
    Cause.MEMORY: f"needs more memory than the limit of {MEMORY_LIMIT >> 30} GB",
    Cause.UNDEFINED_VALUE: "uses a value that is uninitialised or poison",
    Cause.UNDEFINED_OUTPUT: "leaves an element of a result or an argument uninitialised or poison",
    Cause.DIVISION: "divides by zero or overflows a division",
    Cause.AFFINE_DIVISOR: "divides by a number that is not positive in an affine map",
    Cause.UNREACHABLE: "reaches code that is marked unreachable",
    Cause.ASSUMPTION: "breaks an assumption that it states",
    Cause.SHAPE: "has sizes that disagree or are negative",
    Cause.LOOP_STEP: "has a loop whose step is not positive",
    Cause.DANGLING_RESULT: "returns a buffer that is freed, on the stack or out of bounds",
    Cause.ROUNDING: "may round a float of 16 bits",
    Cause.CRASH: "crashes ({detail})",
    Cause.TIME: "does not end within the timeout",
    Cause.OUTPUT: f"prints more than the limit of {OUTPUT_LIMIT >> 20} MB",
    Cause.MISSING_FUNCTION: "calls @{detail}, which has no body and which mlirnb does not supply",
}


def describe(fault: Fault) -> str:
    """What the program does, as in "divides by zero on line 7"."""
    phrase = _PHRASES[fault.cause].format(detail=fault.detail)
    return f"{phrase} on line {fault.line}" if fault.line else phrase
