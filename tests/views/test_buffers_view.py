"""What the Buffers and Pipeline views say of allocations, lifetimes and the peak."""

import mlirnb
from mlirnb.views.report import Request
from mlirnb.views.table import build_report
from tests.questions.test_memory import BUFFERIZE, CARRYING, FILLED, T, call, function, loop, new, use
from tests.support import UPDATE, program


def chain(length):
    """Each step has a buffer of its own, and reads the one before."""
    lines = [f"func.func @f(%v: {T}) -> {T} {{"]
    for n in range(length):
        before = f"%v{n - 1}" if n else "%v"
        lines.append(f"%e{n} = tensor.empty() : {T}")
        lines.append(f"%v{n} = linalg.exp ins({before} : {T}) outs(%e{n} : {T}) -> {T}")
    return "\n".join([*lines, f"return %v{length - 1} : {T}", "}"])


def view(source, *passes):
    return mlirnb.mlir(source, passes).to_dict("buffers")["views"]["buffers"]


def test_the_chart_names_the_buffers_at_the_peak():
    report = view(chain(3))
    assert report["headline"].startswith("No copy. 3 allocations, 3 KiB. Peak 2 KiB.")
    chart = report["panels"][0]
    assert "@f peaks on line 4, with 2 buffers" in chart["title"]
    assert [row[0] for row in chart["rows"] if row[-1] == "at the peak"] == ["%e0", "%e1"]


def test_hundreds_of_buffers_keep_their_bars_but_not_their_labels():
    result = mlirnb.mlir(chain(200))
    assert result.to_html("buffers").count('class="life"') == 200
    assert view(chain(200))["panels"][0]["rows"][-1][0] == "176 more"


def test_the_chart_follows_the_peak_into_a_callee():
    source = function(new("%a") + use("%a"), "g") + function(new("%x") + call("g") + use("%x"))
    outer, inner = view(source)["panels"][:2]
    assert "@f peaks on line 9, with 1 buffer and a call" in outer["title"] and "@g peaks" in inner["title"]


def test_a_selected_view_of_a_buffer_tells_its_life():
    result = mlirnb.mlir(chain(3))
    value = next(value for value, name in result.stages[0].listing.names.items() if name == "%v2")
    report = build_report("buffers", result.stages, 0, Request(value=value))
    notes = [str(line) for row in report.rows for note in row.notes for line in note.texts()]
    assert "A buffer of 1 KiB is allocated on line 6, and is returned on line 8." in notes


def test_a_peak_with_a_carried_buffer_is_a_bound():
    assert "Peak at most 2 KiB." in view(function(CARRYING))["headline"]


def test_passes_after_bufferization_are_counted_on_the_tensors():
    report = view(FILLED.replace("@f", "private @f"), BUFFERIZE, "buffer-results-to-out-params")
    assert report["headline"].startswith("1 copy, 1 KiB.") and "itself leaves 0 copies" in report["headline"]
    (row,) = (row for row in report["rows"] if row["margin"] == "copies 1 KiB")
    assert "tensor<" in row["text"] and "out-parameter" in row["notes"][0]


def test_a_buffer_of_unknown_origin_is_named():
    headline = view(function('%a = "my.make"() : () -> memref<4xf32>'))["headline"]
    assert "not known whether the buffers from my.make are new" in headline


def test_lowered_buffers_are_counted_where_they_were_last_seen():
    result = mlirnb.mlir(function(new("%a") + use("%a")), ["finalize-memref-to-llvm"], tool=program("mlir-opt"))
    assert "--stage 0" in result.to_text("buffers") and result.memory().peak_bytes == 1024


def test_json_has_each_op_with_numbers():
    memory = mlirnb.mlir(function(loop(new("%a")))).to_dict("buffers")["memory"]
    (allocation,) = memory["allocations"]
    assert (allocation["line"], allocation["bytes"], allocation["runs"], allocation["pass"]) == (3, 1024, 5, None)
    assert (memory["allocated"]["bytes"], memory["peak"]["bytes"]) == (5120, 1024)


def test_the_pipeline_has_copies_and_peaks_by_stage():
    result = mlirnb.mlir(FILLED.replace("@f", "private @f"), [BUFFERIZE, "buffer-results-to-out-params"])
    rows = result.to_dict("pipeline")["pipeline"]
    assert [(row["copies"], row["peak_bytes"]) for row in rows] == [(0, 1024), (0, 1024), (1, 1024)]
    assert "peak" not in result.to_text("ir")


def test_a_folded_view_counts_every_function_and_lists_the_first_with_copies_and_that_of_the_peak():
    updates = "".join(UPDATE.replace("@update", f"@update{n}") for n in range(200))
    largest = UPDATE.replace("@update", "@largest").replace("1024", "4096")
    stages = mlirnb.mlir(updates + largest).stages
    whole, folded = (build_report("buffers", stages, 0, Request(rows=rows)) for rows in (None, 50))
    assert str(folded.headline) == str(whole.headline) and str(folded.detail) == str(whole.detail)
    listed = [row.text.split("(")[0] for row in folded.rows if row.text.startswith("func.func")]
    assert (listed[0], listed[-1]) == ("func.func @update0", "func.func @largest") and len(listed) < 30
    first_rows = [[(row.text, str(row.margin), row.badges) for row in report.rows[:5]] for report in (whole, folded)]
    assert first_rows[0] == first_rows[1]
