"""clang, for C, C++ and the device code of HIP."""

import re
from pathlib import Path

from mlirnb.engines.compilers.base import STDIN, Compiler, with_file_name
from mlirnb.input.source import SourceFile

# -O2 makes the IR that the optimizer gets: with type-based alias info and lifetimes, and without `optnone`.
# The last flag keeps that so after a user's -O0.
_UNOPTIMIZED = ("-O2", "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-O0-optnone")
# Standalone debug info has the fields of every class. With `.` as its folder, it has no path of this machine.
_READABLE = ("-g", "-fstandalone-debug", "-fdebug-compilation-dir=.", "-fno-discard-value-names")
_SUFFIXES = {"c": ".c", "c++": ".cpp", "hip": ".hip", "cuda": ".cu", "cl": ".cl"}
_KNOWN_SUFFIXES = {*_SUFFIXES.values(), ".cc", ".cxx", ".c++", ".C", ".i", ".ii", ".m", ".mm"}

_HIP_HEADER = re.compile(r'#\s*include\s*[<"]hip/')
_HIP_QUALIFIERS = ("global", "device", "host", "shared", "constant")
_WITHOUT_ROCM = ("-nogpuinc", "-nogpulib", *(f"-D__{name}__=__attribute__(({name}))" for name in _HIP_QUALIFIERS))


class Clang(Compiler):
    """`clang`, `clang++` or `hipcc`."""

    language = "llvm"
    stdin_name = "<stdin>"

    def suffix(self) -> str:
        return _SUFFIXES.get(self._source_language(), ".c")

    def arguments(self, file: SourceFile, scratch: str) -> list[str]:
        ours = ["-S", "-emit-llvm", "-o", "-", *_UNOPTIMIZED, *_READABLE]
        ours += ["-fno-caret-diagnostics", f"-fcrash-diagnostics-dir={scratch}"]
        suffix = Path(file.path or "").suffix
        is_hip = self._source_language() == "hip" or suffix == ".hip"
        if is_hip:
            ours += ["-x", "hip", "--offload-device-only", "-fuse-cuid=none"]
            if not self._uses_rocm(file):
                ours += _WITHOUT_ROCM
        elif suffix not in _KNOWN_SUFFIXES:
            ours += ["-x", self._source_language()]
        return [*ours, *self.flags, file.path or STDIN]

    def named(self, ir: str, file: SourceFile) -> str:
        return with_file_name(ir, self.stdin_name, file.name)

    def _source_language(self) -> str:
        """What `-x` calls the language that the command asks for."""
        if chosen := re.findall(r"(?:^| )(?:-x ?|--language[ =])(\S+)", " ".join(self.flags)):
            return str(chosen[-1])
        name = Path(self.program.name).name
        if "hipcc" in name or self.has_flag("--offload-arch=gfx"):
            return "hip"
        return "c++" if "++" in name else "c"

    def _uses_rocm(self, file: SourceFile) -> bool:
        """A kernel that needs none of ROCm's headers compiles where ROCm is not installed."""
        is_asked_for = "hipcc" in Path(self.program.name).name or self.has_flag("--rocm-path", "--hip-path")
        return is_asked_for or bool(_HIP_HEADER.search(file.text))
