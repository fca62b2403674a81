"""A background's record of what it was built from, and how."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from wsd_desk.errors import DeskError

FORMAT = 1
MANIFEST = "background.json"


@dataclass(frozen=True)
class BuildSettings:
    """How word vectors are trained."""

    size: int = field(default=100, metadata={"range": (2, 1000)})
    window: int = field(default=20, metadata={"range": (1, 200)})
    epochs: int = field(default=10, metadata={"range": (1, 100)})
    sample: int = field(default=250_000, metadata={"range": (1, 10_000_000)})
    """The most citations that they are trained on."""
    seed: int = field(default=0, metadata={"range": (0, 2**31 - 1)})

    def __post_init__(self) -> None:
        for setting in fields(self):
            least, most = setting.metadata["range"]
            if not least <= (value := getattr(self, setting.name)) <= most:
                raise DeskError(f"{setting.name} must be from {least:,} to {most:,}, not {value:,}.")


@dataclass(frozen=True)
class Input:
    """A file that went into a background."""

    role: str  # citations, journals or mrcoc
    name: str
    bytes: int
    sha256: str


@dataclass(frozen=True)
class Info:
    name: str
    fingerprint: str
    """The same for the same inputs and settings."""
    built: str
    citations: int
    tokens: int
    parts: tuple[str, ...]
    inputs: tuple[Input, ...]
    settings: BuildSettings
    vocabulary: str = ""
    dropped: int = 0
    """Citations that a later record replaced or deleted."""

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1), "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Info":
        path = own_file(folder, MANIFEST)
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("format") > FORMAT:
                raise DeskError(f"{folder} was built by a newer WSD Desk. Upgrade, or build it again.")
            stored["inputs"] = tuple(Input(**given) for given in stored["inputs"])
            stored["settings"] = BuildSettings(**stored["settings"])
            if any(type(stored[f.name]) is not f.type for f in fields(cls) if f.type in (int, str)):
                raise TypeError("a value of the wrong kind")
            return cls(**stored | {"parts": tuple(stored["parts"])})
        except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise damaged(path, error) from error


def own_file(folder: Path, name: str) -> Path:
    """A file of a background, which must not lead out of its folder."""
    path = folder / name
    if path.is_symlink():
        raise damaged(path, "it is a link to another file")
    return path


def damaged(path: Path, cause: object) -> DeskError:
    return DeskError(f"{path}: this background is damaged ({cause}). Build it again.")
