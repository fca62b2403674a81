"""The registry finds a method by its spec: `name`, or `name:key=value:key=value`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wsd_desk.errors import DeskError
from wsd_desk.methods.guard import Guarded, failure
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import described, read_settings, written_settings
from wsd_desk.records import Mention, Ranking

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_FREE, _LEARNS, _IMPORTED, _ASKS = (
    "uses no labels",
    "learns from gold",
    "is another system's",
    "asks a server",
)
_BUILT_IN = {  # a method's class is its name in title case, and its module is imported on first use
    "fused": ("fused.method", _FREE),
    "corpus": ("fused.corpus.method", _FREE),
    "mrd": ("knowledge_based.mrd", _FREE),
    "ppr": ("knowledge_based.ppr.method", _FREE),
    "aec": ("knowledge_based.aec.method", _FREE),
    "jdi": ("knowledge_based.jdi", _FREE),
    "embedding": ("knowledge_based.embedding", _FREE),
    "vote": ("ensembles", _FREE),
    "linear": ("ensembles", _FREE),
    "learned": ("fused.learned.method", _LEARNS),
    "mfs": ("supervised.classifiers", _LEARNS),
    "naive-bayes": ("supervised.classifiers", _LEARNS),
    "tree": ("supervised.classifiers", _LEARNS),
    "knn": ("supervised.classifiers", _LEARNS),
    "logistic": ("supervised.classifiers", _LEARNS),
    "mlp": ("supervised.classifiers", _LEARNS),
    "svm": ("supervised.classifiers", _LEARNS),
    "llm": ("llm.method", _ASKS),
    "predictions": ("predictions", _IMPORTED),
}
LABEL_FREE: tuple[str, ...] = tuple(name for name, (_, kind) in _BUILT_IN.items() if kind is _FREE)
LEARNING = tuple(name for name, (_, kind) in _BUILT_IN.items() if kind is _LEARNS)
IMPORTED = "predictions"
LLM = "llm"
ENTRY_POINTS = "wsd_desk.methods"


def names() -> tuple[str, ...]:
    """Return the built-in methods, then those of installed packages."""
    return (*_BUILT_IN, *sorted(_plugins()))


def unasked(spec: str) -> bool:
    """Tell whether a method may run without having been named. A language model, which is sent text, may not."""
    return name_of(spec) != LLM


def is_plugin(spec: str) -> bool:
    return name_of(spec) not in _BUILT_IN and name_of(spec) in _plugins()


def lane_of(spec: str) -> str:
    """Name the thread that a method runs on in a window. It is empty for those that are known to be quick."""
    return name_of(spec) if name_of(spec) == LLM or is_plugin(spec) else ""


def is_slow(spec: str) -> bool:
    """Tell whether a method says that it is slow."""
    return name_of(spec) == LLM or (is_plugin(spec) and method_class(spec).slow is True)


def name_of(spec: str) -> str:
    return spec.partition(":")[0].strip().lower().replace("_", "-")


def method_class(spec: str) -> type[Method]:
    """Return the class behind a spec, imported now if need be."""
    name = name_of(spec)
    if name in _BUILT_IN:
        module = import_module(f"wsd_desk.methods.{_BUILT_IN[name][0]}")
        kind = getattr(module, name.title().replace("-", ""))
    elif name in _plugins():
        kind = _plugin_class(name)
    elif "," in name:
        raise DeskError(f"“{name}” names several methods. Give one, or a list where several are taken.")
    else:
        raise DeskError(f"There is no method “{name}”. The methods are {', '.join(names())}.")
    kind.name = name
    return kind


def settings_of(spec: str) -> Any:
    """Return a spec's settings, checked, with defaults for those that it leaves out."""
    texts: dict[str, str] = {}
    declared = method_class(spec).Settings
    try:
        for part in filter(str.strip, spec.split(":")[1:]):
            key, equals, value = part.partition("=")
            key = key.strip().lower().replace("_", "-")
            if not equals:
                raise DeskError(f"write a setting as key=value, not “{part.strip()}”.")
            if key in texts:
                raise DeskError(f"{key} is set twice.")
            texts[key] = value.strip()
        return read_settings(declared, texts)
    except DeskError as error:
        raise DeskError(f"{name_of(spec)}: {error}") from None


def spec_of(name: str, texts: Mapping[str, str]) -> str:
    """Return the shortest spec for a method with these written settings."""
    for key, text in texts.items():
        if ":" in text or "," in text:
            raise DeskError(f"{name}: {key} cannot hold a colon or a comma.")
    return canonical(":".join([name, *(f"{key}={text}" for key, text in texts.items())]))


def canonical(spec: str) -> str:
    """Return the one spelling of a spec: checked, in the declared order, without defaults."""
    settings = settings_of(spec)
    known = described(type(settings))
    changed = (
        f"{key}={text}" for key, text in written_settings(settings).items() if text != known[key].default_text
    )
    return ":".join([name_of(spec), *changed])


def create(spec: str, knowledge: Knowledge) -> Guarded:
    """Return a new method. A bad spec is a `DeskError`; any later failure is the reason in its rankings."""
    return Guarded(method_class(spec), knowledge, settings_of(spec), canonical(spec))


def get(spec: str, knowledge: Knowledge) -> Guarded:
    """Return the one instance of a method for this knowledge, so that all who ask for it share its work."""
    instances = knowledge.methods
    if spec not in instances:
        method = create(spec, knowledge)
        instances[spec] = instances.setdefault(method.spec, method)
    return instances[spec]


@cache
def _plugins() -> dict[str, EntryPoint]:
    from importlib.metadata import entry_points

    found = {name_of(point.name): point for point in entry_points(group=ENTRY_POINTS)}
    return {name: point for name, point in found.items() if name not in _BUILT_IN}


@cache
def _plugin_class(name: str) -> type[Method]:
    """Return a plug-in's class or, if it does not load, one that says so in every cell."""
    point = _plugins()[name]
    try:
        loaded = point.load()
        if not (isinstance(loaded, type) and issubclass(loaded, Method)):
            raise TypeError(f"{point.value} is not a subclass of Method")
        described(loaded.Settings)
    except Exception as error:
        ranking = failure(error)

        class Unloadable(Method):
            title = f"A plug-in that {ranking.reason}"

            def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
                return [ranking] * len(mentions)

        return Unloadable
    return loaded
