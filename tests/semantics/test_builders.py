"""Keeps an accumulator in a loop-carried value, with nothing but the `Model` interface."""

import subprocess

import pytest
from xdsl.ir import BlockArgument

import mlirnb
from mlirnb.analysis.control.flow import Flow
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import blocks_of, walk
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.registry import model_of
from tests.support import execute, program, run

MAIN = """
func.func @main() -> i32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = arith.constant {trips} : index
  %three = arith.constant 3 : i32
  %m = memref.alloca() : memref<4x4xi32>
  %fill = arith.constant dense<5> : vector<4x4xi32>
  vector.transfer_write %fill, %m[%c0, %c0] : vector<4x4xi32>, memref<4x4xi32>
  {loop}
  %answer = memref.load %m[%c1, %c2] : memref<4x4xi32>
  return %answer : i32
}}"""
COLUMN = "{in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>}"
TRIPLINGS = {
    "memref": """
        %old = memref.load %m[%c1, %c2] : memref<4x4xi32>
        %new = arith.muli %old, %three : i32
        memref.store %new, %m[%c1, %c2] : memref<4x4xi32>""",
    "affine": """
        %old = affine.load %m[%c0 + 1, 2] : memref<4x4xi32>
        %new = arith.muli %old, %three : i32
        affine.store %new, %m[%c0 + 1, 2] : memref<4x4xi32>""",
    "transfer": f"""
        %old = vector.transfer_read %m[%c0, %c2], %three {COLUMN} : memref<4x4xi32>, vector<2xi32>
        %threes = vector.broadcast %three : i32 to vector<2xi32>
        %new = arith.muli %old, %threes : vector<2xi32>
        vector.transfer_write %new, %m[%c0, %c2] {COLUMN} : vector<2xi32>, memref<4x4xi32>""",
}
STRUCTURED_LOOPS = {
    "scf.for": "scf.for %i = %c0 to %n step %c1 { BODY }",
    "scf.for that carries": """
        %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c0, %b = %c1) -> (index, index) { BODY
          scf.yield %b, %a : index, index
        }""",
    "affine.for": "affine.for %i = %c0 to %n { BODY }",
    "scf.while": """
        %r:2 = scf.while (%i = %c0) : (index) -> (index, index) {
          %go = arith.cmpi slt, %i, %n : index
          scf.condition(%go) %i, %c1 : index, index
        } do {
        ^bb0(%j: index, %step: index): BODY
          %next = arith.addi %j, %step : index
          scf.yield %next : index
        }""",
    "scf.while that works before its test": """
        %r = scf.while (%i = %c1) : (index) -> index { BODY
          %go = arith.cmpi slt, %i, %n : index
          scf.condition(%go) %i : index
        } do {
        ^bb0(%j: index):
          %next = arith.addi %j, %c1 : index
          scf.yield %next : index
        }""",
}
BRANCH_LOOP = """
    cf.br ^header(%c0 : index)
  ^header(%i: index):
    %go = arith.cmpi slt, %i, %n : index
    cf.cond_br %go, ^body, ^exit
  ^body: BODY
    %next = arith.addi %i, %c1 : index
    %flag = arith.index_cast %i : index to i32
    %first = arith.cmpi eq, %i, %c0 : index
    LATCH
  ^exit:"""
LATCHES = {
    "cf.br": "cf.br ^header(%next : index)",
    "cf.cond_br": "cf.cond_br %first, ^header(%c1 : index), ^header(%next : index)",
    "cf.switch": """cf.switch %flag : i32, [
        default: ^header(%next : index), 0: ^header(%c1 : index), 1: ^other, 2: ^header(%next : index)
      ]
      ^other:
        cf.br ^header(%c2 : index)""",
}
LOOPS = STRUCTURED_LOOPS | {name: BRANCH_LOOP.replace("LATCH", latch) for name, latch in LATCHES.items()}


