"""What would lower the cost of memory, why bufferization fails, and what hoisting costs. All come from runs."""
