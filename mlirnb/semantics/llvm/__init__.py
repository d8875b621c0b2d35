"""What LLVM's instructions mean, written once for LLVM IR and for MLIR's `llvm` dialect.

The models never look at an op's text or attributes. They ask its `Reader` (instruction.py), of which there is one
for each notation (readers/). `opcodes.MODELS` holds the models. The two tables in dialects/ give them their op names
and add control flow, which is what really differs: one has phis, the other block arguments.
"""
