"""From LLVM IR to a program that the runner can call."""
