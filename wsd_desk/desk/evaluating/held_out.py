"""Another project is read here as a fixed test set, on which methods are scored after learning from this one."""

from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.gold import group_of
from wsd_desk.linking.reference import fingerprint
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.phrases import counted, printable
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Answer, ConceptId, GoldDocument, Label, Mention
from wsd_desk.vocabulary import Vocabulary

_NAMED = 5  # shared documents


class HeldOut:
    """This opens the test set as `desk`, with the vocabulary of the `learner`, into whose ids its gold is put."""

    def __init__(self, learner: Desk, other: Desk | Path | str) -> None:
        path = other.path if isinstance(other, Desk) else Path(other)
        if path.exists() and path.samefile(learner.path):
            raise DeskError(f"{path} cannot be its own test set. Without one, its gold is cross-validated.")
        try:
            self._learner, self.desk = learner, Desk.open(path)
        except DeskError as error:
            if path.suffix == ".wsd" or not path.exists():
                raise
            raise DeskError(
                f"{path} is no project. To test on a corpus, first import it as a new project's gold."
            ) from error
        self._theirs, self.vocabulary = self.desk.settings.vocabulary, learner.settings.vocabulary
        if self._theirs != self.vocabulary:
            self.desk.close()
            self.desk = Desk.open(path, vocabulary=self.vocabulary)
        self.own_id = cache(self._translated)

    def knowledge(self) -> Knowledge:
        """Give what the learner draws on, with the predictions that were imported for the test set."""
        learner, desk = self._learner, self.desk
        return replace(
            learner.knowledge(),
            predictions=lambda system, document: [
                replace(each, concept=self.own_id(each.concept))
                for each in desk.predictions(system, document)
            ],
            defined=lambda id_: learner.defined.get(id_) or desk.defined.get(id_),
        )

    def training(self, progress: Progress) -> list[GoldDocument]:
        """Read the learner's gold, and refuse a test set that cannot be scored fairly after it."""
        training, tested = list(self._learner.gold_documents(progress)), self.documents(progress)
        self._refuse_shared(training, tested)
        if self._theirs != self.vocabulary:
            self._refuse_other_ids(training, tested)
        return training

    def documents(self, progress: Progress = silent) -> list[GoldDocument]:
        """Read the test set's gold by document."""
        gold = list(self.desk.gold_documents(progress))
        if self._theirs == self.vocabulary:
            return gold
        return [replace(each, labels=tuple(map(self._label, each.labels))) for each in gold]

    def answer(self, answer: Answer) -> Answer:
        """Put one of the test set's answers into the learner's ids."""
        if self._theirs == self.vocabulary:
            return answer
        concepts = tuple(map(self.own_id, answer.decision.concepts))
        return Answer(self.mention(answer.mention), replace(answer.decision, concepts=concepts))

    def mention(self, mention: Mention) -> Mention:
        """Put a mention's candidates into the learner's ids."""
        return replace(mention, candidates=tuple(dict.fromkeys(map(self.own_id, mention.candidates))))

    def warnings(self) -> list[str]:
        if self._theirs == self.vocabulary:
            return []
        return [
            f"{self.desk.path.name} has the vocabulary “{self._theirs}”, and is read here with "
            f"“{self.vocabulary}”. The choice among candidates is still among those that “{self._theirs}” offered."
        ]

    def _label(self, label: Label) -> Label:
        return Label(self.mention(label.mention), tuple(map(self.own_id, label.concepts)), label.composite)

    @cached_property
    def _their_vocabulary(self) -> Vocabulary | None:
        try:
            return open_vocabulary(self._theirs)
        except DeskError:
            return None

    def _translated(self, id_: ConceptId) -> ConceptId:
        """Find the learner's concept by this id, or else by a code that the other vocabulary gives it."""
        if self._theirs == self.vocabulary:
            return id_
        if found := self._learner.resolve(id_):
            return found.id
        theirs = None if self._their_vocabulary is None else self._their_vocabulary.concept(id_)
        resolved = filter(None, map(self._learner.resolve, theirs.codes if theirs else ()))
        return next((concept.id for concept in resolved), id_)

    def _refuse_shared(self, training: list[GoldDocument], tested: list[GoldDocument]) -> None:
        ids = {group_of(each.document) for each in training}
        texts = {fingerprint(each.document.text) for each in training}
        documents = (each.document for each in tested)
        if shared := [
            each.id for each in documents if group_of(each) in ids or fingerprint(each.text) in texts
        ]:
            some = printable(", ".join(shared[:_NAMED])) + ("…" if len(shared) > _NAMED else "")
            raise DeskError(
                f"{self.desk.path} shares {counted(len(shared), 'document')} with the gold of "
                f"{self._learner.path}, by PMID or by text: {some}. A test set must be unseen, so remove "
                "the shared documents from one of the two."
            )

    def _refuse_other_ids(self, training: list[GoldDocument], tested: list[GoldDocument]) -> None:
        taught, wanted = (
            [concept for each in gold for label in each.labels for concept in label.concepts]
            for gold in (training, tested)
        )
        known = {*taught, *filter(self._learner.concept, set(wanted))}
        if 2 * (found := sum(concept in known for concept in wanted)) < len(wanted):
            raise DeskError(
                f"{self.desk.path} has the vocabulary “{self._theirs}”, and {self._learner.path} has "
                f"“{self.vocabulary}”, in which only {found:,} of the test set's {len(wanted):,} gold concepts "
                "can be found. Give both projects the same vocabulary."
            )
