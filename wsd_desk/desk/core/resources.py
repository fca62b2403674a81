"""A project names a vocabulary and a background, which this computer may lack."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from wsd_desk import mapped
from wsd_desk.desk.vocabularies import open_vocabulary, vocabulary_info
from wsd_desk.errors import DeskError
from wsd_desk.paths import STARTER

if TYPE_CHECKING:
    from wsd_desk.background import Background
    from wsd_desk.vocabulary import Vocabulary

T = TypeVar("T", "Vocabulary", "Background")
KINDS = ("vocabulary", "background")


class ProjectResource(Generic[T]):
    """This vocabulary or background is opened on first use. `fingerprint` is what the project recorded."""

    def __init__(self, kind: str, name: str, fingerprint: str) -> None:
        self.kind, self.name, self.fingerprint = kind, name, fingerprint

    @cached_property
    def _opened(self) -> tuple[T, str]:
        try:
            store = _open(self.kind, self.name)
        except DeskError as error:
            return _open(self.kind, STARTER), f"This project uses the {self.kind} “{self.name}”. {error}"
        mapped.use(store, self)
        return store, ""

    @property
    def is_held(self) -> bool:
        """Tell whether this has opened files that a user might remove or replace."""
        return "_opened" in vars(self) and not (self.missing or self.name == STARTER)

    @property
    def store(self) -> T:
        """Give the resource itself, or the starter if it is missing."""
        return self._opened[0]

    @property
    def missing(self) -> str:
        """Say why it cannot be used here, if so."""
        return self._opened[1]

    @property
    def warning(self) -> str:
        if self.missing or self.fingerprint in ("", self.store.info.fingerprint):
            return self.missing
        return (
            f"The {self.kind} “{self.name}” on this computer differs from the one "
            "that the project was set up with, so candidates and scores may differ."
        )


def close_together(resources: Iterable[ProjectResource]) -> None:
    """Let go of the resources' files, except those that another open project uses."""
    held = [each for each in resources if each.is_held]
    for each in held:
        mapped.leave(each.store, each)
    mapped.close_stores(*(each.store.path for each in held))


def fingerprints(settings: Mapping[str, Any]) -> dict[str, str]:
    """Fingerprint the resources named, which must exist. The starters have none, as each release changes them."""
    return {
        f"{kind}_fingerprint": "" if settings[kind] == STARTER else _fingerprint(kind, settings[kind])
        for kind in KINDS
        if kind in settings
    }


def _fingerprint(kind: str, name: str) -> str:
    if kind == "vocabulary":
        return vocabulary_info(name).fingerprint
    with _open(kind, name) as background:
        return background.info.fingerprint


def _open(kind: str, name: str) -> Any:
    if kind == "vocabulary":
        return open_vocabulary(name)
    from wsd_desk.desk.backgrounds import open_background

    return open_background(name)
