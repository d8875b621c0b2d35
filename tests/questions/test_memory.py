"""`result.memory()` counts what the pipeline emits, how often it runs, and the most bytes that are live at once."""

import random

import pytest

import mlirnb
from tests.support import program

M, T = "memref<256xf32>", "tensor<256xf32>"
KIB = 1024
BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}"
CONSTANTS = "%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c5 = arith.constant 5 : index"


def function(body, name="f", results=""):
    """The body starts on line 2."""
    arguments = f"%m: {M}, %s: f32, %n: index, %c: i1"
    end = "" if results else "return"
    return f"func.func @{name}({arguments}) {results} {{ {CONSTANTS}\n{body}\n{end}\n}}\n"


def new(name):
    return f"{name} = memref.alloc() : {M}\n"


def use(name, kind=M):
    return f"memref.store %s, {name}[%c0] : {kind}\n"


def loop(body, bound="%c5", counter="%i"):
    return f"scf.for {counter} = %c0 to {bound} step %c1 {{\n{body}}}\n"


def call(name, results="()"):
    return f"func.call @{name}(%m, %s, %n, %c) : ({M}, f32, index, i1) -> {results}\n"


def memory(source, *passes, **options):
    return mlirnb.mlir(source, passes).memory(**options)


PART = "memref<4xf32, strided<[1]>>"
SECOND = new("%b") + use("%b")
CARRYING = f"""%r = scf.for %i = %c0 to %c5 step %c1 iter_args(%old = %m) -> {M} {{
{new("%a")}memref.copy %old, %a : {M} to {M}
scf.yield %a : {M}
}}
"""
PEAKS = {
    "one after the other": (new("%a") + use("%a") + SECOND, 1),
    "both at once": (new("%a") + SECOND + use("%a"), 2),
    "freeing is no use": (new("%a") + use("%a") + SECOND + f"memref.dealloc %a : {M}", 1),
    "through a view": (
        new("%a") + f"%v = memref.subview %a[0] [4] [1] : {M} to {PART}\n" + SECOND + use("%v", PART),
        2,
    ),
    "through a select": (new("%a") + f"%v = arith.select %c, %a, %m : {M}\n" + SECOND + use("%v"), 2),
    "for the next trip": (new("%a") + loop(use("%a") + SECOND), 2),
    "within one trip": (loop(new("%a") + use("%a") + SECOND), 1),
    "beside the last trip's": (CARRYING, 2),
    "in either branch": (
        f"%r = scf.if %c -> {M} {{ {new('%a')} scf.yield %a : {M} }} else {{ {new('%b')} scf.yield %b : {M} }}\n"
        + use("%r"),
        1,
    ),
    "once it has escaped": (new("%a") + f'"my.keep"(%a) : ({M}) -> ()\n' + SECOND, 2),
    "escaped and freed": (new("%a") + f'"my.keep"(%a) : ({M}) -> ()\nmemref.dealloc %a : {M}\n' + SECOND, 1),
    "escaped on each trip": (loop(new("%a") + f'"my.keep"(%a) : ({M}) -> ()\n'), 5),
}


@pytest.mark.parametrize("case", PEAKS)
def test_the_peak(case):
    body, buffers = PEAKS[case]
    assert memory(function(body)).peak_bytes == buffers * KIB


@pytest.mark.parametrize("case", ["for the next trip", "within one trip", "beside the last trip's"])
def test_loops_of_branches_have_the_same_peak(case):
    body, buffers = PEAKS[case]
    assert memory(function(body), "convert-scf-to-cf").peak_bytes == buffers * KIB


def test_a_call_adds_its_own_peak_and_then_what_it_returns():
    callee = function(new("%a") + SECOND + f"return %a : {M}", "g", f"-> {M}")
    during = function(new("%x") + "%r = " + call("g", M) + use("%x"))
    after = function("%r = " + call("g", M) + new("%x") + SECOND + use("%x") + use("%r"))
    assert memory(callee + during).peak_bytes == memory(callee + after).peak_bytes == 3 * KIB
    assert memory(callee + during, function="g").peak_bytes == 2 * KIB


def test_runs_are_counted_through_loops_and_calls():
    source = function(loop(new("%a")), "g") + function(loop(call("g")) + call("g"))
    (allocation,) = memory(source).allocations
    assert (allocation.line, allocation.bytes, allocation.runs, allocation.made_by) == (3, KIB, 30, None)
    assert memory(source).totals.allocated.bytes == 30 * KIB
    assert memory(source, function="g").allocations[0].runs == 5


def test_totals_say_what_is_a_bound_and_what_is_unknown():
    assert str(memory(function(f"scf.if %c {{ {new('%a')} }}")).totals.allocated) == "at most 1 KiB"
    unknown = memory(function(new("%b") + loop(new("%a"), "%n")))
    assert str(unknown.totals.allocated) == "1 KiB + 1 KiB × ? runs"
    assert (unknown.allocations[1].runs, unknown.totals.allocated.bytes, unknown.peak_bytes) == (None, None, KIB)


