"""Variables of which each thread or trip has its own, as OpenMP and `do concurrent` declare them."""

import re

from xdsl.ir import Operation

from mlirnb.ir.attributes import attribute_text
from mlirnb.semantics.memory import Facts


def are_plain_copies(op: Operation, attribute: str, facts: Facts) -> bool:
    """Whether each privatizer in the list just allocates. One with a region to initialize may yield any address."""
    names = re.findall(r"@([^,\]]+)", attribute_text(op, attribute) or "")
    privatizers = (facts.symbol(op, name.strip('"')) for name in names)
    return all(privatizer and not privatizer.regions[0].first_block for privatizer in privatizers)
