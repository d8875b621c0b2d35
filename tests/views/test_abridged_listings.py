"""A folded view of a large module lists only some functions, and says of those what the whole view says."""

import re

import pytest

import mlirnb
from mlirnb.frontends.notebook.session import Session
from tests.programs.mlir import mlir_program


def kernel(name, promise=" {llvm.noalias}", more=""):
    return f"""\
func.func @{name}(%in: memref<8xf32>, %out: memref<8xf32>{promise}) {{
  affine.for %i = 0 to 8 {{
    %w = affine.load %in[0] : memref<8xf32>
    %{name} = arith.negf %w : f32
    affine.store %{name}, %out[%i] : memref<8xf32>
  }}
  {more}
  return
}}
"""


def kernels(count):
    return "".join(kernel(f"k{number}") for number in range(count))


def llvm_kernels(count):
    return "".join(
        f"""\
define void @k{number}(ptr noalias %in, ptr noalias %out) {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %w = load i32, ptr %in
  %at = getelementptr i32, ptr %out, i64 %i
  store i32 %w, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %end
end:
  ret void
}}
"""
        for number in range(count)
    )


def drawn(report):
    """What each row says, by its op and whether it is the struck-out copy."""

    def words(text):
        return text if isinstance(text, str) else text.text(report.names)

    return {
        (row.op, row.tone): (row.text, row.mark, words(row.margin), [words(t) for n in row.notes for t in n.texts()])
        for row in report.rows
        if row.op
    }


@pytest.mark.parametrize(("passes", "view"), [("licm", "hoisting"), ("promote", "hoisting"), ("licm", "effects")])
@pytest.mark.parametrize("seed", range(3))
def test_what_is_listed_is_drawn_as_in_the_whole_view(seed, passes, view):
    without_main, _, _ = mlir_program(seed).partition("func.func @main")  # which would need all others
    result = mlirnb.mlir(without_main, passes)
    whole, abridged = result.report(view), result.report(view, rows=40)
    assert abridged.unlisted
    assert (str(abridged.headline), str(abridged.detail)) == (str(whole.headline), str(whole.detail))
    everything = drawn(whole)
    for key, row in drawn(abridged).items():
        assert row == everything[key]


@pytest.mark.parametrize(("read", "module"), [(mlirnb.mlir, kernels), (mlirnb.llvm, llvm_kernels)])
def test_the_last_line_counts_the_functions_that_are_left_out(read, module):
    result = read(module(200), "licm")
    listed = sum("@k" in row.text for row in result.report("hoisting", rows=300).rows)
    assert 0 < listed < 100
    words = f"⋯ {200 - listed} more functions with findings"
    assert result.to_text(rows=300).endswith(f"{words}\n")
    assert words in result.to_html(rows=300)
    assert "@k199" in result.to_text()


def test_a_function_with_a_warning_comes_before_those_without():
    text = mlirnb.mlir(kernels(200) + kernel("last", promise=""), "licm").to_text(rows=300)
    assert "@last" in text
    assert "Stays in the %i loop" in text


def test_a_callee_is_listed_with_its_caller():
    call = "func.call @k150(%in, %out) : (memref<8xf32>, memref<8xf32>) -> ()"
    report = mlirnb.mlir(kernel("first", more=call) + kernels(200), "licm").report("hoisting", rows=300)
    assert report.unlisted
    assert any(row.text.startswith("func.func @k150") for row in report.rows)


@pytest.mark.parametrize(
    "rest",
    [
        """llvm.func @unwind() { llvm.return }
        llvm.func @thrower() attributes {garbageCollector = "gc@", personality = @unwind, section = "s"}""",
        """%made = "my.lambda"() ({ "my.end"() : () -> () }) {sym_name = "f", function_type = () -> ()} : () -> i32
        "my.use"(%made) : (i32) -> ()""",
    ],
)
def test_a_function_that_the_rest_needs_is_listed(rest):
    report = mlirnb.mlir(kernels(3) + rest, "licm").report("hoisting", rows=1)
    assert report.unlisted.functions == 2


def test_functions_in_nested_modules_are_left_out_too():
    text = mlirnb.mlir(f"module @a {{\n{kernels(100)}}}\nmodule @b {{\n{kernels(100)}}}", "licm").to_text(rows=300)
    assert re.search(r"⋯ 1\d\d more functions", text)


def test_a_small_module_is_listed_whole():
    assert not mlirnb.mlir(kernels(60), "licm").report("hoisting", rows=300).unlisted


@pytest.fixture
def session():
    return Session(mlirnb.mlir(kernels(200), "licm"), "hoisting", None)


def functions_shown(session, **message):
    return set(re.findall(r"@k\d+", session.handle(message)["html"]))


def test_show_more_goes_on_to_the_last_function(session):
    shown = functions_shown(session, action="open")
    while session.report.unlisted:
        assert 'data-action="more"' in session.html()
        before, shown = shown, functions_shown(session, action="more")
        assert before < shown
    assert any("@k199" in row.text for row in session.report.rows)


def test_show_more_leaves_unfolded_rows_open(session):
    session.handle({"action": "unfold", "value": 0})
    session.handle({"action": "more"})
    assert set(session.window.opened) == set(range(200))


def test_a_clicked_row_stays_in_sight_when_the_click_lists_other_functions():
    idle = "".join(f"func.func @idle{number}() {{\n  return\n}}\n" for number in range(200))
    session = Session(mlirnb.mlir(idle + kernels(200)), "effects", None)
    at, row = next((at, row) for at, row in enumerate(session.report.rows) if "%k20 = " in row.text)
    buffer = row.op.parent_op().parent.args[0]
    assert "@k20" in functions_shown(session, action="select", value=session.ids.of(buffer), row=at)
    assert [session.report.rows[at].op for at in session.window.opened] == [row.op]


def test_a_search_looks_in_all_functions(session):
    assert "@k199" in functions_shown(session, action="search", value="%k199")
    assert "1 of 3" in session.html()
    session.handle({"action": "search", "value": ""})
    assert session.report.unlisted


def test_a_link_reaches_a_line_that_is_not_listed(session):
    assert "@k199" in functions_shown(session, action="reveal", value=199 * 9 + 3)
