"""Marks the three ops of a read-after-write conflict in a listing."""

from mlirnb.analysis.bufferization.decisions import ReadAfterWrite
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.views.sheet import Sheet


def mark_conflict(sheet: Sheet, conflict: ReadAfterWrite) -> None:
    definition, (write, written), (read, position) = conflict
    sheet.paint(definer(definition), "info", "①", Message("defines {}", definition))
    sheet.paint(write, "warn", "②", Message("writes {}", write.operands[written]))
    sheet.paint(read, "bad", "③", Message("reads {}", read.operands[position]))
