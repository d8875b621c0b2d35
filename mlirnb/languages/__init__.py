"""MLIR and LLVM IR, each as an engine joined to the core's reader and writer."""
