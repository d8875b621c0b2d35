"""Verdicts, certain overlaps and pictures of random views, against the elements that NumPy gives the same views."""

import base64
import random
import re
from itertools import combinations, product
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import mlirnb

SHAPES = [(16,), (5000,), (8, 8), (6, 300), (120, 70), (3, 4, 4), (40, 3, 20), (2, 9, 2, 3)]


class View(NamedTuple):
    name: str
    type: str
    worlds: list[np.ndarray]
    """The numbers of its elements, if `%i` is 0 and if it is 1."""
    is_dynamic: bool = False


def type_of(array, is_dynamic):
    strides = [stride // array.itemsize for stride in array.strides]
    layout = f"strided<{strides}, offset: {'?' if is_dynamic else array.flat[0]}>"
    return f"memref<{'x'.join(map(str, array.shape))}xi8, {layout}>"


def subview(rng, source, name, may_be_dynamic):
    offsets, sizes, strides, cuts = [], [], [], [[], []]
    for length in source.worlds[0].shape:
        stride = rng.choice([1, 1, 1, 2, 3, 7, 64, 97])
        offset = rng.choice([0, min(1, length - 1), rng.randrange(length)])
        most = (length - 1 - offset) // stride + 1
        size = rng.choice([1, most, most, rng.randint(1, most)])
        last = offset + (size - 1) * stride
        moves = may_be_dynamic and offset == 0 and last + 1 < length and rng.random() < 0.5
        offsets.append("%i" if moves else str(offset))
        sizes.append(size)
        strides.append(stride)
        for i, cut in enumerate(cuts):
            shift = i if moves else 0
            cut.append(slice(offset + shift, last + shift + 1, stride))
    worlds = [world[tuple(cut)] for world, cut in zip(source.worlds, cuts, strict=True)]
    if sizes[0] == 1 and 1 not in sizes[1:] and len(sizes) > 1 and rng.random() < 0.5:
        worlds = [world[0] for world in worlds]
    is_dynamic = source.is_dynamic or "%i" in offsets
    view = View(name, type_of(worlds[0], is_dynamic), worlds, is_dynamic)
    return view, f"memref.subview {source.name}[{', '.join(offsets)}] {sizes} {strides} : {source.type} to {view.type}"


def transpose(rng, source, name):
    order = rng.sample(range(source.worlds[0].ndim), source.worlds[0].ndim)
    worlds = [world.transpose(order) for world in source.worlds]
    view = View(name, type_of(worlds[0], source.is_dynamic), worlds, source.is_dynamic)
    before, after = (", ".join(f"d{n}" for n in numbers) for numbers in (sorted(order), order))
    return view, f"memref.transpose {source.name} ({before}) -> ({after}) : {source.type} to {view.type}"


def collapse(root, name):
    view = View(name, f"memref<{root.worlds[0].size}xi8>", [world.ravel() for world in root.worlds])
    return (
        view,
        f"memref.collapse_shape {root.name} [{list(range(root.worlds[0].ndim))}] : {root.type} into {view.type}",
    )


def random_views(seed, is_plain):
    """A root and five views. Plain ones have constant offsets and keep the root's dimensions apart."""
    rng = random.Random(seed)
    shape = rng.choice(SHAPES)
    numbers = np.arange(np.prod(shape)).reshape(shape)
    views, lines = [View("%m", f"memref<{'x'.join(map(str, shape))}xi8>", [numbers, numbers])], []
    for name in ("%a", "%b", "%c", "%d", "%e"):
        source, luck = rng.choice([views[0], rng.choice(views)]), rng.random()
        if luck < 0.15:
            view, text = transpose(rng, source, name)
        elif luck < 0.35 and not is_plain and len(shape) > 1:
            view, text = collapse(views[0], name)
        else:
            view, text = subview(rng, source, name, may_be_dynamic=not is_plain)
        views.append(view)
        lines.append(f"{name} = {text}")
    return views, mlirnb.mlir("\n".join([f"func.func @f(%m: {views[0].type}, %i: index) {{", *lines, "return\n}"]))


def overlaps(first, second):
    """In each world."""
    return [bool(np.intersect1d(a, b).size) for a, b in zip(first.worlds, second.worlds, strict=True)]


def starts_together(first, second):
    return all(a.flat[0] == b.flat[0] for a, b in zip(first.worlds, second.worlds, strict=True))


def drawn_cells(result):
    """For each view in the picture, the corners of the cells that are filled."""
    cells = {}
    for data in re.findall(r"base64,([^\"]+)", result.to_html("aliases")):
        for group in ElementTree.fromstring(base64.b64decode(data)).findall("{*}g"):
            rectangles = re.findall(r"M(\d+) (\d+)h(\d+)v(\d+)", group.find("{*}path").get("d"))
            cells[group.find("{*}text").text.split()[0]] = {
                corner
                for x, y, width, height in (map(int, rectangle) for rectangle in rectangles)
                for corner in product(range(x, x + width, 10), range(y, y + height, 10))
            }
    return cells


@given(st.integers(0, 10**6))
def test_constant_views_get_exact_answers_and_true_pictures(seed):
    views, result = random_views(seed, is_plain=True)
    for first, second in combinations(views, 2):
        answer, overlap = result.alias(first.name, second.name), all(overlaps(first, second))
        assert (answer.verdict != "no") == overlap
        assert answer.surely_overlap == overlap
        assert (answer.verdict == "must") == starts_together(first, second)
    cells = drawn_cells(result)
    assert all(cells[view.name] for view in views[1:])
    for first, second in combinations(views[1:], 2):
        assert bool(cells[first.name] & cells[second.name]) == all(overlaps(first, second))


@given(st.integers(0, 10**6))
def test_nothing_false_is_said_or_drawn_of_reshapes_and_dynamic_offsets(seed):
    views, result = random_views(seed, is_plain=False)
    cells = drawn_cells(result)
    for first, second in combinations(views, 2):
        answer, overlap = result.alias(first.name, second.name), overlaps(first, second)
        assert answer.verdict != "no" or not any(overlap)
        assert not answer.surely_overlap or all(overlap)
        assert answer.verdict != "must" or starts_together(first, second)
        if first.name in cells and second.name in cells:
            assert overlap == [bool(cells[first.name] & cells[second.name])] * 2
