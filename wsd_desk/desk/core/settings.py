"""A project's settings are what it remembers about how it is used."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from wsd_desk.errors import DeskError
from wsd_desk.iterables import as_tuple
from wsd_desk.methods import registry
from wsd_desk.paths import STARTER
from wsd_desk.vocabulary import Highlights


@dataclass(frozen=True)
class Settings:
    """These are a project's settings. `Desk.configure` changes them."""

    vocabulary: str = STARTER
    background: str = STARTER
    columns: tuple[str, ...] = ("learned", "mrd", "ppr", "aec", "jdi")
    """The columns are the specs of the methods that are shown side by side."""
    suggestion: str = "learned"
    """This method's winner is suggested."""
    references: tuple[str, ...] = ()
    """`learned` starts from these other projects' gold too. `Desk.set_references` names them."""
    highlights: Highlights = field(default_factory=Highlights)
    blind_share: float = 0.0
    """This share of mentions is served with no suggestion."""
    plan: Mapping[str, Any] | None = None
    """The plan holds the fields of a `wsd_desk.desk.sampling.Plan`."""
    part_for: str = ""
    """This file was split off for this curator."""
    demo: bool = False
    vocabulary_fingerprint: str = ""
    background_fingerprint: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", as_tuple(self.columns))
        object.__setattr__(self, "references", as_tuple(self.references))
        if not 0 <= self.blind_share <= 1:
            raise DeskError(f"The blind share must be between 0 and 1, not {self.blind_share}.")

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        values = {f.name: stored[f.name] for f in fields(cls) if f.name in stored}
        if "highlights" in values:
            values["highlights"] = Highlights.from_json(values["highlights"])
        if not registry.unasked(values.get("suggestion", "")):  # no file may have all its text sent
            del values["suggestion"]
        return cls(**values)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Give these settings with some changed. A column may stay although only a colleague has its plug-in."""
        if unknown := changes.keys() - (known := [each.name for each in fields(self)]):
            raise DeskError(f"There is no setting “{min(unknown)}”. The settings are {', '.join(known)}.")
        changed = replace(self, **changes)
        if not registry.unasked(changed.suggestion):
            raise DeskError("llm can be a column but not the suggestion, which is made for every mention.")
        for spec in {*changed.columns, changed.suggestion} - {*self.columns, self.suggestion}:
            registry.settings_of(spec)
        return changed

    def stored(self, name: str) -> Any:
        return self.highlights.to_json() if name == "highlights" else getattr(self, name)
