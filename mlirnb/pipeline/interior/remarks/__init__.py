"""LLVM's optimization remarks, as remarks of ours.

LLVM prints a place and a sentence each time that a pass meets an op. `statements.py` reads those. `sifting.py` puts
each on the user's own line, once, and asks `aftermath.py` whether it is still true at the end. `causes.py` adds which
write is to blame, `trials.py` checks the edit that would help,
`wording.py` has the sentences, and `report.py` puts it all together.
"""
