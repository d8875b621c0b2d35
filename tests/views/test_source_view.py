"""The Source view on what real compilers emit."""

import pickle
import re
from dataclasses import dataclass

import pytest

import mlirnb
from mlirnb.frontends.notebook.session import Session
from mlirnb.ir.message import Message, mention
from mlirnb.ir.traverse import walk
from mlirnb.passes import base, table
from mlirnb.passes.base import Outcome, Pass, Remark
from tests.running_cases import AFFINE_LICM, SHIFT
from tests.support import DAMP_C, DAMP_FORTRAN, DAMP_RUST, SCALE, program, run

PREPARED = ["sroa", "loop-rotate", "licm"]
MIXER = """\
struct Mixer {
  float *samples; float volume; int count;
  void fade();
  Mixer(float *first, int n);
};
void Mixer::fade() {
  for (int i = 0; i < count; i++)
    samples[i] *= volume;
}
"""
NEST = """\
void shallow(int *a, const int *bias, int n) {
  for (int i = 0; i < n; i++)
    a[i] += *bias;
}
// a remark far from every loop
void deep(int *a, const int *bias, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] += *bias;
}
"""
MULTIPLY = """\
func.func @f(%out: memref<8xf32>, %a: f32) {
  affine.for %i = 0 to 8 {
    %c = arith.constant 2.0 : f32 loc("model.py":2:5)
    %m = arith.mulf %a, %c : f32 loc("model.py":2:9)
    %d = arith.divf %m, %a : f32 loc("model.py":2:13)
    affine.store %d, %out[%i] : memref<8xf32> loc("model.py":2:1)
  } loc("model.py":1:1)
  return
}
"""


def said(result, **options):
    """The view's text on one line."""
    return " ".join(result.to_text("source", **options).replace("│", " ").split())


def compiled(text, passes=PREPARED, compiler="clang"):
    name, *flags = compiler.split()
    return mlirnb.llvm(text, passes, compile=" ".join([program(name), *flags]))


@pytest.fixture
def optimized(tmp_path, monkeypatch):
    """Runs `licm` on what clang makes of a file in the working folder."""
    monkeypatch.chdir(tmp_path)

    def hoist(text, level="-O2", name="k.c"):
        (tmp_path / name).write_text(text)
        return mlirnb.llvm(run("clang", level, "-g", "-S", "-emit-llvm", name, "-o", "-"), ["licm"])

    return hoist


def test_a_finding_stands_under_its_line_in_the_programs_names():
    text = said(compiled(DAMP_C))
    assert (
        "3 ■ wave[i] -= wave[i] * *rate; `*rate` is loaded on each trip, because the store to `wave[i]` on line 3 may "
        "change it. If nothing else overlaps `rate`, declare `rate` `restrict` (checked)."
    ) in text
    assert text.startswith("1 finding: blocked. damp") and "%" not in text


def test_a_load_under_a_condition_is_not_said_to_run_on_every_trip():
    source = (
        "void clip(float *a, float *top, int n) {\n  for (int i = 0; i < n; i++)\n    if (a[i] > 1) a[i] = *top;\n}"
    )
    assert "`*top` is loaded on each trip that reaches it, because" in said(compiled(source))


@pytest.mark.parametrize(
    ("source", "compiler", "advice", "old", "new"),
    [
        (DAMP_C, "clang", "declare `rate` `restrict`", "*rate,", "*restrict rate,"),
        (DAMP_C, "clang++", "declare `rate` `__restrict__`", "*rate,", "*__restrict__ rate,"),
        (
            DAMP_C.replace("*rate", "&rate", 1).replace("*rate", "rate"),
            "clang++",
            "`rate` `__restrict__`",
            "&",
            "&__restrict__ ",
        ),
        (
            MIXER,
            "clang++",
            "`__restrict__` after the parameters of each declaration of `Mixer::fade`",
            "fade()",
            "fade() __restrict__",
        ),
    ],
)
def test_the_advice_works_when_it_is_followed(source, compiler, advice, old, new):
    assert advice in said(compiled(source, compiler=compiler))
    fixed = said(compiled(source.replace(old, new), compiler=compiler))
    assert "blocked" not in fixed and "is loaded before the loop" in fixed


