"""MLIR's generic form, as MLIR's own printer writes it with locations and in local scope."""

RESOURCES = "mlirnb.resources"
"""The module attribute that carries the file's `{-# ... #-}` section through the core."""
