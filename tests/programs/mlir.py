"""Loop nests over buffers that overlap in every way that the alias analysis must see through."""

import random
from itertools import count

ANY = "memref<4xi32, strided<[?], offset: ?>>"
FLAT, SQUARE = "memref<16xi32>", "memref<4x4xi32>"
PRELUDE = f"""
memref.global "private" @flat : {FLAT} = dense<{list(range(3, 51, 3))}>
memref.global "private" @square : {SQUARE} = dense<{[[7 * r + c for c in range(4)] for r in range(4)]}>
func.func private @pure(%x: i32) -> i32 {{
  %y = arith.muli %x, %x : i32
  return %y : i32
}}
func.func private @peek(%m: {ANY}) -> i32 {{
  %v = affine.load %m[1] : {ANY}
  return %v : i32
}}
func.func private @poke(%m: {ANY}, %v: i32) {{
  affine.store %v, %m[2] : {ANY}
  return
}}
func.func private @tick(%depth: i32) {{
  %one = arith.constant 1 : i32
  %more = arith.cmpi sgt, %depth, %one : i32
  scf.if %more {{
    %less = arith.subi %depth, %one : i32
    func.call @tick(%less) : (i32) -> ()
  }} else {{
    %g = memref.get_global @flat : {FLAT}
    %v = affine.load %g[1] : {FLAT}
    %w = arith.addi %v, %one : i32
    affine.store %w, %g[1] : {FLAT}
  }}
  return
}}
func.func private @fold(%m: {FLAT}, %seed: i32) -> i32 {{
  %k = arith.constant 31 : i32
  %r = affine.for %i = 0 to 16 iter_args(%h = %seed) -> i32 {{
    %v = affine.load %m[%i] : {FLAT}
    %s = arith.muli %h, %k : i32
    %t = arith.addi %s, %v : i32
    affine.yield %t : i32
  }}
  return %r : i32
}}
"""


