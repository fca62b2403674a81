"""A study's sources are the project that methods learn from, and the one whose gold they are scored on."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.evaluating.held_out import HeldOut
from wsd_desk.desk.predictions import linked
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import PREPARED_MENTIONS
from wsd_desk.records import ConceptId, GoldDocument, Mention, Span

Predicted = dict[tuple[Span, ...], dict[ConceptId, float]]


class StudySources:
    """Without a `test` set, the two are one project, which is cross-validated."""

    def __init__(self, desk: Desk, test: Desk | Path | str | None) -> None:
        self.desk, self.test = desk, None if test is None else HeldOut(desk, test)
        self.scored: Desk = self.test.desk if self.test else desk

    def close(self) -> None:
        if self.test:
            self.test.desk.close()

    def opener(self) -> Callable[[], "StudySources"]:
        """Return a function that opens the same sources in another process."""
        return partial(_opened, self.desk.path, self.desk.overrides, self.scored.path if self.test else None)

    def knowledge(self) -> Knowledge:
        return self.test.knowledge() if self.test else self.desk.knowledge()

    def documents(self) -> Iterable[GoldDocument]:
        """Read the scored gold by document."""
        return self.test.documents() if self.test else self.desk.gold_documents()

    def predicted(self, system: str, document: str) -> Predicted:
        """Give an imported system's spans in the scored document with this hash, each with its answers' scores."""
        own_id = self.test.own_id if self.test else str
        said = linked(self.scored, system, document).items()
        return {spans: {own_id(id_): scores[id_] for id_ in reversed(scores)} for spans, scores in said}

    def peers(self, term: str) -> list[Mention]:
        """Return the mentions that methods prepare on, without the senses that curators added, which are gold."""
        sample = self.scored.lists.term_mentions(term, sample=PREPARED_MENTIONS)
        offered = [replace(mention, candidates=self.scored.candidates.offered(mention)) for mention in sample]
        return list(map(self.test.mention, offered)) if self.test else offered

    def scope(self) -> MentionFinder:
        """Return the scope of linking. The terms and senses that curators added or hid count only for a test set.

        In cross-validation they may have come from the very documents that are scored.
        """
        finder = self.desk.finder
        return (
            replace(finder, model=None) if self.test else MentionFinder(finder.vocabulary, finder.highlights)
        )


def _opened(project: Path, overrides: dict[str, str], test: Path | None) -> StudySources:
    return StudySources(Desk.open(project, **overrides), test)
