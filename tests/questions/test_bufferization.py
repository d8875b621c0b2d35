import pytest

import mlirnb
from mlirnb.analysis.bufferization.state import TraversalConfig
from tests.support import UPDATE

T = "tensor<8xf32>"


def analyse(body, arguments="", passes=()):
    source = f"func.func @f(%t: {T}, %s: f32, %i: index, %c: i1{arguments}) {{\n{body}\nreturn\n}}"
    result = mlirnb.mlir(source, passes)
    state = result.bufferization()
    values = {value.name_hint: value for op in state.module.walk() for value in op.results}
    values |= {argument.name_hint: argument for argument in state.module.body.block.first_op.body.block.args}
    return result, state, values


def names(values):
    return {value.name_hint for value in values}


def test_definitions_skip_views_choices_and_empty_tensors():
    _, state, v = analyse(f"""
      %empty = tensor.empty() : {T}
      %ones = arith.constant dense<1.0> : {T}
      %wide = tensor.empty() : tensor<50xf32>
      %written = tensor.insert %s into %wide[%i] : tensor<50xf32>
      %part = tensor.extract_slice %written[0] [8] [1] : tensor<50xf32> to {T}
      %mixed = arith.select %c, %ones, %part : {T}
      %partly = arith.select %c, %empty, %ones : {T}
      %opaque = "my.op"(%t) : ({T}) -> {T}""")
    found = {
        name: names(state.find_definitions(v[name])) for name in ("written", "empty", "mixed", "partly", "opaque", "t")
    }
    assert found == {
        "written": {"written"},
        "empty": set(),
        "mixed": {"ones", "written"},
        "partly": {"ones"},
        "opaque": {"opaque"},
        "t": {"t"},
    }
    assert state.has_undefined_contents(v["written"].owner, 1) and state.can_omit_tensor_copy(v["written"].owner, 1)


def test_the_reverse_chain_stops_at_matches_and_keeps_leaves():
    _, state, v = analyse(f"""
      %six = tensor.empty() : {T}
      %seven = tensor.empty() : {T}
      %eight = tensor.empty() : {T}
      %five = tensor.empty() : {T}
      %two = tensor.cast %six : {T} to {T}
      %three = tensor.extract_slice %seven[0] [8] [1] : {T} to {T}
      %right = arith.select %c, %eight, %five : {T}
      %left = arith.select %c, %two, %three : {T}
      %one = arith.select %c, %left, %right : {T}""")

    def search(**config):
        starred = {v["two"], v["six"], v["seven"]}
        return names(
            state.find_value_in_reverse_use_def_chain(v["one"], starred.__contains__, TraversalConfig(**config))
        )

    assert search() == {"two", "seven", "eight", "five"}
    assert search(always_include_leaves=False) == {"two", "seven"}
    assert search(follow_equivalent_only=True) == {"two", "three", "eight", "five"}


def test_operand_questions():
    _, state, v = analyse(f"""
      %part = tensor.extract_slice %t[0] [4] [1] : {T} to tensor<4xf32>
      %unread = tensor.extract_slice %t[4] [4] [1] : {T} to tensor<4xf32>
      %x = tensor.extract %part[%i] : tensor<4xf32>
      %r = scf.for %k = %i to %i step %i iter_args(%a = %t) -> {T} {{
        %filled = linalg.fill ins(%s : f32) outs(%a : {T}) -> {T}
        scf.yield %filled : {T}
      }}""")
    part, fill = v["part"].owner, v["filled"].owner
    assert state.bufferizes_to_alias_only(part, 0) and not state.bufferizes_to_memory_read(part, 0)
    assert state.get_aliasing_values(part, 0) == [(v["part"], "unknown", True)]
    assert state.get_aliasing_op_operands(v["filled"]) == [(fill, 1, "equivalent", True)]
    assert state.bufferizes_to_memory_write(fill, 1) and not state.bufferizes_to_memory_read(fill, 1)
    assert state.is_value_read(v["part"]) and not state.is_value_read(v["unread"])
    assert state.are_equivalent_bufferized_values(v["t"], v["r"])
    assert state.are_aliasing_bufferized_values(v["t"], v["part"]) and not state.are_equivalent_bufferized_values(
        v["t"], v["part"]
    )
    assert state.get_enclosing_repetitive_region(fill) is v["r"].owner.regions[0]
    assert state.get_enclosing_repetitive_region(v["r"]) is None
    assert "allow-unknown-ops" in state.get_options()


