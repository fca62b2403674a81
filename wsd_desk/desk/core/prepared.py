"""Profiles are prepared for pairs of a vocabulary and a background, and go when either of the two does."""

import sqlite3
from contextlib import suppress

from wsd_desk.background import Background, BackgroundInfo
from wsd_desk.desk.core.installed import BACKGROUNDS, VOCABULARIES
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.fused.preparing import commonest, prepare
from wsd_desk.methods.fused.stored import PREPARED, pair_key
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.paths import home
from wsd_desk.progress import Progress
from wsd_desk.vocabulary import Vocabulary

MAX_SENSES = 8000
"""The prepared terms of a pair have at most so many senses in all, which bounds the time and the disk taken."""


def prepare_pair(
    vocabulary: Vocabulary, background: Background, senses: int, progress: Progress
) -> list[int]:
    """Prepare the commonest terms, up to so many senses in all, and return how many senses each has."""
    knowledge = Knowledge(vocabulary, background)
    progress(f"Finding the commonest terms of “{vocabulary.info.name}”", 0, 0)
    if names := commonest(knowledge, min(senses, MAX_SENSES)):
        target = home(PREPARED) / pair_key(vocabulary.info, background.info)
        try:
            with atomic_write(target, overwrite=True) as path:
                prepare(knowledge, names, path, progress)
        except sqlite3.Error as error:
            raise DeskError(f"{target}: cannot be written: {error}.") from error
    return [len(name.candidates) for name in names]


def sweep_prepared() -> None:
    """Delete the profiles of vocabularies and backgrounds that have been removed or replaced."""
    if not (files := set((home() / PREPARED).glob("*.sqlite"))):
        return
    vocabularies, backgrounds = [], []
    for name in VOCABULARIES.names():
        with suppress(DeskError):
            vocabularies.append(Vocabulary(VOCABULARIES.path(name)).info)
    for name in BACKGROUNDS.names():
        with suppress(DeskError):
            backgrounds.append(BackgroundInfo.read(BACKGROUNDS.path(name)))
    kept = {pair_key(vocabulary, background) for vocabulary in vocabularies for background in backgrounds}
    for path in files:
        if path.name not in kept:
            with suppress(OSError):
                path.unlink()
