"""A project's gold teaches the candidates at once, and the finder from time to time."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.spans import SpanModel
from wsd_desk.progress import Progress
from wsd_desk.project.taught import TaughtGold

if TYPE_CHECKING:
    from wsd_desk.background import Background
    from wsd_desk.vocabulary import Vocabulary

_MORE_FINISHED = 1.25  # by this factor, before the finder learns again and all open documents are read anew
_MORE_DECISIONS = 2  # the same, while no document is finished
_MIN_DECISIONS = 16


class Teaching:
    """This keeps a lexicon and a span model in step with the gold. Neither is loaded before it is wanted."""

    def __init__(
        self, gold: TaughtGold, vocabulary: Callable[[], Vocabulary], background: Callable[[], Background]
    ) -> None:
        self._gold, self._vocabulary, self._background = gold, vocabulary, background
        self._lock, self._training = threading.Lock(), threading.Lock()
        self._linker: Linker | None = None
        self._version = (0, 0)
        self._model: tuple[str, SpanModel | None] = "", None

    def linker(self) -> Linker:
        """Give a linker that knows the gold as of now."""
        with self._lock:
            vocabulary, version = self._vocabulary(), self._gold.version()
            linker, known = self._linker, self._version
            if linker is None or linker.vocabulary is not vocabulary or known[0] != version[0]:
                linker = Linker(vocabulary, GoldLexicon(self._gold.documents()))
            elif known != version:
                changed = self._gold.changed_since(known[1])
                for gold in self._gold.documents(list(changed.values())):
                    linker.lexicon.update(gold)
                    changed.pop(gold.document.hash, None)
                for document in changed:
                    linker.lexicon.remove(document)
            self._linker, self._version = linker, version
            return linker

    def forget(self) -> None:
        """Drop what was made from the vocabulary and the background. It is made again when it is wanted."""
        self._linker, self._model = None, ("", None)

    def span_model(self) -> SpanModel | None:
        """Give the model that was last trained for the project, if the cache still has it."""
        key = self._gold.trained[1]
        if key != self._model[0]:
            self._model = key, SpanModel.saved(key, self._vocabulary(), self._background()) if key else None
        return self._model[1]

    def retrain(self, progress: Progress) -> bool:
        """Train the span model again if the gold has grown or shrunk by a step, and tell if it did."""
        with self._training:
            stage, (trained_at, key) = self._stage(), self._gold.trained
            if stage == trained_at and (self.span_model() or not key):
                return False
            model = None
            if stage:
                documents = self._gold.documents()
                model = SpanModel.trained(documents, self._vocabulary(), self._background(), progress)
            self._model = model.key if model else "", model
            self._gold.trained = stage, self._model[0]
            return True

    def _stage(self) -> str:
        finished, decisions = self._gold.size()
        sources = f"{self._vocabulary().state} {self._background().info.fingerprint}"
        if finished:
            return f"{int(math.log(finished, _MORE_FINISHED))} finished {sources}"
        if decisions >= _MIN_DECISIONS:
            return f"{int(math.log(decisions, _MORE_DECISIONS))} unfinished {sources}"
        return ""