def test_recursion_has_no_known_count_or_peak():
    found = memory(function(new("%a") + call("f") + use("%a")))
    assert (found.allocations[0].runs, found.peak_bytes) == (None, None)


def test_dynamic_sizes_are_formulas():
    kind = "tensor<?x8xf32>"
    found = memory(f"""func.func @f(%t: {kind}, %s: f32, %i: index) -> ({kind}, {kind}) {{
      %r = tensor.insert %s into %t[%i, %i] : {kind}
      return %r, %t : {kind}, {kind}
    }}""")
    assert str(found.copies[0].size) == str(found.totals.peak) == "32 B × dim(%t, 0)"
    assert found.copies[0].bytes is None and found.peak_bytes is None


def test_a_size_that_bufferization_computes_is_spelt_out():
    found = memory("""func.func @f(%t: tensor<?xf32>, %s: f32) -> tensor<?xf32> {
      %r = tensor.pad %t low[1] high[2] { ^bb0(%i: index): tensor.yield %s : f32 } : tensor<?xf32> to tensor<?xf32>
      return %r : tensor<?xf32>
    }""")
    assert str(found.allocations[0].size) == "4 B × (dim(%t, 0) + 3)"


def test_an_inlined_allocation_keeps_its_reason():
    source = function(new("%a") + f"return %a : {M}", "g", f"-> {M}") + function("%r = " + call("g", M) + use("%r"))
    source = source.replace(use("%r"), f'"my.keep"(%r) : ({M}) -> ()\n')
    assert [(one.line, one.made_by) for one in memory(source, "inline").allocations] == [(2, None), (2, None)]


def test_flangs_array_temporaries():
    source = """subroutine halve(p, q)
      real, pointer :: p(:), q(:)
      p = q / 2
    end subroutine"""
    found = mlirnb.mlir(source, compile=program("flang")).memory()
    (temporary,) = found.allocations
    assert (temporary.op.name, temporary.source.line, str(temporary.size)) == ("fir.allocmem", 3, "4 B × size(q, 1)")
    assert "temporary" in str(temporary.reason)


def test_a_peak_that_depends_on_sizes_is_no_number():
    found = memory(function(new("%a") + "%d = memref.alloc(%n) : memref<?xi8>"))
    assert found.totals.peak.bytes is None and found.peak_bytes is None
    assert str(found.totals.peak) == "1 KiB, or more at other sizes"


FILLED = f"""func.func @f(%s: f32) -> {T} {{
  %e = tensor.empty() : {T}
  %r = linalg.fill ins(%s : f32) outs(%e : {T}) -> {T}
  return %r : {T}
}}"""


@pytest.mark.parametrize("passes", [[], [BUFFERIZE], [BUFFERIZE, "cse"], ["to-loops"], ["to-loops", "canonicalize"]])
def test_an_allocation_keeps_its_pass_and_reason_through_later_passes(passes):
    (allocation,) = memory(FILLED, *passes).allocations
    assert (allocation.line, allocation.op.name) == (2, "memref.alloc")
    assert allocation.made_by == ("to-loops" if "to-loops" in passes else "one-shot-bufferize")
    assert "empty tensor" in str(allocation.reason)


def test_an_out_parameter_is_blamed_on_its_pass():
    (copy,) = memory(FILLED.replace("@f", "private @f"), BUFFERIZE, "buffer-results-to-out-params").copies
    assert (copy.line, copy.made_by) == (4, "buffer-results-to-out-params")
    assert "out-parameter" in str(copy.reason)


def test_a_model_has_no_peak_until_it_is_lowered():
    source = f"func.func @f(%t: {T}) -> {T} {{\n%r = stablehlo.tanh %t : {T}\nreturn %r : {T}\n}}"
    assert memory(source).peak_bytes is None
    assert memory(source, "to-linalg").peak_bytes == memory(source, "to-loops").peak_bytes == KIB


def random_body(rng, visible, steps, depth=0):
    """Gives the text, and appends to `steps` what one run does: each a buffer that is made or used."""
    text, visible = "", list(visible)
    for _ in range(rng.randrange(2, 6)):
        choice, name = rng.random(), f"%v{rng.getrandbits(40)}"
        if choice < 0.4 or not visible:
            size = rng.randrange(1, 50)
            text += f"{name} = memref.alloc() : memref<{size}xf32>\n"
            visible.append((name, size))
            steps.append(("make", name, 4 * size))
        elif choice < 0.8 or depth == 2:
            name, size = rng.choice(visible)
            text += use(name, f"memref<{size}xf32>")
            steps.append(("use", name, 0))
        else:
            trip = []
            text += loop(random_body(rng, visible, trip, depth + 1), counter=name)
            steps += trip * 5
    return text


