"""This says which concepts are on offer for a mention, and in which order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.linking.candidates import MAX_CANDIDATES, Linker
from wsd_desk.records import Candidate, ConceptId, Mention, Provenance
from wsd_desk.text.short_forms import definition_at

_ALWAYS_OFFERED = 3  # so many in all, and so many of the linker's best however many senses the term has
_HOPELESS = 0.02  # a less likely near match would only crowd an ambiguous term's senses
_UNRELATED = 0.001  # and this one would be noise in any list
_NOTHING_NEAR = 0.05  # with a best near match below this, none of them is right
_TAUGHT = {Provenance.GOLD, Provenance.ADDED}


@dataclass(frozen=True)
class Candidates:
    """The term's senses come first, so that their digits never move. What only this span brings comes after.

    Near matches are offered in the every-concept scope, for a short form that its text defines, and wherever
    a span has no exact sense.
    """

    finder: Callable[[], MentionFinder]
    linker: Callable[[], Linker]
    gold_senses: Callable[[str], Sequence[ConceptId]] = lambda term: ()
    is_blind: Callable[[Mention], bool] = lambda mention: False
    proposed: Callable[[Mention], Sequence[ConceptId]] = lambda mention: ()

    def of(self, mention: Mention) -> tuple[Candidate, ...]:
        """List a mention's candidates in the order of their digits, each with where it came from."""
        return self._of_each([mention])[0]

    def completed(self, mention: Mention) -> Mention:
        """Give a mention with all that is on offer as its candidates."""
        return self.complete([mention])[0]

    def complete(self, mentions: Sequence[Mention]) -> list[Mention]:
        """Do as `completed` for many mentions, which is quicker than one at a time."""
        return list(map(_offering, mentions, self._of_each(mentions)))

    def offered(self, mention: Mention) -> tuple[ConceptId, ...]:
        """List the candidates that an evaluation counts: not those that only curators' work put on offer.

        Nor does hiding a sense make the task easier.
        """
        if mention.origin == "imported":
            return mention.candidates
        finder = self.finder()
        offered = [each.concept for each in self.of(mention) if not _TAUGHT.issuperset(each.provenance)]
        exact = finder.own_senses(mention) if finder.hidden else ()
        if any(finder.hidden.hides(mention.term, id_) for id_ in exact):
            return tuple(dict.fromkeys([*exact, *offered]))
        return tuple(offered)

    def digits(self, mention: Mention, inventories: Sequence[Sequence[ConceptId]]) -> dict[ConceptId, int]:
        """Number a mention's candidates, given its term's lists, of which an empty one is the vocabulary's."""
        finder, term = self.finder(), mention.term
        exact, own = finder.own_senses(mention), self.completed(mention).candidates
        order: Sequence[ConceptId | None] = [id_ for listed in inventories for id_ in listed or exact]
        if finder.hidden:
            fixed = [*filter(None, order), *(mention.candidates if finder.vocabulary is None else ())]
            fixed, gold = [*fixed, *finder.senses.get(term, ())], self.gold_senses(term)
            if any(finder.hidden.hides(term, id_) for id_ in (*fixed, *gold)):
                order = finder.hidden.digits(term, fixed, gold)
        places = dict.fromkeys([*(id_ or gap for gap, id_ in enumerate(order)), *own])
        return {id_: place for place, id_ in enumerate(places, 1) if isinstance(id_, str) and id_ in own}

    def _of_each(self, mentions: Sequence[Mention]) -> list[tuple[Candidate, ...]]:
        finder = self.finder()
        offers: list[tuple[Candidate, ...]] = []
        alike, asked = dict[object, tuple[tuple[Candidate, ...], bool]](), dict[int, Mention]()
        for row, mention in enumerate(mentions):
            is_defined = definition_at(mention.document.text, mention.spans[0]) is not None
            key = (mention.term, mention.candidates, is_defined) if mention.origin == "found" else row
            if key not in alike:
                known = self._known(finder, mention, is_defined)
                alike[key] = tuple(known.values()), _needs_linking(finder, mention, is_defined)
            offer, is_linked = alike[key]
            offers.append(offer)
            if is_linked:
                asked[row] = _offering(mention, offer)
        if asked:
            for row, proposed in zip(asked, self.linker().propose(list(asked.values())), strict=True):
                mention, known = mentions[row], {each.concept: each for each in offers[row]}
                self._extend(finder, mention, known, finder.without_hidden(mention.term, proposed))
                offers[row] = tuple(known.values())
        return offers

    def _known(self, finder: MentionFinder, mention: Mention, is_defined: bool) -> dict[ConceptId, Candidate]:
        """Give the term's senses, and then what else the mention came with."""
        exact, own = finder.own_senses(mention), mention.candidates
        added, gold = finder.senses.get(mention.term, ()), self.gold_senses(mention.term)
        tagged = self.proposed(mention) if mention.origin == "proposed" else ()
        first, brought = own if mention.origin in ("found", "imported") else exact, Provenance.LISTED
        if mention.origin != "imported" and is_defined:
            first, brought = exact, Provenance.LONG_FORM
        groups = (
            (Provenance.PROPOSAL, tagged),
            (Provenance.EXACT, exact),
            (Provenance.ADDED, added),
            (Provenance.GOLD, gold),
        )
        found = {}
        for id_ in dict.fromkeys([*first, *added, *gold, *own]):
            provenance = tuple([how for how, ids in groups if id_ in ids])
            if id_ in own and id_ not in exact and (not provenance or mention.origin == "imported"):
                provenance = brought, *provenance
            found[id_] = Candidate(id_, provenance)
        if not finder.hidden:
            return found
        # An heir that only stands in for one of the term's senses is on offer by a curator's doing.
        senses = finder.hidden.stand_ins(mention.term, [*exact, *added])
        return {
            new: Candidate(new, (Provenance.ADDED,) if senses.get(new, new) != new else found[old].provenance)
            for new, old in finder.hidden.stand_ins(mention.term, found).items()
        }

    def _extend(
        self,
        finder: MentionFinder,
        mention: Mention,
        known: dict[ConceptId, Candidate],
        proposed: list[Candidate],
    ) -> None:
        new: list[Candidate] = []
        any_span = _is_any_span(finder, mention)
        floor = _UNRELATED if any_span else _HOPELESS
        if not (any_span or known) and all(candidate.probability < _NOTHING_NEAR for candidate in proposed):
            return
        for place, candidate in enumerate(proposed):
            if old := known.get(candidate.concept):
                named = dict.fromkeys(old.provenance + candidate.provenance)
                provenance = tuple([how for how in named if how != Provenance.LISTED]) or old.provenance
                known[old.concept] = Candidate(
                    old.concept, provenance, candidate.matched, candidate.probability
                )
            elif Provenance.GOLD in candidate.provenance or finder.in_sources(candidate.concept):
                listed = len(known) + len(new)
                likely = candidate.probability >= floor and (
                    listed < MAX_CANDIDATES or place < _ALWAYS_OFFERED
                )
                new += [candidate] * (likely or listed < _ALWAYS_OFFERED)
        if new and self.is_blind(mention):  # the order would give the suggestion away
            new.sort(key=lambda candidate: candidate.concept)
        known.update((candidate.concept, candidate) for candidate in new)


def _offering(mention: Mention, offer: tuple[Candidate, ...]) -> Mention:
    if (ids := tuple([each.concept for each in offer])) == mention.candidates:
        return mention
    return Mention(mention.document, mention.spans, mention.term, ids, mention.origin, mention.entity_type)


def _needs_linking(finder: MentionFinder, mention: Mention, is_defined: bool) -> bool:
    if finder.vocabulary is None:
        return False
    exact = finder.own_senses(mention)
    if mention.origin == "imported" and not set(exact).issuperset(mention.candidates):
        return False  # it has a benchmark's own list
    if finder.hidden:
        exact = tuple(finder.hidden.stand_ins(mention.term, exact))
    return not exact or is_defined or _is_any_span(finder, mention)


def _is_any_span(finder: MentionFinder, mention: Mention) -> bool:
    """Tell whether a mention is there for another reason than that its term is ambiguous or wanted."""
    return finder.highlights.every_concept or mention.origin in ("added", "proposed")
