"""Which field of a derived type an op selects."""

import re

from xdsl.ir import Operation

from mlirnb.ir.attributes import attribute_text
from mlirnb.semantics.fortran_types import Field, element_record


def selected_field(op: Operation) -> Field | None:
    """The field, if the op takes a part of one field of what its first operand points to."""
    record = element_record(op.operands[0])
    if record is None:
        return None
    if op.name == "hlfir.designate":
        name = (attribute_text(op, "component") or "").strip('"')
        return next((field for field in record.fields if field.name == name), None)
    # An array's subscripts would come first, and stand as negative numbers here.
    index = re.fullmatch(r"array<i32: (\d+)>", attribute_text(op, "field_indices") or "")
    if op.name == "fir.coordinate_of" and index and len(op.operands) == 1 and int(index[1]) < len(record.fields):
        return record.fields[int(index[1])]
    return None
