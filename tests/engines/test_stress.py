"""Whatever happens, the next cell works and no process is left behind."""

import gc
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

import mlirnb
from tests.engines.support import are_gone, process_called, watching, works
from tests.support import SCALE, fake_tool, many_functions


def workers(parent=None):
    children = (parent or psutil.Process()).children()
    return [
        child
        for child in children
        if child.status() != psutil.STATUS_ZOMBIE and child.cmdline()[-2:] == ["mlirnb.engines.native", "mlir"]
    ]


def test_a_worker_that_crashes_mid_pass_costs_that_call_only():
    assert works()
    (worker,) = workers()
    with signalling_each_worker(signal.SIGSEGV), pytest.raises(mlirnb.Error, match=r"crashed \(Segmentation"):
        mlirnb.mlir(SCALE, ["cse"])
    assert are_gone([worker]) and works()


def test_a_call_that_kills_its_worker_each_time_is_an_error():
    with signalling_each_worker(signal.SIGKILL), pytest.raises(mlirnb.Error, match=r"crashed \(Killed\)"):
        mlirnb.mlir(SCALE, ["cse"])
    assert works()


def test_a_worker_killed_between_calls_is_replaced():
    assert works()
    (worker,) = workers()
    worker.kill()
    assert works() and len(workers()) == 1


def signalling_each_worker(ending):
    return watching(lambda *event: (process := process_called(*event)) and process.send_signal(ending))


def test_an_interrupt_at_any_moment_costs_that_call_only(interruptible):
    gc.callbacks.clear()  # Hypothesis leaves one, in which Python would swallow the interrupt
    rng, source = random.Random(0), many_functions(100)
    expected = mlirnb.mlir(source, ["cse", "licm"]).to_text()
    for _ in range(12):
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(rng.uniform(0.001, 0.15), os.kill, [os.getpid(), signal.SIGINT]).start()
            for _ in range(100):
                assert mlirnb.mlir(source, ["cse", "licm"]).to_text() == expected
        assert works()
    assert len(workers()) == 1


def test_threads_get_their_own_answers():
    def job(n):
        return f"@scale{n}(" in mlirnb.mlir(SCALE.replace("@scale", f"@scale{n}"), ["cse", "licm"]).to_text()

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(job, range(64)))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("is_busy", [False, True])
def test_a_killed_parent_leaves_no_worker(ending, is_busy):
    code = "import mlirnb, time; mlirnb.mlir('module {}'); print(flush=True); time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (worker,) = workers(psutil.Process(parent.pid))
        orphans = psutil.Process(parent.pid).children(recursive=True)
        if is_busy:
            worker.suspend()  # like one deep in native code, it never sees its input close
        parent.send_signal(ending)
    assert are_gone(orphans)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_tool_and_its_children_end_with_the_call(tmp_path, interruptible, ending):
    record = tmp_path / "pids"
    body = f"""child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
with open({str(record)!r}, "w") as file: print(os.getpid(), child.pid, file=file)
time.sleep(60)"""
    code = "import mlirnb, sys, time\ntry: mlirnb.mlir('', tool=sys.argv[1])\nexcept KeyboardInterrupt: time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", code, fake_tool(tmp_path, body)]) as parent:
        try:
            while parent.poll() is None and not (record.exists() and record.read_text()):
                time.sleep(0.05)
            started = [psutil.Process(int(pid)) for pid in record.read_text().split()]
            parent.send_signal(ending)
            assert len(started) == 2 and are_gone(started)
        finally:
            parent.kill()


def test_what_the_host_froze_stays_frozen():
    kept = [[]]
    gc.freeze()
    try:
        mlirnb.mlir(many_functions(400), ["licm"]).to_text()
        assert not any(each is kept for each in gc.get_objects())
    finally:
        gc.unfreeze()


def test_a_path_object_in_sys_path():
    code = "import pathlib, sys; sys.path.append(pathlib.Path('.')); import mlirnb; print(mlirnb.mlir('').ir)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.startswith("module")


def test_four_kernels_interrupted_and_restarted():
    def execute(client, code):
        return client.execute_interactive(code, timeout=120, output_hook=lambda message: None)["content"]

    def life(_):
        manager, client = start_new_kernel()
        try:
            execute(client, "%load_ext mlirnb")
            seen = workers(psutil.Process(manager.provisioner.pid))
            seen[0].suspend()
            threading.Timer(2, manager.interrupt_kernel).start()
            assert execute(client, f"%%mlir -p licm\n{SCALE}")["ename"] == "KeyboardInterrupt"
            assert execute(client, f"%%mlir -p licm\n{SCALE}")["status"] == "ok"
            seen += workers(psutil.Process(manager.provisioner.pid))
            manager.restart_kernel()
            client.wait_for_ready(120)
            execute(client, "%load_ext mlirnb")
            assert execute(client, f"%%mlir -p licm\n{SCALE}")["status"] == "ok"
            return seen + workers(psutil.Process(manager.provisioner.pid))
        finally:
            client.stop_channels()
            manager.shutdown_kernel()

    with ThreadPoolExecutor(4) as pool:
        started = [worker for seen in pool.map(life, range(4)) for worker in seen]
    assert len(started) == 12 and are_gone(started)
