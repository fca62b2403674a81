"""Choose what a project highlights, by the names of groups, types, sources and terms."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.files.report import Report
from wsd_desk.files.streams import lines
from wsd_desk.iterables import as_tuple
from wsd_desk.vocabulary import Highlights, Vocabulary
from wsd_desk.vocabulary.semantic_groups import GROUPS


def set_highlights(
    desk: Desk,
    *,
    groups: Iterable[str] | None = None,
    types: Iterable[str] | None = None,
    sources: Iterable[str] | None = None,
    wanted: Iterable[str] | None = None,
    ignored: Iterable[str] | None = None,
    general: bool | None = None,
) -> Highlights:
    """Change the parts of the filter that are given, as one step of undo. Decided mentions stay regardless.

    A group or a type may be given by name or by abbreviation, in any case.
    """
    vocabulary, old = desk.vocabulary, desk.settings.highlights
    changes: dict[str, Any] = {} if general is None else {"general": general}
    for part, given in (("groups", groups), ("types", types), ("sources", sources)):
        if given is not None:
            known = {value: value for value in getattr(old, part)} | _choices(vocabulary)[part]
            changes[part] = frozenset(_recognised(part, text, known, vocabulary) for text in as_tuple(given))
    for part, given in (("wanted", wanted), ("ignored", ignored)):
        if given is not None:
            kept = getattr(old, part)
            changes[part] = frozenset(
                t if t in kept else vocabulary.term(t) for t in as_tuple(given) if t.strip()
            )
    new = replace(old, **changes)
    if new != old:
        desk.configure(highlights=new)
    return new


def read_terms(path: Path, encoding: str = "") -> tuple[list[str], list[str]]:
    """Return the terms of a file that has one a line, and any remarks on its encoding."""
    report = Report(encoding)
    return [line.strip() for line in lines(path, report=report) if line.strip()], report.lines()


def carried_over(highlights: Highlights, vocabulary: Vocabulary) -> Highlights:
    """Drop the groups, types and sources that another vocabulary lacks, which would hide everything."""
    choices = _choices(vocabulary)
    kept: dict[str, Any] = {part: getattr(highlights, part) & set(choices[part].values()) for part in choices}
    return replace(highlights, **kept)


def _choices(vocabulary: Vocabulary) -> dict[str, dict[str, str]]:
    """Map what may be typed for each part of the filter to what it stands for."""
    groups = {kind.group: kind.group for kind in vocabulary.types if kind.group}
    return {
        "groups": groups | {short: name for short, name in GROUPS.items() if name in groups},
        "types": {text: kind.id for kind in vocabulary.types for text in (kind.name, kind.id)},
        "sources": {source: source for source in vocabulary.name_sources if source},
    }


def _recognised(part: str, text: str, known: Mapping[str, str], vocabulary: Vocabulary) -> str:
    folded = {typed.casefold(): value for typed, value in known.items()}
    if text.strip().casefold() not in folded:
        choices = "; ".join(sorted(set(known.values()))) or "none"
        raise DeskError(
            f"“{text}” is not among the {part} of the vocabulary “{vocabulary.info.name}”: {choices}."
        )
    return folded[text.strip().casefold()]
