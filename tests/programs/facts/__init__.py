"""LLVM IR programs whose attributes and metadata are true, but only just: a hoist that reads too much into them shows.

A kind is a function of a random generator and a name. It gives the text that defines `i32 @name()`, whose result
`main` prints.
"""

import random

from tests.programs.facts import callers, control, promises

# `early_exits` may end the program, so it comes last.
KINDS = {
    "scopes": promises.scopes,
    "constants": promises.constants,
    "nullable": promises.nullable,
    "unmapped": promises.unmapped,
    "names": promises.names,
    "fields": promises.fields,
    "errno": promises.errno,
    "first_trips": control.first_trips,
    "private_functions": callers.private_functions,
    "early_exits": control.early_exits,
}
PRELUDE = """
target triple = "x86_64-unknown-linux-gnu"
target datalayout = "e-i64:64-n8:16:32:64-S128"
@format = constant [4 x i8] c"%d \\00"
@first = global [8 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6], align 4
@second = global [8 x i32] [i32 2, i32 7, i32 1, i32 8, i32 2, i32 8, i32 1, i32 8], align 4
@unseen_bump = global ptr @bump
declare i32 @printf(ptr, ...)
define void @bump(ptr %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret void
}
!0 = !{}
!1 = !{i64 4}
"""


def facts_program(seed, kinds=KINDS):
    """A kernel depends only on its kind and the seed, so it can be tried alone."""
    kernels = [KINDS[kind](random.Random(f"{kind} {seed}"), kind) for kind in kinds]
    calls = [f"%{kind} = call i32 @{kind}()\ncall i32 (ptr, ...) @printf(ptr @format, i32 %{kind})" for kind in kinds]
    return "\n".join([PRELUDE, *kernels, "define i32 @main() {", *calls, "ret i32 0", "}\n"])
