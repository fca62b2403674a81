"""Gold is read here as the finder and the linker learn from it. It comes from the index, which is quick."""

from collections.abc import Iterator, Sequence
from typing import cast

import orjson

from wsd_desk.iterables import chunks, grouped
from wsd_desk.project.entries import encode, subject_spans
from wsd_desk.project.index import Index, split_ids
from wsd_desk.project.recent import Recent
from wsd_desk.project.store import AMONG
from wsd_desk.records import ConceptId, Document, GoldDocument, Label, Mention, Origin
from wsd_desk.vocabulary.terms import term_of


class TaughtGold:
    """These are queries on a project's gold, as of the last refresh."""

    def __init__(self, index: Index) -> None:
        self._index, self._rows = index, index.rows
        self._recent: Recent[tuple[Document, dict[str, Label | Mention]]] = Recent()

    def senses(self, term: str) -> list[ConceptId]:
        """List the concepts that gold gives a term where no text defines it, in the order of their first use."""
        rows = self._rows("SELECT gold FROM gold_senses WHERE term = ? AND count ORDER BY rowid", [term])
        return list(dict.fromkeys(id_ for (cell,) in rows for id_ in split_ids(cell)))

    def size(self) -> tuple[int, int]:
        """Count the documents in which every concept is marked, and the gold decisions."""
        decisions = "SELECT coalesce(sum(count), 0) FROM tallies WHERE status = 'gold'"
        return self._rows(f"SELECT (SELECT count(*) FROM taught WHERE complete), ({decisions})")[0]

    def version(self) -> tuple[int, int]:
        """Give the index's generation, and a number that grows within it whenever a document's gold changes."""
        (latest,) = self._rows("SELECT coalesce(max(version), 0) FROM taught")[0]
        return self._index.generation, latest

    def changed_since(self, version: int) -> dict[str, int]:
        """Number the documents whose gold has changed since a version, by their hashes."""
        return dict(self._rows("SELECT hash, document FROM taught WHERE version > ?", [version]))

    def documents(self, numbers: Sequence[int] | None = None) -> Iterator[GoldDocument]:
        """Go through the documents, or those of `numbers`, that have something to teach."""
        where, parameters = ("1", []) if numbers is None else (f"document {AMONG}", [encode(list(numbers))])
        taught = self._rows(f"SELECT document, complete, removed FROM taught WHERE {where}", parameters)
        sql = f"""
            SELECT document, json_array(spans, term, candidates, origin, entity_type, outcome, gold) FROM mentions
            WHERE document {AMONG} AND +status = 'gold'"""
        for chunk in chunks(taught, 100):
            facts = {number: rest for number, *rest in chunk}
            rows = grouped(self._rows(sql, [encode(list(facts))]))
            for number, document in self._index.project.documents(facts):
                complete, removed = facts[number]
                last, known = self._recent.get(number) or (None, {})
                known = known if last == document else {}
                made = {row: known.get(row) or _taught(document, row) for row in rows.get(number, ())}
                if len(taught) == 1:
                    self._recent.keep(number, document, (document, made))
                labels = [each for each in made.values() if isinstance(each, Label)]
                rejected = [each for each in made.values() if isinstance(each, Mention)]
                for spans in map(subject_spans, removed.split()):
                    text = Mention(document, spans, "", ()).text
                    rejected.append(Mention(document, spans, term_of(text), ()))
                if labels or rejected or complete:
                    yield GoldDocument(document, tuple(labels), tuple(rejected), bool(complete))

    @property
    def trained(self) -> tuple[str, str]:
        """This is how much gold there was when the span model was last trained, and that model's key."""
        rows = self._rows("SELECT value FROM facts WHERE name = 'trained'")
        stage, _, key = (rows[0][0] if rows else "").partition("\t")
        return stage, key

    @trained.setter
    def trained(self, value: tuple[str, str]) -> None:
        self._index.note("trained", "\t".join(value))


def _taught(document: Document, row: str) -> Label | Mention:
    """Make the label of a gold mention's row, or only the mention if it is no term."""
    spans, term, candidates, origin, kind, outcome, gold = orjson.loads(row)
    mention = Mention(document, subject_spans(spans), term, split_ids(candidates), cast(Origin, origin), kind)
    return mention if outcome == "not-a-term" else Label(mention, split_ids(gold), outcome == "all")
