"""The entity types and id schemes of a project's corpora are read here, so that what goes out can follow them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from wsd_desk.desk.desk import Desk
from wsd_desk.formats.scheme import Example, Scheme
from wsd_desk.progress import Progress
from wsd_desk.project.answers import StoredAnswer
from wsd_desk.project.state import DocumentState

NO_ID_IN_SCHEME = "Mentions whose concept has no id in the corpus's scheme, written with the vocabulary's"


class Schemes:
    """This infers each scheme on first use, from one pass over the project."""

    def __init__(self, desk: Desk, progress: Progress) -> None:
        self._desk, self._progress = desk, progress
        self.of = cache(self._scheme)
        """This gives the scheme of some imports. There is none without labels."""
        self.corpora_of = cache(self._corpora_of)
        """This gives the annotated imports that brought a document, even if they have no annotation in it."""

    @cached_property
    def corpora(self) -> frozenset[str]:
        """These are the imports that brought annotations."""
        return frozenset(row.id for row in self._desk.lists.imports() if row.decisions)

    def _corpora_of(self, number: int) -> frozenset[str]:
        logs = self._desk.project.logs([number] if self.corpora else [])
        return frozenset(entry.source for log in logs for entry in log.entries) & self.corpora

    def _scheme(self, imports: frozenset[str]) -> Scheme | None:
        desk = self._desk
        examples = sum((self._examples[id_] for id_ in sorted(imports)), Counter[Example]())
        resolve = (lambda _: ()) if desk.lacks_vocabulary else desk.vocabulary.resolve
        return Scheme(examples, desk.concept, resolve) if examples else None

    @cached_property
    def _examples(self) -> dict[str, Counter[Example]]:
        """These are each import's labels, corrected ones too."""
        examples: dict[str, Counter[Example]] = defaultdict(Counter)
        total = len(self._desk.lists.document_numbers())
        for done, state in enumerate(self._desk.lists.answered_documents()):
            self._progress("Reading the corpus's types and ids", done, total)
            for each in imported_answers(state):
                for entry in each.entries if each.decision.sources else ():
                    examples[entry.source][each.decision.sources, each.decision.concepts] += 1
        return examples


def imported_answers(state: DocumentState) -> Iterator[StoredAnswer]:
    return (answer for answer in state.stored_answers() if answer.imported)
