import pytest

import mlirnb
from mlirnb.frontends.command import main
from tests.questions.advice.support import BUFFERIZE, COUNTERS, T, flat, followed


def loop(body, carried):
    """The body starts on line 7."""
    return f"""func.func @f(%t: {T}, %u: {T}, %c: i1) -> ({T}, {T}) {{
{COUNTERS}
  %r:2 = scf.for %i = %c0 to %c8 step %c1 iter_args(%cur = %t, %other = %u) -> ({T}, {T}) {{
{body}
    scf.yield {carried} : {T}, {T}
  }}
  return %r#0, %r#1 : {T}, {T}
}}"""


WRITE = f"%next = tensor.insert %zero into %cur[%i] : {T}"
STALE_READ = loop(f"{WRITE}\n%old = tensor.extract %cur[%c1] : {T}\nvector.print %old : f32", "%next, %other")
FRESH = loop(f"%e = tensor.empty() : {T}\n%next = linalg.abs ins(%cur : {T}) outs(%e : {T}) -> {T}", "%next, %other")
WHILE = f"""func.func @f(%t: {T}, %s: f32, %i: index) -> {T} {{
  %r = scf.while (%cur = %t) : ({T}) -> {T} {{
    %next = tensor.insert %s into %cur[%i] : {T}
    %old = tensor.extract %cur[%i] : {T}
    %more = arith.cmpf olt, %old, %s : f32
    scf.condition(%more) %next : {T}
  }} do {{
  ^bb0(%same: {T}):
    scf.yield %same : {T}
  }}
  return %r : {T}
}}"""
CAUSES = {
    "conflict": (STALE_READ, "destroy the contents of %cur that line 8 still reads"),
    "new buffer": (FRESH, "comes from the tensor.empty on line 7, which makes a new one"),
    "swap": (loop("", "%other, %cur"), "comes from %other, which the loop carries at another position"),
    "outside": (loop("", "%cur, %t"), "buffer of %other"),
    "choice": (loop(f"%next = arith.select %c, %cur, %other : {T}", "%next, %other"), "%other"),
    "view": (loop(f"%next = tensor.extract_slice %cur[%i] [256] [1] : {T} to {T}", "%next, %other"), "very same"),
    "while": (WHILE, "line 4 still reads"),
}


def failure_of(source, passes=BUFFERIZE):
    with pytest.raises(mlirnb.Error, match="is not equivalent") as caught:
        mlirnb.mlir(source, passes)
    return caught.value


@pytest.mark.parametrize("cause", CAUSES)
def test_the_error_says_where_the_buffer_is_lost_and_each_way_out_works(cause):
    source, words = CAUSES[cause]
    _, explanation, *ways_out = failure_of(source).cause.split("\n")
    assert words in explanation and "allow-return-allocs-from-loops" in ways_out[-1]
    for advice in ways_out:
        totals = mlirnb.mlir(*followed(advice, source, [BUFFERIZE])).memory().totals
        assert f"a peak of {totals.peak})" in advice and ("no copy" in advice) == (totals.copies == 0)


def test_an_edit_is_offered_where_one_works():
    assert "Move line 8 above line 7 (checked: it bufferizes, with no copy" in str(failure_of(STALE_READ))
    assert "Let line 8 write into %cur in place of %e" in str(failure_of(FRESH))
    assert "It then overwrites the caller's %t in place." in str(failure_of(FRESH))


def test_the_error_keeps_its_place_and_the_stages_before_it():
    error = failure_of(STALE_READ, ["cse", BUFFERIZE])
    assert error.line == 10 and "10 | " in str(error) and [stage.name for stage in error.stages] == ["input", "cse"]
    assert "In the IR after cse, move %old above %next" in str(error)


def test_the_buffers_view_marks_the_conflict():
    error = failure_of(STALE_READ)
    result = mlirnb.Result(mlirnb.mlir(STALE_READ).job, error.stages)
    report = result.report("buffers")
    assert [row.mark for row in report.rows if row.mark] == ["①", "②", "③", "✕"]
    assert "that line 8 still reads" in flat(result.to_text("buffers"))
    assert not mlirnb.mlir(report.offer[1](), BUFFERIZE).memory().copies


def test_other_failures_are_left_as_they_are():
    with pytest.raises(mlirnb.Error) as caught:
        mlirnb.mlir(loop(f'%next = "my.op"(%u) : ({T}) -> {T}', "%cur, %other"), BUFFERIZE)
    assert "Each trip" not in str(caught.value)


def test_the_command_shows_the_view_and_still_fails(tmp_path, capsys):
    (tmp_path / "loop.mlir").write_text(STALE_READ)
    assert main([str(tmp_path / "loop.mlir"), "-p", BUFFERIZE, "--show", "buffers"]) == 1
    printed = capsys.readouterr()
    assert "◂ fails here" in printed.out and "Move line 8 above line 7" in printed.err
