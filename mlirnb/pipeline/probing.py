"""Asks the engine what it knows of the ops that have no description.

MLIR offers no query for an op's effects, in its bindings or its tools, but two passes give them away. CSE merges two
copies of an op across unknown code only if the op has no effects, and next to each other only if it just reads. LICM
moves an op only if it has no effects and is speculatable.

Each op is tried in a function of its own, on that function's arguments and on constants. So the answer holds wherever
the op stands. An op that is not valid there, as one that needs a certain parent or a symbol, stays undescribed.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from xdsl.ir import Block, Operation, OpResult, Region, SSAValue

from mlirnb.errors import Error
from mlirnb.input.spec import PassSpec
from mlirnb.ir.attributes import dictionary_text, parse_attribute, text_of
from mlirnb.ir.build import add_argument, append, make_op, operands_of
from mlirnb.ir.copy import copy_op
from mlirnb.ir.language import Language
from mlirnb.ir.origin import Origin, origin_of, set_origin
from mlirnb.ir.traverse import blocks_of, captured_values, children, walk
from mlirnb.semantics.model import MARKER, UNDESCRIBED, Model
from mlirnb.semantics.registry import ENGINE_MODELS, model_of
from mlirnb.semantics.vouched import EFFECT_FREE_BY_ENGINE, PURE_BY_ENGINE, READ_ONLY_BY_ENGINE

_CSE, _LICM = PassSpec("cse"), PassSpec("loop-invariant-code-motion")
# Each name of an op that is not valid on its own costs one more call of the engine.
_MAX_REFUSALS = 16
# In a probe, an origin's line is the number of the probe, and its column one of these.
_SCAFFOLD, _COPY = 1, 2


def ask_engine(module: Operation, language: Language) -> None:
    """Gives each undescribed op of the module the model that its engine vouches for, if there is one."""
    if language.name != "mlir":
        return
    alike: defaultdict[Hashable, list[Operation]] = defaultdict(list)
    for op in walk(module):
        if model_of(op) is UNDESCRIBED and op.results and op not in ENGINE_MODELS:
            alike[_likeness(op)].append(op)
    if not alike:
        return
    answers = _answers([ops[0] for ops in alike.values()], language)
    for ops in alike.values():
        for op in ops:
            _record(op, answers.get(ops[0], UNDESCRIBED))


def _record(op: Operation, model: Model) -> None:
    ENGINE_MODELS[op] = model
    if model is not UNDESCRIBED:
        for block in blocks_of(op):
            if block.last_op and model_of(block.last_op) is UNDESCRIBED:
                ENGINE_MODELS[block.last_op] = MARKER  # a terminator cannot be tried alone


def _likeness(op: Operation) -> Hashable:
    """Equal for ops that would have the same probe."""
    if op.regions:
        return op
    operands = (_likeness(source) if (source := _constant(value)) else text_of(value.type) for value in operands_of(op))
    results = (text_of(result.type) for result in op.results)
    return op.name, dictionary_text(op.properties), dictionary_text(op.attributes), tuple(operands), tuple(results)


def _constant(value: SSAValue) -> Operation | None:
    """The op that makes the value from nothing. Some ops are valid only on such operands."""
    if isinstance(value, OpResult) and "const" in value.op.name and not (value.op.operands or value.op.regions):
        return value.op
    return None


def _answers(ops: Sequence[Operation], language: Language) -> dict[Operation, Model]:
    """Asks about all ops at once. If the engine refuses one, it asks again without the ops of that name."""
    for _ in range(_MAX_REFUSALS):
        try:
            return _run_probes(ops, language)
        except Error as error:
            if not error.line or error.line > len(ops):
                break
            refused = ops[error.line - 1].name
            ops = [op for op in ops if op.name != refused]
    return {}


def _run_probes(ops: Sequence[Operation], language: Language) -> dict[Operation, Model]:
    copies_left = _copies_after_cse(ops, language)
    effect_free = [op for op in ops if copies_left[op] == 1]
    try:
        pure = _moved_by_licm(effect_free, language)
    except Error:  # a tool need not have that pass, or `scf`
        pure = []
    answers: dict[Operation, Model] = dict.fromkeys(pure, PURE_BY_ENGINE)
    for op in ops:
        # An op with regions that is not speculatable may be a loop that never ends.
        if op not in answers and not op.regions and copies_left[op] < 3:
            answers[op] = EFFECT_FREE_BY_ENGINE if copies_left[op] == 1 else READ_ONLY_BY_ENGINE
    return answers


def _copies_after_cse(ops: Sequence[Operation], language: Language) -> Counter[Operation]:
    """How many are left of three copies of each op, of which the last follows unknown code."""
    probes = [_Probe(op, number) for number, op in enumerate(ops, 1)]
    for probe in probes:
        probe.add_copies(probe.body, 2)
        probe.add_copies(probe.body, 1)
    return Counter(_copies_in_bodies(probes, _CSE, language))


def _moved_by_licm(ops: Sequence[Operation], language: Language) -> list[Operation]:
    probes = [_Probe(op, number) for number, op in enumerate(ops, 1)]
    for probe in probes:
        probe.add_loop()
    return _copies_in_bodies(probes, _LICM, language)


def _copies_in_bodies(probes: Sequence["_Probe"], spec: PassSpec, language: Language) -> list[Operation]:
    """Runs a pass on the probes. Gives each probed op once for each copy of it that is then directly in a function."""
    if not probes:
        return []
    top = Block()
    for probe in probes:
        append(top, probe.function())
    text = language.write(make_op("builtin.module", regions=[Region(top)]))
    language.engine.check(spec, text)
    output = language.read(language.engine.run(text, spec).text)
    origins = (origin_of(op) for function in children(output) for op in children(function))
    return [probes[origin.line - 1].op for origin in origins if origin.column == _COPY]


class _Probe:
    """Builds a function that holds copies of one op."""

    def __init__(self, op: Operation, number: int) -> None:
        self.op, self.number, self.body = op, number, Block()
        self._scaffold = Origin(number, _SCAFFOLD)
        self._stand_ins: dict[SSAValue, SSAValue] = {}
        for value in dict.fromkeys([*operands_of(op), *captured_values(op)]):
            self._stand_ins[value] = self._stand_in(value)

    def _stand_in(self, value: SSAValue) -> SSAValue:
        constant = _constant(value)
        if constant is None:
            return add_argument(self.body, value.type)
        copies = copy_op(constant)
        set_origin(copies[constant], self._scaffold)
        append(self.body, copies[constant])
        return copies[value]

    def add_copies(self, block: Block, count: int) -> None:
        """Adds that many copies, and then an op that the engine does not know, which uses them all."""
        results: list[SSAValue] = []
        for _ in range(count):
            copy = copy_op(self.op)[self.op]
            for inner in walk(copy):
                inner.operands = [self._stand_ins.get(operand, operand) for operand in operands_of(inner)]
                set_origin(inner, Origin(self.number, _COPY))
            append(block, copy)
            results += copy.results
        append(block, make_op("probe.use", results, origin=self._scaffold))

    def add_loop(self) -> None:
        index, trip = parse_attribute("index"), Block()
        bounds = [add_argument(self.body, index) for _ in ("lower", "upper", "step")]
        add_argument(trip, index)
        self.add_copies(trip, 1)
        append(trip, make_op("scf.yield", origin=self._scaffold))
        append(self.body, make_op("scf.for", bounds, origin=self._scaffold, regions=[Region(trip)]))

    def function(self) -> Operation:
        append(self.body, make_op("func.return", origin=self._scaffold))
        inputs = ", ".join(text_of(argument.type) for argument in self.body.args)
        properties = f'sym_name = "probe{self.number}", function_type = ({inputs}) -> ()'
        return make_op("func.func", properties=properties, origin=self._scaffold, regions=[Region(self.body)])