USE = f"\n%x = tensor.extract %new[%i] : {T}\nvector.print %x : f32\n"
WRITE = f"%new = tensor.insert %s into %t[%i] : {T}{USE}"
CAUSES = [
    ("conflict", f"{WRITE}%old = tensor.extract %t[%i] : {T}", "", "line 5 still reads"),
    ("read-only", f"%k = arith.constant dense<0.0> : {T}\n{WRITE.replace('%t', '%k')}", "", "is a constant"),
    ("read-only", WRITE.replace("%t", "%u"), f", %u: {T} {{bufferization.writable = false}}", "is an argument"),
    ("loop", f"scf.for %k = %i to %i step %i {{\n{WRITE}}}", "", "outside the loop on line 2"),
    (
        "parallel",
        f"scf.forall (%k) in (4) {{\n%new = linalg.fill ins(%s : f32) outs(%t : {T}) -> {T}{USE}}}",
        "",
        "parallel loop",
    ),
]


@pytest.mark.parametrize(("cause", "body", "arguments", "words"), CAUSES)
def test_each_copy_has_its_reason(cause, body, arguments, words):
    _, state, _ = analyse(body, arguments)
    (copy,) = state.copies
    assert (copy.cause, copy.bytes, copy.is_fresh) == (cause, 32, cause == "parallel")
    assert words in str(copy.reason) and not state.is_in_place(copy.op, copy.index)


def test_a_loop_that_yields_a_foreign_buffer_copies_it():
    result, state, _ = analyse(
        f"%r = scf.for %k = %i to %i step %i iter_args(%a = %t) -> {T} {{\nscf.yield %u : {T}\n}}", f", %u: {T}"
    )
    assert not state.copies and "would carry %u's buffer" in result.to_text("buffers")


def test_a_call_reads_and_writes_as_its_callee_does():
    source = f"""{UPDATE}func.func @caller(%t: tensor<1024xf32>, %s: f32, %i: index) {{
      %r:2 = call @update(%t, %s, %i) : (tensor<1024xf32>, f32, index) -> (tensor<1024xf32>, f32)
      return
    }}"""
    state = mlirnb.mlir(source).bufferization()
    call = next(op for op in state.module.walk() if op.name == "func.call")
    assert (state.bufferizes_to_memory_read(call, 0), state.bufferizes_to_memory_write(call, 0)) == (True, False)


def test_of_several_conflicts_the_same_one_is_named_on_every_run():
    writes = "\n".join(f"%new{n} = tensor.insert %s into %t[%i] : {T}" for n in range(3))
    reads = "\n".join(f"%x{n} = tensor.extract %new{n}[%i] : {T}" for n in range(3))
    texts = {analyse(f"{writes}\n{reads}")[0].to_text("buffers") for _ in range(20)}
    assert len(texts) == 1 and "that line 3 still reads" in texts.pop()


def test_the_offered_edit_saves_the_copy():
    report = mlirnb.mlir(UPDATE).report("buffers")
    assert not mlirnb.mlir(report.offer[1]()).bufferization().copies


def test_no_move_is_offered_for_a_read_that_needs_the_write():
    result, _, _ = analyse(
        f"{WRITE}%n = arith.fptosi %x : f32 to i32\n%at = arith.index_cast %n : i32 to index\n%old = tensor.extract %t[%at] : {T}"
    )
    assert "1 copy" in result.to_text("buffers") and not result.report("buffers").offer


def test_the_cells_own_pass_gives_the_options():
    state = mlirnb.mlir(UPDATE, ["one-shot-bufferize{bufferize-function-boundaries}"]).bufferization()
    assert state.get_options() == {"bufferize-function-boundaries": "true"} and len(state.copies) == 1


@pytest.mark.parametrize("sides", ["%t, %u", "%u, %t"])
def test_a_conflict_through_a_choice_names_the_side_that_is_written(sides):
    body = f"""
      %written = tensor.insert %s into %t[%i] : {T}
      %chosen = arith.select %c, {sides} : {T}
      %x = tensor.extract %chosen[%i] : {T}"""
    _, state, v = analyse(body, f", %u: {T}")
    (copy,) = state.copies
    reader, index = copy.conflict.read
    assert copy.conflict.definition is v["t"]
    assert reader.operands[index] in (v["t"], v["chosen"])
