"""What a project remembers about how it is used."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.paths import STARTER
from wsd_desk.vocabulary import Highlights


@dataclass(frozen=True)
class Settings:
    """Change them with `Desk.configure`."""

    vocabulary: str = STARTER
    background: str = STARTER
    columns: tuple[str, ...] = ("learned", "mrd", "ppr", "aec", "jdi")
    """The methods shown side by side, as specs."""
    suggestion: str = "learned"
    """The method whose winner is suggested. Without labels `learned` is `corpus`."""
    highlights: Highlights = field(default_factory=Highlights)
    blind_share: float = 0.0
    """The share of mentions that are served with no suggestion."""
    plan: Mapping[str, Any] | None = None
    """The sampling plan: see `wsd_desk.desk.sampling`."""
    part_for: str = ""
    """The curator for whom this file was split off."""
    demo: bool = False
    vocabulary_fingerprint: str = ""
    background_fingerprint: str = ""

    def __post_init__(self) -> None:
        if not 0 <= self.blind_share <= 1:
            raise DeskError(f"The blind share must be between 0 and 1, not {self.blind_share}.")

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Settings:
        values = {f.name: stored[f.name] for f in fields(cls) if f.name in stored}
        if "columns" in values:
            values["columns"] = tuple(values["columns"])
        if "highlights" in values:
            values["highlights"] = Highlights.from_json(values["highlights"])
        return cls(**values)

    def stored(self, name: str) -> Any:
        return self.highlights.to_json() if name == "highlights" else getattr(self, name)
