"""Runs the IR of a stage, and compares what the stages of a pipeline compute."""
