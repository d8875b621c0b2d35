"""Carries out the promotions that the rules allow in one loop."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.ir.build import erase, replace_uses
from mlirnb.ir.origin import name_of, origin_of, set_origin
from mlirnb.ir.traverse import block_of, definer
from mlirnb.passes.licm.exits import Exit
from mlirnb.passes.licm.loops import Loop
from mlirnb.passes.promote.rules import Promotion
from mlirnb.passes.promote.versions import Joined, RegionStart, Version
from mlirnb.semantics.registry import model_of


class Rewrite(NamedTuple):
    """What one promotion did."""

    removed: list[Operation]
    added: list[Operation]
    freed: list[Operation]
    """The ops that used a load, and now use a value from outside the loop."""


def rewrite(plan: Promotion, loop: Loop, entry: Operation | None, exits: dict[Exit, Operation]) -> Rewrite:
    """`entry` and `exits` are the ops before which the new load and the new stores go."""
    added = []
    if pattern := plan.load_like:
        assert entry
        plan.initial.built = model_of(pattern).build_load(pattern, entry)
        added.append(definer(plan.initial.built))
        if not plan.is_speculative:  # a tag says what is in memory only where the program looked
            _keep_tag(plan, pattern, added)
    for version in plan.versions:
        version.build()
    for version in plan.versions:
        version.connect()
    if plan.at_exits and (pattern := plan.store_like):
        build_store = model_of(pattern).build_store
        stores = [build_store(pattern, version.value(), exits[way_out]) for way_out, version in plan.at_exits.items()]
        _keep_tag(plan, pattern, stores)
        added += stores
    freed = []
    for load, version in plan.seen_by.items():
        if block_of(version.value()) not in loop.blocks:
            freed += [use.operation for use in load.results[0].uses]
        replace_uses(load.results[0], version.value())
    for load, version in reversed(plan.seen_by.items()):
        _hand_on_name(load.results[0], version)
    removed = plan.location.ops if plan.at_exits else plan.location.loads
    for op in removed:
        erase(op)
    return Rewrite(removed, added, freed)


def _hand_on_name(loaded: SSAValue, version: Version) -> None:
    """A new phi or block argument takes the name of a load that it stands for."""
    value, name = version.value(), name_of(loaded)
    if name and isinstance(version, Joined | RegionStart):
        named = value if isinstance(value, BlockArgument) else definer(value)
        set_origin(named, origin_of(named).named((name,)))


def _keep_tag(plan: Promotion, pattern: Operation, built: Sequence[Operation]) -> None:
    if plan.has_one_tag:
        for op in built:
            model_of(pattern).copy_type_tag(pattern, op)
