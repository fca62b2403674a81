"""This module makes ambiguous terms whose labels follow from a rule, made from citations that the background
never saw."""

import math
import random
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from scripts.fit_weights.related import RelatedSenses
from wsd_desk.records import Citation, ConceptId, Document, Label, Mention, Span
from wsd_desk.text.abbreviations import definitions
from wsd_desk.text.stems import is_content, stem_words
from wsd_desk.text.tokens import run_places, tokenize, words
from wsd_desk.vocabulary import Vocabulary


@dataclass(frozen=True)
class TrainingTerm:
    """This class holds a term with its labelled mentions. `kind` names the rule that made it."""

    kind: str
    text: str
    labels: tuple[Label, ...]

    @property
    def candidates(self) -> tuple[ConceptId, ...]:
        return self.labels[0].mention.candidates


Use = tuple[Document, list[Span]]
"""A use is a document, and the places in it that stand for one sense."""


class TermMaker:
    """This makes terms from held-out citations, none of them among `avoided` (terms and concept ids)."""

    def __init__(self, citations: Sequence[Citation], vocabulary: Vocabulary, avoided: set[str]) -> None:
        self.citations, self.vocabulary, self.avoided = citations, vocabulary, avoided
        self.random = random.Random(0)

    @cached_property
    def named(self) -> dict[ConceptId, list[Use]]:
        named = defaultdict(list)
        for citation in self.citations:
            places = defaultdict(list)
            for match in self.vocabulary.find(citation.document.text):
                if len(match.concepts) == 1 and match.end - match.start > 2:
                    places[match.concepts[0]].append((match.start, match.end))
            for concept, spans in places.items():
                if concept not in self.avoided:
                    named[concept].append((citation.document, spans))
        return named

    def all(self) -> list[TrainingTerm]:
        rules = (
            self.abbreviations,
            self.initials,
            self.words,
            self.related,
            self.invented,
            self.mixed,
            self.cases,
        )
        made = [term for rule in rules for term in rule()]
        return [term for term in made if term.labels]

    def abbreviations(self) -> Iterator[TrainingTerm]:
        """Make terms of short forms with their definitions removed, at the authors' own rates. The candidates are the
        senses that authors define, or all that the vocabulary has `listed`."""
        uses: dict[str, dict[ConceptId, list[Use]]] = defaultdict(lambda: defaultdict(list))
        for citation in self.citations:
            text = citation.document.text
            for found in {found.short: found for found in definitions(text)}.values():
                meant = self.vocabulary.senses(found.long)
                if len(meant) == 1 and found.short.isalpha() and found.short.casefold() not in self.avoided:
                    uses[found.short][meant[0]].append((citation.document, _places(text, found.long)))
        for short, senses in sorted(uses.items()):
            listed = self.vocabulary.senses(short)
            if len(listed) > 1 and (total := sum(len(senses.get(c, ())) for c in listed)):
                sizes = {c: math.ceil(min(1, 12 / total) * len(senses.get(c, ()))) for c in listed}
                yield self._term(
                    "listed", short, {c: self._some(senses.get(c, []), n) for c, n in sizes.items()}
                )
            if len(senses) > 1 and sum(map(len, senses.values())) > 2:
                yield self._term("abbreviations", short, {c: self._some(u, 30) for c, u in senses.items()})

    def initials(self) -> Iterator[TrainingTerm]:
        """Make terms of concepts that share their initials, mostly defined as `long form (SF)`."""
        uses: dict[str, dict[ConceptId, list[Use]]] = defaultdict(lambda: defaultdict(list))
        for concept, named in self.named.items():
            for document, spans in named:
                name = [word for word in words(document.text[slice(*spans[0])]) if word not in ("s", "of")]
                if len(name) > 1:
                    uses["".join(word[0] for word in name).upper()][concept].append((document, spans))
        for short, senses in sorted(uses.items()):
            common = sorted((c for c in senses if len(senses[c]) >= 11), key=lambda c: -len(senses[c]))[:9]
            while len(common) > 1 and short.casefold() not in self.avoided:
                size = self.random.choice([2, 2, 2, 3])
                chosen, common = common[:size], common[size:]
                limit = _limit(senses[c] for c in chosen)
                yield self._term("initials", short, {c: self._some(senses[c], limit) for c in chosen}, 0.6)

    def words(self, least: int = 5) -> Iterator[TrainingTerm]:
        """Make terms of words in the names of several MeSH headings, labelled by the one that the citation has."""
        uses: dict[str, dict[ConceptId, list[Document]]] = defaultdict(lambda: defaultdict(list))
        headings: dict[str, dict[ConceptId, set[str]]] = {}
        for citation in self.citations:
            present = set(words(citation.document.text))
            for heading, _ in citation.headings:
                if heading not in headings:
                    headings[heading] = self._name_words(heading)
                for concept, name_words in headings[heading].items():
                    for word in name_words & present:
                        uses[word][concept].append(citation.document)
        for word, senses in sorted(uses.items()):
            if not is_content(word) or len(word) < 3 or {word, word + "s", word[:-1]} & self.avoided:
                continue
            own = self.vocabulary.senses(word)
            ranked = sorted(senses, key=lambda c: (c not in own, -len(senses[c])))
            first, *rivals = ranked
            for _ in range(3 if first in own else self.random.random() < 0.4):
                size = self.random.choice([1, 1, 1, 2])
                chosen, rivals = [first, *rivals[:size]], rivals[size:]
                counts = Counter(document for concept in chosen for document in senses[concept])
                alone = {c: [(d, _places(d.text, word)) for d in senses[c] if counts[d] == 1] for c in chosen}
                alone = {concept: found for concept, found in alone.items() if len(found) >= least}
                if len(alone) > 1:
                    limit = _limit(alone.values())
                    yield self._term("words", word, {c: self._some(u, limit) for c, u in alone.items()}, None)

    def related(self, least: int = 5) -> Iterator[TrainingTerm]:
        """Make terms of a MeSH heading's name, whose rival is a closely related heading of another type."""
        found = RelatedSenses(self.citations, self.vocabulary)
        for term, senses in found.pairs(least, rivals=3):
            if not {term, term + "s", term[:-1]} & self.avoided:
                stems, limit = stem_words(term.split()), _limit(senses.values())
                uses: dict[ConceptId, list[Use]] = {concept: [] for concept in senses}
                for concept, numbers in senses.items():
                    for number in self.random.sample(numbers, min(limit, len(numbers))):
                        document = found.citations[number].document
                        tokens, places = tokenize(document.text), run_places(stems, found.stems[number])
                        uses[concept].append(
                            (document, [(tokens.starts[a], tokens.ends[b - 1]) for a, b in places])
                        )
                yield self._term("related", self.vocabulary.term(term), uses, None)

    def invented(self) -> Iterator[TrainingTerm]:
        """Make one made-up token for every name of two concepts: equally common, or 90 to 10 and of one type."""
        tokens = ("zx" + "".join(letters) for letters in product(string.ascii_lowercase, repeat=2))
        concepts = self.vocabulary.concepts([c for c, uses in self.named.items() if len(uses) >= 10])
        specific = [c for c in sorted(concepts) if concepts[c].types and len(self.named[c]) < 250]
        common = [c for c in specific if len(self.named[c]) >= 40]
        self.random.shuffle(common)
        for first, second in list(zip(common[::2], common[1::2], strict=False))[:110]:
            yield self._invented("balanced", next(tokens), {first: 60, second: 60})
        for first in [c for c in reversed(common) if len(self.named[c]) >= 55][:110]:
            alike = [c for c in specific if c != first and concepts[c].types[0] == concepts[first].types[0]]
            if alike:
                limit = min(90, len(self.named[first]))
                yield self._invented(
                    "skewed", next(tokens), {first: limit, self.random.choice(alike): limit // 9}
                )

    def mixed(self) -> Iterator[TrainingTerm]:
        """Make terms from a word that is also written for a concept which it often meets, so a document may use
        both senses."""
        places = {c: dict(uses) for c, uses in sorted(self.named.items()) if 30 <= len(uses) < 600}
        plain = [(concept, word) for concept in places if (word := self._word(concept))]
        for first, word in self.random.sample(plain, min(170, len(plain))):
            meetings = {c: len(places[first].keys() & places[c].keys()) for c in places if c != first}
            second = self.random.choice(sorted(meetings, key=lambda concept: -meetings[concept])[:8])
            candidates, labels = tuple(sorted([first, second])), []
            for concept, other, size in ((first, second, 9), (second, first, 4)):
                met = [use for use in self.named[concept] if use[0] in places[other]]
                for original, spans in dict(
                    self._some(self.named[concept], size) + self._some(met, 3)
                ).items():
                    both = sorted([*spans, *places[other].get(original, [])])
                    document, written = _rewritten(original, both, word, False)
                    if len(written) == len(both):
                        own = written[both.index(self.random.choice(spans))]
                        labels.append(Label(Mention(document, (own,), word, candidates), (concept,)))
            yield TrainingTerm("mixed", word, tuple(labels))

    def _word(self, concept: ConceptId) -> str:
        """Return a concept's name, if it is written as one ordinary word."""
        document, spans = self.named[concept][0]
        word = document.text[slice(*spans[0])]
        ordinary = word.isalpha() and word.islower()
        return word if ordinary and self.vocabulary.term(word) not in self.avoided else ""

    def cases(self) -> Iterator[TrainingTerm]:
        """Make terms from a short word in its own sense, and in capitals for another concept, like "fish" and
        "FISH"."""
        common = sorted(c for c, uses in self.named.items() if len(uses) >= 12)
        for concept in common[::3]:
            if 0 < len(word := self._word(concept)) < 6:
                other = self.random.choice([c for c in common if c != concept])
                own = [(d, _places(d.text, word)) for d, _ in self.named[concept]]
                senses = {concept: self._some(own, 12), other: []}
                short = self._term(
                    "cases", word.upper(), {concept: [], other: self._some(self.named[other], 12)}, 0.5
                )
                labels = [replace(label, mention=replace(label.mention, term=word)) for label in short.labels]
                yield TrainingTerm("cases", word, (*self._term("cases", word, senses, None).labels, *labels))

    def _invented(self, kind: str, token: str, sizes: Mapping[ConceptId, int]) -> TrainingTerm:
        counts = Counter(document for concept in sizes for document, _ in self.named[concept])
        alone = {c: [use for use in self.named[c] if counts[use[0]] == 1] for c in sizes}
        return self._term(kind, token, {c: self._some(alone[c], size) for c, size in sizes.items()})

    def _name_words(self, heading: str) -> dict[ConceptId, set[str]]:
        found = {}
        for concept in self.vocabulary.concepts(self.vocabulary.resolve(f"MESH:{heading}")).values():
            names = [words(name.text) for name in concept.names]
            found[concept.id] = {n[0] for n in names if len(n) == 1} | set(words(concept.name))
        return found

    def _some(self, uses: list[Use], limit: int) -> list[Use]:
        uses = [use for use in uses if use[1]]
        return self.random.sample(uses, min(limit, len(uses)))

    def _term(
        self, kind: str, text: str, senses: Mapping[ConceptId, list[Use]], defined: float | None = 0.0
    ) -> TrainingTerm:
        """Write `text` over the places, unless `defined` is None; else that share keeps a definition."""
        labels = []
        for concept, uses in senses.items():
            for document, spans in uses:
                if defined is not None:
                    document, spans = _rewritten(document, spans, text, self.random.random() < defined)
                span = spans[0] if defined and self.random.random() < 0.5 else self.random.choice(spans)
                labels.append(Label(Mention(document, (span,), text, tuple(sorted(senses))), (concept,)))
        return TrainingTerm(kind, text, tuple(labels))


def _limit(senses: Iterable[Sized]) -> int:
    """Return how many uses to take of a sense. One that is common enough to be thinned around keeps many."""
    sizes = list(map(len, senses))
    return 100 if max(sizes) >= 45 else round(1.5 * min(sizes))


def _places(text: str, phrase: str) -> list[Span]:
    tokens, wanted = tokenize(text), words(phrase)
    starts = (at for at in range(len(tokens.words)) if tokens.words[at : at + len(wanted)] == wanted)
    return [(tokens.starts[at], tokens.ends[at + len(wanted) - 1]) for at in starts]


def _rewritten(document: Document, spans: Iterable[Span], token: str, define: bool) -> Use:
    """Put `token` for each place and for the authors' own short form of it."""
    text, ends = document.text, dict(spans)
    tokens = tokenize(text)
    for found in definitions(text):
        start = next((s for s, e in ends.items() if e == found.long_span[1]), None)
        if start is not None and found.short_span[0] > start:
            ends |= {
                tokens.starts[i]: tokens.ends[i] for i, w in enumerate(tokens.written) if w == found.short
            }
            ends[start] = found.short_span[1] + 1
    places: list[Span] = []
    new, done, title_end = "", 0, document.title_end
    for start, end in sorted(ends.items()):
        if start < done:
            continue
        new += text[done:start]
        long = text[start:end].split("(")[0].strip()
        before, after = (f"{long} (", ")") if define and not places else ("", "")
        places.append((len(new + before), len(new + before + token)))
        new, done = new + before + token + after, end
        if end <= document.title_end:
            title_end = document.title_end + len(new) - end
    return Document(new + text[done:], document.id, title_end), places
