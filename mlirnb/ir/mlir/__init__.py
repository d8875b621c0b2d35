"""MLIR's generic form, as MLIR's own printer writes it with locations and in local scope."""

RESOURCES = "mlirnb.resources"
"""The module attribute that carries the file's `{-# ... #-}` section through the core."""

UNNAMED_PROPERTY = '"" = '
"""An unregistered op's properties may be any attribute, not only a dictionary. The core holds it under no name."""
