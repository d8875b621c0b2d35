"""rustc."""

from mlirnb.engines.compilers.base import STDIN, Compiler, with_file_name
from mlirnb.input.source import SourceFile

# An optimizing build has the `noalias` of references. Without link-dead-code, a small function is left to its callers.
_UNOPTIMIZED = ("-Copt-level=2", "-Cno-prepopulate-passes", "-Ccodegen-units=1", "-Clink-dead-code")
_READABLE = ("-Cdebuginfo=2",)


class Rustc(Compiler):
    """`rustc`. The input is the root of a library crate."""

    language = "llvm"
    stdin_name = "<anon>"

    def suffix(self) -> str:
        return ".rs"

    def arguments(self, file: SourceFile, scratch: str) -> list[str]:
        # rustc refuses or adds up a second one of these, so ours give way to the user's.
        defaults = {"--edition": "2021", "--crate-type": "lib", "--error-format": "short", "--out-dir": scratch}
        if not file.path:
            defaults["--crate-name"] = "cell"
        ours = [f"{flag}={value}" for flag, value in defaults.items() if not self.has_flag(flag)]
        toolchain = [flag for flag in self.flags[:1] if flag.startswith("+")]  # rustup wants `+nightly` first
        theirs = self.flags[len(toolchain) :]
        return [*toolchain, "--emit=llvm-ir=-", *_UNOPTIMIZED, *_READABLE, *ours, *theirs, file.path or STDIN]

    def named(self, ir: str, file: SourceFile) -> str:
        return with_file_name(ir, self.stdin_name, file.name)
