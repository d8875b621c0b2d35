"""The Source view words `dereferenceable` as C's `[static n]`."""

import pytest

import mlirnb
from tests.support import program

GUARDED = """\
int f(int *a, int n, const int *p) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      STATEMENT;
  return sum;
}
"""


def said(source, compiler="clang"):
    result = mlirnb.llvm(source, ["sroa", "loop-rotate", "licm"], compile=program(compiler))
    return " ".join(result.to_text("source").replace("│", "").split())


@pytest.mark.parametrize(
    ("statement", "declarator"), [("sum += p[2]", "p[static 3]"), ("a[i] = *p", "p[restrict static 1]")]
)
def test_the_edit_frees_the_load_under_clang(statement, declarator):
    source = GUARDED.replace("STATEMENT", statement)
    assert f"declare it as `{declarator}` (checked)" in said(source)
    assert "is loaded before the loop" in said(source.replace("*p)", f"{declarator})"))


@pytest.mark.parametrize(("pointee", "compiler"), [("void", "clang"), ("int", "clang++")])
def test_no_advice_where_the_language_has_no_such_edit(pointee, compiler):
    source = GUARDED.replace("STATEMENT", "sum += *(const int *)p").replace("const int *p", f"const {pointee} *p")
    text = said(source, compiler)
    assert "might fault" in text
    assert "static" not in text and "dereferenceable" not in text