def plain_accesses(ops):
    return [op for op in ops if model_of(op).plain_access(op)]


def erase(*ops):
    for op in ops:
        op.detach()
        op.drop_all_references()


def keep_in_structured_loop(loop, build_on):
    """`build_on` picks the access whose model builds the new load and store: 0 for the load, 1 for the store."""
    load, store = accesses = plain_accesses(walk(loop))
    access, model, header = accesses[build_on], model_of(loop), blocks_of(loop)[0]
    assert model.can_carry(loop, header)
    carried = model.add_carried_value(loop, header, model_of(access).build_load(access, before=loop))
    model_of(access).build_store(access, carried.result, before=loop.next_op)
    (start,) = (start for start in carried.starts if start.block is load.parent)
    model.set_next_value(loop, start, model_of(store).plain_access(store).value)
    load.results[0].replace_all_uses_with(start)
    erase(load, store)


def keep_in_branch_loop(region, build_on):
    (loop,) = Flow(region).loops
    load, store = accesses = plain_accesses(op for block in loop.blocks for op in block.ops)
    access, branches = accesses[build_on], [latch.last_op for latch in loop.latches]
    model = model_of(branches[0])
    assert model.can_carry(branches[0], loop.header)
    initial = model_of(access).build_load(access, before=region.first_block.last_op)
    (start,) = model.add_carried_value(branches[0], loop.header, initial).starts
    model_of(access).build_store(access, start, before=region.last_block.first_op)
    for branch in branches:
        model_of(branch).set_next_value(branch, start, model_of(store).plain_access(store).value)
    load.results[0].replace_all_uses_with(start)
    erase(load, store)


def promoted(text, build_on, **options):
    """The IR after the edit, as the engine verifies and prints it."""
    stage = mlirnb.mlir(text, **options).stages[0]
    module = stage.fresh_module()
    main = next(op for op in walk(module) if model_of(op).is_function)
    loops = [op for op in walk(main) if model_of(op).is_loop]
    if loops:
        keep_in_structured_loop(loops[0], build_on)
    else:
        keep_in_branch_loop(main.regions[0], build_on)
    (product,) = (op for op in walk(main) if op.name == "arith.muli")
    assert isinstance(product.operands[0], BlockArgument)
    edited = Stage(stage.language, module, assume_noalias=False)
    edited.verify()
    return edited.ir


def accumulator(loop, access, trips=4):
    return MAIN.format(trips=trips, loop=LOOPS[loop].replace("BODY", TRIPLINGS[access]))


@pytest.mark.parametrize("loop", LOOPS)
def test_each_loop_carries_a_value(loop):
    text = accumulator(loop, "memref")
    edited = promoted(text, build_on=0)
    assert execute(edited) == execute(text) == f"{5 * 3**4}\n"


@pytest.mark.parametrize("build_on", [0, 1], ids=["on the load", "on the store"])
@pytest.mark.parametrize("access", TRIPLINGS)
def test_each_access_builds_a_load_and_a_store(access, build_on):
    edited = promoted(accumulator("affine.for", access), build_on)
    assert execute(edited) == f"{5 * 3**4}\n"


@pytest.mark.parametrize("loop", ["scf.for", "scf.while", "cf.br"])
def test_a_loop_that_never_runs_gives_the_initial_value(loop):
    assert execute(promoted(accumulator(loop, "memref", trips=0), build_on=0)) == "5\n"


def test_the_loop_keeps_its_names_and_a_new_op_gets_the_line_of_its_access():
    text = accumulator("scf.for that carries", "memref")
    assert "%r:2, %carried = scf.for" in promoted(text, build_on=0)
    store = plain_accesses(walk(mlirnb.mlir(text).module))[1]
    assert line_of(model_of(store).build_load(store, before=store).owner) == line_of(store)