@pytest.mark.parametrize(
    ("source", "compiler"),
    [
        (MIXER.replace("void Mixer::fade()", "Mixer::Mixer(float *first, int n)"), "clang++"),
        (
            "struct One { float *p; };\nvoid f(struct One a, struct One b, int n) {\n for (int i = 0; i < n; i++) a.p[i] *= *b.p;\n}",
            "clang",
        ),
        (
            "auto make(float *p, float k) {\n return [=](int n) { for (int i = 0; i < n; i++) p[i] *= k; };\n}\nvoid use(float *p) { make(p, 2)(9); }",
            "clang++",
        ),
        (
            "void f(float *a, float k, int n) {\n#pragma omp parallel\n for (int i = 0; i < n; i++) a[i] *= k;\n}",
            "clang -fopenmp=libomp",
        ),
        (DAMP_RUST, "rustc"),
    ],
    ids=["constructor", "struct by value", "lambda", "OpenMP", "Rust"],
)
def test_no_advice_where_the_language_has_no_such_edit(source, compiler):
    result = compiled(source, compiler=compiler)
    assert any(remark.fix for remark in result.remarks)
    assert "is loaded on each trip" in said(result)
    assert "restrict" not in said(result) and "noalias" not in said(result)


def test_fortran_has_its_own_names_and_no_reloads_of_the_counter():
    result = mlirnb.mlir(DAMP_FORTRAN, ["licm"], compile=program("flang"))
    assert "wave(i) = wave(i) * rate" in said(result) and "the store to `wave(i)` on line 5" in said(result)
    assert (
        "`rate`" in said(result)
        and "`i`" not in said(result)
        and "restrict" not in said(result)
        and "_Q" not in said(result)
    )


def test_a_versioned_loop_has_one_finding_that_says_so(optimized):
    result = optimized(DAMP_C)
    assert len(result.remarks) > 1
    assert said(result).count("is loaded on each trip") == 1
    assert "the fast path, taken when a test finds no overlap, has the load hoisted" in said(result)


def test_an_unrolled_loop_is_not_called_versioned(optimized):
    result = optimized(DAMP_C.replace("  for", "#pragma clang loop vectorize(disable) interleave(disable)\n  for"))
    assert len(result.remarks) > 1 and said(result).startswith("1 finding: blocked.")
    assert "fast path" not in said(result) and "loop-rotate" not in said(result)


def test_copies_inlined_into_two_functions_are_one(optimized):
    callers = "".join(f"void {name}(float *w, const float *r, int n) {{ damp(w, r, n); }}\n" for name in "fg")
    text = said(optimized(f"static {DAMP_C}{callers}", "-O1"))
    assert text.count("is loaded on each trip") == 1 and "declare `r` of `f` `restrict`" in text


def test_the_deepest_loop_comes_first_and_far_lines_stay_out():
    text = said(compiled(NEST))
    assert text.index("deep · cell.c:9 · 2 loops deep") < text.index("shallow · cell.c:3")
    assert "on each trip of the loop on line 8" in text and "far from" not in text


@pytest.mark.parametrize(
    ("written", "named"),
    [
        ("a[i][j - 1]", "a[i][j - 1]"),
        ("a[i + 1][j - 3]", "a[i + 1][j - 3]"),
        ("a[i - 1][j + 2]", "a[i - 1][j + 2]"),
        ("a[i][63]", "a[i][63]"),
        ("a[i][j + 40]", "a[…][…]"),
    ],
)
def test_a_constant_that_llvm_has_folded_goes_to_its_own_index(written, named):
    source = f"void f(float *o, float a[][64], long i, long j, int n) {{ while (n--) o[n] += {written}; }}"
    assert f"`{named}` is loaded" in said(compiled(source, ["default<O1>", "licm"]))


def test_an_index_that_a_cast_wraps_has_no_name():
    source = "void f(float *o, float *a, int i, int n) { while (n--) o[n] += a[(unsigned char)i]; }"
    assert "`a[…]` is loaded" in said(compiled(source))


def test_one_function():
    text = said(compiled(NEST), function="shallow")
    assert "shallow" in text and "deep" not in text


def test_a_call_and_a_global_are_named_and_the_load_is_not_its_own_cause(optimized):
    result = optimized(
        "extern int *log_file; void put(int *, int);\nvoid f(int n) { while (n--) put(log_file, n); }", "-O1"
    )
    assert "`log_file` is loaded on each trip, because the call of `put` on line 2 may change it." in said(result)
    assert "may point anywhere" not in result.to_text("hoisting")


@pytest.mark.parametrize("qualifier", ["volatile", "_Atomic"])
def test_a_load_with_side_effects_is_still_called_a_load(qualifier):
    source = f"{qualifier} int ready;\nvoid wait(void) {{ while (!ready) {{}} }}"
    assert "`ready` is loaded on each trip, because it is" in said(compiled(source))


