"""From a stage in MLIR to LLVM IR."""
