"""`annotate` and `suggest` on a large input, in one process, in one a core, and on a Dask cluster of as many.

python -m benchmarks.cores FILE…

The data folder must have the vocabulary `open` and the background `medline`. Its cache is emptied before each run.
"""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from distributed import LocalCluster

from benchmarks.measure import WSD_DESK, timed
from wsd_desk.paths import home
from wsd_desk.workers import usable_cores


def measure(command: list[str], how: list[str], out: Path) -> None:
    """Runs with the same `output` wrote the same bytes."""
    shutil.rmtree(home("cache"))
    arguments = [*command, *sys.argv[1:], "--vocabulary", "open", "--background", "medline", *how]
    with timed(" ".join([*command[:3], *how])) as figures:
        printed = subprocess.run([*WSD_DESK, *arguments], check=True, capture_output=True).stdout
        figures["output"] = hashlib.sha256(out.read_bytes() if "--out" in command else printed).hexdigest()[
            :8
        ]


if __name__ == "__main__":
    cores = usable_cores()
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "silver.jsonl")
        annotate = ["annotate", "--overwrite", "--out", str(out)]
        for command in (annotate, ["suggest", "--methods", "fused", "--json"], ["suggest", "--json"]):
            for workers in (1, cores):
                measure(command, ["--workers", str(workers)], out)
        local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": folder}
        with LocalCluster(n_workers=cores, threads_per_worker=1, **local) as cluster:
            measure(annotate, ["--scheduler", cluster.scheduler_address], out)