def test_markers_counters_and_calls_that_are_there_to_act_are_no_findings():
    source = "void tick(void);\nvoid f(void) {\n for (int i = 0; i < 9; i++) { int own = 1; __builtin_assume(1); tick(); }\n}"
    result = compiled(source, ["licm"])
    assert len(result.remarks) > 3 and said(result).startswith("No findings. The Hoisting view has")


def test_what_a_later_pass_frees_is_not_reported_as_blocked():
    source = DAMP_C.replace("*rate,", "*restrict rate,")
    assert "might fault" in said(compiled(source, ["sroa", "licm"]))
    assert said(compiled(source, ["sroa", "licm", "loop-rotate", "licm"])).startswith("1 finding: hoisted.")


def test_a_promoted_location_is_named_and_no_longer_blocked():
    source = "int total;\nvoid add(const float *x, int n) {\n for (int i = 0; i < n; i++)\n  total += x[i];\n}"
    assert "Add `--pass promote`" in said(compiled(source))
    text = said(compiled(source, [*PREPARED, "promote"]), function="add")
    assert text.startswith("1 finding: promoted. add · cell.c:4") and "`total`" in text


def test_unprepared_ir_says_what_a_compiler_does_first():
    exclusive = DAMP_C.replace("*rate,", "*restrict rate,")
    assert "put `--pass loop-rotate` before `licm`" in said(compiled(exclusive, ["sroa", "licm"]))
    assert "put `--pass sroa` before" in said(compiled(DAMP_C, ["licm"]))
    assert "--pass" not in said(compiled(DAMP_C))
    getter = "struct V { int n; int size() const { return n; } };\nint f(V &v) { int s = 0; for (int i = 0; i < v.size(); i++) s += i; return s; }"
    assert "inlines small functions first" in said(compiled(getter, compiler="clang++"))


def test_a_loop_that_is_not_rotated_still_gets_advice_which_works():
    advice = "declare `rate` `restrict`, and the load leaves the loop if `--pass loop-rotate` runs before `licm`"
    assert advice in said(compiled(DAMP_C, ["sroa", "licm"]))
    assert said(compiled(DAMP_C.replace("*rate,", "*restrict rate,"))).startswith("1 finding: hoisted.")


def test_promote_says_when_it_needs_a_rotated_loop():
    source = "void add(int *restrict sum, int *x, int n) {\n for (int i = 0; i < n; i++)\n  *sum += x[i];\n}"
    assert "put `--pass loop-rotate` before `promote`" in said(compiled(source, ["sroa", "promote"]))
    advice = "and the store leaves the loop if `--pass loop-rotate` runs before `promote`"
    assert advice in said(compiled(source.replace("restrict ", ""), ["sroa", "promote"]))


def test_no_pass_is_advised_that_would_not_help(optimized):
    assert "--pass" not in said(
        compiled("int g; void tick(int);\nvoid f(int n) { while (n--) tick(g); }", PREPARED[::2])
    )
    skipped = said(optimized(DAMP_C, "-O0"))
    assert "`optnone`" in skipped and "--pass sroa" not in skipped
    escaping = "int g; void put(int *, int);\nvoid f(int n) { for (int i = 0; i < 99; i++) put(&n, g); }"
    assert "--pass" not in said(compiled(escaping))


def test_what_llvm_says_of_a_load_gives_way_to_our_later_word_on_it():
    text = said(compiled(DAMP_C, ["default<O1>", "licm"]))
    assert text.count("`*rate` is loaded") == 1 and "is loaded on each trip" in text


def test_a_move_by_llvms_licm_is_one_finding():
    rotated = compiled(DAMP_C.replace("*rate,", "*restrict rate,"), ["sroa", "loop-rotate"])
    result = mlirnb.llvm(rotated, ["loop-mssa(licm)"], tool=program("opt"))
    assert {"passed", "hoisted"} <= {remark.verdict for remark in result.remarks}
    assert said(result).startswith("1 finding: hoisted.")


@pytest.mark.parametrize(("new_text", "why"), [(None, "k.c was not found"), ("// other\n" * 9, "k.c has changed")])
def test_without_the_text_the_place_remains(optimized, tmp_path, new_text, why):
    result = optimized(DAMP_C, "-O1")
    if new_text:
        (tmp_path / "k.c").write_text(new_text)
    else:
        (tmp_path / "k.c").unlink()
    assert why in said(result) and "k.c:3 `*rate` is loaded" in said(result) and "other" not in said(result)


def test_passes_with_no_remarks_say_where_to_look():
    assert "The Changes view shows what they did" in said(compiled(DAMP_C, ["sroa"]))


