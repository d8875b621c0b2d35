"""After an interrupt or a kill in the midst of lazy work, the same request on the same result gets the right answer.

No test here waits for a time. A hook on Python's calls picks the moment. MLIRNB_DISTURBANCES sets how many are tried.
"""

import contextlib
import gc
import inspect
import itertools
import os
import pickle
import random
import re
import select
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import psutil
import pytest

import mlirnb
from mlirnb.engines import amdgpu_backend, worker
from mlirnb.engines.runner import RUNNER
from mlirnb.frontends.notebook.session import Session
from tests.engines.support import are_gone, eventually, process_called, watching, works
from tests.pipeline.test_logs import LLVM_LOG, MLIR_LOG
from tests.pipeline.test_steps import NEGATION, STABLEHLO
from tests.questions.advice.support import BUFFERIZE
from tests.questions.advice.test_fixes import CHAIN, STEPS
from tests.questions.execution.test_steps import UNTRUE
from tests.questions.test_resources import HOISTED_TILES
from tests.running_cases import AFFINE_LICM, FILL, SHIFT
from tests.support import CASES, DAMP_C, DAMP_FORTRAN, DAMP_RUST, program

COUNT = int(os.environ.get("MLIRNB_DISTURBANCES", "6"))
PACKAGE = str(Path(mlirnb.__file__).parent)
CALLS = """\
@count = global i32 0
define internal void @mark(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %x = load i32, ptr %q
  ret void
}
define void @ping(ptr %p) {
  call void @pong(ptr %p)
  store i32 0, ptr @count
  ret void
}
define void @pong(ptr %p) {
  call void @ping(ptr %p)
  store i32 2, ptr %p
  ret void
}
define void @walk(ptr noalias %a, ptr noalias %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %a, i64 %i
  %last = getelementptr i32, ptr %a, i64 9
  store i32 0, ptr %at
  %x = load i32, ptr %last
  call void @mark(ptr %a, ptr %b)
  call void @ping(ptr %b)
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""


@cache
def compiled(name, compiler):
    return mlirnb.llvm(CASES / "sources" / name, compile=program(compiler)).job.source


def kernel_that_was_never_compiled():
    amdgpu_backend._compile.cache_clear()
    return mlirnb.llvm(HOISTED_TILES, "licm")


def showing(views):
    return lambda result: (result.to_text(views), result.to_dict(views))


def comparing(result):
    result.compare()
    result.measure()
    return result.to_text("run,hoisting,pipeline")


def clicking(session):
    """The words of each drawing. Its ids count on from those of earlier clicks."""
    messages = [("view", "pipeline"), ("stage", "2"), ("view", "effects"), ("view", "hoisting"), ("view", "ir")]
    replies = [session.handle({"action": action, "value": value}) for action, value in messages]
    return [re.sub(r"<[^>]*>", "", reply["html"]) for reply in replies[1:]]


# For each: what makes a result, and the request that is disturbed.
WORK = {
    "trials": (
        lambda: mlirnb.llvm(compiled("mixer.cpp", "clang++"), "sroa,loop-rotate,licm,promote"),
        showing("source,hoisting"),
    ),
    "remarks": (lambda: mlirnb.llvm(compiled("filters.c", "clang"), "default<O2>"), showing("source")),
    "a tool's remarks": (
        lambda: mlirnb.llvm(compiled("filters.c", "clang"), "default<O2>", tool=program("opt")),
        showing("source"),
    ),
    "LLVM's steps": (lambda: mlirnb.llvm(UNTRUE, "default<O2>"), showing("pipeline")),
    "MLIR's steps": (lambda: mlirnb.mlir(NEGATION, STABLEHLO), showing("pipeline")),
    "calls": (lambda: mlirnb.llvm(CALLS), showing("effects,aliases")),
    "conflicts": (lambda: mlirnb.mlir(STEPS), lambda result: result.to_text("buffers")),
    "review": (lambda: mlirnb.mlir(SHIFT, AFFINE_LICM), showing("hoisting")),
    "fixes": (lambda: mlirnb.mlir(CHAIN, [BUFFERIZE, "cse"]), showing("buffers,pipeline")),
    "back end": (kernel_that_was_never_compiled, showing("perf")),
    "LLVM's log": (lambda: mlirnb.llvm(LLVM_LOG), showing("pipeline,changes")),
    "MLIR's log": (lambda: mlirnb.mlir(MLIR_LOG), showing("pipeline,changes")),
    "reading a log": (lambda: LLVM_LOG, lambda log: mlirnb.llvm(log, "licm").to_text()),
    "compiling": (lambda: DAMP_C, lambda text: mlirnb.llvm(text, "sroa,licm", compile=program("clang")).to_text()),
    "clicks": (lambda: Session(mlirnb.llvm(CALLS, "licm,default<O1>"), "ir", None), clicking),
    "counts": (lambda: mlirnb.mlir(FILL, "licm"), comparing),
    "bisection": (lambda: mlirnb.llvm(UNTRUE, "licm,default<O2>"), comparing),
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The folder for temporary files. It must end up empty, and no process but the two workers may be left."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    earlier = set(psutil.Process().children(recursive=True))
    yield folder
    was_collecting = gc.isenabled()
    gc.enable()
    assert was_collecting and works()
    worker.WORKER.stop()
    RUNNER.stop()
    gc.collect()
    assert are_gone(set(psutil.Process().children(recursive=True)) - earlier)
    assert eventually(lambda: not any(folder.iterdir()))


def is_our_function(frame, event):
    # Python swallows what a generator raises as it is discarded.
    is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
    return event == "call" and frame.f_code.co_filename.startswith(PACKAGE) and not is_generator


def undisturbed(work, hook):
    """The right answer. The hook sees a second run, when the caches of the process are as later runs find them."""
    make, ask = WORK[work]
    expected, subject = ask(make()), make()
    with watching(hook):
        assert ask(subject) == expected
    return expected


def interrupting(code, count):
    left = count

    def hook(frame, event, argument):
        nonlocal left
        if event == "call" and frame.f_code is code:
            left -= 1
            if not left:
                raise KeyboardInterrupt

    return hook


def check_interrupts(work, choose):
    """Interrupts one call of each function that `choose` picks from those that the work calls."""
    calls = Counter()
    expected = undisturbed(work, lambda frame, event, _: is_our_function(frame, event) and calls.update([frame.f_code]))
    (make, ask), rng, interrupts, wrong = WORK[work], random.Random(work), 0, []
    for code in choose(list(calls)):
        subject, count = make(), rng.randint(1, calls[code])
        try:
            with watching(interrupting(code, count)):
                ask(subject)
        except KeyboardInterrupt:
            interrupts += 1
        if ask(subject) != expected:
            wrong.append(f"call {count} of {code.co_qualname}")
    assert interrupts and not wrong, ", ".join(wrong)


@pytest.mark.parametrize("work", WORK)
def test_an_interrupt(work):
    # Each function has the same chance, or nearly all interrupts would fall in the readers' inner loops.
    check_interrupts(work, lambda functions: random.Random(work).sample(functions, min(COUNT, len(functions))))


@pytest.mark.parametrize(
    ("work", "files"),
    [("calls", "analysis|layout|collector"), ("conflicts", "bufferization"), ("compiling", "processes|worker")],
)
def test_an_interrupt_in_each_function_that_has_something_to_undo(work, files):
    """To end cycles, analyses note an answer before they have worked it out. Others start a process or pause `gc`."""

    def choose(functions):
        return [code for code in functions if re.search(files, code.co_filename.removeprefix(PACKAGE))]

    check_interrupts(work, choose)


@pytest.mark.parametrize("work", ["remarks", "a tool's remarks", "back end", "compiling", "bisection"])
def test_an_interrupt_while_another_process_works(work):
    waits = []
    expected = undisturbed(work, lambda *event: is_waiting(*event) and waits.append(None))
    make, ask = WORK[work]
    subject, number, counter = make(), random.Random(work).randrange(len(waits)), itertools.count()

    def interrupt(*event):
        if is_waiting(*event) and next(counter) == number:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), watching(interrupt):
        ask(subject)
    assert ask(subject) == expected


def is_waiting(frame, event, argument):
    """Whether the reply of a worker, or the end of a tool or compiler, is about to be awaited."""
    if event == "call":
        return frame.f_code is subprocess.Popen.communicate.__code__
    return event == "c_call" and argument is pickle.load and frame.f_code.co_filename == worker.__file__


@pytest.mark.parametrize("work", WORK)
def test_a_killed_worker_or_tool(work):
    called = []
    expected = undisturbed(work, lambda *event: process_called(*event) and called.append(None))
    (make, ask), rng = WORK[work], random.Random(work)
    for number in rng.sample(range(len(called)), min(COUNT // 3, len(called))):
        subject, calls = make(), itertools.count()

        def kill(*event, number=number, calls=calls):
            if (process := process_called(*event)) and next(calls) == number:
                process.send_signal(rng.choice([signal.SIGKILL, signal.SIGTERM]))

        with watching(kill):
            try:
                assert ask(subject) == expected, f"during a kill at call {number}"
            except mlirnb.Error as error:
                assert work == "compiling" and "crashed" in error.cause  # a compiler never runs twice
        assert ask(subject) == expected, f"after a kill at call {number}"


def fork_of(frame, event, argument):
    """While a worker's reply is awaited: the fork that it makes for that request, if that is seen before it ends."""
    if event != "c_call" or not is_waiting(frame, event, argument):
        return None
    process = frame.f_locals["process"]
    while not select.select([process.stdout], [], [], 0)[0]:
        if forks := psutil.Process(process.pid).children():
            return forks[0]
    return None