class Generator:
    """`%d` is zero and `%far` out of bounds exactly when `%n` is zero, so only `guarded` code may use them."""

    def __init__(self, seed):
        self.rng, self.numbers, self.lines = random.Random(seed), count(), []

    def emit(self, text):
        self.lines.append(f"{(name := f'%v{next(self.numbers)}')} = {text}")
        return name

    def window(self, base):
        stride = self.rng.choice([1, 1, 2, 3])
        offset = self.rng.choice([0, 0, 1, 2, 4, 6])
        kind = f"memref<4xi32, strided<[{stride}], offset: {offset}>>"
        view = self.emit(f"memref.subview {base}[{offset}] [4] [{stride}] : {FLAT} to {kind}")
        return self.emit(f"memref.cast {view} : {kind} to {ANY}")

    def buffer(self, scope):
        first, second, pick = (
            self.rng.choice(scope["buffers"]),
            self.rng.choice(scope["buffers"]),
            self.rng.randrange(8),
        )
        if pick == 0:
            return self.emit(f"arith.select {self.condition(scope)}, {first}, {second} : {ANY}")
        if pick == 1:
            branches = f"{{ scf.yield {first} : {ANY} }} else {{ scf.yield {second} : {ANY} }}"
            return self.emit(f"scf.if {self.condition(scope)} -> {ANY} {branches}")
        if pick == 2:
            cell = self.emit(f"memref.alloca() : memref<{ANY}>")
            self.lines.append(f"memref.store {first}, {cell}[] : memref<{ANY}>")
            return self.emit(f"memref.load {cell}[] : memref<{ANY}>")
        if pick == 3:
            column = self.rng.randrange(4)
            kind = f"memref<4xi32, strided<[4], offset: {column}>>"
            view = self.emit(f"memref.subview %square[0, {column}] [4, 1] [1, 1] : {SQUARE} to {kind}")
            return self.emit(f"memref.cast {view} : {kind} to {ANY}")
        return self.window(self.rng.choice(["%flat", "%local", "%rows", "%again"]))

    def condition(self, scope):
        return self.emit(
            f"arith.cmpi {self.rng.choice(['slt', 'ne', 'sgt'])}, {self.value(scope)}, {self.value(scope)} : i32"
        )

    def value(self, scope):
        return self.rng.choice(scope["values"])

    def index(self, scope):
        """From 0 to 3."""
        pick = self.rng.random()
        if pick < 0.3 and scope["counters"]:
            return self.rng.choice(scope["counters"])
        if pick < 0.4:
            number = self.emit(f"arith.index_cast {self.value(scope)} : i32 to index")
            return self.emit(f"arith.remui {number}, %c4 : index")
        return "%far" if pick < 0.5 and scope["guarded"] else f"%c{self.rng.randrange(4)}"

    def address(self, scope):
        pick = self.rng.random()
        if pick < 0.15:
            name, kind = self.rng.choice([("%square", SQUARE), ("%turned", "memref<4x4xi32, strided<[1, 4]>>")])
            return f"{name}[{self.index(scope)}, {self.index(scope)}] : {kind}"
        if pick < 0.4:
            scaled = self.emit(f"arith.muli {self.index(scope)}, %c{self.rng.randrange(1, 4)} : index")
            shifted = self.emit(f"arith.addi {scaled}, {self.index(scope)} : index")
            return f"{self.rng.choice(['%flat', '%local', '%rows', '%again'])}[{shifted}] : {FLAT}"
        return f"{self.rng.choice(scope['buffers'])}[{self.index(scope)}] : {ANY}"

    def statement(self, scope, depth):
        """Gives a value for the checksum, if it makes one."""
        rng, value, buffer = self.rng, self.value(scope), self.rng.choice(scope["buffers"])
        kinds = {"load": 8, "store": 4, "math": 2, "divide": 2, "call": 2, "bulk": 1, "view": 1, "if": 2, "loop": 3}
        kind = rng.choices(list(kinds), kinds.values())[0]
        if kind == "load":
            return self.emit(f"memref.load {self.address(scope)}")
        if kind == "math":
            return self.emit(f"arith.{rng.choice(['addi', 'muli', 'xori'])} {value}, {self.value(scope)} : i32")
        if kind == "divide":
            operation = rng.choice(["divsi", "remsi", "divui", "floordivsi"])
            return self.emit(f"arith.{operation} {value}, {'%d' if scope['guarded'] else '%seven'} : i32")
        if kind == "call" and rng.random() < 0.5:
            return self.emit(
                rng.choice([f"func.call @pure({value}) : (i32) -> i32", f"func.call @peek({buffer}) : ({ANY}) -> i32"])
            )
        if kind in ("if", "loop") and depth < 3:
            return self.branch(scope, depth) if kind == "if" else self.loop(scope, depth)
        if kind == "view":
            scope["buffers"] = [*scope["buffers"], self.buffer(scope)]
        elif kind == "call":
            indirect = f"func.call_indirect %poke({buffer}, {value}) : ({ANY}, i32) -> ()"
            self.lines.append(
                rng.choice(
                    [
                        f"func.call @poke({buffer}, {value}) : ({ANY}, i32) -> ()",
                        "func.call @tick(%seven) : (i32) -> ()",
                        indirect,
                    ]
                )
            )
        elif kind == "bulk":
            copy = f"linalg.copy ins({rng.choice(scope['buffers'])} : {ANY}) outs({buffer} : {ANY})"
            whole = f"memref.copy {rng.choice(['%flat, %local', '%local, %flat'])} : {FLAT} to {FLAT}"
            self.lines.append(rng.choice([copy, whole, f"linalg.fill ins({value} : i32) outs({buffer} : {ANY})"]))
        else:
            self.lines.append(f"memref.store {value}, {self.address(scope)}")
        return None

    def block(self, scope, total, depth):
        scope = dict(scope)
        for _ in range(self.rng.randint(1, 5)):
            if made := self.statement(scope, depth):
                total = self.emit(f"arith.addi {self.emit(f'arith.muli {total}, %seven : i32')}, {made} : i32")
                scope["values"] = [*scope["values"], made, *[total] * (self.rng.random() < 0.5)]
        return total

    def branch(self, scope, depth):
        guards = self.rng.random() < 0.4
        name = self.emit(f"scf.if {'%safe' if guards else self.condition(scope)} -> i32 {{")
        total = self.block(scope | {"guarded": guards or scope["guarded"]}, "%x", depth + 1)
        self.lines.append(f"scf.yield {total} : i32 }} else {{ scf.yield %x : i32 }}")
        return name

    def loop(self, scope, depth):
        rng, n = self.rng, next(self.numbers)
        lower, upper = rng.choice([(0, "%c4"), (0, "%c3"), (1, "%c4"), (2, "%c4"), (2, "%c2"), (0, "%n"), (0, "%n")])
        i, total, first, second, step = f"%i{n}", f"%t{n}", f"%p{n}", f"%q{n}", rng.choice(["%c1", "%c1", "%c2"])
        inner = scope | {"counters": [*scope["counters"], i], "guarded": scope["guarded"] or upper in ("%n", "%c2")}
        form = rng.choice(["for", "for", "swap", "while", "branches", "parallel"])
        if form == "swap":
            starts = f"{first} = {rng.choice(scope['buffers'])}, {second} = {rng.choice(scope['buffers'])}"
            self.lines.append(
                f"%r{n}:3 = scf.for {i} = %c{lower} to {upper} step {step} iter_args({total} = %x, {starts}) -> (i32, {ANY}, {ANY}) {{"
            )
            last = self.block(inner | {"buffers": [*scope["buffers"], first, second]}, total, depth + 1)
            self.lines.append(f"scf.yield {last}, {second}, {first} : i32, {ANY}, {ANY} }}")
        elif form == "for":
            self.lines.append(
                f"%r{n} = scf.for {i} = %c{lower} to {upper} step {step} iter_args({total} = %x) -> i32 {{"
            )
            self.lines.append(f"scf.yield {self.block(inner, total, depth + 1)} : i32 }}")
        elif form == "parallel":  # it is lowered to a plain loop, so its result is repeatable
            self.lines.append(f"scf.parallel ({i}) = (%c{lower}) to ({upper}) step ({step}) {{")
            self.lines.append(f"memref.store {self.block(inner, '%x', depth + 1)}, %local[{i}] : {FLAT} }}")
            return "%x"
        else:
            test = f"%go{n} = arith.cmpi slt, %j{n}, {upper} : index"
            if form == "while":
                self.lines.append(
                    f"%r{n}:2 = scf.while (%u{n} = %x, %j{n} = %c{lower}) : (i32, index) -> (i32, index) {{"
                )
                self.lines.append(
                    f"{test}\nscf.condition(%go{n}) %u{n}, %j{n} : i32, index }} do {{ ^body({total}: i32, {i}: index):"
                )
                ending = "scf.yield {}, {} : i32, index }}"
            else:
                self.lines.append(f"%r{n} = scf.execute_region -> i32 {{ cf.br ^test(%x, %c{lower} : i32, index)")
                self.lines.append(
                    f"^test({total}: i32, {i}: index):\n{test.replace(f'%j{n}', i)}\ncf.cond_br %go{n}, ^body, ^done\n^body:"
                )
                ending = f"cf.br ^test({{}}, {{}} : i32, index)\n^done: scf.yield {total} : i32 }}}}"
            last = self.block(inner, total, depth + 1)
            self.lines.append(ending.format(last, self.emit(f"arith.addi {i}, {step} : index")))
        return f"%r{n}#0"

    def kernel(self):
        scope = {"values": ["%x", "%seven"], "buffers": ["%a", "%b"], "counters": [], "guarded": False}
        for _ in range(3):
            scope["buffers"] = [*scope["buffers"], self.buffer(scope)]
        total = self.emit(f"arith.addi {self.loop(scope, 0)}, {self.loop(scope, 0)} : i32")
        constants = "\n".join(f"%c{n} = arith.constant {n} : index" for n in range(5))
        body, self.lines = "\n".join(self.lines), []
        return f"""func.func @kernel(%a: {ANY}, %b: {ANY}, %n: index, %far: index, %d: i32, %x: i32) -> i32 {{
{constants}
%seven = arith.constant 7 : i32
%safe = arith.cmpi ne, %n, %c0 : index
%poke = func.constant @poke : ({ANY}, i32) -> ()
%flat = memref.get_global @flat : {FLAT}
%square = memref.get_global @square : {SQUARE}
%rows = memref.collapse_shape %square [[0, 1]] : {SQUARE} into {FLAT}
%turned = memref.transpose %square (i, j) -> (j, i) : {SQUARE} to memref<4x4xi32, strided<[1, 4]>>
%local = memref.alloc() : {FLAT}
%again = memref.reinterpret_cast %local to offset: [0], sizes: [16], strides: [1] : {FLAT} to {FLAT}
memref.copy %flat, %local : {FLAT} to {FLAT}
{body}
%sum = func.call @fold(%local, {total}) : ({FLAT}, i32) -> i32
return %sum : i32
}}"""

    def main(self):
        total = "%start"
        for trips in (3, 0, 2):
            first = self.window("%flat")
            second = self.rng.choice([first, self.window("%flat"), self.window("%rows")])
            numbers = (f"{trips} : index", f"{1 if trips else 2**44} : index", f"{trips} : i32")
            arguments = ", ".join([first, second, *(self.emit(f"arith.constant {n}") for n in numbers), total])
            total = self.emit(f"func.call @kernel({arguments}) : ({ANY}, {ANY}, index, index, i32, i32) -> i32")
            for name in ("%flat", "%rows"):
                total = self.emit(f"func.call @fold({name}, {total}) : ({FLAT}, i32) -> i32")
        body = "\n".join(self.lines)
        return f"""func.func @main() -> i32 {{
%start = arith.constant 5 : i32
%flat = memref.get_global @flat : {FLAT}
%square = memref.get_global @square : {SQUARE}
%rows = memref.collapse_shape %square [[0, 1]] : {SQUARE} into {FLAT}
{body}
return {total} : i32
}}"""


def mlir_program(seed):
    generator = Generator(seed)
    return f"{PRELUDE}{generator.kernel()}\n{generator.main()}\n"
