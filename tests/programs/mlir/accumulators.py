"""Loops that keep coming back to a few locations, under conditions, in inner loops and beside accesses that may meet them.

Where `%n` is zero, one location is far out of bounds and another is read-only, so a new load or store traps.
"""

from tests.programs.mlir import buffers, control
from tests.programs.mlir.buffers import FLAT
from tests.programs.mlir.kernel import N

MAX_DEPTH = 4
QUAD = "vector<4xi32>"


class Cell:
    """A location whose address is computed before the loops."""

    def __init__(self, kernel, buffer, *indices):
        self.kernel, self.buffer, self.indices = kernel, buffer, indices

    def load(self):
        return self.kernel.load(self.buffer, *self.indices)

    def store(self, value):
        self.kernel.store(value, self.buffer, *self.indices)


class RecomputedCell(Cell):
    """Each access computes the address anew."""

    def __init__(self, kernel, buffer, base):
        self.kernel, self.buffer, self.base = kernel, buffer, base

    @property
    def indices(self):
        return [self.kernel.arith("addi", self.base, 1)]


class Lanes(Cell):
    """Four elements, which are read and written as a vector."""

    def address(self):
        return f"{self.buffer}[{self.indices[0]}]"

    def load(self):
        padding = self.kernel.constant(0, "i32")
        read = f"vector.transfer_read {self.address()}, {padding} {{in_bounds = [true]}} : {FLAT}, {QUAD}"
        return self.kernel.emit(f"vector.reduction <add>, {self.kernel.emit(read, QUAD)} : {QUAD} into i32")

    def store(self, value):
        lanes = self.kernel.convert("vector.broadcast", value, QUAD)
        self.kernel.write(f"vector.transfer_write {lanes}, {self.address()} {{in_bounds = [true]}} : {QUAD}, {FLAT}")


def new_cell(kernel):
    buffer, at = buffers.any_flat(kernel), kernel.constant(kernel.rng.randrange(12))
    kind = kernel.rng.choice([Cell, Cell, Cell, RecomputedCell, Lanes])
    return kind(kernel, buffer, at)


def frozen_unless_entered(caller, trips):
    if trips:
        return buffers.rows(caller)
    return caller.once(f"memref.get_global @frozen : {FLAT}", FLAT)


class Accumulators:
    def __init__(self, kernel):
        self.kernel, self.rng = kernel, kernel.rng
        self.cells = [new_cell(kernel) for _ in range(self.rng.randint(1, 3))]
        self.far = Cell(kernel, buffers.flat(kernel), kernel.unknown("index", 14, buffers.FAR))
        self.frozen = Cell(kernel, kernel.parameter(FLAT, frozen_unless_entered), kernel.constant(3))
        self.guarded_cells = self.rng.choice([[], [], [self.far], [self.frozen]])

    def cell(self):
        return self.rng.choice(self.cells + (self.guarded_cells * 2 if self.kernel.scope.guarded else []))

    def update(self):
        cell = self.cell()
        cell.store(self.kernel.arith("addi", cell.load(), self.kernel.any_value()))

    def read(self):
        self.kernel.observe(self.cell().load())

    def write(self):
        self.cell().store(self.kernel.any_value())

    def glance(self):
        """Reads a cell on every other trip, through an address that moves."""
        kernel, cell = self.kernel, self.rng.choice(self.cells)
        if kernel.scope.counters:
            step = kernel.arith("remui", kernel.scope.counters[-1], 2)
            kernel.observe(kernel.load(cell.buffer, kernel.arith("addi", cell.indices[0], step)))

    def look_at_frozen(self):
        if self.frozen in self.guarded_cells:
            self.kernel.observe(self.frozen.load())

    def disturb(self):
        buffers.disturb(self.kernel)

    def branch(self):
        with control.branch(self.kernel, self.kernel.any_condition()):
            self.statements(2)

    def guard(self):
        with control.guard(self.kernel):
            self.statements(2)

    def loop(self):
        kernel = self.kernel
        if kernel.chance(0.3):
            self.write()
        if kernel.chance(0.4):
            with control.loop(kernel, control.Steps(0, N)):
                kernel.scope.guarded = True
                self.statements(4)
        else:
            with control.repeated(kernel):
                self.statements(4)

    def statements(self, most):
        weights = {self.update: 6, self.read: 3, self.write: 2, self.glance: 2, self.disturb: 2, self.look_at_frozen: 1}
        if self.kernel.scope.depth < MAX_DEPTH:
            weights |= {self.branch: 2, self.guard: 1, self.loop: 2}
        for statement in self.rng.choices(list(weights), weights.values(), k=self.rng.randint(1, most)):
            statement()


def accumulators(kernel):
    for _ in range(4):
        Accumulators(kernel).loop()
