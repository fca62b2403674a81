"""The methods are described here, and chosen as the columns that a project shows side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.predictions import MAX_COLUMNS, spec_for, systems
from wsd_desk.errors import DeskError
from wsd_desk.iterables import as_tuple
from wsd_desk.methods import registry
from wsd_desk.methods.llm import consent
from wsd_desk.methods.registry import unasked as unasked
from wsd_desk.methods.settings import Setting, described, written_settings


@dataclass(frozen=True, slots=True)
class MethodInfo:
    """This describes a method and its settings. `texts` are the settings' values in one spec."""

    name: str
    title: str
    learns: bool
    settings: tuple[Setting, ...]
    texts: Mapping[str, str]

    def spec(self, texts: Mapping[str, str]) -> str:
        """Return the shortest spec with these values, or raise a `DeskError` that names one which will not do."""
        return registry.spec_of(self.name, texts)


def describe_all() -> list[MethodInfo]:
    """Describe the built-in methods, and then those of installed packages."""
    return [describe(name) for name in registry.names()]


def describe(spec: str) -> MethodInfo:
    """Describe the method of a spec such as `knn:k=3`."""
    kind, texts = registry.method_class(spec), written_settings(registry.settings_of(spec))
    settings = tuple(described(kind.Settings).values())
    return MethodInfo(registry.name_of(spec), kind.title, kind.learns, settings, texts)


def offered(desk: Desk) -> list[str]:
    """Return a spec for each method with its default settings, and for each imported system."""
    return [*(name for name in registry.names() if name != registry.IMPORTED), *map(spec_for, systems(desk))]


def plugins(desk: Desk) -> list[str]:
    """Return a spec for each plug-in that is installed, the project's own columns first."""
    return list(filter(registry.is_plugin, dict.fromkeys([*desk.settings.columns, *registry.names()])))


def checked(desk: Desk, spec: str) -> str:
    """Return the one spelling of a spec that this project can run."""
    if registry.name_of(spec) == registry.IMPORTED:
        system, held = registry.settings_of(spec).system, systems(desk)
        if system not in held:
            raise DeskError(f"There are no predictions of “{system}”. Imported: {', '.join(held) or 'none'}.")
    return registry.canonical(spec)


def set_columns(desk: Desk, specs: Sequence[str], suggestion: str | None = None) -> None:
    """Choose and order the columns and, if given, the method whose winner is suggested."""
    settings = desk.settings
    # A column that is already there may come from a plug-in that only a colleague has.
    columns = tuple(spec if spec in settings.columns else checked(desk, spec) for spec in as_tuple(specs))
    if not 1 <= len(columns) <= MAX_COLUMNS:
        raise DeskError(f"Choose from 1 to {MAX_COLUMNS} columns, not {len(columns)}.")
    for spec in columns:
        if columns.count(spec) > 1:
            raise DeskError(f"{spec} is there twice with the same settings. Change one, or remove it.")
    changes: dict[str, object] = {"columns": columns} if columns != settings.columns else {}
    if suggestion and suggestion != settings.suggestion:
        changes["suggestion"] = checked(desk, suggestion)
    if changes:
        desk.configure(**changes)
    if all(map(unasked, settings.columns)) and not all(map(unasked, columns)):
        consent.give(desk.path, desk.project.secret)
