"""Bringing documents, and any annotations, into a project. An import adds everything or nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from wsd_desk import formats
from wsd_desk.desk.desk import Desk
from wsd_desk.formats import Report
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project.batches import Batch, batch
from wsd_desk.project.entries import Entry, Kind, heads, new_id, spans_subject
from wsd_desk.project.state import HIDDEN, decision_of, decision_value, mention_value
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId, Decision, Mention


@dataclass
class Imported:
    """What an import did."""

    name: str
    report: Report
    documents: int = 0
    known_documents: int = 0
    decisions: int = 0
    known_decisions: int = 0
    replaced_decisions: int = 0
    annotations_left_out: int = 0
    unknown_concepts: set[ConceptId] = field(default_factory=set)
    first: str = ""
    """The hash of the first document read."""

    def lines(self) -> list[str]:
        added = counted(self.documents, "document")
        if self.decisions:
            added += f" and {counted(self.decisions, 'decision')}"
        notes = [
            (self.known_documents, "Documents that the project already had"),
            (self.known_decisions, "Decisions that the project already had"),
            (self.replaced_decisions, "Earlier decisions that were replaced"),
            (
                self.annotations_left_out,
                "Only the text came in. Import as gold or as a curator's work to keep annotations",
            ),
            (len(self.unknown_concepts), "Concept ids that the vocabulary lacks, kept as they are"),
        ]
        lines = [f"Imported {added} from {self.name}.", *(f"{text}: {n:,}" for n, text in notes if n)]
        return lines + self.report.lines()


def import_files(
    desk: Desk,
    paths: Sequence[Path | str],
    *,
    as_gold: bool = False,
    curator: str = "",
    progress: Progress = silent,
) -> Imported:
    """Import files or folders in any known format. With neither `as_gold` nor `curator`, only text comes in."""
    report, files = Report(), [Path(path) for path in paths]
    name = (files[0].resolve().name if files else "") + (f" and {len(files) - 1} more" if files[1:] else "")
    documents = (document for path in files for document in formats.read(path, report, progress))
    return import_documents(desk, documents, name, report, as_gold=as_gold, curator=curator)


def import_text(desk: Desk, text: str, *, as_gold: bool = False, curator: str = "") -> Imported:
    """Import pasted text, in any known format."""
    report = Report()
    documents = formats.read_text(text, report)
    return import_documents(desk, documents, "pasted text", report, as_gold=as_gold, curator=curator)


def import_documents(
    desk: Desk,
    documents: Iterable[AnnotatedDocument],
    name: str,
    report: Report | None = None,
    *,
    as_gold: bool = False,
    curator: str = "",
    then: Callable[[], object] = bool,
) -> Imported:
    """Import from any source, as one step of undo with whatever `then` writes."""
    result = Imported(name, report or Report())
    with batch(desk.project, "import", desk.curator) as writing:
        importer = _Importer(desk, writing, result, as_gold, curator.strip())
        for document in documents:
            importer.add(document)
        if result.documents or result.decisions:
            # They stay if the import that first brought them is removed.
            for _, known in desk.project.documents(importer.unchanged):
                writing.add(known, [writing.entry("document", "", True)])
            about = {
                "name": name,
                "when": writing.at,
                "documents": result.documents,
                "decisions": result.decisions,
            }
            with writing.finishing(f"import {name}", about):
                then()
    return result


class _Importer:
    def __init__(self, desk: Desk, writing: Batch, result: Imported, as_gold: bool, curator: str) -> None:
        self.desk = desk
        self.writing = writing
        self.result = result
        self.curator = curator
        self.kind: Kind | None = "verdict" if as_gold else "decision" if curator else None
        self.unchanged: list[int] = []
        self.release = desk.release
        self._meant = lru_cache(1 << 14)(desk.resolve)
        self._term = lru_cache(1 << 16)(
            lambda text: (desk.vocabulary.term(text), desk.vocabulary.senses(text))
        )

    def add(self, annotated: AnnotatedDocument) -> None:
        document, result = annotated.document, self.result
        result.first = result.first or document.hash
        page = self.writing.page(document)
        current = heads(page.entries) if page else []
        entries: list[Entry] = []
        if self.kind:
            by_subject: dict[str, list[Entry]] = {}
            for entry in current:
                by_subject.setdefault(entry.subject, []).append(entry)
            for answer in annotated.answers:
                said = by_subject.setdefault(spans_subject(answer.mention.spans), [])
                new = self._entries(self.kind, answer, said)
                said += new
                entries += new
        else:
            result.annotations_left_out += len(annotated.answers)
        repeated = any(entry.source == self.writing.id for entry in current)
        if not (page and page.present):
            result.documents += 1
            self._remark_on_known_id(annotated)
        elif not repeated:
            result.known_documents += 1
            if not entries:
                self.unchanged.append(page.number)
                return
        elif not entries:
            result.report.remark("Documents that appear twice, taken once", result.name, detail=document.id)
        self.writing.add(
            document, entries if repeated else [self.writing.entry("document", "", True), *entries]
        )

    def _remark_on_known_id(self, annotated: AnnotatedDocument) -> None:
        document = annotated.document
        others = self.desk.project.with_id(document.id) if document.id.isdigit() else []
        if any(other.present and other.document != document for other in others):
            kind = "Known PMIDs with a different text, kept as further documents"
            self.result.report.remark(kind, self.result.name, detail=document.id)

    def _entries(self, kind: Kind, answer: Answer, said: list[Entry]) -> list[Entry]:
        """What to append for one answer, given what stands at its spans."""
        subject = spans_subject(answer.mention.spans)
        owner = self.curator if kind == "decision" else ""
        placed = [entry for entry in said if entry.kind == "mention"]
        mention = self._mention(answer.mention)
        decision = self._decision(kind, answer.decision, mention)
        earlier = [entry for entry in said if entry.kind == kind and entry.owner == owner]
        if any(e.json and decision_of(e.value).meaning == decision.meaning for e in earlier):
            self.result.known_decisions += 1
            return []
        entries = []
        if all(entry.value in (None, HIDDEN) for entry in placed):
            entries.append(self.writing.entry("mention", subject, mention_value(mention), "", _ids(placed)))
        replaced = [entry for entry in earlier if entry.source != self.writing.id]
        if len(replaced) < len(earlier):
            place = f"{mention.document.id}, “{mention.text}” at {mention.start}"
            self.result.report.remark(
                "Spans labelled in two ways, left disputed", self.result.name, detail=place
            )
        self.result.replaced_decisions += any(entry.json for entry in replaced)
        self.result.decisions += 1
        settles = [
            e.value["decision"]["id"] for e in said if kind == "verdict" and e.kind == "decision" and e.json
        ]
        value = decision_value(mention, decision, settles)
        return [*entries, self.writing.entry(kind, subject, value, owner, _ids(replaced))]

    def _mention(self, mention: Mention) -> Mention:
        term, senses = (mention.term, ()) if mention.term and mention.candidates else self._term(mention.text)
        return Mention(
            mention.document, mention.spans, mention.term or term, mention.candidates or senses, "imported"
        )

    def _decision(self, kind: Kind, read: Decision, mention: Mention) -> Decision:
        names: dict[ConceptId, str] = {}
        for position, code in enumerate(read.concepts):
            concept = self._meant(code, mention.candidates)
            if concept is None:
                self.result.unknown_concepts.add(code)
                names[code] = "".join(read.names[position : position + 1])
            else:
                names[concept.id] = concept.name
        return replace(
            read,
            concepts=tuple(names),
            names=tuple(names.values()),
            curator=self.curator or read.curator,
            how="adjudicated" if kind == "verdict" else "imported",
            when=read.when or self.writing.at,
            suggested="",
            queue="",
            release=self.release,
            id=new_id(),
        )


def _ids(entries: list[Entry]) -> str:
    return " ".join(entry.id for entry in entries)
