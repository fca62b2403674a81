"""The process pool: results, cancelling, dead workers and a killed parent."""

import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from wsd_desk.errors import Cancelled
from wsd_desk.workers import WorkerDied, completed, process_pool


def nothing():
    pass


def test_each_item_comes_back_with_its_result_from_workers_that_were_set_up(tmp_path):
    with process_pool(2, partial(os.chdir, tmp_path)) as pool:
        results = dict(completed(pool, os.path.abspath, "abc", nothing))
    assert results == {name: str(tmp_path.resolve() / name) for name in "abc"}


def test_cancelling_ends_a_worker_in_the_middle_of_a_job():
    with pytest.raises(Cancelled), process_pool(1) as pool:
        worker, started = pool.submit(os.getpid).result(), time.monotonic()

        def poll():
            if time.monotonic() > started + 0.3:
                raise Cancelled

        list(completed(pool, time.sleep, [100] * 5, poll))
    assert time.monotonic() < started + 30
    assert not psutil.pid_exists(worker)


def test_a_dead_worker_is_reported_and_a_bug_is_not_taken_for_one():
    with pytest.raises(WorkerDied), process_pool(1) as pool:
        list(completed(pool, os._exit, [9], nothing))
    with pytest.raises(ValueError, match="invalid literal"), process_pool(1) as pool:
        list(completed(pool, int, ["x"], nothing))


KILLED = """
import os
from wsd_desk.workers import process_pool
with process_pool(1) as pool:
    print(pool.submit(os.getpid).result(), flush=True)
    input()
"""


def test_a_worker_does_not_outlive_a_killed_program():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", KILLED], **pipes) as program:
        assert int(program.stdout.readline()) != program.pid
        program.kill()
        program.communicate(timeout=30)  # returns only once the worker, which shares the pipe, has ended


def test_workers_use_one_thread_for_matrices_though_the_script_has_loaded_numpy(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    (tmp_path / "script.py").write_text(
        "import numpy, threadpoolctl\n"
        "from wsd_desk.workers import process_pool\n"
        "if __name__ == '__main__':\n"
        "    with process_pool(1) as pool:\n"
        "        print({each['num_threads'] for each in pool.submit(threadpoolctl.threadpool_info).result()})\n"
    )
    printed = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, check=True).stdout
    assert printed.strip() in (b"{1}", b"set()")  # Apple's library has no such pool
