"""The stopwatch that benchmarks share. Each figure is one JSON line on stdout."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psutil

WSD_DESK = [sys.executable, "-m", "wsd_desk"]


def report(step: str, **figures: Any) -> None:
    print(json.dumps({"step": step, **figures}), flush=True)


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


@contextmanager
def timed(step: str, **figures: Any) -> Iterator[dict[str, Any]]:
    """Report the wall and CPU time of a block, with whatever it adds to the dict that it is given."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    yield figures
    wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
    report(step, wall_s=round(wall, 3), cpu_s=round(cpu, 3), **figures)


def timed_command(step: str, command: Sequence[Any], **figures: Any) -> None:
    """Run a command and report its time and the peak memory of it and its workers together."""
    wall, cpu = time.perf_counter(), cpu_seconds() - time.process_time()
    process = psutil.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(True)]))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.05)
    if process.returncode:
        raise SystemExit(f"{step}: exit code {process.returncode}")
    wall, cpu = time.perf_counter() - wall, cpu_seconds() - time.process_time() - cpu  # without the watching
    report(step, wall_s=round(wall, 3), cpu_s=round(cpu, 3), **figures, peak_mib=peak >> 20)


def percentile_ms(seconds: Sequence[float], share: float = 0.95) -> float:
    return round(1000 * sorted(seconds)[min(len(seconds) - 1, int(share * len(seconds)))], 1)
