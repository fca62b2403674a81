"""What this process and its workers have open or mapped, and Windows's refusal to remove or replace it."""

import os
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

needs_maps = pytest.mark.skipif(not hasattr(psutil.Process, "memory_maps"), reason="macOS does not list maps")


def held(*folders):
    paths = set()
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            paths |= {each.path for each in (*process.open_files(), *process.memory_maps())}
    return sorted(path for path in paths if any(map(Path(path).is_relative_to, folders)))


def refuse_as_windows(monkeypatch, root):
    """Returns the list of refused paths, since some callers ignore the error."""
    refused = []

    def strict(act, count):
        def call(*paths, **options):
            folder = options.get("dir_fd")
            for path in paths[:count]:
                whole = Path(os.fsdecode(path) if folder is None else f"/proc/self/fd/{folder}/{path}")
                if whole.resolve().is_relative_to(root) and (found := held(whole.resolve())):
                    refused.extend(found)
                    error = PermissionError(13, "Access is denied", str(path))
                    error.winerror = 5
                    raise error
            return act(*paths, **options)

        return call

    for name, count in (("unlink", 1), ("remove", 1), ("rename", 2), ("replace", 2)):
        monkeypatch.setattr(os, name, strict(getattr(os, name), count))
    return refused
