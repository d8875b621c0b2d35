"""Marks the counts in a remark's words, so that a view with measured counts can leave them out."""

from mlirnb.ir.message import Message


class Predicted(str):
    """A part of a message that gives predicted counts. The sentence must be whole without it."""


def without_predictions(message: Message) -> Message:
    atoms = [atom for atom in message.atoms() if not isinstance(atom, Predicted)]
    return Message("{}" * len(atoms), *atoms)
