"""Why an unrealized conversion cast is still there.

A cast only changes the types under which values go. So a chain of casts that ends in the types that it began with
gives back the values that it began with, and can go; any other cast stays as long as something uses it.

A chain is followed only where one cast takes all the results of another, in order, as MLIR's
`reconcile-unrealized-casts` does. Casts that would cancel only across a branch or a call are left out.
"""

from collections.abc import Sequence

from xdsl.ir import Attribute, Operation, SSAValue

from mlirnb.ir.attributes import text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message, first_few, mention
from mlirnb.ir.traverse import definer
from mlirnb.semantics.registry import model_of

_MAX_USERS = 3


def is_cast(op: Operation) -> bool:
    return model_of(op).is_unrealized_cast


def types_text(types: Sequence[Attribute]) -> Code:
    return Code(", ".join(map(text_of, types)) or "()")


def cancelled_to(cast: Operation) -> Sequence[SSAValue] | None:
    """The values that the cast gives back, if it only undoes a chain of others."""
    wanted, values = types_text(cast.result_types), operands_of(cast)
    seen = {cast}
    while types_text([value.type for value in values]) != wanted:
        source = _cast_that_gives(values)
        if source is None or source in seen:
            return None
        seen.add(source)
        values = operands_of(source)
    return values


def _cast_that_gives(values: tuple[SSAValue, ...]) -> Operation | None:
    """The cast whose results are exactly these values."""
    if not values:
        return None
    source = values[0].owner
    if isinstance(source, Operation) and is_cast(source) and tuple(source.results) == values:
        return source
    return None


def why_it_survives(cast: Operation) -> Message:
    """A sentence that names what still needs the cast, or says that nothing does."""
    users = list(dict.fromkeys(use.operation for result in cast.results for use in result.uses))
    users.reverse()  # xDSL lists the latest use first
    if not users:
        return Message("Nothing uses it: `reconcile-unrealized-casts` removes it.")
    if cancelled_to(cast) is not None:
        return Message("It only undoes the casts before it: `reconcile-unrealized-casts` removes it.")
    named = first_few([mention(user) for user in users], _MAX_USERS)
    verb = "wants" if len(users) == 1 else "want"
    wish = Message("{} still {} {}", named, verb, types_text(cast.result_types))
    if not cast.operands:
        return Message("It stays because {}, which no value stands for any more.", wish)
    source = mention(definer(cast.operands[0]))
    return Message("It stays because {}, while {} gives {}.", wish, source, types_text(cast.operand_types))
