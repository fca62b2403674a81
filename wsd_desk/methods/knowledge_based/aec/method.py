"""`aec` trains Naive Bayes on the citations that each sense's query retrieves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np
from cachetools import LRUCache

from wsd_desk.errors import DeskError
from wsd_desk.iterables import chunks
from wsd_desk.methods.batches import TermKey, in_groups, memoised, term_key
from wsd_desk.methods.context_words import ContextWords
from wsd_desk.methods.evidence import summed, word_spans
from wsd_desk.methods.knowledge_based.aec import kept
from wsd_desk.methods.knowledge_based.aec.examples import (
    TrainingCitations,
    from_counts,
    from_index,
    from_pubmed,
)
from wsd_desk.methods.knowledge_based.aec.prepared import CITATIONS, sampled
from wsd_desk.methods.knowledge_based.aec.search import Sample, Sense
from wsd_desk.methods.plain_evidence import naming
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.network import softmax
from wsd_desk.paths import home
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, Clues, ConceptId, Document, Evidence, Mention, Ranking, SenseCaveat

_QUERY_SHOWN = 1500  # characters
_MAX_SAMPLED = 3_000_000  # citations in the samples that are remembered: 15,000 senses' in 12 MB
_TOGETHER = 20_000  # mentions, whose senses are searched for at once
_CELLS = 2000  # senses times documents, of the tables that are worked out at once


class Aec(Method):
    title = "Naive Bayes on citations found by each sense's unambiguous relatives"
    probabilities = True

    @dataclass(frozen=True)
    class Settings:
        citations: int = setting(CITATIONS, "The most citations for each sense.", minimum=1, maximum=5000)
        source: Literal["best", "background", "pubmed"] = setting(
            "best", "Where the citations come from. best: an earlier search of PubMed if there was one."
        )
        smoothing: float = setting(
            50_000.0, "Words of ordinary text that are added to each sense's counts.", minimum=1, maximum=1e7
        )

    def setup(self) -> None:
        self._background = background = self.knowledge.background
        self._words = self.knowledge.shared(ContextWords)
        self._per_word = self.settings.smoothing / background.word_counts[background.content].sum(dtype=float)
        self._samples: LRUCache[Sense, Sample] = LRUCache(_MAX_SAMPLED // (self.settings.citations + 100) + 1)
        self._trained = lru_cache(maxsize=32)(self._train)
        self._kept = home("aec")

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        rankings: list[Ranking] = []
        for some in chunks(mentions, _TOGETHER):
            if self._background.index is not None and self.settings.source != "pubmed":
                self._sampled([(m.term, concept) for m in some for concept in m.candidates])
            rankings += in_groups(some, term_key, self._rank_group)
        return rankings

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        senses = _without(self._senses(term_key(mention)), mention.document)
        own, sections, reasons = senses[concept], [], list[Clue]()
        ids, times = self._words.bag(mention.document.text)
        by_word, priors = self._log_terms(ids, times, senses)
        totals, place = by_word.sum(axis=1) + priors, list(senses).index(concept)
        if len(senses) > 1:
            rival = max((n for n in range(len(senses)) if n != place), key=totals.__getitem__)
            places, spelt = word_spans(mention.document), map(self._background.word, ids.tolist())
            odds = (by_word[place] - by_word[rival]).tolist()
            clues = [Clue(word, value, places[word]) for word, value in zip(spelt, odds, strict=True)]
            clues.append(Clue("(number of citations)", float(priors[place] - priors[rival])))
            other = self.knowledge.vocabulary.name(list(senses)[rival])
            reasons += naming("its example citations have more of {}", mention.document, clues)
            reasons += naming(f"citations about {other} have more of {{}}", mention.document, clues, -1)
            title = f"Telling words: log odds against {other}"
            sections.append(summed(title, clues, totals[place] - totals[rival]))
        query = own.query()
        if len(query) > _QUERY_SHOWN:
            query = f"{query[:_QUERY_SHOWN]}… ({query.count('[tiab]')} terms)"
        sections.append(Clues("Query", (Clue(query or "None: this sense has no unambiguous relative."),)))
        if listed := own.listed():
            citations = tuple(Clue(f"PMID {pmid}", detail=title) for pmid, title in listed)
            sections.append(Clues("Citations", citations))
        trained = f"trained on {counted(own.counts.citations, 'citation')}"
        found = f"whose word counts come with {own.source}"
        if own.hits is not None:
            found = f"of the {own.hits:,} that the query finds in {own.source}"
        summary = f"Probability {softmax(totals)[place]:.3f}, {trained} {found}."
        reasons.append(Clue(f"it has {counted(own.counts.citations, 'example citation')} to go by"))
        return Evidence(summary, tuple(sections), reasons=tuple(reasons))

    def _rank_group(self, group: TermKey, mentions: list[Mention]) -> list[Ranking]:
        try:
            senses = self._senses(group)
        except DeskError as error:
            return [Ranking.cannot_tell(str(error))] * len(mentions)
        # The score depends on the document alone, so its mentions share one.
        ranked, others = {}, []
        for key, document in {(m.document.id, m.document.hash): m.document for m in mentions}.items():
            own = _without(senses, document)
            if any(own[concept] is not senses[concept] for concept in senses):
                (ranked[key],) = self._rank([document], own)
            else:
                others.append(document)
        for some in chunks(others, _CELLS // len(senses) + 1):
            ranked.update(zip(((each.id, each.hash) for each in some), self._rank(some, senses), strict=True))
        return [ranked[m.document.id, m.document.hash] for m in mentions]

    def _rank(self, documents: list[Document], senses: dict[ConceptId, TrainingCitations]) -> list[Ranking]:
        lacks = [SenseCaveat("no citation for {}", c) for c in senses if not senses[c].counts.citations]
        if len(lacks) == len(senses):
            return [Ranking.cannot_tell("no citation for any sense")] * len(documents)
        ids, times = zip(*(self._words.bag(document.text) for document in documents), strict=True)
        by_word, priors = self._log_terms(np.concatenate(ids), np.concatenate(times), senses)
        bounds = pairwise(accumulate(map(len, ids), initial=0))
        totals = np.array([by_word[:, start:end].sum(axis=1) for start, end in bounds]) + priors
        return [Ranking(dict(zip(senses, row, strict=True)), *lacks) for row in softmax(totals).tolist()]

    def _log_terms(
        self, ids: np.ndarray, times: np.ndarray, senses: dict[ConceptId, TrainingCitations]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the log likelihood of each word's occurrences under each sense, and the senses' log priors."""
        likelihoods = np.tile(self._per_word * self._background.word_counts[ids], (len(senses), 1))
        for row, (known, counts, _) in zip(likelihoods, (e.counts for e in senses.values()), strict=True):
            if len(known):
                places = np.minimum(known.searchsorted(ids), len(known) - 1)
                row += counts[places] * (known[places] == ids)
            row /= counts.sum(dtype=float) + self.settings.smoothing
        return times * np.log(likelihoods), np.log1p([e.counts.citations for e in senses.values()])

    def _senses(self, group: TermKey) -> dict[ConceptId, TrainingCitations]:
        path = kept.path_of(group[0], self._kept)
        searched = self.settings.source != "background" and path.exists()
        return self._trained(*group, path.stat().st_mtime_ns if searched else None)

    def _sampled(self, senses: list[Sense]) -> list[Sample]:
        senses = list(dict.fromkeys(senses))
        search = partial(sampled, self.knowledge, limit=self.settings.citations)
        return memoised(self._samples, senses, senses, search)

    def _train(
        self, term: str, concepts: tuple[ConceptId, ...], searched: int | None
    ) -> dict[ConceptId, TrainingCitations]:
        """All senses draw on one source, since sources differ in their words more than senses do."""
        retrieved = {} if searched is None else kept.read(kept.path_of(term, self._kept))
        if retrieved.keys() >= set(concepts):
            return {c: from_pubmed(self.knowledge, retrieved[c], self.settings.citations) for c in concepts}
        if self.settings.source == "pubmed":
            raise DeskError("PubMed has not been searched for these senses")
        if self._background.index is not None:
            found = zip(concepts, self._sampled([(term, concept) for concept in concepts]), strict=True)
            return {c: from_index(self.knowledge, term, c, self.settings.citations, own) for c, own in found}
        stored = {c: examples for c in concepts if (examples := from_counts(self.knowledge, term, c))}
        if len(stored) < len(concepts):
            raise DeskError("needs a background of your own, or a search of PubMed")
        return stored


def _without(
    senses: dict[ConceptId, TrainingCitations], document: Document
) -> dict[ConceptId, TrainingCitations]:
    return {concept: examples.without(document) or examples for concept, examples in senses.items()}
