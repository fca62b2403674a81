"""Vocabularies and backgrounds are named resources: each is the built-in starter, or is in the data folder."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from wsd_desk.desk.core.settings import Settings
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import cause_of
from wsd_desk.mapped import close_stores
from wsd_desk.paths import RESOURCES, STARTER, home, scratch
from wsd_desk.vocabulary.about import SUFFIX

Info = TypeVar("Info")

_NAME = re.compile(r"\w[\w.+ -]{0,63}(?<![. ])")


class Configurable(Protocol):
    """This is what the resources need of an open `Desk`."""

    @property
    def settings(self) -> Settings: ...

    def configure(self, **changes: Any) -> None: ...


class ResourceState(StrEnum):
    INSTALLED = auto()
    BUILT_IN = auto()
    IN_USE = auto()
    UNUSABLE = auto()
    UNFINISHED = auto()


@dataclass(frozen=True)
class Resource(Generic[Info]):
    """A resource is an installed vocabulary or background. If it cannot be used, `problem` replaces `info`."""

    name: str
    size: int  # in bytes
    state: ResourceState
    info: Info | None = None
    problem: str = ""

    @property
    def can_use(self) -> bool:
        return self.info is not None and self.state is not ResourceState.IN_USE

    @property
    def can_remove(self) -> bool:
        return self.name != STARTER


@dataclass(frozen=True)
class ResourceKind:
    """The resources of one kind share a folder. Each is a file with `suffix` or, without one, a folder."""

    noun: str
    folder: str
    suffix: str
    adding_command: str
    _elsewhere: dict[str, Path] = field(default_factory=dict, compare=False)

    def path(self, name: str) -> Path:
        if name == STARTER:
            return RESOURCES / self.noun
        if not _NAME.fullmatch(name):
            raise DeskError(
                f"“{name}” cannot name a {self.noun}. Use up to 64 letters, digits, spaces and the signs . _ + -"
            )
        return self._elsewhere.get(name) or home(self.folder) / f"{name}{self.suffix}"

    @contextmanager
    def borrowed(self, path: Path) -> Iterator[str]:
        """Know a resource in another data folder by its name for a while, as a cluster's worker must."""
        name = path.name.removesuffix(self.suffix) if path.parent.name == self.folder else STARTER
        self._elsewhere[name] = path
        try:
            yield name
        finally:
            self._elsewhere.pop(name, None)

    def names(self) -> list[str]:
        """Return the starter's name, and then the others in order."""
        paths = filter(self._is_one, home(self.folder).glob(f"*{self.suffix}"))
        names = {path.name.removesuffix(self.suffix) for path in paths} - {STARTER}
        return [STARTER, *sorted(filter(_NAME.fullmatch, names), key=str.casefold)]

    def existing(self, name: str) -> Path:
        """Return the path of a resource, or raise an error that lists those there are."""
        if not self._is_one(path := self.path(name)):
            raise DeskError(
                f"There is no {self.noun} named “{name}” on this computer. There is: {', '.join(self.names())}. "
                f"Add one with `wsd-desk {self.noun} {self.adding_command}`."
            )
        return path

    def state(self, name: str | None) -> tuple[Path, int, int]:
        """Return the path of a resource, or of the starter, with numbers that change when it is replaced."""
        status = (path := self.existing(name or STARTER)).stat()
        return path, status.st_ino, status.st_mtime_ns

    def check_new(self, name: str, overwrite: bool = False) -> Path:
        """Return the path for a new resource, or refuse a name that is unusable or taken."""
        if (path := self._own_path(name)).exists() and not overwrite:
            raise DeskError(
                f"There is already a {self.noun} named “{name}”. Choose another name, or remove that one first."
            )
        return path

    def listed(self, read: Callable[[str], Info], in_use: Callable[[Info], bool]) -> list[Resource[Info]]:
        """Describe each resource with what `read` gives for its name, or with the error that it raises."""
        found = []
        for name in self.names():
            size = disk_size(self.path(name))
            try:
                info = read(name)
            except DeskError as error:
                found.append(Resource[Info](name, size, ResourceState.UNUSABLE, problem=str(error)))
            else:
                idle = ResourceState.BUILT_IN if name == STARTER else ResourceState.INSTALLED
                found.append(Resource(name, size, ResourceState.IN_USE if in_use(info) else idle, info))
        return found

    def remove(self, name: str) -> None:
        """Delete a resource, whole or not at all."""
        self._own_path(name)
        path = self.existing(name)
        close_stores(path)
        try:
            if path.is_file() or path.is_symlink():
                path.unlink()
            else:
                shutil.rmtree(aside := path.with_name(".removed"), ignore_errors=True)
                shutil.rmtree(path.rename(aside))
        except OSError as error:
            raise DeskError(f"{path}: cannot be removed: {cause_of(error)}.") from error

    def locked(self, name: str) -> AbstractContextManager[None]:
        """Keep other programs from building or removing a resource of this name meanwhile."""
        return exclusive(
            f"{self._own_path(name).name}.{self.noun}", f"The {self.noun} “{name}” is being built."
        )

    def _own_path(self, name: str) -> Path:
        if name.casefold() == STARTER:
            raise DeskError(f"The starter {self.noun} is built in, and cannot be replaced or removed.")
        return self.path(name)

    def _is_one(self, path: Path) -> bool:
        return path.is_file() if self.suffix else path.is_dir()


VOCABULARIES = ResourceKind("vocabulary", "vocabularies", SUFFIX, "import")
BACKGROUNDS = ResourceKind("background", "backgrounds", "", "build")


def disk_size(path: Path) -> int:
    size = 0
    for file in (path, *path.rglob("*")):
        with suppress(OSError):  # a running build moves its files
            size += file.stat().st_size if file.is_file() else 0
    return size


@contextmanager
def exclusive(name: str, busy: str) -> Iterator[None]:
    """Hold a lock among this user's programs. If another has it, the error says that it is `busy`."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(scratch("locks") / name).acquire(timeout=0)
    except Timeout:
        raise DeskError(f"{busy} Wait for that, or stop it.") from None
    with lock:
        yield
