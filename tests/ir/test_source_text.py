"""A source file is shown only if the IR has its checksum, or if it is plainly the project's."""

import hashlib
import linecache
import os

import pytest

import mlirnb
from mlirnb.input.source import Source
from mlirnb.ir import source_text as module
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.source_text import source_text
from tests.compiling import clang
from tests.support import DAMP_C, SCALE, program

TEXT = "first\nsecond\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("project", "elsewhere"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


def read(path, checksum="", line=1, input_file=None):
    return source_text(SourcePlace.at(str(path), line, 1, checksum), Source("", input_file))


def written(path, text=TEXT):
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("algorithm", ["md5", "sha1", "sha256"])
def test_a_checksum_admits_a_file_anywhere_until_it_changes(project, algorithm):
    file = written(project.parent / "elsewhere/a.c")
    checksum = f"{algorithm}:{hashlib.new(algorithm, TEXT.encode()).hexdigest()}"
    assert read(file, checksum) == (("first", "second"), None)
    written(file, "other\n")
    assert read(file, checksum) == ((), "a.c has changed since it was compiled")
    written(project / "a.c")
    assert read(file, checksum).lines == ("first", "second")


def test_with_no_checksum_only_the_projects_source_files_are_read(project):
    outside = written(project.parent / "elsewhere/a.py")
    (project / "link.py").symlink_to(outside)
    (project / "folder").symlink_to(outside.parent)
    (project / "token.py").symlink_to(written(project / "token"))
    assert read(written(project / "own.py")).lines == read("own.py").lines == ("first", "second")
    for path in (outside, "../elsewhere/a.py", "link.py", "folder/a.py"):
        assert "outside the working folder" in read(path).absence
    for path in ("token", "token.py"):
        assert "not a source file" in read(path).absence
    assert read("a.py", input_file=str(outside.with_suffix(".mlir"))).lines == ("first", "second")


def test_what_is_no_regular_file_is_not_opened(project):
    os.mkfifo(project / "pipe.c")
    (project / "folder.c").mkdir()
    (project / "loop.c").symlink_to(project / "loop.c")
    for name in ("pipe.c", "folder.c", "loop.c", "gone.c", "nul\0.c", "x" * 5000):
        assert read(name) == read(name, "md5:00") == ((), f"{name} was not found")


def test_a_large_file_is_refused(project, monkeypatch):
    monkeypatch.setattr(module, "MAX_SOURCE_BYTES", 5)
    assert "larger than the limit" in read(written(project / "a.c")).absence


def test_lines_are_counted_as_a_compiler_does(project):
    file = written(project / "a.c", "\ufeffone\r\ntwo\x0c\u2028still two\nthree")
    assert read(file).lines == ("one", "two\x0c\u2028still two", "three")
    assert "has no line 4" in read(file, line=4).absence


def test_a_python_cell_is_known_to_its_own_kernel_only(monkeypatch):
    name = "/tmp/ipykernel_7/42.py"
    assert read(name).absence == "<cell> was run by another kernel"
    monkeypatch.setitem(linecache.cache, name, (len(TEXT), None, TEXT.splitlines(keepends=True), name))
    assert read(name).lines == ("first", "second")


def text_at_first_remark(result):
    place = result.remarks[0].source
    return source_text(place, result.job.source).lines[place.line - 1].strip()


def test_compiled_text_and_files_are_found_also_by_a_later_run(project):
    line = "wave[i] -= wave[i] * *rate;"
    by_checksum = mlirnb.llvm(clang(project.parent / "elsewhere", "damp.c", DAMP_C))
    in_no_file = mlirnb.llvm(DAMP_C, ["sroa"], compile=program("clang"))
    for earlier in (by_checksum, in_no_file):
        assert text_at_first_remark(mlirnb.llvm(earlier, ["licm"])) == line


def test_a_file_beside_the_input_is_found_also_after_lowering(project):
    folder = project.parent / "elsewhere"
    written(folder / "net.py")
    file = written(folder / "net.mlir", SCALE.replace("%a, %a : f32", '%a, %a : f32 loc("net.py":2:1)'))
    result = mlirnb.llvm(mlirnb.mlir(mlirnb.mlir(file)), ["licm"])
    place = next(remark.source for remark in result.remarks if remark.source)
    assert source_text(place, result.job.source).lines == ("first", "second")
