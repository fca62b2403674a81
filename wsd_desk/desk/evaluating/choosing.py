"""The methods of an evaluation are chosen here: those for the choice among candidates, and those for linking."""

from collections.abc import Sequence

from wsd_desk.desk import columns
from wsd_desk.desk.annotating.annotator import annotating_method
from wsd_desk.desk.desk import Desk
from wsd_desk.evaluation.results import BASELINE
from wsd_desk.iterables import as_tuple
from wsd_desk.methods import registry

DEFAULT_METHODS = (*registry.LABEL_FREE, "learned", "naive-bayes")
"""These are evaluated by default, with the project's columns. The other learners take several times as long."""
ALL = "all"


def is_imported(spec: str) -> bool:
    return registry.name_of(spec) == registry.IMPORTED


def default_columns(desk: Desk, scored: Desk | None = None) -> list[str]:
    """List the project's columns that may run here unasked. Imported systems are those of the `scored` project."""
    own = [spec for spec in desk.settings.columns if not (scored and is_imported(spec))]
    specs = [*own, *filter(is_imported, scored.settings.columns if scored else ())]
    return [spec for spec in specs if registry.name_of(spec) in registry.names() and registry.unasked(spec)]


def installed_methods(desk: Desk, scored: Desk | None = None) -> list[str]:
    """List the project's columns that this computer can run, then all other methods and imported systems."""
    asked = [spec for spec in desk.settings.columns if not registry.unasked(spec)]
    return list(dict.fromkeys([*default_columns(desk, scored), *asked, *columns.offered(scored or desk)]))


def chosen_methods(desk: Desk, methods: Sequence[str] = (), scored: Desk | None = None) -> list[str]:
    """Return checked specs, each method once, and always the baseline. `all` is all that may run unasked."""
    chosen: dict[str, str] = {}
    scored_desk = scored or desk
    for given in [*(as_tuple(methods) or [*default_columns(desk, scored), *DEFAULT_METHODS]), BASELINE]:
        for spec in filter(registry.unasked, installed_methods(desk, scored)) if given == ALL else [given]:
            # A column may outlive its predictions, and then says so in every cell.
            is_column = spec in scored_desk.settings.columns
            canonical = registry.canonical(spec) if is_column else columns.checked(scored_desk, spec)
            chosen.setdefault(canonical, spec if ":" in spec and canonical != BASELINE else canonical)
    return list(chosen.values())


def default_linkers(desk: Desk, methods: Sequence[str]) -> list[str]:
    """List what gets figures of linking unasked: the method of `annotate`, and those of `methods` made to link."""

    def links(spec: str) -> bool:
        kind = registry.method_class(spec)
        return is_imported(spec) or (True in (kind.trains, kind.proposes) and not registry.is_slow(spec))

    return list(dict.fromkeys([annotating_method(desk), *filter(links, methods), BASELINE]))
