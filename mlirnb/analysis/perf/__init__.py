"""AMDGPU perf hints: what each instruction costs, and the verdicts that follow."""
