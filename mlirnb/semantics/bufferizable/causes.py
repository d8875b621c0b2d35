"""Why there is an allocation or a copy, in a word or two."""

from enum import StrEnum


class Cause(StrEnum):
    """The first five are the values of `Copy.cause`."""

    CONFLICT = "conflict"
    READ_ONLY = "read-only"
    PARALLEL = "parallel"
    LOOP = "loop"
    OPTION = "option"
    SLICE = "slice"
    LAYOUT = "layout"
    BOUNDARY = "function boundary"
    OUT_PARAMETER = "out-parameter"
    OWNERSHIP = "ownership"
    EMPTY = "empty tensor"
    NEW_TENSOR = "new tensor"
    TEMPORARY = "array temporary"
    ASSIGNMENT = "array assignment"
    INPUT = "written so"
    LOWERING = "lowering"
    UNEXPLAINED = "unexplained"
