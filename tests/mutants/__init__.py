"""Damaged input: `originals` has the sound texts, `damage` spoils them, and `use` does with them what users do."""
