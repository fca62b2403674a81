"""Settings are the fields of a frozen dataclass, described by their metadata. They are read and written here."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from wsd_desk.errors import DeskError

T = TypeVar("T")
_TRUTH = dict.fromkeys(["yes", "true", "on", "1"], True) | dict.fromkeys(["no", "false", "off", "0"], False)


def setting(
    default: T,
    help: str,
    *,
    minimum: float = -math.inf,
    maximum: float = math.inf,
    choices: tuple[str, ...] = (),
) -> T:
    """Declare a field of a `Settings` dataclass: a bool, int, float, str, `Literal` or `tuple[str, ...]`."""
    metadata = {"help": help, "minimum": minimum, "maximum": maximum, "choices": choices}
    return dataclasses.field(default=default, metadata=metadata)


@dataclass(frozen=True, slots=True)
class Setting:
    """This describes one setting for the command line and for forms. A `tuple` is words joined by `+`."""

    name: str
    kind: type
    default: Any
    help: str = ""
    minimum: float = -math.inf
    maximum: float = math.inf
    choices: tuple[str, ...] = ()
    label: str = ""  # in a form, if not the name

    @property
    def default_text(self) -> str:
        return written(self.default)

    @property
    def expected(self) -> str:
        """This says in words what a value must be."""
        if self.kind is tuple:
            return f"any of {', '.join(self.choices)}, joined by +" if self.choices else "words joined by +"
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        if self.kind not in (int, float):
            return "yes or no" if self.kind is bool else "text"
        number = "a whole number" if self.kind is int else "a number"
        low, high = math.isfinite(self.minimum), math.isfinite(self.maximum)
        if low and high:
            return f"{number} from {written(self.minimum)} to {written(self.maximum)}"
        return (
            number + low * f", at least {written(self.minimum)}" + high * f", at most {written(self.maximum)}"
        )

    def read(self, text: str) -> Any:
        """Return the value that a text stands for, or raise a `DeskError` that says what would do."""
        try:
            if self.kind is tuple:
                words = (self._chosen(word.strip()) for word in text.split("+") if word.strip())
                return tuple(dict.fromkeys(words))
            if self.kind is bool:
                return _TRUTH[text.lower()]
            value = self.kind(self._chosen(text))
            if self.kind is str or (self.minimum <= value <= self.maximum and math.isfinite(value)):
                return value
        except (KeyError, ValueError, OverflowError):
            pass
        raise DeskError(f"{self.name} must be {self.expected}, not “{text}”.")

    def _chosen(self, text: str) -> str:
        if not self.choices or self.kind in (int, float):
            return text
        return {choice.lower(): choice for choice in self.choices}[text.lower()]


def written(value: Any) -> str:
    """Return a setting's value as it stands in a spec."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "+".join(value)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def described(settings_class: Any) -> dict[str, Setting]:
    """Return the settings that a dataclass declares, by their names in a spec (hyphens for underscores)."""
    hints = get_type_hints(settings_class)
    found = {}
    for field in dataclasses.fields(settings_class):
        hint = hints[field.name]
        notes = {key: field.metadata[key] for key in Setting.__match_args__[3:] if key in field.metadata}
        kind = get_origin(hint) or hint
        if kind is Literal:
            kind, notes["choices"] = str, get_args(hint)
        name = field.name.replace("_", "-")
        found[name] = Setting(name, kind, field.default, **notes)
    return found


def read_settings(settings_class: Any, texts: Mapping[str, str]) -> Any:
    """Make settings from their written values. The dataclass may refuse a combination with a `DeskError`."""
    known = described(settings_class)
    for name in texts.keys() - known.keys():
        offered = f"Its settings are {', '.join(known)}." if known else "It has none."
        raise DeskError(f"there is no setting “{name}”. {offered}")
    return settings_class(**{name.replace("-", "_"): known[name].read(text) for name, text in texts.items()})


def written_settings(settings: Any) -> dict[str, str]:
    """Return every setting's value as text."""
    return {name: written(getattr(settings, name.replace("-", "_"))) for name in described(type(settings))}
