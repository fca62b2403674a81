"""A span's entity type is guessed here, by the votes of its string, its words and its senses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from wsd_desk.linking.spans.symbols import Symbols, hashed
from wsd_desk.records import Mention
from wsd_desk.text.short_forms import long_form
from wsd_desk.text.tokens import tokenize

_SHARPNESS = 6  # the power of a feature's precision that its vote counts for


def meaning(mention: Mention) -> str:
    """Return a mention's text, or its long form if it has one."""
    return long_form(mention.document.text, mention.spans[0]) or mention.text


def _features(text: str, symbols: Symbols) -> set[int]:
    words, vocabulary = tokenize.__wrapped__(text).written, symbols.vocabulary
    features = {
        *hashed(f"string {vocabulary.term(text)}"),
        *symbols.word(words[-1] if words else "").features,
    }
    features.update(hashed(*(f"has {symbols.word(word).key}" for word in words[:-1])))
    return features.union(symbols.name(senses).features if (senses := vocabulary.senses(text)) else ())


@dataclass(frozen=True, eq=False)
class TypeVotes:
    """Each feature votes for the type that most of its strings have in gold, the more strongly the more do."""

    votes: Mapping[int, tuple[str, float]]

    @classmethod
    def of(cls, mentions: Iterable[Mention], symbols: Symbols) -> "TypeVotes":
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        for text, kind in dict.fromkeys((meaning(m), m.entity_type) for m in mentions if m.entity_type):
            for feature in _features(text, symbols):
                counts[feature][kind] += 1
        usual = {feature: max(kinds, key=kinds.__getitem__) for feature, kinds in counts.items()}
        shares = {f: (counts[f][kind] + 0.5) / (counts[f].total() + 1) for f, kind in usual.items()}
        return cls(
            {feature: (kind, round(shares[feature] ** _SHARPNESS, 6)) for feature, kind in usual.items()}
        )

    def entity_type(self, text: str, symbols: Symbols) -> str:
        """Return the likeliest type of a string. It is empty if gold has no types."""
        totals: dict[str, float] = defaultdict(float)
        for kind, weight in filter(None, map(self.votes.get, sorted(_features(text, symbols)))):
            totals[kind] += weight
        return max(totals, key=totals.__getitem__, default="")
