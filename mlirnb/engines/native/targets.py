"""What the embedded LLVM knows of its targets."""

from llvmlite import binding

binding.initialize_all_targets()


def data_layout(triple: str) -> str:
    """The layout that the triple implies, or nothing for a target that this LLVM lacks."""
    try:
        target = binding.Target.from_triple(triple)
    except RuntimeError:
        return ""
    return str(target.create_target_machine(codemodel="default").target_data)
