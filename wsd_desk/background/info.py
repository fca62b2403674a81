"""A background's manifest records what it was built from, and how."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from wsd_desk.errors import DeskError

FORMAT = 1
MANIFEST = "background.json"


def _setting(default: int, label: str, help_: str, minimum: int, maximum: int) -> int:
    """Declare a setting as `methods.settings.setting` does, which is in a higher layer."""
    metadata = {"label": label, "help": help_, "minimum": minimum, "maximum": maximum}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class BuildSettings:
    """These settings govern how word vectors are trained."""

    size: int = _setting(100, "Si&ze", "Dimensions of a word vector.", 2, 1000)
    window: int = _setting(20, "&Window", "Words on each side that a vector learns from.", 1, 200)
    epochs: int = _setting(10, "&Epochs", "Passes over the sample.", 1, 100)
    sample: int = _setting(250_000, "Sa&mple", "The most citations to train vectors on.", 1, 10_000_000)
    seed: int = _setting(0, "&Seed", "For the sample and the vectors.", 0, 2**31 - 1)

    def __post_init__(self) -> None:
        for setting in fields(self):
            low, high = setting.metadata["minimum"], setting.metadata["maximum"]
            if not low <= (value := getattr(self, setting.name)) <= high:
                raise DeskError(f"{setting.name} must be from {low:,} to {high:,}, not {value:,}.")


@dataclass(frozen=True)
class InputFile:
    role: str  # citations, journals or mrcoc
    name: str
    bytes: int
    sha256: str


@dataclass(frozen=True)
class BackgroundInfo:
    name: str
    fingerprint: str
    """The fingerprint is the same for the same inputs and settings."""
    built: str
    citations: int
    tokens: int
    parts: tuple[str, ...]
    inputs: tuple[InputFile, ...]
    settings: BuildSettings
    vocabulary: str = ""
    dropped: int = 0
    """This counts the citations that a later record replaced or deleted."""
    remarks: tuple[str, ...] = ()
    """These say how the tables among the inputs were decoded, if not as sound UTF-8."""

    def write(self, folder: Path) -> None:
        stored = {key: value for key, value in asdict(self).items() if value or key != "remarks"}
        (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, **stored}, indent=1), "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "BackgroundInfo":
        path = own_file(folder, MANIFEST)
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("format") > FORMAT:
                raise DeskError(f"{folder} was built by a newer WSD Desk. Upgrade, or build it again.")
            stored["inputs"] = tuple(InputFile(**given) for given in stored["inputs"])
            stored["settings"] = BuildSettings(**stored["settings"])
            if any(type(stored[f.name]) is not f.type for f in fields(cls) if f.type in (int, str)):
                raise TypeError("a value of the wrong kind")
            stored["parts"], stored["remarks"] = tuple(stored["parts"]), tuple(stored.get("remarks", ()))
            return cls(**stored)
        except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise damaged(path, error) from error


def own_file(folder: Path, name: str) -> Path:
    """Return the path of a background's file, and refuse a link, which could lead out of its folder."""
    path = folder / name
    if path.is_symlink():
        raise damaged(path, "it is a link to another file")
    return path


def damaged(path: Path, cause: object) -> DeskError:
    return DeskError(f"{path}: this background is damaged ({cause}). Build it again.")
