"""A model's replies are kept in the data folder, a small file each, so that no question is paid for twice."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

import orjson

from wsd_desk.methods.llm.question import ModelQuestion, Reply, UnusableReply
from wsd_desk.methods.llm.server import ModelServer
from wsd_desk.paths import scratch


def place(server: ModelServer, question: ModelQuestion) -> Path:
    """Name the file for this model's reply to this question. Its name gives neither away."""
    name = hashlib.sha256(orjson.dumps([server.address, server.model, question.text])).hexdigest()
    return _folder() / name[:2] / f"{name[2:40]}.json"


def read(path: Path, question: ModelQuestion) -> Reply | None:
    """Return a kept reply, which is checked like a new one. A file that is half written counts as none."""
    with suppress(OSError, ValueError, UnusableReply):
        return question.read(path.read_text("utf-8"))
    return None


def write(path: Path, reply: Reply) -> None:
    with suppress(OSError):  # the answer stands without it
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(orjson.dumps(reply._asdict()))


def count() -> int:
    return sum(1 for _ in _folder().glob("*/*.json"))


def clear() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


def _folder() -> Path:
    return scratch("cache") / "llm"