FORTRAN = """
func.func @_QQmain() {{
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %true = arith.constant true
  %three = arith.constant 3 : i32
  %x = fir.alloca i32
  fir.store %three to %x : !fir.ref<i32>
  {header} {{
    %old = fir.load %x : !fir.ref<i32>
    %new = arith.muli %old, %three : i32
    fir.store %new to %x : !fir.ref<i32>
    {end}
  }}
  %answer = fir.load %x : !fir.ref<i32>
  fir.call @exit(%answer) : (i32) -> ()
  return
}}
func.func private @exit(i32)
"""


@pytest.mark.parametrize(
    ("header", "end"),
    [
        ("fir.do_loop %i = %c1 to %c4 step %c1", ""),
        ("%r = fir.do_loop %i = %c1 to %c4 step %c1 -> index", "fir.result %i : index"),
        ("%r = fir.do_loop %i = %c1 to %c4 step %c1 iter_args(%k = %three) -> (i32)", "fir.result %k : i32"),
        ("%r = fir.iterate_while (%i = %c1 to %c4 step %c1) and (%ok = %true)", "fir.result %ok : i1"),
    ],
)
def test_fortran_loops_carry_a_value(header, end):
    edited = promoted(FORTRAN.format(header=header, end=end), build_on=1, tool=program("fir-opt"))
    command = [program("lli"), "--entry-function=_QQmain"]
    assert subprocess.run(command, input=run("tco", text=edited), text=True, timeout=60).returncode == 3**5


def test_an_unordered_loop_carries_nothing():
    text = FORTRAN.format(header="fir.do_loop %i = %c1 to %c4 step %c1 unordered", end="")
    (loop,) = (op for op in walk(mlirnb.mlir(text, tool=program("fir-opt")).module) if model_of(op).is_loop)
    assert not model_of(loop).can_carry(loop, blocks_of(loop)[0])


def test_a_branch_that_has_no_model_keeps_its_loop_from_carrying():
    text = """func.func @f() {
      "toy.goto"()[^header] : () -> ()
    ^header:
      cf.br ^header
    }"""
    (latch,) = (op for op in walk(mlirnb.mlir(text).module) if model_of(op).is_jump(op))
    assert not model_of(latch).can_carry(latch, latch.parent)


def test_accesses_that_may_not_give_back_what_was_stored_are_not_plain():
    text = """func.func @f(%m: memref<8xf32>, %t: tensor<8xf32>, %same: memref<8xf32, strided<[0]>>,
                           %i: index, %x: f32, %v: vector<4xf32>, %mask: vector<4xi1>) {
      vector.transfer_read %m[%i], %x : memref<8xf32>, vector<4xf32>
      vector.transfer_read %m[%i], %x, %mask {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
      vector.transfer_read %t[%i], %x {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>
      vector.transfer_read %m[%i], %x {in_bounds = [true], permutation_map = affine_map<(d0) -> (0)>}
        : memref<8xf32>, vector<4xf32>
      vector.transfer_write %v, %same[%i] {in_bounds = [true]} : vector<4xf32>, memref<8xf32, strided<[0]>>
      vector.mask %mask {
        vector.transfer_write %v, %m[%i] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
      } : vector<4xi1>
      memref.atomic_rmw addf %x, %m[%i] : (f32, memref<8xf32>) -> f32
      memref.load %m[%i] {unheard_of} : memref<8xf32>
      return
    }"""
    assert plain_accesses(walk(mlirnb.mlir(text).module)) == []


def test_volatile_variables_and_descriptors_are_not_plain():
    text = """func.func @f(%v: !fir.ref<i32, volatile>, %d: !fir.ref<!fir.box<!fir.heap<i32>>>) {
      fir.load %v : !fir.ref<i32, volatile>
      fir.load %d : !fir.ref<!fir.box<!fir.heap<i32>>>
      return
    }"""
    assert plain_accesses(walk(mlirnb.mlir(text, tool=program("fir-opt")).module)) == []
