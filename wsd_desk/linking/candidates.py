"""Candidates are proposed here for any span, best first."""

from collections.abc import Sequence

from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.records import Candidate, Mention, Provenance
from wsd_desk.vocabulary import Vocabulary

MAX_CANDIDATES = 9


class Linker:
    """A linker proposes concepts for a span, from a vocabulary and from what gold has taught."""

    def __init__(self, vocabulary: Vocabulary, lexicon: GoldLexicon | None = None) -> None:
        self.vocabulary, self.lexicon = vocabulary, lexicon or GoldLexicon()

    def propose(
        self, mentions: Sequence[Mention], limit: int = MAX_CANDIDATES, *, approximate: bool = True
    ) -> list[list[Candidate]]:
        """Propose candidates for each mention, best first. Those that it already has are kept, beyond the limit."""
        proposed = []
        for mention in mentions:
            found = dict.fromkeys(mention.candidates, Provenance.LISTED)
            found |= dict.fromkeys(self.lexicon.senses(mention.term), Provenance.GOLD)
            found |= dict.fromkeys(self.vocabulary.senses(mention.text), Provenance.EXACT)
            if approximate:
                for concept in self.vocabulary.search(mention.text, limit - len(found)):
                    found.setdefault(concept.id, Provenance.APPROXIMATE)
            proposed.append([Candidate(id_, (how,), "", 1 / len(found)) for id_, how in found.items()])
        return proposed
