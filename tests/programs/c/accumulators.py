"""Loops that keep coming back to a few locations, with early exits, calls and pointers that may meet them.

Where `n` is zero, `absent` is null and `sealed` is read-only, so a new load or store traps.
"""

from tests.programs.c.nests import MAX_LOOPS, Nests

CELLS = ["own[0]", "own[1]", "own[x & 1]", "local[2]", "local[5]", "flat[3]", "pair.first", "*near", "cell"]


class Accumulators(Nests):
    def __init__(self, rng):
        super().__init__(rng)
        self.cells = rng.sample(CELLS, rng.randint(1, 3))
        self.guarded_cells = rng.choice([[], ["*absent"], ["*absent"], ["*sealed"]])

    def cell(self, guarded):
        return self.rng.choice(self.cells + (self.guarded_cells * 2 if guarded else []))

    def statement(self, counters, guarded):
        rng, cell = self.rng, self.cell(guarded)
        value = rng.choice(["x", "h", "5", counters[-1], self.cell(guarded)])
        statements = {
            f"{cell} += {value};": 6,
            f"{cell} = {value};": 2,
            f"h = h * 7 + {cell};": 3,
            f"h = h * 3 + *({counters[-1]} & 1 ? &{cell} : &frozen);": 2,
            f"last = {value} * 3 + flat[{counters[-1]} + 8];": 1.5,
            f"if (({value}) % 3 == 0) {rng.choice(['break', 'continue', 'goto done'])};": 1.5,
            f"switch ({value} & 3) {{ case 0: case 2: {cell} ^= h; break; case 1: continue; }}": 0.7,
            rng.choice(["h += *sealed;", "h += peek(flat + 2);", "poke(local, h);", "port++;", "flat[9]++;"]): 1.5,
            "leave_if_zero(n | (h & 12));": 0.2,
        }
        nested = {"if": 2, "guard": 2, "loop": 2 if len(counters) < MAX_LOOPS else 0}
        choices = statements | nested
        match chosen := rng.choices(list(choices), choices.values())[0]:
            case "if":
                otherwise = f"else {{ {self.block(counters, guarded, most=1)} }}" if rng.random() < 0.4 else ""
                return f"if (({value}) & 1) {{ {self.block(counters, guarded, most=2)} }} {otherwise}"
            case "guard":
                return f"if (absent) {{ {self.block(counters, guarded=True, most=2)} }}"
            case "loop":
                start = f"{cell} = h;" if rng.random() < 0.3 else ""
                return start + self.loop(counters, guarded)
        return chosen


def accumulators(kernel):
    rng = kernel.rng
    kernel.parameter("unsigned *restrict", "apart", "apart", name="own")
    kernel.parameter("unsigned *", *rng.choices(["flat + 3", "flat + 9", "&pair.first"], k=2), name="near")
    kernel.parameter("unsigned *", "flat + 14", 0, name="absent")
    kernel.parameter("unsigned *", "flat + 15", "(unsigned *)&frozen", name="sealed")
    kernel.write("unsigned last = 0, cell = 1;")
    for number in range(5):
        loop = Accumulators(rng).loop([], guarded=False).replace("goto done", f"goto done{number}")
        kernel.write(f"{loop} h++; done{number}: h = h * 5 + last + cell + own[0] + 3 * own[1];")
