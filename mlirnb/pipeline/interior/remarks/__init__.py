"""LLVM's optimization remarks, as remarks of ours.

LLVM prints a place and a sentence, each time that a pass meets the op. `statements.py` reads those, `sifting.py` keeps
what is still true at the end, on the user's own line, `causes.py` adds which write is to blame, and `trials.py` checks
the edit that would help. `wording.py` has the sentences, and `report.py` puts it all together.
"""
