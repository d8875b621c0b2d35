"""C loops with overlapping pointers, early exits, calls and several types."""

import random

PRELUDE = """
int printf(const char *, ...);
void exit(int);
struct pair { unsigned first; float weight; unsigned rest[4]; };
unsigned flat[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3}, total, *kept = flat;
struct pair pair = {1, 2.0f, {3, 4, 5, 6}};
volatile unsigned port;
static unsigned pure(unsigned x) { return x * x + 1; }
static unsigned peek(const unsigned *p) { return p[1]; }
static void poke(unsigned *p, unsigned v) { p[2] = v; }
static void tick(int depth) { if (depth) tick(depth - 1); else kept[1]++; }
void (*indirect)(unsigned *, unsigned) = poke;
static void report(void) {
  for (int i = 0; i < 16; i++) total = total * 31 + flat[i] + pair.rest[i & 3];
  printf("%u %u %u\\n", total, pair.first, port);
}
static void leave_if_zero(unsigned d) { if (!d) { report(); exit(0); } }
"""


class Generator:
    """`d` is zero and `maybe` null exactly when `n` is zero, so only `guarded` code may use them."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def pointer(self):
        return self.rng.choice(["a", "b", "c", "c", "local", "(local + 4)", "flat", "(flat + 2)", "s->rest", "kept"])

    def place(self, counters, guarded):
        rng = self.rng
        index = rng.choice([*counters, *counters[-1:], "0", "1", "2", "3", "(x & 3)"])
        others = ["s->first", f"flat[{index} * 2 + {rng.randrange(8)}]", f"local[{index} + {rng.randrange(5)}]"]
        others += [f"((unsigned char *){self.pointer()})[{rng.randrange(16)}]", *["*maybe"] * guarded]
        return rng.choice(others) if rng.random() < 0.4 else f"{self.pointer()}[{index}]"

    def value(self, counters, guarded):
        place = self.place(counters, guarded)
        quotient = f"{self.rng.choice(['x', place])} / {'d' if guarded else 7}"
        return self.rng.choice(
            [place, place, place, "x", "h", quotient, "pure(x)", f"peek({self.pointer()})", "(s->weight > 3)"]
        )

    def statement(self, counters, guarded):
        rng, value = self.rng, self.value(counters, guarded)
        kinds = {"read": 8, "write": 4, "call": 2, "other": 2, "if": 2, "loop": 3 * (len(counters) < 3), "jump": 1}
        kind = rng.choices(list(kinds), kinds.values())[0]
        if kind == "write":
            return f"{self.place(counters, guarded)} = {value};"
        if kind == "call":
            return rng.choice([f"poke({self.pointer()}, {value});", f"indirect({self.pointer()}, x);", "tick(2);"])
        if kind == "other":
            move = f"__builtin_memmove({self.pointer()}, {self.pointer()}, {rng.choice([4, 9, 16])});"
            fill = f"__builtin_memset({self.pointer()}, x, {rng.choice([1, 5, 12])});"
            return rng.choice(
                [
                    move,
                    fill,
                    "port += 1;",
                    "s->weight += 1;",
                    f"c = {self.pointer()};",
                    "leave_if_zero(d | (x & 4)); h += x / (d | (x & 4));",
                ]
            )
        if kind == "if":
            guards = rng.random() < 0.4
            return f"if ({'maybe' if guards else f'({value}) & 1'}) {{ {self.block(counters, guarded or guards, 2)} }}"
        if kind == "jump":
            return f"if (({value}) % 3 == 0) {rng.choice(['break', 'continue'])};"
        return self.loop(counters, guarded) if kind == "loop" else f"h = h * 7 + {value};"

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


def c_program(seed):
    generator = Generator(seed)
    choices = ["flat", "flat", "flat + 1", "flat + 6", "pair.rest"]
    calls = "".join(
        f"  total += kernel({generator.rng.choice(choices)}, {generator.rng.choice(choices)}, &pair, {maybe}, {n}, {n}, total);\n  report();\n"
        for n, maybe in ((3, "flat + 2"), (2, "&pair.first"), (0, "0"))
    )
    return f"""{PRELUDE}
unsigned kernel(unsigned *a, unsigned *b, struct pair *s, unsigned *maybe, int n, unsigned d, unsigned x) {{
  unsigned h = x, local[8] = {{1, 2, 3, 4, 5, 6, 7, 8}}, *c = x & 1 ? a : local;
  {"kept = local;" * (generator.rng.random() < 0.3)}
  {generator.loop([], False)}{generator.loop([], False)}
  for (int i = 0; i < 8; i++) h = h * 31 + local[i];
  kept = flat;
  return h;
}}
int main(void) {{
{calls}}}
"""
