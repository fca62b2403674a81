"""An import may bring what a project has already: a text in a further record, or labels that were once misread."""

from collections.abc import Iterable

from wsd_desk.formats.identifiers import meaning
from wsd_desk.iterables import grouped
from wsd_desk.project.answers import StoredAnswer, decoded
from wsd_desk.project.entries import ANSWERS, DocumentLog
from wsd_desk.project.statements import Repeat
from wsd_desk.records import AnnotatedDocument, Decision, SourceLabel


class Repeats:
    """This follows one import's records, and describes those whose text the project holds for another record."""

    def __init__(self) -> None:
        self._after, self._place = "", 0

    def of(self, annotated: AnnotatedDocument, log: DocumentLog, source: str, split: str) -> Repeat | None:
        """Describe a record of the import `source`, unless it is the one that the project's document stands for."""
        id_, held_as = annotated.document.id, log.document.id
        if not annotated.occurrence or (id_ == held_as and annotated.occurrence == 1):
            self._after, self._place = log.document.hash, 0
            return None
        self._place += 1
        beside = any(entry.source == source for entry in log.entries)
        own_pmid = beside and id_ != held_as and (id_ + held_as).isdecimal()
        return Repeat(id_, annotated.occurrence, split, own_pmid, self._after, self._place)


class EarlierImports:
    """These are the annotations that other imports have given one document."""

    def __init__(self, log: DocumentLog, source: str) -> None:
        entries = [entry for entry in log.entries if entry.source not in ("", source) and entry.json]
        self._answers = grouped((entry.subject, entry) for entry in entries if entry.kind in ANSWERS)
        self._extras = [entry.json or "" for entry in entries if entry.kind == "extra"]

    def identity(self, key: str, subject: str, curator: str | None, read: Decision) -> str:
        """Return an annotation's identity: its own `key`, unless the same labels came in before with other concepts."""
        entries = self._answers.get(subject)
        if not entries or not read.sources or any(entry.answer_key == key for entry in entries):
            return key
        if meaning(read.sources) != (read.outcome, read.concepts):  # the file states its concepts apart
            return key
        answers = [each for each in map(decoded, entries) if each.imported and each.curator == curator]
        keys = [each.key for each in answers if self._is_same(each, read.sources)]
        return key if key in keys or not keys else keys[0]

    def _is_same(self, earlier: StoredAnswer, labels: tuple[SourceLabel, ...]) -> bool:
        had = earlier.decision.sources
        return had == labels or (had == _without_ids(labels) and self._was_overlooked(earlier, labels[0]))

    def _was_overlooked(self, earlier: StoredAnswer, label: SourceLabel) -> bool:
        """NLM-Gene's infon for the id was once unknown. It then came in among the extras, which format 1 lacks."""
        if earlier.entries[0].kind != "annotation":
            return any(id_.startswith("NCBIGene:") for id_ in meaning([label])[1])
        return any(f'\\"{label.identifier}\\"' in extra for extra in self._extras)


def _without_ids(labels: Iterable[SourceLabel]) -> tuple[SourceLabel, ...]:
    return tuple([SourceLabel(label.entity_type, "", label.extra) for label in labels])
