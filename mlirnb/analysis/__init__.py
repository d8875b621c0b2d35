"""Analyses of the core IR, written once against `semantics`. What they do not know, they assume the worst of."""
