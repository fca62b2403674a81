"""Open, import, combine, describe and remove the vocabularies on this computer."""

from __future__ import annotations

import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from wsd_desk.desk.core.installed import BACKGROUNDS, VOCABULARIES, Configurable, Resource
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.files.report import Report
from wsd_desk.iterables import as_tuple
from wsd_desk.mapped import close_stores
from wsd_desk.paths import STARTER
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Concept, ConceptId
from wsd_desk.vocabulary import About, Vocabulary, VocabularyInfo, indexes
from wsd_desk.vocabulary.about import MINED_SOURCE, STARTER_SOURCE
from wsd_desk.vocabulary.arrays import is_store
from wsd_desk.vocabulary.graph import BROADER, NARROWER, RELATED

if TYPE_CHECKING:
    from wsd_desk.vocabulary.build.builder import Builder


_ENGLISH = ("ENG",)
_OPEN: WeakValueDictionary[tuple[Path, int, int], Vocabulary] = WeakValueDictionary()
_RESTRICTIONS = {
    0: "",
    1: "no translations or derivative works",
    2: "research only; no derivative works",
    3: "internal research only; not to be passed on",
    4: "use in the United States only",
    9: "SNOMED CT affiliate licence",
}
_OWN_SOURCES = {
    STARTER_SOURCE: "The starter's ambiguous terms",
    MINED_SOURCE: "Short forms mined from a background",
}
_MAX_RELATIVES = 50


@dataclass(frozen=True, slots=True)
class BuiltVocabulary:
    """This describes a new vocabulary, with remarks on how its files were read and what was skipped."""

    info: VocabularyInfo
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Relatives:
    """These are the first few of a concept's parents, children or other related concepts."""

    heading: str
    concepts: tuple[Concept, ...]
    total: int


def open_vocabulary(name: str | None = None) -> Vocabulary:
    """Open a vocabulary by name, or the starter if none is given."""
    path, *_ = state = VOCABULARIES.state(name)
    vocabulary = _OPEN[state] = _OPEN.get(state) or Vocabulary(path)
    return vocabulary


def vocabulary_info(name: str | None = None) -> VocabularyInfo:
    """Describe a vocabulary, and leave it no more open than it was."""
    path, *_ = state = VOCABULARIES.state(name)
    if opened := _OPEN.get(state):
        return opened.info
    with Vocabulary(path) as vocabulary:
        return vocabulary.info


def list_vocabularies(desk: Configurable | None = None) -> list[Resource[VocabularyInfo]]:
    """List the starter and then the others. One that was rebuilt since `desk` moved to it is not in use."""

    def in_use(info: VocabularyInfo) -> bool:
        used = desk and (desk.settings.vocabulary, desk.settings.vocabulary_fingerprint or info.fingerprint)
        return used == (info.name, info.fingerprint)

    return VOCABULARIES.listed(vocabulary_info, in_use)


def suggested_name(path: str) -> str:
    """Suggest a name for the vocabulary in a file or folder."""
    if release := re.search(r"\d{4}A[AB]", path, re.IGNORECASE):
        return f"umls-{release[0].upper()}"
    return re.sub(r"\W+", "-", Path(path).name.partition(".")[0]).strip("-")


def import_vocabulary(
    path: Path | str,
    name: str,
    *,
    languages: Collection[str] = _ENGLISH,
    sources: Collection[str] = (),
    background: str | None = None,
    encoding: str = "",
    overwrite: bool = False,
    progress: Progress = silent,
) -> BuiltVocabulary:
    """Build a vocabulary from a UMLS zip or folder or from an open format, or copy in one that is built.

    `languages` and `sources` choose among the rows of RRF files; an empty one means all. The short forms mined
    from `background` become further names. Open formats, which have few of their own, default to the starter's.
    Without an `encoding`, each text file's is detected.
    """
    from wsd_desk.vocabulary.readers.open import recognise
    from wsd_desk.vocabulary.readers.rrf import RrfReader

    path, target, report = Path(path), VOCABULARIES.check_new(name, overwrite), Report(encoding)
    languages, sources = as_tuple(languages), as_tuple(sources)
    source = None if is_store(path) or not path.exists() else recognise(path, report)
    if (source or is_store(path)) and (sources or {x.upper() for x in languages} - set(_ENGLISH)):
        raise DeskError(f"{path}: languages and sources can be chosen only for RRF files of the UMLS.")
    if is_store(path):
        if background:
            raise DeskError(f"{path}: is built already. Import it, then add short forms with `combine`.")
        progress("Checking and copying", 0, 0)
        with Vocabulary(path) as given:
            given.arrays.check()
        with atomic_write(target, overwrite=overwrite) as copy:
            shutil.copyfile(path, copy)
        _sweep_indexes()
        with open_vocabulary(name) as copied:
            copied.index(progress)
        _prepare(name, None, progress)
        return BuiltVocabulary(copied.info)

    def fill(builder: Builder) -> About:
        if source is None:
            return RrfReader(path, languages, sources, report).read(builder, name, progress)
        return source.read(builder, progress)

    info = _build(name, fill, background or (STARTER if source else None), overwrite, progress)
    return BuiltVocabulary(info, tuple(report.lines()))


def import_open_files(
    files: Sequence[Path], name: str, background: str | None, overwrite: bool, progress: Progress
) -> BuiltVocabulary:
    """Build one vocabulary from the main files of several open ones, wherever they lie."""
    from wsd_desk.vocabulary.readers.open import among

    source = among(files, report := Report())
    assert source
    info = _build(
        name, lambda builder: source.read(builder, progress), background or STARTER, overwrite, progress
    )
    return BuiltVocabulary(info, tuple(report.lines()))


