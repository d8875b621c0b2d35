"""Why an `unrealized_conversion_cast` is still there."""

from collections.abc import Sequence

from xdsl.ir import Attribute, Operation, SSAValue

from mlirnb.ir.attributes import text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message, joined, mention
from mlirnb.ir.traverse import definer

CAST = "builtin.unrealized_conversion_cast"
_MAX_USERS = 3


def types_text(types: Sequence[Attribute]) -> Code:
    return Code(", ".join(map(text_of, types)) or "()")


def cancelled_to(cast: Operation) -> Sequence[SSAValue] | None:
    """The values that the cast gives back, if it only undoes a chain of others."""
    wanted, values = types_text(cast.result_types), operands_of(cast)
    seen = {cast}
    while types_text([value.type for value in values]) != wanted:
        source = values[0].owner if values else None
        if (
            not isinstance(source, Operation)
            or source.name != CAST
            or tuple(source.results) != values
            or source in seen
        ):
            return None
        seen.add(source)
        values = operands_of(source)
    return values


def why_it_survives(cast: Operation) -> Message:
    users = list({use.operation: None for result in cast.results for use in result.uses})[::-1]
    if not users:
        return Message("Nothing uses it: `reconcile-unrealized-casts` removes it.")
    if cancelled_to(cast) is not None:
        return Message("It only undoes the casts before it: `reconcile-unrealized-casts` removes it.")
    named = [mention(user) for user in users[:_MAX_USERS]]
    if len(users) > _MAX_USERS:
        named.append(Message("{} more", len(users) - _MAX_USERS))
    wish = Message(
        "{} still {} {}", joined(named), "wants" if len(users) == 1 else "want", types_text(cast.result_types)
    )
    if not cast.operands:
        return Message("It stays because {}, which no value stands for any more.", wish)
    source = mention(definer(cast.operands[0]))
    return Message("It stays because {}, while {} gives {}.", wish, source, types_text(cast.operand_types))
