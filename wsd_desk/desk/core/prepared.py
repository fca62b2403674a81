"""Profiles are prepared for pairs of a vocabulary and a background, and go when either of the two does."""

from contextlib import suppress
from pathlib import Path

from wsd_desk.background import Background, BackgroundInfo
from wsd_desk.desk.core.installed import BACKGROUNDS, VOCABULARIES
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.fused.preparing import commonest, prepare
from wsd_desk.methods.fused.stored import PREPARED, pair_key
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.aec.prepared import prepared_rows
from wsd_desk.paths import home
from wsd_desk.progress import Progress
from wsd_desk.vocabulary import Vocabulary, VocabularyInfo

MAX_SENSES = 8000
"""The prepared terms of a pair have at most so many senses in all, which bounds the time and the disk taken."""
_CITATIONS_A_SENSE = 7  # building a background from so many takes longer than preparing a sense
_CONCEPTS_A_SENSE = 30  # likewise for importing a vocabulary, and preparing with the starter background
_INDEXED_COST = 4  # a sense takes so many times as long with a background that has an index


def prepare_pair(
    vocabulary: Path, background: Path, progress: Progress, senses: int = MAX_SENSES
) -> list[int]:
    """Prepare the commonest terms, up to so many senses in all, and return how many senses each has."""
    with Vocabulary(vocabulary) as concepts, Background(background) as citations:
        progress(f"Finding the commonest terms of “{concepts.info.name}”", 0, 0)
        if names := commonest(Knowledge(concepts, citations), min(senses, MAX_SENSES)):
            target = home(PREPARED) / pair_key(concepts.info, citations.info)
            with atomic_write(target, overwrite=True) as path:
                knowledge = Knowledge(concepts, citations)
                searched = [(name.term, concept) for name in names for concept in name.candidates]
                prepare(knowledge, names, path, progress, prepared_rows(knowledge, searched, progress))
    return [len(name.candidates) for name in names]


def prepare_new_background(folder: Path, vocabulary: str, progress: Progress) -> None:
    """Prepare a vocabulary's terms, or else those of all that are installed, in less time than the build took."""
    senses = min(MAX_SENSES, BackgroundInfo.read(folder).citations // _CITATIONS_A_SENSE)
    paths = [VOCABULARIES.path(vocabulary)] if vocabulary else list(_vocabularies())
    for done, path in enumerate(paths):  # the starter is first, and leaves most of its share to the others
        senses -= sum(prepare_pair(path, folder, progress, senses // (len(paths) - done)))


def prepare_new_vocabulary(path: Path, background: Path, progress: Progress) -> None:
    """Prepare a vocabulary's terms, unless a pair just like this is prepared, in less time than the import took."""
    with Vocabulary(path) as vocabulary:
        known, info = vocabulary.info, BackgroundInfo.read(background)
    if not (home() / PREPARED / pair_key(known, info)).exists():
        cost = _INDEXED_COST if "index" in info.parts else 1
        prepare_pair(path, background, progress, known.concepts // (_CONCEPTS_A_SENSE * cost))


def sweep_prepared() -> None:
    """Delete the profiles of vocabularies and backgrounds that have been removed or replaced."""
    if not (files := set((home() / PREPARED).glob("*.sqlite"))):
        return
    vocabularies, backgrounds = _vocabularies(indexed=False).values(), []
    for name in BACKGROUNDS.names():
        with suppress(DeskError):
            backgrounds.append(BackgroundInfo.read(BACKGROUNDS.path(name)))
    kept = {pair_key(vocabulary, background) for vocabulary in vocabularies for background in backgrounds}
    for path in files:
        if path.name not in kept:
            with suppress(OSError):
                path.unlink()


def _vocabularies(indexed: bool = True) -> dict[Path, VocabularyInfo]:
    """Describe the usable vocabularies, by default without those that would first have to be indexed."""
    found = {}
    for path in map(VOCABULARIES.path, VOCABULARIES.names()):
        with suppress(DeskError), Vocabulary(path) as vocabulary:
            if vocabulary.is_indexed or not indexed:
                found[path] = vocabulary.info
    return found