def kill_the_parent(fork, parent):
    # A fork has set itself up once it has a standard error of its own.
    while Path(f"/proc/{fork.pid}/fd/2").samefile(f"/proc/{parent.pid}/fd/2"):
        os.sched_yield()
    fork.suspend()  # like one in an endless loop, it never ends by itself
    parent.kill()


ENDINGS = {
    "killed": lambda fork, parent: fork.kill(),
    "interrupted": lambda fork, parent: fork.send_signal(signal.SIGINT),
    "orphaned": kill_the_parent,
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("work", ["remarks", "LLVM's steps", "back end", "counts"])
def test_a_killed_fork(work, ending):
    (make, ask), rng, killed = WORK[work], random.Random(f"{work} {ending}"), []
    expected = ask(make())

    def kill(*event):
        if not killed and (fork := fork_of(*event)) and rng.random() < 0.5:
            with contextlib.suppress(psutil.NoSuchProcess, OSError):  # it has ended
                ENDINGS[ending](fork, event[0].f_locals["process"])
                killed.append(fork)

    for _ in range(100):
        subject = make()
        with watching(kill):
            assert ask(subject) == expected
        assert ask(subject) == expected
        if killed:
            break
    assert killed


_STOPS_IN_SCRATCH = """
import os, signal, sys, tempfile, mlirnb
def stop(frame, event, argument):
    is_waiting = event == "c_call" and argument.__name__ in ("load", "poll")
    if is_waiting and any(entry.is_dir() for entry in os.scandir(tempfile.gettempdir())):
        print(flush=True)
        signal.pause()
text, compiler = sys.argv[1:]
read = mlirnb.mlir if "flang" in compiler else mlirnb.llvm
"""


@pytest.mark.parametrize(
    ("text", "compiler", "when"),
    [
        (DAMP_C, "clang", "compiling"),
        (DAMP_RUST, "rustc", "compiling"),
        (DAMP_FORTRAN, "flang", "compiling"),
        (DAMP_C, "clang", "remarks"),
    ],
    ids=["clang", "rustc", "flang", "remarks"],
)
def test_a_killed_kernel_leaves_nothing(text, compiler, when):
    if when == "compiling":
        work = "sys.setprofile(stop); read(text, compile=compiler)"
    else:
        work = "result = read(text, 'default<O2>', compile=compiler); sys.setprofile(stop); result.to_text()"
    command = [sys.executable, "-c", _STOPS_IN_SCRATCH + work, text, program(compiler)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as kernel:
        try:
            assert kernel.stdout.readline()
            orphans = psutil.Process(kernel.pid).children(recursive=True)
        finally:
            kernel.kill()
    assert orphans and are_gone(orphans)
