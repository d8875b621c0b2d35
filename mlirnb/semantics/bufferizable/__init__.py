"""How ops on tensors behave once bufferized: one file a dialect, after MLIR's `BufferizableOpInterface`."""
