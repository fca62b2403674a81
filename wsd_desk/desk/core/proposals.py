"""A tagger's output becomes proposals: open mentions, whose concepts are candidates and a column, never gold."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from wsd_desk.desk.desk import Desk
from wsd_desk.formats import Report
from wsd_desk.formats.predictions import NIL, StatedPrediction
from wsd_desk.project.answers import mention_value
from wsd_desk.project.entries import spans_subject
from wsd_desk.records import Document, Mention


class Proposals:
    """This turns one import's stated predictions into the values of entries, and counts them."""

    def __init__(self, desk: Desk, report: Report, name: str) -> None:
        self._desk, self._report, self._name = desk, report, name
        self._resolve = lru_cache(1 << 14)(desk.resolve)
        self.mentions = self.predictions = 0

    def value(self, document: Document, claims: Iterable[StatedPrediction]) -> dict[str, Any]:
        """Describe a document's proposed mentions by their spans, each with its concepts, best first."""
        value: dict[str, Any] = {}
        for claim in sorted(claims, key=lambda claim: (claim.spans, -claim.score)):
            if not claim.fits(document.text):
                where = f"{claim.document} {spans_subject(claim.spans)}"
                self._report.remark(
                    "Proposals whose offsets do not fit the text", claim.file or self._name, claim.line, where
                )
                continue
            text = Mention(document, claim.spans, "", ()).text
            mention = Mention(
                document, claim.spans, self._desk.vocabulary.term(text), (), "proposed", claim.entity_type
            )
            own = value.setdefault(spans_subject(claim.spans), mention_value(mention) | {"scores": {}})
            if claim.code:
                concept = self._resolve(claim.code, self._desk.finder.exact_senses(text))
                own["scores"].setdefault(concept.id if concept else claim.code, claim.score)
                own["candidates"] = [id_ for id_ in own["scores"] if id_ != NIL]
        self.mentions += len(value)
        self.predictions += sum(len(each["scores"]) for each in value.values())
        return value
