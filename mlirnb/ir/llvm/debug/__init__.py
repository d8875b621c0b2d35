"""What LLVM's debug info says about the source: places, types, variables, and the expressions that they add up to."""
