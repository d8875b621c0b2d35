"""`compile=`: source code in, IR with the user's lines out."""

import os
import re
import signal
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import mlirnb
from mlirnb.api import CompilerWarning
from tests.support import DAMP_C, DAMP_FORTRAN, DAMP_RUST, STRIDES, fake_tool, program

HIP = """\
__global__ void fill(float *out, const float *value, int n) {
  __shared__ float tile[64];
  for (int i = 0; i < n; i++)
    out[i] = *value + tile[i];
}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def compiled(source, compiler, flags="", passes=()):
    read = mlirnb.mlir if compiler == "flang" else mlirnb.llvm
    return read(source, passes, compile=f"{program(compiler)} {flags}")


def failure(source, compiler, flags=""):
    with pytest.raises(mlirnb.Error) as caught:
        compiled(source, compiler, flags)
    return caught.value


def places(result):
    return {(remark.source.file, remark.source.line) for remark in result.remarks if remark.source}


@pytest.mark.parametrize("flags", ["", "-O0", "-O3"])
def test_clangs_ir_is_unoptimized_and_can_be_optimized(flags):
    ir = compiled(DAMP_C, "clang", flags).ir
    assert "%rate.addr = alloca" in ir and "!DILocalVariable" in ir and "optnone" not in ir
    assert ("!tbaa" in ir) == (flags != "-O0")
    assert "alloca" not in compiled(DAMP_C, "clang", flags, "sroa").ir


def test_the_users_flags_win():
    ir = compiled(DAMP_C, "clang", "-g0 -fdiscard-value-names -x c++").ir
    assert "!dbg" not in ir and "%rate" not in ir and "@_Z4damp" in ir
    gen = "pub fn r#gen() { let async = 1; std::hint::black_box(async); }"
    assert "!dbg" not in compiled(gen, "rustc", "--edition 2015 -Cdebuginfo=0 --crate-name other").ir
    assert "f64" in compiled(DAMP_FORTRAN, "flang", "-fdefault-real-8 -march=x86-64").ir


@pytest.mark.parametrize(
    ("compiler", "flags", "text", "name", "line"),
    [
        ("clang", "", DAMP_C, "k.c", 3),
        ("clang++", "", DAMP_C, "k.cpp", 3),
        ("clang++", "-x hip", HIP, "k.hip", 4),
        ("rustc", "", DAMP_RUST, "k.rs", 3),
        ("flang", "", DAMP_FORTRAN, "k.f90", 5),
    ],
    ids=["c", "c++", "hip", "rust", "fortran"],
)
def test_findings_are_on_the_sources_lines_and_no_file_is_left(folder, compiler, flags, text, name, line):
    passes = ["licm"] if compiler == "flang" else ["sroa", "licm"]
    pasted = compiled(f"```\n{text}```\n".replace("\n", "\r\n"), compiler, flags, passes)
    assert (f"cell{Path(name).suffix}", line + 1) in places(pasted)
    assert "mlirnb-" not in pasted.ir
    Path("my code").mkdir()
    path = Path("my code", name)
    path.write_text(text)
    assert (name, line) in places(compiled(path, compiler, "", passes))
    assert sorted(folder.rglob("*")) == [folder / "my code", folder / path]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_flangs_ir_does_not_tell_the_working_folder(folder):
    ir = compiled("subroutine greet()\n  print *, 1\nend\n", "flang").ir
    assert "fir.string_lit" in ir and folder.name not in ir


def test_hip_gives_device_code():
    ir = compiled(HIP, "clang++", "--offload-arch=gfx90a").ir
    assert "amdgpu_kernel" in ir and '"target-cpu"="gfx90a"' in ir
    assert "add `-x hip`" in str(failure(HIP, "clang++"))


def test_rust_keeps_small_and_private_functions():
    ir = compiled("pub fn next(a: u8) -> u8 { a ^ 1 }\n#[allow(dead_code)] fn unused() {}", "rustc").ir
    assert "4next" in ir and "6unused" in ir


def test_includes_and_modules_are_found_beside_the_source(folder):
    Path("sub").mkdir()
    Path("size.h").write_text("#define SIZE 17\n")
    Path("sub/size.h").write_text("#define SIZE 23\n")
    text = '#include "size.h"\nint size(void) { return SIZE; }\n'
    Path("sub/k.c").write_text(text)
    assert "ret i32 17" in compiled(text, "clang").ir and "ret i32 23" in compiled(Path("sub/k.c"), "clang").ir
    Path("sizes.rs").write_text("pub const SIZE: i32 = 17;")
    assert "ret i32 17" in compiled("mod sizes; pub fn size() -> i32 { sizes::SIZE }", "rustc").ir


@pytest.mark.filterwarnings("ignore:.*no function has IR")
def test_fortran_modules(folder):
    module = "module sizes\n integer, parameter :: width = 17\nend module\n"
    user = "integer function f()\n use sizes\n include 'more.inc'\n f = width + more\nend function\n"
    Path("more.inc").write_text("integer, parameter :: more = 100\n")
    assert "117" in compiled(module + user, "flang").ir
    assert list(folder.iterdir()) == [folder / "more.inc"]
    assert "sizes.mod" in str(failure(user, "flang"))
    compiled(module, "flang", "-J .")
    assert "117" in compiled(user, "flang").ir


def test_a_file_in_another_encoding_or_with_an_odd_name():
    Path("-k.txt").write_bytes(b"// Gr\xf6\xdfe\r\n" + DAMP_C.encode())
    assert "@damp" in compiled(Path("-k.txt"), "clang").ir


@pytest.mark.parametrize(
    ("compiler", "text", "line", "column"),
    [
        ("clang", '\nint f(void) { "é"; return missing; }', 2, 27),
        ("rustc", '\npub fn f() -> i32 { "é"; missing }', 2, 26),
        ("flang", "\nsubroutine f(a)\n implicit none\n real :: a\n a = missing\nend", 5, 6),
    ],
    ids=["c", "rust", "fortran"],
)
def test_an_error_names_place_and_cause(compiler, text, line, column):
    error = failure(text, compiler)
    assert (error.file, error.line, error.column) == (None, line, column) and "missing" in error.cause
    path = Path("k").with_suffix({"clang": ".c", "rustc": ".rs", "flang": ".f90"}[compiler])
    path.write_text(text)
    assert str(failure(path, compiler)).startswith(f"{path}:{line}:{column}: ")


def test_each_error_is_listed_with_its_notes():
    message = str(failure("int a;\nfloat a;\nint b = c;\n", "clang"))
    assert re.findall(r"(?m)^(\d+):\d+: ", message) == ["2", "3"] and "line 1: previous definition" in message


def test_an_error_in_a_header_stands_at_the_line_that_led_there():
    Path("bad.h").write_text("int a = b;\n")
    error = failure('\n#include "bad.h"\n', "clang")
    assert error.line == 2 and "bad.h:1: use of undeclared identifier 'b'" in error.cause
    Path("twice.h").write_text("template <class T> T twice(T t) { return t + t; }\n")
    error = failure('#include "twice.h"\nstruct S {};\nS s = twice(S());\n', "clang++")
    assert error.line == 3 and "twice.h:1" in error.cause

    Path("bad.inc").write_text("real :: a = b\n")
    error = failure("subroutine f\n include 'bad.inc'\nend", "flang")
    assert error.line == 2 and "bad.inc:1" in error.cause


def test_colours_do_not_hide_an_errors_place():
    assert failure("\nint a = b;", "clang", "-fcolor-diagnostics").line == 2


@pytest.mark.parametrize(("compiler", "text"), [("clang++", "template <class T> T same(T t) { return t; }"), ("rustc", "pub fn same<T>(t: T) -> T { t }")])  # fmt: skip
def test_source_that_gives_no_function_says_why(compiler, text):
    with pytest.warns(CompilerWarning, match="only where it is used"):
        compiled(text, compiler)


def test_warnings_are_kept():
    with pytest.warns(CompilerWarning, match=r"cell\.c:1:\d+: warning: division by zero"):
        compiled("int f(int a) { return a / 0; }", "clang")


@pytest.mark.parametrize("compiler", ["clang", "rustc", "flang"])
def test_a_wrong_flag_gets_the_compilers_own_words(compiler):
    assert "no-such-flag" in str(failure("\n", compiler, "--no-such-flag"))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("clang-0", "cannot run the compiler 'clang-0': there is no such program"),
        ("gcc -O2", "'gcc' is not a compiler that makes IR"),
        ("", "is not a compiler"),
        ("clang '-DX", "no closing quotation"),
        ("flang", "flang makes MLIR: use it with %%mlir"),
    ],
)
def test_a_wrong_command(command, cause):
    with pytest.raises(mlirnb.Error, match=re.escape(cause)):
        mlirnb.llvm(DAMP_C, compile=command)


def test_a_missing_compiler_names_the_installed_version(folder, monkeypatch):
    fake_tool(folder, "").rename("clang-99")
    monkeypatch.setenv("PATH", str(folder))
    with pytest.raises(mlirnb.Error, match="The PATH has clang-99"):
        mlirnb.llvm(DAMP_C, compile="clang")


@pytest.mark.parametrize("read", [mlirnb.llvm, mlirnb.mlir])
@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (DAMP_C, "%%llvm --compile clang "),
        ("float half(float x)\n{ return x / 2; }", "%%llvm --compile clang "),
        (f"#include <vector>\n{DAMP_C}", "%%llvm --compile clang++ "),
        (DAMP_RUST, "%%llvm --compile rustc "),
        (DAMP_FORTRAN, "%%mlir --compile flang "),
    ],
    ids=["loop", "function", "c++", "rust", "fortran"],
)
def test_source_code_without_a_compiler(read, text, advice):
    with pytest.raises(mlirnb.Error, match=re.escape(advice)):
        read(text)


def test_what_is_no_source_code():
    assert "leave out --compile" in str(failure(STRIDES, "clang"))
    assert "pathlib.Path('k.c')" in str(failure("k.c", "clang"))
    assert "printed no IR" in str(failure(DAMP_C, "clang", "-E"))
    assert "cannot compile a Result" in str(failure(mlirnb.llvm(STRIDES), "clang"))


def test_no_shell_reads_the_command(folder):
    assert (
        "$HOME; touch x" in compiled("char *text(void) { return TEXT; }", "clang", """'-DTEXT="$HOME; touch x"'""").ir
    )
    assert not list(folder.iterdir())


def test_an_interrupt_ends_the_compiler(folder, interruptible):
    compiler = fake_tool(folder, "open('new', 'w').write(str(os.getpid())); os.rename('new', 'pid'); time.sleep(100)")
    compiler = compiler.rename(folder / "slow clang")

    def interrupt_once_started():
        while not Path("pid").exists():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt_once_started, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        mlirnb.llvm(DAMP_C, compile=compiler)
    assert not psutil.pid_exists(int(Path("pid").read_text()))
