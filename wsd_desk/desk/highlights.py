"""A project's scope is chosen here, by the names of groups, types, sources and terms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.files.report import Report
from wsd_desk.files.streams import lines
from wsd_desk.iterables import as_tuple
from wsd_desk.phrases import counted, single_spaced
from wsd_desk.project.entries import Slot
from wsd_desk.records import ConceptId
from wsd_desk.text.readings import MAX_WORDS
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary import Highlights, Vocabulary
from wsd_desk.vocabulary.semantic_groups import GROUPS

_CUI = re.compile(r"C\d{7}")
_NAMED = 20


def set_highlights(
    desk: Desk,
    *,
    every_concept: bool | None = None,
    groups: Iterable[str] | None = None,
    types: Iterable[str] | None = None,
    sources: Iterable[str] | None = None,
    wanted: Iterable[str] | None = None,
    ignored: Iterable[str] | None = None,
    general: bool | None = None,
) -> Highlights:
    """Change the parts of the filter that are given, as one step of undo. Decided mentions stay regardless.

    A group or a type may be given by name or by abbreviation, in any case. Choosing `every_concept`, or not,
    clears the `wanted` list, and a list takes the place of every concept.
    """
    vocabulary, old = desk.vocabulary, desk.settings.highlights
    changes: dict[str, Any] = {} if general is None else {"general": general}
    if wanted is not None and (wanted := as_tuple(wanted)):
        if every_concept:
            raise DeskError(
                "The scope is either a list of terms or every concept. `term add` adds to any scope."
            )
        changes["every_concept"] = False
    elif every_concept is not None:
        changes |= {"every_concept": every_concept, "wanted": frozenset()}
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
        if replace(new, ignored=old.ignored) != old or new.ignored - old.ignored:
            desk.require_whole("the scope")
        desk.configure(highlights=new)
    return new


def scope_text(desk: Desk, *, every_concept: bool = False) -> str:
    """Word the project's scope, as in `every concept (Disorders) and 2 added terms`, or widened to `every_concept`."""
    chosen, names = desk.settings.highlights, {kind.id: kind.name for kind in desk.vocabulary.types}
    text = "every concept" if chosen.every_concept or every_concept else "ambiguous terms"
    if chosen.wanted and not every_concept:
        text = f"a list of {counted(len(chosen.wanted), 'term')}"
    narrowed = [
        *sorted(chosen.groups),
        *sorted(names.get(t, t) for t in chosen.types),
        *sorted(chosen.sources),
    ]
    if narrowed:
        text += f" ({'; '.join(narrowed)})"
    return f"{text} and {counted(len(terms), 'added term')}" if (terms := desk.finder.terms) else text


def add_term(desk: Desk, text: str, senses: Iterable[ConceptId] = ()) -> str:
    """Make a string a term that is found in any scope, as one step of undo, and return the term.

    `senses` are ids or sources' codes. They are offered beside any that the vocabulary has for the string.
    """
    if not 1 <= len(words(text)) <= MAX_WORDS:
        raise DeskError(
            f"A term has from 1 to {MAX_WORDS} words, so “{single_spaced(text)[:80]}” cannot be one."
        )
    term, ids = desk.vocabulary.term(text), []
    for code in as_tuple(senses):
        if concept := desk.resolve(code.strip()):
            ids.append(concept.id)
        elif _CUI.fullmatch(code.strip()):  # a small vocabulary lacks most of the UMLS
            ids.append(code.strip())
        else:
            raise DeskError(f"“{code}” is no concept of the vocabulary “{desk.settings.vocabulary}”.")
    with desk.action(f"add the term “{term}”") as writer:
        writer.set(Slot("term", term), single_spaced(text))
        set_highlights(desk, ignored=desk.settings.highlights.ignored - {term})
        for id_ in ids:
            desk.add_sense(term, id_)
    return term


def remove_term(desk: Desk, text: str) -> None:
    """Stop finding an added term, unless it is in scope anyway. Its decided mentions stay."""
    term = text if text in desk.finder.terms else desk.vocabulary.term(text)
    if term not in desk.finder.terms:
        raise DeskError(f"“{text}” is not an added term of {desk.path}.")
    with desk.action(f"remove the term “{term}”") as writer:
        writer.set(Slot("term", term), None)


def added_terms(desk: Desk) -> list[str]:
    """List the terms that curators have added."""
    return sorted(desk.finder.terms)


def unmatched_terms(desk: Desk) -> list[str]:
    """List the wanted and added terms that no document has, as of the last refresh. A synonym need not occur."""
    if desk.settings.part_for:  # it has only some of the documents, and finds no mentions
        return []
    synonyms = {desk.vocabulary.term(name.text) for each in desk.defined.values() for name in each.names}
    wanted = desk.settings.highlights.wanted | (desk.finder.terms - synonyms)
    return sorted(term for term in wanted if not desk.lists.tally(desk.term(term, any_case=False)))


def unmatched_text(terms: Sequence[str]) -> str:
    """Say which terms match nothing. It is empty if there are none."""
    if not terms:
        return ""
    more = f" and {len(terms) - _NAMED:,} more" if len(terms) > _NAMED else ""
    return f"Nothing in the project's documents matches {', '.join(f'“{t}”' for t in terms[:_NAMED])}{more}."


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
