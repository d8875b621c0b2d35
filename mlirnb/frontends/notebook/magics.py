"""`%%mlir` and `%%llvm`, as cell and line magics."""

from typing import Any

from IPython.core.inputtransformer2 import cell_magic, leading_empty_lines
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from traitlets import Bool, Unicode

from mlirnb.engines.compilers.base import Compiler
from mlirnb.engines.compilers.choice import choose_compiler
from mlirnb.frontends.notebook.completion import install_completion
from mlirnb.frontends.notebook.inputs import expand
from mlirnb.frontends.notebook.invocation import Invocation
from mlirnb.frontends.notebook.magic_line import MagicLine
from mlirnb.ir.choice import choose_language
from mlirnb.ir.language import Language


@magics_class
class IRMagics(Magics):
    """The two magics, and their settings for `%config`."""

    mlir_tool = Unicode("", help="The *-opt program that %%mlir uses when a cell names none.").tag(config=True)
    llvm_tool = Unicode("", help="The opt program that %%llvm uses when a cell names none.").tag(config=True)
    widgets = Bool(True, help="Whether views are live. Without widgets they are static HTML.").tag(config=True)
    shell: Any

    @no_var_expand
    @line_cell_magic
    def mlir(self, line: str, cell: str | None = None) -> None:
        """Run passes on MLIR and show why they did what they did. `%mlir --help` lists the options."""
        self._run("mlir", line, cell)

    @no_var_expand
    @line_cell_magic
    def llvm(self, line: str, cell: str | None = None) -> None:
        """Run passes on LLVM IR and show why they did what they did. `%llvm --help` lists the options."""
        self._run("llvm", line, cell)

    def language(self, name: str, tool: str | None = None) -> Language:
        return choose_language(name, expand(tool, self.shell.user_ns) if tool else getattr(self, f"{name}_tool"))

    def compiler(self, name: str, command: str | None) -> Compiler | None:
        if command is None:
            return None
        return choose_compiler(expand(command, self.shell.user_ns), name)

    def _run(self, name: str, arguments: str, body: str | None) -> None:
        # IPython hands a magic only its arguments and its body, but line numbers count in the whole cell.
        execution = self.shell.displayhook.exec_result
        magic = f"%{name}" if body is None else f"%%{name}"
        line = MagicLine(magic, arguments, execution.info.raw_cell if execution else "")
        options = line.parse()
        try:
            with line.blaming(line.values("--compile")):
                compiler = self.compiler(name, options.compile)
                tool = options.tool or (compiler.engine_tool() if compiler else None)
            with line.blaming(line.values("--tool")):
                language = self.language(name, tool)
            Invocation(self.shell, line, options, language, compiler, self.widgets).run(body or "")
        except KeyboardInterrupt as interrupt:
            # It stays an interrupt, and so stops Run All. IPython shows these lines in place of the traceback.
            vars(interrupt)["_render_traceback_"] = lambda: ["mlirnb: interrupted"]
            raise


def _bypass_cleanup(lines: list[str]) -> list[str]:
    """Turns a cell of IR into its magic's call before IPython's own clean-up sees it.

    That clean-up searches for pasted Python prompts, which is slow, and dedents the cell, which moves columns.
    """
    rest: list[str] = leading_empty_lines(lines)
    if rest and rest[0].split()[:1] in (["%%mlir"], ["%%llvm"]):
        return list(cell_magic([rest[0].lstrip(), *rest[1:]]))
    return lines


# IPython skips a transformer with this attribute when it asks whether a cell is complete.
# So Enter in a terminal still adds a line.
vars(_bypass_cleanup)["has_side_effects"] = True


def install(shell: Any) -> None:
    magics = IRMagics(shell)
    shell.register_magics(magics)
    if _bypass_cleanup not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.insert(0, _bypass_cleanup)
    install_completion(shell.Completer, magics.language, shell.user_ns)
