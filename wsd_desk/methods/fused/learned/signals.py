"""This module keeps all that `learned` draws on, apart from the models that weigh it."""

from collections.abc import Iterator, Mapping, Sequence

from cachetools import LRUCache

from wsd_desk.linking.reference import Reference
from wsd_desk.methods.batches import in_groups, term_key
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.learned.contexts import ContextReader
from wsd_desk.methods.fused.learned.counts import TermLabels
from wsd_desk.methods.fused.learned.meanings import Meanings
from wsd_desk.methods.fused.learned.prior import Contest, Counted, Question, Questions
from wsd_desk.methods.fused.learned.reference_gold import ReferenceGold
from wsd_desk.methods.fused.learned.term_model import Readers, TermModel
from wsd_desk.methods.fused.method import FusedOutput
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Label, Mention

_MAX_CACHED = 15_000  # mentions, of the latest terms, whose reading is kept for the next decision
_MAX_READ = 30_000  # mentions of one term
_NO_LABELS = TermLabels()

Asked = tuple[Question, str]
"""A mention asks a question, without the labels of the document that has this hash."""


class Signals:
    """These are the linker's answers, the terms' labels, the reference gold and the models of the context."""

    def __init__(self, knowledge: Knowledge, references: Sequence[Reference]) -> None:
        self._knowledge = knowledge
        self.reference, self.corpus = ReferenceGold(knowledge, references), Corpus(knowledge)
        self._questions = Questions(knowledge, self.reference)
        self._readers = Readers(self._label_free, ContextReader(knowledge.background), self.reference)
        self.meanings = Meanings(knowledge, self.reference, self._readers.contexts)
        self._labels: dict[str, TermLabels] = {}
        self._also_labelled: dict[str, frozenset[str]] = {}
        self._prepared: dict[str, int] = {}  # a hash of each term's mentions
        self._models: LRUCache[tuple, TermModel] = LRUCache(
            _MAX_CACHED, lambda model: min(model.size + 10, _MAX_CACHED // 3)
        )

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        self.corpus.prepare(term, mentions)
        # A learning curve brings the same mentions for each point.
        self._prepared[term] = hash(frozenset(mentions))

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        self._also_labelled.pop(term, None)
        earlier = self._labels.pop(term, None)
        if labels:
            self._labels[term] = TermLabels(labels, earlier)

    def asked(self, mentions: Sequence[Mention]) -> list[Asked]:
        held = [""] * len(mentions)
        for row, labels in self._labelled(mentions):
            held[row] = labels.held_out(mentions[row])
        return list(zip(self._questions(mentions), held, strict=True))

    def labels(self, term: str) -> TermLabels:
        """Return what a term was last fitted on."""
        return self._labels.get(term, _NO_LABELS)

    def counted(self, asked: Asked) -> Counted:
        """Count a question's candidates. A document that is among the labels does not count again as reference."""
        question, held_out = asked
        labels, reference = self.labels(question.term), self.reference.counts(question.entry)
        known = question.own
        if reference and labels is not _NO_LABELS:
            if question.term not in self._also_labelled:
                documents = (own[0].mention.document for own in labels.by_document.values())
                self._also_labelled[question.term] = self.reference.holding(documents)
            known |= self._also_labelled[question.term]
        return Counted(
            question,
            labels.counts.tallies(question.concepts, question.form, [held_out] if held_out else ()),
            reference.tallies(question.concepts, question.form, known),
        )

    def model(self, contest: Contest) -> TermModel:
        """Return the model of a contest, which has learned the term's present labels."""
        return self.models({contest: ()})[0]

    def models(self, asked: Mapping[Contest, Sequence[Mention]]) -> list[TermModel]:
        """Do as `model` for several contests, and let each read some mentions as well."""
        keys = [
            (*each, self._prepared.get(each.term), *map(self._knowledge.defined, each.senses))
            for each in asked
        ]
        models, labels = list(map(self._kept_model, keys, asked)), [self.labels(each.term) for each in asked]
        self._read(
            {
                model: [*model.unlearned(given), *mentions]
                for model, given, mentions in zip(models, labels, asked.values(), strict=True)
            }
        )
        for key, model, given in zip(keys, models, labels, strict=True):
            model.learn(given)
            self._models[key] = model  # again each time, since it grows
        return models

    def _kept_model(self, key: tuple, contest: Contest) -> TermModel:
        model = self._models.get(key)
        if model is None or model.size > _MAX_READ:
            return TermModel(self._readers, contest.senses, contest.profiled)
        return model

    def _read(self, asked: Mapping[TermModel, Sequence[Mention]]) -> None:
        """Let several models read their mentions. `fused` is far quicker for all of them at once."""
        unread = {model: model.unread(mentions) for model, mentions in asked.items()}
        asking = [model.asking(m) for model, mentions in unread.items() if model.profiled for m in mentions]
        outputs = iter(self._label_free(asking))
        for model, mentions in unread.items():
            model.add(mentions, [next(outputs) for _ in mentions] if model.profiled else [])

    def beside(self, mentions: Sequence[Mention]) -> Iterator[tuple[int, Sequence[Label]]]:
        """Yield the position of each open mention whose term has labels in its own document, with those."""
        for row, labels in self._labelled(mentions):
            if found := labels.beside(mentions[row]):
                yield row, found

    def _label_free(self, mentions: Sequence[Mention]) -> list[FusedOutput]:
        """Score mentions without labels: by `corpus` if their term was prepared, and else by `fused` alone."""
        return in_groups(
            mentions,
            lambda mention: term_key(mention) if mention.term in self._prepared else None,
            lambda key, alike: self.corpus.improved(alike) if key else self.corpus.fused.outputs(alike),
        )

    def _labelled(self, mentions: Sequence[Mention]) -> list[tuple[int, TermLabels]]:
        """Find the mentions whose term has labels in their document."""
        if not (known := self._labels):
            return []
        return [
            (row, known[m.term])
            for row, m in enumerate(mentions)
            if m.term in known and m.document.hash in known[m.term].by_document
        ]
