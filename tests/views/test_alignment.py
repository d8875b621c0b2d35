"""Rows that a pass did not touch have no mark in the Changes view."""

import mlirnb

LAST_BLOCK_IS_DEAD = """define void @f() #0 {
entry:
  ret void
dead:
  br label %dead
}
attributes #0 = { nounwind }
"""


def test_removing_a_functions_last_block_leaves_its_brace():
    rows = mlirnb.llvm(LAST_BLOCK_IS_DEAD, ["simplifycfg"]).to_dict("changes")["views"]["changes"]["rows"]
    marked = [(row["mark"], row["text"].split()[0]) for row in rows if row["mark"] and row["text"]]
    assert marked == [("-", "dead:"), ("-", "br")]
