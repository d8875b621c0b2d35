"""A program that fails costs one call."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import mlirnb

DECLARATIONS = """@text = constant [6 x i8] c"hello\\00"
declare i32 @puts(ptr)
declare ptr @malloc(i64)
declare i32 @nowhere()
declare i32 @getpid()
"""
ENDLESS = "br label %again\nagain:\n br label %again"


def program(body):
    return mlirnb.llvm(f"{DECLARATIONS}define i32 @main() {{\n{body}\n}}")


def still_runs():
    return program("ret i32 5").run().values == (5,)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "call i32 @puts(ptr @text)\n%x = load volatile i32, ptr null\nret i32 %x",
            r"crashes \(Seg.*\nIt printed:\nhello",
        ),
        ("%x = call i32 @main()\n%y = add i32 %x, 1\nret i32 %y", "crashes"),
        ("br label %again\nagain:\ncall i32 @puts(ptr @text)\nbr label %again", "prints more than the limit of 1 MB"),
        ("br label %again\nagain:\ncall ptr @malloc(i64 1000000000)\nbr label %again", "more memory than the limit"),
        ("%x = call i32 @nowhere()\nret i32 %x", "calls @nowhere, which has no body"),
        ("%x = call i32 @getpid()\nret i32 %x", "calls @getpid, which has no body and which mlirnb does not supply"),
        ('call void asm "nop", ""()\nret i32 0', "7:1: mlirnb cannot run 'asm'"),
    ],
)
def test_a_fault_is_an_error(body, message):
    with pytest.raises(mlirnb.Error, match=message):
        program(body).run()
    assert still_runs()


def test_an_endless_loop_ends_at_the_timeout():
    with pytest.raises(mlirnb.Error, match="@main does not end within the timeout"):
        program(ENDLESS).run(timeout=0.1)
    assert program(ENDLESS).compare(timeout=0.1).outcome == "unknown"
    assert still_runs()


def test_a_failed_assertion_shows_its_message():
    result = mlirnb.mlir('func.func @f(%ok: i1) { cf.assert %ok, "not ok" return }')
    assert result.run(True).output == ""
    with pytest.raises(mlirnb.Error, match=r"(?s)Abort.*not ok"):
        result.run(False)


def test_code_for_another_machine_is_refused():
    with pytest.raises(mlirnb.Error, match="the target amdgcn-amd-amdhsa cannot run"):
        mlirnb.llvm('target triple = "amdgcn-amd-amdhsa"\ndefine void @k() { ret void }').run()


def test_each_call_starts_afresh_also_from_threads():
    text = "@n = global i32 0\ndefine i32 @f(i32 %k) {\n %old = atomicrmw add ptr @n, i32 %k monotonic\n %r = add i32 %old, %k\n ret i32 %r\n}"
    result = mlirnb.llvm(text)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda k: result.run(k).values[0], range(8))) == list(range(8))


def running_program(parent):
    """The runner's fork, once there is one."""
    for _ in range(1200):
        for process in psutil.Process(parent).children(recursive=True):
            try:
                if process.ppid() != parent and process.cmdline()[-1:] == ["jit"] and process.cpu_times().user > 0.05:
                    return process
            except psutil.Error:
                continue
        time.sleep(0.05)
    raise AssertionError("no program runs")


def ends(process):
    for _ in range(600):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_an_interrupt_ends_the_program(interruptible):
    found = []

    def interrupt():
        found.append(running_program(os.getpid()))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        program(ENDLESS).run(timeout=100)
    assert ends(found[0]) and still_runs()


def test_the_program_dies_with_python():
    script = f"import mlirnb; mlirnb.llvm({f'define void @main() {{ {ENDLESS} }}'!r}).run(timeout=100)"
    with subprocess.Popen([sys.executable, "-c", script]) as python:
        try:
            running = running_program(python.pid)
        finally:
            python.kill()
    assert ends(running)
