"""Gold is read here as the finder and the linker learn from it. It comes from the index, which is quick."""

from collections.abc import Iterator, Sequence

from wsd_desk.iterables import chunks, grouped
from wsd_desk.project.entries import encode, subject_spans
from wsd_desk.project.index import Index, split_ids
from wsd_desk.project.store import AMONG
from wsd_desk.records import ConceptId, GoldDocument, Label, Mention
from wsd_desk.vocabulary.terms import term_of


class TaughtGold:
    """These are queries on a project's gold, as of the last refresh."""

    def __init__(self, index: Index) -> None:
        self._index, self._rows = index, index.rows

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
            SELECT document, spans, term, candidates, origin, entity_type, outcome, gold FROM mentions
            WHERE document {AMONG} AND +status = 'gold'"""
        for chunk in chunks(taught, 100):
            facts = {number: rest for number, *rest in chunk}
            rows = grouped((row[0], row[1:]) for row in self._rows(sql, [encode(list(facts))]))
            for number, document in self._index.project.documents(facts):
                complete, removed = facts[number]
                labels, rejected = [], []
                for spans, term, candidates, origin, kind, outcome, gold in rows.get(number, ()):
                    mention = Mention(
                        document, subject_spans(spans), term, split_ids(candidates), origin, kind
                    )
                    if outcome == "not-a-term":
                        rejected.append(mention)
                    else:
                        labels.append(Label(mention, split_ids(gold), outcome == "all"))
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
