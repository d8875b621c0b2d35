"""What LLVM's verifier refuses is an error at its place, also where the verifier ends its process."""

import pytest

import mlirnb

WITH_DEBUG_INFO = """\
declare ptr @fresh()
define i32 @twice(i32 %x) !dbg !13 {
  %y = add i32 %x, %x, !dbg !14
  ret i32 %y
}
!llvm.module.flags = !{!10}
!llvm.dbg.cu = !{!11}
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = distinct !DICompileUnit(language: DW_LANG_C11, file: !12)
!12 = !DIFile(filename: "k.c", directory: ".")
!13 = distinct !DISubprogram(name: "twice", file: !12, spFlags: DISPFlagDefinition, unit: !11)
!14 = !DILocation(line: 2, scope: !13)
"""


@pytest.mark.parametrize(
    ("old", "new", "start"),
    [
        ("%x, %x", "%x, %y", "3:3: Only PHI nodes may reference their own value"),
        ("declare ptr", "declare noalias i32", "1:1: Attribute 'noalias' applied to incompatible type"),
        ("i32 2, !", "i32 0, !", "invalid behavior operand in module flag"),
        ('Version", i32 3}', 'Version"}', "8:1: incorrect number of operands in module flag"),
    ],
)
def test_a_complaint_has_its_place_and_is_no_crash(old, new, start):
    with pytest.raises(mlirnb.Error) as caught:
        mlirnb.llvm(WITH_DEBUG_INFO.replace(old, new))
    assert str(caught.value).startswith(start) and "abort" not in str(caught.value).lower()


def test_a_failed_assertion_names_its_cause():
    with pytest.raises(mlirnb.Error, match=r"^a metadata node refers to one of the wrong kind"):
        mlirnb.llvm(WITH_DEBUG_INFO.replace("scope: !13)", "scope: !13, inlinedAt: !12)"))