def simulated_peak(steps):
    """Goes backwards: a buffer is live from its last use until it is made."""
    sizes = {name: size for action, name, size in steps if action == "make"}
    live, peak = set(), 0
    for action, name, _ in reversed(steps):
        live.add(name)
        peak = max(peak, sum(sizes[each] for each in live))
        if action == "make":
            live.remove(name)
    return peak


def test_random_programs_have_the_peak_and_total_of_a_simulated_run():
    for seed in range(40):
        steps = []
        found = memory(function(random_body(random.Random(seed), [], steps)))
        assert found.peak_bytes == simulated_peak(steps), seed
        assert found.totals.allocated.bytes == sum(size for _, _, size in steps), seed


def test_a_size_that_changes_from_trip_to_trip_is_summed_at_its_largest():
    found = memory(function(loop("%a = memref.alloc(%i) : memref<?xf32>\n")))
    assert str(found.allocations[0].size) == "4 B × %i"
    assert str(found.totals.allocated) == "at most 20 B × max(%i)"
    assert str(found.totals.peak) == "at most 4 B × max(%i)"


@pytest.mark.parametrize(("calls", "total"), [(1, "4 B × @g's %n"), (2, "at most 8 B × max(@g's %n)")])
def test_a_size_in_a_callee_does_not_read_as_the_callers_value_of_that_name(calls, total):
    callee = function("%a = memref.alloc(%n) : memref<?xf32>", "g")
    assert str(memory(callee + function(call("g") * calls)).totals.allocated) == total


def test_a_buffer_that_a_call_returns_twice_counts_once():
    callee = function(new("%a") + f"return %a, %a : {M}, {M}", "g", f"-> ({M}, {M})")
    caller = function("%x, %y = " + call("g", f"({M}, {M})") + use("%x") + use("%y"))
    assert memory(callee + caller).peak_bytes == KIB


def test_a_loop_without_trips_has_no_peak():
    assert memory(function(loop(SECOND, bound="%c0"))).peak_bytes == 0


def test_a_peak_in_a_branch_is_a_bound():
    branches = f"scf.if %c {{\n{SECOND}}} else {{\n{use('%a')}}}"
    assert str(memory(function(new("%a") + branches)).totals.peak) == "at most 2 KiB"


@pytest.mark.parametrize(
    ("body", "size"),
    [
        ("%a = memref.alloc() : memref<10xvector<16xi1>>", "20 B"),
        ("%a = gpu.alloc(%n) : memref<?xf32>", "4 B × %n"),
        (f"%a = memref.realloc %m(%n) : {M} to memref<?xf32>", "4 B × %n"),
    ],
)
def test_sizes_of_other_allocations(body, size):
    assert [str(cost.size) for cost in memory(function(body)).allocations] == [size]


def test_a_copy_to_a_gpu_counts():
    body = f"%a = gpu.alloc() : {M}\ngpu.memcpy %a, %m : {M}, {M}"
    assert [cost.bytes for cost in memory(function(body)).copies] == [KIB]


def fortran_call(callee, target, source):
    return f""""fir.call"({target}, {source}) <{{callee = @_FortranA{callee}}}> : ({BOXES[target]}, {BOXES[source]}) -> ()\n"""


ROW = "!fir.array<30xf64>"
BOXES = {"%row": f"!fir.box<{ROW}>", "%var": f"!fir.ref<!fir.box<{ROW}>>"}
BOXES |= dict.fromkeys(["%temp", "%null"], f"!fir.ref<!fir.box<!fir.heap<{ROW}>>>")


@pytest.mark.parametrize(("back_to", "copies"), [("%var", [240, 240]), ("%null", [240])])
def test_flang_copies_an_argument_in_and_perhaps_out(back_to, copies):
    source = f"""func.func @f(%row: {BOXES["%row"]}, %var: {BOXES["%var"]}, %temp: {BOXES["%temp"]}) {{
    %null = "fir.zero_bits"() : () -> {BOXES["%null"]}
    {fortran_call("CopyInAssign", "%temp", "%row")}{fortran_call("CopyOutAssign", back_to, "%temp")}return\n}}"""
    result = mlirnb.mlir(source)
    assert [cost.bytes for cost in result.memory().copies] == copies
    assert "may allocate in _FortranACopyInAssign is not counted" in " ".join(result.to_text("buffers").split())


def test_an_array_of_strings_has_a_size():
    kind = "!fir.array<50x!fir.char<1,10>>"
    sizes = "operandSegmentSizes = array<i32: 0, 0>"
    body = f'%a = "fir.alloca"() <{{in_type = {kind}, {sizes}}}> : () -> !fir.ref<{kind}>'
    assert memory(function(body)).peak_bytes == 500
