"""Candidates are proposed here for any span, best first."""

from collections.abc import Sequence

from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.records import Candidate, Document, Mention, Provenance
from wsd_desk.vocabulary import Vocabulary

MAX_CANDIDATES = 9


class Linker:
    """A linker proposes concepts for a span, from a vocabulary and from what gold has taught."""

    def __init__(self, vocabulary: Vocabulary, lexicon: GoldLexicon | None = None) -> None:
        self.vocabulary, self.lexicon = vocabulary, GoldLexicon() if lexicon is None else lexicon

    def with_lexicon(self, lexicon: GoldLexicon) -> "Linker":
        """Return a linker for other gold, which shares what this one has read from the vocabulary."""
        return Linker(self.vocabulary, lexicon)

    def propose(
        self, mentions: Sequence[Mention], limit: int = MAX_CANDIDATES, *, approximate: bool = True
    ) -> list[list[Candidate]]:
        """Propose candidates for each mention, best first. Those that it already has are kept, beyond the limit."""
        proposed = []
        for mention in mentions:
            counts = self.lexicon.senses(mention.term, mention.document.hash)
            found = dict.fromkeys(mention.candidates, (Provenance.LISTED, 0.3))
            found |= dict.fromkeys(self.vocabulary.senses(mention.text), (Provenance.EXACT, 1.0))
            found |= {concept: (Provenance.GOLD, 2.0 * count) for concept, count in counts.items()}
            if approximate:
                for concept in self.vocabulary.search(mention.text, limit - len(found)):
                    found.setdefault(concept.id, (Provenance.APPROXIMATE, 0.1 / (1 + len(found))))
            total = 0.1 + sum(weight for _, weight in found.values())
            candidates = [Candidate(id_, (how,), "", weight / total) for id_, (how, weight) in found.items()]
            proposed.append(sorted(candidates, key=lambda each: (-each.probability, each.concept)))
        return proposed

    def weigh(self, mentions: Sequence[Mention]) -> list[list[Candidate]]:
        """Return just the candidates that each mention has, best first, with the probabilities that `propose` gives."""
        return [
            [candidate for candidate in candidates if candidate.concept in mention.candidates]
            for mention, candidates in zip(mentions, self.propose(mentions), strict=True)
        ]

    def linkability(self, text: str, *, approximate: bool = False) -> float:
        """Return the probability of a bare string's best candidate."""
        mention = Mention(Document(text), ((0, len(text)),), self.vocabulary.term(text), ())
        return max((c.probability for c in self.propose([mention], approximate=approximate)[0]), default=0.0)
