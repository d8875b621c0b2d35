"""The LLVM of the llvmlite wheel."""

import json
import pickle
import re
import tempfile
from collections.abc import Sequence

from llvmlite import binding
from llvmlite.binding.newpassmanagers import NewPassManager

from mlirnb.engines.native.capture import printed_by
from mlirnb.engines.native.remarks import can_switch_off, set_options, with_remarks
from mlirnb.errors import Error

AMDGPU_TRIPLE = "amdgcn-amd-amdhsa"
_HINT = re.compile(r' "amdgpu-(?:memory-bound|wave-limiter)"="true"')

binding.initialize_all_targets()
binding.initialize_all_asmprinters()
binding.initialize_native_asmparser()


def major_version() -> str:
    return str(binding.llvm_version_info[0])


def read(source: str) -> str:
    return str(_parse(source))


def read_bitcode(content: bytes) -> str:
    try:
        return str(binding.parse_bitcode(content, binding.create_context()))
    except RuntimeError as error:
        raise Error(f"cannot read the bitcode: {str(error).splitlines()[-1]}") from None


def run(text: str, passes: str | int) -> str:
    """`passes` is the method of llvmlite that adds one pass, or the level of a default pipeline."""
    return str(_transformed(text, passes))


def trace(text: str, passes: str | int, options: Sequence[str]) -> str:
    """What LLVM prints under these options. Those that would last as long as the process are set in a fork."""
    if can_switch_off(options):
        _, log = with_remarks(lambda: _transformed(text, passes), options)
        return log

    def in_fork() -> None:
        set_options(options)
        _transformed(text, passes)

    return printed_by(in_fork)


def run_with_remarks(text: str, passes: str | int, options: Sequence[str]) -> str:
    """What `run` gives, a null character, which LLVM never prints in a module, and what `trace` gives."""
    module, log = with_remarks(lambda: run(text, passes), options)
    return f"{module}\0{log}"


def _transformed(text: str, passes: str | int) -> binding.ModuleRef:
    module = _parse(text)
    if isinstance(passes, int):
        builder = _builder(module, passes)
        manager = builder.getModulePassManager()
    else:
        builder, manager = _builder(module, 2), binding.create_new_module_pass_manager()
        getattr(manager, passes)()
    manager.run(module, builder)
    # llvmlite never frees a pass manager, since the empty `_dispose` of its other base class hides this one.
    NewPassManager._dispose(manager)
    manager.detach()
    return module


def amdgpu_compile(text: str, cpu: str) -> str:
    """As JSON: the IR as the back end judges it, the assembly, and its warnings. LLVM's errors end only a fork."""
    with tempfile.TemporaryFile(buffering=0) as file:
        log = printed_by(lambda: file.write(pickle.dumps(_amdgpu_compile(text, cpu))), "the back end failed")
        file.seek(0)
        return json.dumps([*pickle.loads(file.readall()), log])


def _amdgpu_compile(text: str, cpu: str) -> tuple[str, str]:
    module = _parse(text)
    if not module.triple.startswith("amdgcn"):
        module.triple = AMDGPU_TRIPLE
    machine = binding.Target.from_triple(module.triple).create_target_machine(cpu, codemodel="default")
    machine.set_asm_verbosity(True)  # the figures are in comments
    module.data_layout = str(machine.target_data)
    module = _parse(str(module))  # the verifier has more to say about a module for this target
    assembly = machine.emit_assembly(module)
    # Code generation leaves its IR behind, with the hints that it has set.
    return read(re.sub(r"(?m)^attributes #\d+ = \{ \}$", "", _HINT.sub("", str(module)))), assembly


def _builder(module: binding.ModuleRef, level: int) -> binding.PassBuilder:
    # The same target on every machine, so that a notebook gives the same result on all.
    try:
        target = binding.Target.from_triple(module.triple or "x86_64-unknown-linux-gnu")
    except RuntimeError:
        raise Error(
            f"the embedded LLVM has no target '{module.triple}'. Name an opt that has it with --tool."
        ) from None
    options = binding.create_pipeline_tuning_options(speed_level=level)
    options.loop_vectorization = level > 1
    options.slp_vectorization = level > 1
    return binding.create_pass_builder(target.create_target_machine(codemodel="default"), options)


def _parse(text: str) -> binding.ModuleRef:
    try:
        # A fresh context, or struct types would be renamed apart from those of earlier cells.
        module = binding.parse_assembly(
            text.replace("\0", "\x01").encode(errors="replace").decode(), binding.create_context()
        )
    except RuntimeError as error:
        found = re.search(r":(\d+):(\d+): error: (.*)", str(error))
        if found:
            raise Error(found[3], int(found[1]), int(found[2])) from None
        raise Error(str(error)) from None
    try:
        module.verify()
    except RuntimeError as error:
        raise Error(str(error).strip()[:2000]) from None
    return module
