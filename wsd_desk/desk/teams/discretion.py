"""What would tell a curator a colleague's answer stays out of updates and parts, until they have given their own."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from wsd_desk.desk.desk import Desk, DocumentState
from wsd_desk.desk.teams.owing import owed
from wsd_desk.iterables import grouped
from wsd_desk.project.answers import curator_key
from wsd_desk.project.entries import Entry, heads
from wsd_desk.project.merge import SHARED, searched_senses
from wsd_desk.project.renaming import current_term
from wsd_desk.records import ConceptId, Mention


class Discretion:
    """This learns, a document at a time, which answers are secret: those that somebody else has yet to give."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.secrets: dict[tuple[str, ConceptId], set[str | None]] = defaultdict(set)
        """Each secret is a term and a concept, with the keys of those who answered so."""
        self.held_concepts: set[ConceptId] = set()
        self.held_senses: set[tuple[str, ConceptId]] = set()

    def note(self, document: DocumentState, asked_again: Collection[str] = ()) -> None:
        """Take in a document's secrets. Mentions with a status that is `asked_again` are about to go out."""
        debtors = grouped((s.mention.term, key) for key, debts in owed(document).items() for s, _ in debts)
        for state in document.states.values():
            term = state.mention.term
            for answer in state.stored:
                others = set(debtors.get(term, ())) - {answer.curator}
                if state.awaited or others or state.status in asked_again:
                    for concept in answer.decision.concepts:
                        self.secrets[term, concept].add(answer.curator)

    def towards(self, curator: str) -> "Discretion":
        """Keep the secrets for one curator's new part. Their own answers are none, nor is what gold has settled."""
        desk, own = self._desk, Discretion(self._desk)
        for (term, concept), keys in self.secrets.items():
            if curator_key(curator) not in keys and concept not in desk.candidates.gold_senses(term):
                own.secrets[term, concept] = keys
        own.hold_back()
        if own.held_concepts:
            own.held_concepts -= desk.by_concept.terms().keys()
        return own

    def entries(self) -> Iterator[Entry]:
        """Yield the project's guidelines, concepts, senses and terms that `hold_back` has let go, as they now are.

        What they have replaced stays behind, so each names all of that as superseded.
        """
        for entries in self._slots():
            if not self._is_held(entries):
                current = heads(entries)
                replaced = " ".join(sorted({id_ for entry in entries for id_ in entry.supersedes.split()}))
                yield from (entry._replace(supersedes=replaced, batch="") for entry in current)

    def _slots(self) -> list[list[Entry]]:
        entries = (entry for kind in SHARED for entry in self._desk.project.own(kind))
        return list(grouped(((entry.kind, entry.subject), entry) for entry in entries).values())

    def hold_back(self) -> None:
        """Find the concepts and senses that came from those whose answer they are. The lead's own teaching goes."""
        desk, searched = self._desk, searched_senses(self._desk.project)
        answerers = grouped((concept, key) for (_, concept), keys in self.secrets.items() for key in keys)
        for entry, *_ in self._slots():
            author = desk.present_key(entry.who) if entry.batch and entry.who else ""
            if (
                entry.kind == "concept"
                and author
                and author in answerers.get(desk.meant_id(entry.subject), ())
            ):
                self.held_concepts.add(entry.subject)
            elif entry.kind == "sense":
                term, concept = self._sense(entry)
                keys = self.secrets.get((term, desk.meant_id(concept)), ())
                by_search = entry.id in searched and term not in desk.finder.terms
                if keys and (by_search or (author and author in keys)):
                    self.held_senses.add((term, concept))

    def _is_held(self, entries: list[Entry]) -> bool:
        first = entries[0]
        if first.kind == "concept":
            return first.subject in self.held_concepts
        if first.kind not in ("sense", "guideline", "hidden"):
            return False
        term, concept = self._sense(first)
        if first.kind != "hidden":
            return concept in self.held_concepts or (term, concept) in self.held_senses
        heirs = {self._desk.current_id(entry.value["heir"]) for entry in heads(entries) if entry.json}
        author = self._desk.present_key(first.who) if first.batch else ""
        # A curator who hides a sense, or merges it into another, has said something of their answer.
        hints = author and any(author in keys for (t, _), keys in self.secrets.items() if term in ("", t))
        return bool(hints) or any(h in self.held_concepts or (term, h) in self.held_senses for h in heirs)

    def _sense(self, entry: Entry) -> tuple[str, ConceptId]:
        term, _, concept = entry.subject.rpartition("\t")
        return current_term(term), self._desk.current_id(concept)

    def allows(self, term: str, concept: ConceptId) -> bool:
        """Tell whether a concept that only curators' work put on offer for a term may be offered."""
        if concept in self.held_concepts or (term, concept) in self.held_senses:
            return False
        return (term, concept) not in self.secrets or concept in self._desk.finder.senses.get(term, ())

    def offering(self, mention: Mention) -> Mention:
        """Take from a mention the candidates that would give an answer away."""
        kept = [id_ for id_ in mention.candidates if self.allows(mention.term, id_)]
        if len(kept) == len(mention.candidates):
            return mention
        plain = {*kept, *self._desk.candidates.offered(replace(mention, candidates=tuple(kept)))}
        return replace(mention, candidates=tuple(id_ for id_ in mention.candidates if id_ in plain))
