"""LLVM IR, as LLVM's own printer writes it, in the core IR.

An instruction is an op named by its opcode, which keeps its text as a `Form` with holes for its local values.
Each block starts with a `label` op whose result stands for the block. Constants and globals that instructions
use are results of ops under one last op, `constants`, which prints nothing. Functions are `define` and `declare` ops,
variables `global` ops, and all other lines `text` ops.
"""