def combine_vocabularies(
    names: Sequence[str],
    name: str,
    *,
    background: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> BuiltVocabulary:
    """Make one vocabulary of several, merging on CUI, and add the short forms mined from `background`."""
    from wsd_desk.vocabulary.build.combining import add_combined, combined_about

    VOCABULARIES.check_new(name, overwrite)
    parts = [open_vocabulary(part) for part in dict.fromkeys(as_tuple(names))]
    if not parts:
        raise DeskError("Name the vocabularies to combine.")

    def fill(builder: Builder) -> About:
        add_combined(builder, parts, progress)
        return combined_about(name, parts)

    try:
        return BuiltVocabulary(_build(name, fill, background, overwrite, progress))
    finally:
        close_stores(*(part.path for part in parts))


def why_kept(name: str, desk: Configurable | None) -> str:
    """Say why a vocabulary cannot be removed while a project is open, or nothing if it can."""
    is_used = desk and name == desk.settings.vocabulary
    return f"This project uses “{name}”. Move it to another vocabulary first." if is_used else ""


def remove_vocabulary(name: str, desk: Configurable | None = None) -> None:
    """Delete a vocabulary, unless `desk` uses it. Other projects keep their decisions, and still open and export."""
    if reason := why_kept(name, desk):
        raise DeskError(reason)
    VOCABULARIES.remove(name)
    _sweep_indexes()


def contents(info: VocabularyInfo) -> str:
    """Say how many concepts, names, definitions and relations a vocabulary has."""
    borrowed = f", and {counted(info.borrowed, 'sense')} from the starter" if info.borrowed else ""
    return (
        f"{counted(info.concepts, 'concept')}{borrowed}; {counted(info.names, 'name')}; "
        f"{counted(info.defined, 'concept')} with a definition; {counted(info.relations, 'related pair')}"
    )


def source_rows(info: VocabularyInfo) -> list[tuple[str, str, str]]:
    """Return each source's id, its restriction in words if the UMLS licence applies, and its title."""
    rows = []
    for source in info.sources:
        terms = _RESTRICTIONS.get(source.restriction, "see the licence")
        level = f"level {source.restriction}{terms and f': {terms}'}" if info.umls else ""
        rows.append((source.id, level, source.name or _OWN_SOURCES.get(source.id, "")))
    return rows


def look_up(vocabulary: Vocabulary, code: str) -> list[Concept]:
    """Return the concepts that an id or a source's code stands for, in any letter case."""
    found = vocabulary.concepts(vocabulary.resolve(code) or vocabulary.resolve(code.upper()))
    if not found:
        raise DeskError(f"“{vocabulary.info.name}” has no concept {code}. Try `wsd-desk vocabulary search`.")
    return list(found.values())


def synonyms(concept: Concept) -> dict[str, list[str]]:
    """Return each distinct name with the sources that give it."""
    sources: dict[str, list[str]] = defaultdict(list)
    for name in concept.names:
        sources[name.text] += [name.source] if name.source else []
    return dict(sources)


def relatives(vocabulary: Vocabulary, concept: ConceptId) -> list[Relatives]:
    """Return the parents, the children and the rest. A hub has many thousands, so only the first are read."""
    found = []
    for heading, kinds in (("Parents", BROADER), ("Children", NARROWER), ("Related", RELATED)):
        nodes = vocabulary.neighbours(concept, kinds)
        shown = sorted(
            map(vocabulary.concept_at, nodes[:_MAX_RELATIVES].tolist()), key=lambda c: c.name.casefold()
        )
        found += [Relatives(heading, tuple(shown), len(nodes))] if shown else []
    return found


def _build(
    name: str, fill: Callable[[Builder], About], background: str | None, overwrite: bool, progress: Progress
) -> VocabularyInfo:
    from wsd_desk.background import Background
    from wsd_desk.vocabulary.build.borrowing import borrow
    from wsd_desk.vocabulary.build.builder import building
    from wsd_desk.vocabulary.build.short_forms import MIN_CITATIONS, add_short_forms

    mined = Background(BACKGROUNDS.existing(background)).abbreviations(MIN_CITATIONS) if background else None
    with building(VOCABULARIES.path(name), progress, overwrite=overwrite) as builder:
        about = replace(fill(builder), name=name)
        progress("Adding short forms and the starter's terms", 0, 0)
        if mined is not None:
            add_short_forms(builder, mined)
        builder.finish(about, borrowed=borrow(builder, open_vocabulary()))
    _sweep_indexes()
    _prepare(name, background, progress)
    return vocabulary_info(name)


def _prepare(name: str, background: str | None, progress: Progress) -> None:
    """Prepare a new vocabulary's commonest terms. It is whole without them, so a failure or Cancel only ends this."""
    from wsd_desk.desk.core.prepared import prepare_new_vocabulary

    with suppress(DeskError):
        prepare_new_vocabulary(VOCABULARIES.path(name), BACKGROUNDS.path(background or STARTER), progress)


def _sweep_indexes() -> None:
    """Delete the indexes and profiles that were made for vocabularies which have since been removed or replaced."""
    from wsd_desk.desk.core.prepared import sweep_prepared

    sweep_prepared()
    kept = []
    for name in VOCABULARIES.names():
        with suppress(DeskError):
            kept.append(vocabulary_info(name).fingerprint)
    indexes.sweep(kept)
