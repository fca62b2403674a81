"""Candidates are proposed here for any span, best first."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from wsd_desk.linking.coherence import Coherence
from wsd_desk.linking.habits import HabitTracker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.matching import QUICK, QUICK_TAUGHT, Matcher
from wsd_desk.linking.ranking import Rankings, mixed
from wsd_desk.linking.wording import Wording, wording_of
from wsd_desk.records import Candidate, ConceptId, Mention, Provenance
from wsd_desk.text.pieces import piece_at
from wsd_desk.vocabulary import Vocabulary

MAX_CANDIDATES = 9

_SAME_IN_DOCUMENT = 0.95  # the chance that a term keeps its sense within a document
_LISTED = 0.5  # the chance that a list which came with a mention knows better than the names do
_REMEMBERED_IN_PASSING = 64  # strings: the gold stays as it is, so their rankings last
_NEAR = Provenance.APPROXIMATE
_OWN_OFFER = 3  # a list that has this many of the best candidates is taken for the linker's own


class Linker:
    """A linker proposes concepts for a span, from a vocabulary and from what gold has taught.

    Probabilities come before context, and what they leave of 1 is the chance that no candidate is right. A
    decided mention is linked without its document's gold. A linker may be used from several threads.
    """

    def __init__(
        self, vocabulary: Vocabulary, lexicon: GoldLexicon | None = None, *, matcher: Matcher | None = None
    ) -> None:
        self.vocabulary, self.lexicon = vocabulary, GoldLexicon() if lexicon is None else lexicon
        self._matcher = matcher or Matcher(vocabulary)
        self._habits = HabitTracker(self._matcher, self.lexicon)
        self._coherence, self._rankings = Coherence(self._matcher), dict[int, Rankings]()

    def with_lexicon(self, lexicon: GoldLexicon) -> "Linker":
        """Return a linker for other gold, which shares what this one has read from the vocabulary."""
        return Linker(self.vocabulary, lexicon, matcher=self._matcher)

    def quick(self) -> "Linker":
        """Return a linker for when only the first candidate matters. It seeks fewer near matches, and less often."""
        matcher = Matcher(self.vocabulary, QUICK_TAUGHT if self.lexicon else QUICK, _REMEMBERED_IN_PASSING)
        return Linker(self.vocabulary, self.lexicon, matcher=matcher)

    @property
    def is_quick(self) -> bool:
        """This says that only the first candidate matters to whoever made this linker."""
        return self._matcher.effort in (QUICK, QUICK_TAUGHT)

    def propose(
        self, mentions: Sequence[Mention], limit: int = MAX_CANDIDATES, *, approximate: bool = True
    ) -> list[list[Candidate]]:
        """Propose candidates for each mention, best first. Those that it already has are kept, beyond the limit."""
        proposed = []
        for mention, found in zip(
            mentions, self._all_scored(mentions, approximate, _SAME_IN_DOCUMENT), strict=True
        ):
            own = mention.candidates
            if not approximate:
                found = [c for c in found if _NEAR not in c.provenance or c.concept in own]
            proposed.append(best := found[:limit])
            if len(found) > limit:
                best += [each for each in found[limit:] if each.concept in own]
        return proposed

    def weigh(self, mentions: Sequence[Mention]) -> list[list[Candidate]]:
        """Return just the candidates that each mention has, best first, with the probabilities that `propose` gives.

        Decisions in the mention's own document count for nothing here: whoever reads the context weighs those.
        """
        listed = (set(mention.candidates) for mention in mentions)
        return [
            [each for each in found if each.concept in own]
            for own, found in zip(listed, self._all_scored(mentions, False, 0), strict=True)
        ]

    def rankings(self, without: str = "") -> Rankings:
        """Return rankings that hold for the gold as it is now, but for one document's.

        So they last while a curator works through that document.
        """
        version, known = self.lexicon.version_without(without), self._rankings
        if not (rankings := known.get(version)):
            rankings = Rankings(self._matcher, self.lexicon, self._habits, self._coherence)
            current = {each: kept for each, kept in known.items() if each in self.lexicon.versions}
            self._rankings = current | {version: rankings}
        return rankings

    def _all_scored(
        self, mentions: Sequence[Mention], approximate: bool, same_in_document: float
    ) -> list[list[Candidate]]:
        """Most mentions of new text need only what their wording names, which is ranked for all of them at once."""
        wordings, settled = (
            list(map(wording_of, mentions)),
            dict[Wording, tuple[list[Candidate], set[ConceptId]]](),
        )
        lexicon, sure, is_taught = self.lexicon, self._matcher.effort.sure, bool(self.lexicon)
        new = [not is_taught or mention.document.hash not in lexicon for mention in mentions]
        if (sure < 1 or not approximate) and any(new):
            for wording, found in self.rankings().by_wordings(compress(wordings, new), "", False).items():
                if not approximate or sum([each.probability for each in found]) > sure:
                    settled[wording] = found, {each.concept for each in found if _NEAR not in each.provenance}
        return [
            known[0]
            if is_new and (known := settled.get(wording)) and known[1].issuperset(mention.candidates)
            else self._scored(mention, wording, approximate, same_in_document)
            for mention, wording, is_new in zip(mentions, wordings, new, strict=True)
        ]

    def _scored(
        self, mention: Mention, wording: Wording, approximate: bool, same_in_document: float
    ) -> list[Candidate]:
        document, own = mention.document, mention.candidates
        without = document.hash if document.hash in self.lexicon else ""
        rankings, sure = self.rankings(without), self._matcher.effort.sure
        found = rankings.by_wording(wording, without, False) if sure < 1 or not approximate else []
        if approximate and sum([each.probability for each in found]) <= sure:
            found = rankings.in_document(wording, without, piece_at(document.text, mention.start))
        beside = self.lexicon.senses_beside(mention) if without else ()
        named = [each.concept for each in found if _NEAR not in each.provenance]
        if unnamed := set(own).difference(beside, named):
            found = rankings.in_document(wording, without, piece_at(document.text, mention.start))
            found = self._with_listed(mention, unnamed, found)
        if beside:
            found = mixed(found, dict.fromkeys(beside, same_in_document / len(beside)), Provenance.GOLD)
            found = [_from_gold(c, mention.text) if c.concept in beside else c for c in found]
        return found

    def _with_listed(
        self, mention: Mention, unnamed: set[ConceptId], found: list[Candidate]
    ) -> list[Candidate]:
        """Share some probability evenly among the candidates that someone else put on a mention's list."""
        listed, concepts = set(mention.candidates), [c.concept for c in found]
        if concepts and listed.issuperset(concepts[:_OWN_OFFER]) and not unnamed.isdisjoint(concepts):
            listed = unnamed.difference(concepts)
        if not listed:
            return found
        taught = sum(self.lexicon.senses(mention.term, mention.document.hash).values())
        proposed = mention.origin == "proposed"
        share = _LISTED / (1 + taught) / len(listed if proposed else mention.candidates)
        how = Provenance.PROPOSAL if proposed else Provenance.LISTED
        return mixed(found, dict.fromkeys(listed, share), how)


def _from_gold(candidate: Candidate, text: str) -> Candidate:
    ways = [how for how in (*candidate.provenance, Provenance.GOLD) if how != _NEAR]
    return replace(candidate, provenance=tuple(dict.fromkeys(ways)), matched=candidate.matched or text)
