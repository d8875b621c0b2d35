"""Loop nests of arbitrary statements, with overlapping pointers, early exits, calls and several types."""

POINTERS = ["a", "b", "c", "c", "local", "(local + 4)", "flat", "(flat + 2)", "s->rest", "kept"]
MAX_LOOPS = 3


class Nests:
    """`d` is zero and `maybe` null exactly when `n` is zero, so only `guarded` code may use them."""

    def __init__(self, rng):
        self.rng = rng

    def pointer(self):
        return self.rng.choice(POINTERS)

    def place(self, counters, guarded):
        rng = self.rng
        index = rng.choice([*counters, *counters[-1:], "0", "1", "2", "3", "(x & 3)"])
        if rng.random() < 0.6:
            return f"{self.pointer()}[{index}]"
        places = [
            "s->first",
            f"flat[{index} * 2 + {rng.randrange(8)}]",
            f"local[{index} + {rng.randrange(5)}]",
            f"((unsigned char *){self.pointer()})[{rng.randrange(16)}]",
        ]
        if guarded:
            places.append("*maybe")
        return rng.choice(places)

    def value(self, counters, guarded):
        place = self.place(counters, guarded)
        quotient = f"{self.rng.choice(['x', place])} / {'d' if guarded else 7}"
        return self.rng.choice(
            [place, place, place, "x", "h", quotient, "pure(x)", f"peek({self.pointer()})", "(s->weight > 3)"]
        )

    def rare_statement(self):
        return self.rng.choice(
            [
                f"__builtin_memmove({self.pointer()}, {self.pointer()}, {self.rng.choice([4, 9, 16])});",
                f"__builtin_memset({self.pointer()}, x, {self.rng.choice([1, 5, 12])});",
                "port += 1;",
                "s->weight += 1;",
                f"c = {self.pointer()};",
                "leave_if_zero(d | (x & 4)); h += x / (d | (x & 4));",
            ]
        )

    def statement(self, counters, guarded):
        rng, value = self.rng, self.value(counters, guarded)
        kinds = {"read": 8, "write": 4, "call": 2, "rare": 2, "if": 1.2, "guard": 0.8, "jump": 1}
        if len(counters) < MAX_LOOPS:
            kinds["loop"] = 3
        match rng.choices(list(kinds), kinds.values())[0]:
            case "write":
                return f"{self.place(counters, guarded)} = {value};"
            case "call":
                return rng.choice([f"poke({self.pointer()}, {value});", f"indirect({self.pointer()}, x);", "tick(2);"])
            case "rare":
                return self.rare_statement()
            case "if":
                return f"if (({value}) & 1) {{ {self.block(counters, guarded, most=2)} }}"
            case "guard":
                return f"if (maybe) {{ {self.block(counters, guarded=True, most=2)} }}"
            case "jump":
                return f"if (({value}) % 3 == 0) {rng.choice(['break', 'continue'])};"
            case "loop":
                return self.loop(counters, guarded)
        return f"h = h * 7 + {value};"

    def block(self, counters, guarded, most=5):
        return " ".join(self.statement(counters, guarded) for _ in range(self.rng.randint(1, most)))

    def loop(self, counters, guarded):
        rng, i = self.rng, "ijk"[len(counters)]
        kind, limit = rng.choice(["int", "long", "unsigned", "signed char"]), rng.choice(["2", "3", "4", "n", "n"])
        form = rng.choice(["up", "up", "down", "do"])
        body = self.block([*counters, i], guarded or (limit == "n" and form != "do"))
        if form == "do":
            return f"{{ {kind} {i} = 0; do {{ {body} }} while (++{i} < {limit}); }}\n"
        if form == "down":
            return f"for (int {i} = {limit} - 1; {i} >= 0; {i}--) {{ {body} }}\n"
        return f"for ({kind} {i} = {rng.randrange(2)}; {i} < {limit}; {i} += {rng.choice([1, 1, 2])}) {{ {body} }}\n"


def nests(kernel):
    rng = kernel.rng
    starts = ["flat", "flat", "flat + 1", "flat + 6", "pair.rest"]
    kernel.parameter("unsigned *", *rng.choices(starts, k=2), name="a")
    kernel.parameter("unsigned *", *rng.choices(starts, k=2), name="b")
    kernel.parameter("struct pair *", "&pair", "&pair", name="s")
    kernel.parameter("unsigned *", rng.choice(["flat + 2", "&pair.first"]), 0, name="maybe")
    kernel.parameter("unsigned", 3, 0, name="d")
    kernel.write("unsigned *c = x & 1 ? a : local;")
    if rng.random() < 0.3:
        kernel.write("kept = local;")
    for _ in range(2):
        kernel.write(Nests(rng).loop([], guarded=False))
    kernel.write("kept = flat;")
