"""A span model is trained on gold documents, and kept in the cache folder."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

import orjson

from wsd_desk.paths import scratch
from wsd_desk.progress import Progress, silent
from wsd_desk.records import GoldDocument
from wsd_desk.vocabulary import Vocabulary

if TYPE_CHECKING:
    from wsd_desk.background import Background


class SpanModel:
    """A span model says which spans of a text curators would mark. Equal training data gives an equal `key`."""

    def __init__(self, key: str, unmarked: Iterable[str]) -> None:
        self.key, self.unmarked = key, frozenset(unmarked)

    @classmethod
    def trained(
        cls,
        gold: Iterable[GoldDocument],
        vocabulary: Vocabulary,
        background: Background,
        progress: Progress = silent,
    ) -> Self:
        """Return the model of this gold, from the cache folder or else newly trained and saved there."""
        seen, marked = Counter[str](), Counter[str]()
        for done, each in enumerate(gold):
            progress("Learning which spans to mark", done, 0)
            marked.update(label.mention.term for label in each.labels)
            seen.update(mention.term for mention in each.rejected)
            if each.finished:
                seen.update(match.term for match in vocabulary.find(each.document.text))
        content = orjson.dumps(sorted(term for term, count in seen.items() if marked[term] < 0.4 * count))
        key = hashlib.sha256(content).hexdigest()[:32]
        (scratch("cache") / f"spans-{key}.json").write_bytes(content)
        return cls(key, orjson.loads(content))

    @classmethod
    def saved(cls, key: str, vocabulary: Vocabulary, background: Background) -> Self | None:
        """Return the model that `trained` saved under a key, or none if the cache has lost it."""
        try:
            return cls(key, orjson.loads((scratch("cache") / f"spans-{key}.json").read_bytes()))
        except (OSError, ValueError):
            return None