def test_ir_with_no_places_says_how_to_get_them():
    assert "--mlir-print-debuginfo" in said(mlirnb.mlir(SCALE, ["licm"]))
    assert "`-g`" in said(mlirnb.llvm("define void @f() {\n ret void\n}", ["licm"]))


def test_arithmetic_is_a_finding_and_a_constant_is_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.py").write_text("for i in range(8):\n    out[i] = 2 * a / a  # <b>\n")
    result = mlirnb.mlir(MULTIPLY, ["licm"])
    assert "A multiplication is computed before the loop on line 1, not on each trip." in said(result)
    assert said(result).startswith("2 findings: all hoisted.") and "The same goes for a division." in said(result)
    assert "<b>for</b> i" in result.to_html("source") and "# &lt;b&gt;" in result.to_html("source")
    (row,) = result.to_dict("source")["views"]["source"]["rows"]
    assert row["source"] == {"file": "model.py", "line": 2} and row["mark"] == "+"


def test_any_pass_has_its_remarks_shown(monkeypatch):
    @dataclass(frozen=True)
    class Doubt(Pass):
        """Doubts each store."""

        def run(self, module, given):
            stores = [op for op in walk(module) if op.name == "store"]
            return Outcome(False, "", [Remark(op, "doubted", Message("Look at {}.", mention(op))) for op in stores])

    monkeypatch.setitem(table._PASSES, "doubt", ("base", "Doubt", ("llvm",)))
    monkeypatch.setattr(base, "Doubt", Doubt, raising=False)
    assert "3 ● wave[i] -= wave[i] * *rate; Doubted. Look at the store to `wave[i]` on line 3." in said(
        compiled(DAMP_C, ["sroa", "doubt"])
    )


def test_llvms_own_remarks_stand_on_their_lines_with_the_edit_spelt_out_once():
    source = "void f(char *p, const int *n) {\n for (int i = 0; i < *n; i++)\n  p[i]++;\n}"
    text = said(compiled(source, ["default<O2>"]))
    assert re.search(r"2 ■ for \(int i.*not vectorized.*`\*n`.*`restrict`, and LLVM vectorizes the loop", text)
    assert text.count("`restrict`") == 1


def test_another_passes_unproven_move_is_shown_in_red():
    source = re.sub(r"(?m)^.*affine\.(load|store).*", r'\g<0> loc("k.py":2:1)', SHIFT)
    text = said(mlirnb.mlir(source, [AFFINE_LICM]))
    assert re.search(r"✕ ── k.py:2 An array element is \w+ before the loop, which is not proven safe", text)


def test_a_pickle_keeps_both_wordings():
    result = compiled(DAMP_C)
    copy = pickle.loads(pickle.dumps(result))
    assert said(copy) == said(result) and copy.to_text("hoisting") == result.to_text("hoisting")


def test_optimized_library_code_leaves_no_trace_of_the_ir(optimized):
    source = "#include <vector>\nvoid f(std::vector<char> &v) {\n for (unsigned i = 0; i < v.size(); i++)\n  v[i]++;\n}"
    text = said(optimized(source, name="k.cpp"))
    assert "A field of `v` is loaded" in text and "A store of a byte may change a value of any type." in text
    assert not re.search(r"_Z|%\d|!dbg|stl_vector", text)


def test_a_folded_view_lists_the_deepest_functions_and_counts_the_rest():
    copies = "".join(NEST.replace("shallow", f"shallow{n}").replace("deep", f"deep{n}") for n in range(10))
    result = mlirnb.llvm(copies, PREPARED, compile=program("clang"))
    whole, folded = result.to_text("source"), result.to_text("source", rows=10)
    assert "functions listed" not in whole and whole.count(" · cell.c:") == 20
    assert "findings in the functions listed" in folded and "shallow" not in folded
    assert re.search(r"⋯ 1\d more functions", folded)


def test_overloads_are_counted_apart_and_each_show_more_lists_another_function():
    loop = "for (int i = 0; i < *n; i++)"
    statements = "".join(f"a[i] += n[{at}];\n" for at in range(1, 320))
    source = f"void long_one(int *a, int *n) {{ for (int k = 0; k < 9; k++) {loop} {{\n{statements}}} }}\n"
    source += "".join(f"void fill({kind} *a, {kind} *n) {{\n{loop} a[i] = 0;\n}}\n" for kind in ("int", "long", "char"))
    session = Session(mlirnb.llvm(source, PREPARED, compile=program("clang++")), "source", None)
    assert "⋯ 3 more functions" in session.html()
    session.handle({"action": "more"})
    assert "more function" not in session.html()
