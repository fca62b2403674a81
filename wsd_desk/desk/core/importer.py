"""Each document of an import is turned into entries here, with what is new to the project counted."""

from __future__ import annotations

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain

from wsd_desk.desk.core.licence import pseudonyms
from wsd_desk.desk.core.proposals import Proposals
from wsd_desk.desk.core.recleaned import HeldCitations
from wsd_desk.desk.core.recurring import EarlierImports, Repeats
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.highlights import scope_text
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.predictions import StatedPrediction, stated
from wsd_desk.formats.stated import EVERY_CONCEPT, SPLITS
from wsd_desk.iterables import grouped
from wsd_desk.phrases import counted
from wsd_desk.project.answers import (
    answer_value,
    curator_key,
    decoded,
    identity,
    is_same_import,
)
from wsd_desk.project.batches import Batch
from wsd_desk.project.entries import (
    ANSWERS,
    DocumentLog,
    Entry,
    spans_subject,
    subject_spans,
)
from wsd_desk.project.gold import counting
from wsd_desk.project.marks import WHOLE_CORPUS
from wsd_desk.project.statements import STATEMENT, Repeat, Statement, own_split, statements_by_import
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId, Document, Mention

NO_SPLIT = "none"
_READ_OTHERWISE = (
    "Annotations whose ids an earlier import read otherwise, left so until that import is removed"
)


@dataclass
class Imported:
    """This records what an import did."""

    name: str
    report: Report
    documents: int = 0
    known_documents: int = 0
    decisions: int = 0
    known_decisions: int = 0
    overruled_decisions: int = 0
    disputes: int = 0
    proposals: int = 0
    unchecked: int = 0
    annotations_left_out: int = 0
    unknown_concepts: set[ConceptId] = field(default_factory=set)
    unfinished: int = 0
    """This counts the documents whose files say that they may leave mentions unmarked."""
    splits: Counter[str] = field(default_factory=Counter)
    """This counts the documents that came in as train, dev and test."""
    first: str = ""
    """This is the hash of the first document read."""

    def lines(self, places: int = 5) -> list[str]:
        """Return the summary, with so many places for each kind of remark."""
        added = counted(self.documents, "document")
        if self.decisions:
            added += f" and {counted(self.decisions, 'decision')}"
        if self.proposals:
            added += f" and {counted(self.proposals, 'proposal')}"
        notes = [
            (self.unchecked, "Marks that no person checked, taken as proposals"),
            (self.known_documents, "Documents that the project already had"),
            (self.known_decisions, "Decisions that the project already had"),
            (self.overruled_decisions, "Of those, corrected or removed here, and left so"),
            (
                self.annotations_left_out,
                "Only the text came in. Import as gold, as proposals or as a curator's work to keep annotations",
            ),
            (self.unfinished, "Documents not marked for every concept, whose gaps teach nothing"),
            (len(self.unknown_concepts), "Concept ids that the vocabulary lacks, kept as they are"),
        ]
        lines = [f"Imported {added} from {self.name}.", *(f"{text}: {n:,}" for n, text in notes if n)]
        if self.splits:
            lines[0] += f" Split: {', '.join(f'{s} {self.splits[s]:,}' for s in SPLITS if self.splits[s])}."
        return lines + self.report.lines(places)


class Importer:
    """This writes one import's documents into its batch, and counts them in `result`."""

    def __init__(
        self,
        desk: Desk,
        writing: Batch,
        result: Imported,
        as_gold: bool,
        curator: str,
        system: str,
        split: str | None,
    ) -> None:
        self._split = split and split.lower()
        self.system, self.proposals = system, Proposals(desk, result.report, result.name)
        self._unmarked: list[str] = []  # the hashes of a corpus's documents in which nothing is marked
        self._scope = scope_text(desk) if desk.settings.highlights.every_concept else ""
        self.desk, self.writing, self.result, self.as_gold = desk, writing, result, as_gold
        self.curator = desk.curator_named(curator)
        self._known = pseudonyms(desk)
        """The project's own export names its curators by these pseudonyms."""
        self.digest = 0
        """This sums the hashes of all that the import brings, so it does not depend on their order."""
        self.release = desk.release
        self._repeats = Repeats()
        self._held = HeldCitations(desk.project, result.report, result.name)
        self._texts_with = lru_cache(1 << 12)(
            lambda id_: {log.document.hash for log in desk.project.with_id(id_) if log.present}
        )
        self._resolve = lru_cache(1 << 14)(desk.resolve)
        self._term = lru_cache(1 << 16)(
            lambda text: (desk.vocabulary.term(text), desk.vocabulary.senses(text))
        )
        if curator:
            writing.add(None, [writing.entry("curator", curator_key(curator), self.curator)])

    def add_tagged(self, tagged: Iterable[Document | StatedPrediction]) -> None:
        """Add a tagger's output. What it says of texts that it does not hold waits until all the files are read."""
        document: Document | None = None
        claims, loose, hashes = list[StatedPrediction](), list[StatedPrediction](), defaultdict(set)
        for each in chain(tagged, [None]):
            if isinstance(each, StatedPrediction):
                (claims if each.hash else loose).append(each)
                continue
            if document:
                self.add(AnnotatedDocument(document), claims)
                hashes[document.id].add(document.hash)
            document, claims = each, []
        self.writing.flush()
        project = self.desk.project
        for name, claims in grouped((claim.document, claim) for claim in loose).items():
            known = [
                log.document
                for log in project.with_id(name)
                if log.present or log.document.hash in hashes[name]
            ]
            if not known:
                kind = "Proposals about documents that the project lacks"
                self.result.report.remark(kind, claims[0].file, claims[0].line, name)
            for document in known:  # benchmarks hold several texts under one PMID
                self.add(
                    AnnotatedDocument(document), [c for c in claims if not known[1:] or c.fits(document.text)]
                )
        if not self.proposals.mentions:
            problem = f"{self.result.name}: has no proposals. Output without texts needs their files, too."
            raise DeskError("\n".join([problem, *self.result.report.lines()]))

    def finish(self) -> None:
        """A corpus's documents without a mark are finished too, unless the files had no annotations at all."""
        if self.result.decisions or self.result.known_decisions:
            self.writing.flush()
            numbers = filter(None, map(self.desk.project.number, self._unmarked))
            for _, document in self.desk.project.documents(numbers):
                self.writing.add(document, [self.writing.entry("fixed", WHOLE_CORPUS, [])])

    def add(self, annotated: AnnotatedDocument, claims: Sequence[StatedPrediction] = ()) -> None:
        annotated = self._held.as_held(annotated)
        document, result, writing = annotated.document, self.result, self.writing
        result.first = result.first or document.hash
        log = writing.log(document) or DocumentLog(0, document, [])
        entries, statement = [writing.entry("document", "", True)], Statement()
        if self.as_gold or self.curator:
            unchecked = [answer for answer in annotated.answers if answer.decision.how == "suggested"]
            claims = list(stated(unchecked))
            result.unchecked += len(unchecked)
            whole = annotated.finished and self._covers_scope(annotated.scope)
            statement = Statement(annotated.scope * whole, bool(annotated.scope) and not whole)
            result.unfinished += statement.partial
            entries += self._annotations(annotated, whole, EarlierImports(log, writing.id))
        else:
            result.annotations_left_out += len(annotated.answers)
        split = annotated.split if self._split is None else self._split.replace(NO_SPLIT, "")
        repeat = self._repeats.of(annotated, log, writing.id, split)
        if not (repeat and repeat.own_pmid):  # which has a split of its own
            statement = self._with_split(statement, annotated, split, log)
        if any(statement):
            entries.append(writing.entry("extra", STATEMENT, statement.stored()))
        if proposed := self.proposals.value(document, claims):
            entries.append(writing.entry("proposal", self.system, proposed))
        self._write_new(log, document, entries, repeat)

    def _annotations(self, annotated: AnnotatedDocument, whole: bool, earlier: EarlierImports) -> list[Entry]:
        """Make the entries of a document's answers and extras. If it is marked `whole`, they fix its marks too."""
        answers = [answer for answer in annotated.answers if answer.decision.how != "suggested"]
        writing, entries = self.writing, []
        if whole and not (annotated.answers or annotated.scope):
            self._unmarked.append(annotated.document.hash)
        elif whole and not (answers and all(answer.decision.sources for answer in answers)):
            entries.append(writing.entry("fixed", WHOLE_CORPUS, []))
        # Where a file has several curators' answers to a mention, the document's answers come in as theirs.
        named = {(a.mention.spans, a.decision.curator) for a in answers if a.decision.curator}
        doubled = len(named) > len({spans for spans, _ in named})
        doubled |= any(name in self._known for _, name in named)
        entries += [self._annotation(answer, doubled, earlier) for answer in answers]
        return entries + [writing.entry("extra", extra.format, extra.content) for extra in annotated.extras]

    def _write_new(
        self, log: DocumentLog, document: Document, entries: list[Entry], repeat: Repeat | None
    ) -> None:
        """Write and count those of a document's entries that this import has not brought already."""
        result, writing = self.result, self.writing
        written = {_content(entry) for entry in log.entries if entry.source == writing.id}
        new = {content: entry for entry in entries if (content := _content(entry)) not in written}
        if not log.present:
            result.documents += 1
            self._remark_on_known_id(document)
        elif not written:
            result.known_documents += 1
        elif not new:
            result.report.remark("Documents that appear twice, taken once", result.name, detail=document.id)
        if repeat:
            entry = writing.entry("extra", STATEMENT, Statement(repeat=repeat).stored())
            new[_content(entry)] = entry
        for content in new:
            self.digest += int.from_bytes(
                hashlib.blake2b(repr((document.hash, content)).encode()).digest()[:16]
            )
        self._count(log, [entry for entry in new.values() if entry.kind == "annotation"])
        writing.add(document, list(new.values()))

    def _covers_scope(self, scope: str) -> bool:
        """Tell whether a file that is finished in its scope marks all that this project is to have marked."""
        narrowing = re.match(rf"{EVERY_CONCEPT} \(.*\)", scope)
        if narrowing and self._scope:
            return self._scope.startswith(narrowing[0])
        return not scope or scope.startswith(EVERY_CONCEPT)

    def _with_split(
        self, statement: Statement, annotated: AnnotatedDocument, split: str, log: DocumentLog
    ) -> Statement:
        """A document stays in the split that it first came in, unless the user names another."""
        if not split:
            return statement
        stated = statements_by_import(log.entries)
        earlier = own_split(each for _, each in stated)
        moves = earlier.split not in ("", split)
        if moves and not self._split:
            detail = f"{annotated.document.id} stays in {earlier.split}, and is not in {split}"
            self.result.report.remark("Documents that are in two splits", self.result.name, detail=detail)
            return statement
        self.result.splits[split] += not any(source == self.writing.id for source, _ in stated)
        return statement._replace(split=split, revision=earlier.revision + moves)

    def _count(self, log: DocumentLog, annotations: list[Entry]) -> None:
        """Count which annotations are new to the project, and the disputes that they start."""
        result, subjects = self.result, {entry.subject for entry in annotations}
        if len(subjects) == len(annotations) and not any(entry.kind in ANSWERS for entry in log.entries):
            result.decisions += len(annotations)
            return
        before = after = self.desk.read(log, [])
        had = {answer.key for answer in before.stored_answers()}
        if not had.issuperset(entry.answer_key for entry in annotations):
            after = self.desk.read(log.extended(annotations), [])
        for entry in annotations:
            spans, answer = subject_spans(entry.subject), decoded(entry)
            earlier, now = ((state.stored if (state := each.at(spans)) else ()) for each in (before, after))
            overruled = not any(is_same_import(answer, each) for each in counting(now))
            alike = answer.curator, answer.decision.meaning
            known = (
                overruled
                or answer.key in had
                or any((a.curator, a.decision.meaning) == alike for a in earlier)
            )
            result.known_decisions += known
            result.overruled_decisions += overruled
            result.decisions += not known
        for spans, state in after.states.items():
            if state.status == "disputed" and not ((old := before.at(spans)) and old.status == "disputed"):
                result.disputes += 1
                place = f"{log.document.id}, “{state.mention.text}” at {state.mention.start}"
                result.report.remark("Spans labelled in two ways, left disputed", result.name, detail=place)

    def _remark_on_known_id(self, document: Document) -> None:
        if document.id.isdigit() and self._texts_with(document.id) - {document.hash}:
            kind = "Known PMIDs with a different text, kept as further documents"
            self.result.report.remark(kind, self.result.name, detail=document.id)

    def _annotation(self, answer: Answer, doubled: bool, earlier: EarlierImports) -> Entry:
        mention, read = answer.mention, answer.decision
        as_gold = self.as_gold and not (doubled and read.curator and read.how != "adjudicated")
        curator = self.curator or self._known.get(read.curator, read.curator)
        term, senses = (mention.term, ()) if mention.term and mention.candidates else self._term(mention.text)
        entity_type = mention.entity_type or (read.sources[0].entity_type if read.sources else "")
        candidates = mention.candidates or senses
        mention = Mention(
            mention.document, mention.spans, mention.term or term, candidates, "imported", entity_type
        )
        names: dict[ConceptId, str] = {}
        for position, code in enumerate(read.concepts):
            if concept := self._resolve(code, candidates):
                names[concept.id] = concept.name
            else:
                if self.desk.current_id(code) == code:  # else it is read as its successor
                    self.result.unknown_concepts.add(code)
                names[code] = "".join(read.names[position : position + 1])
        subject = spans_subject(mention.spans)
        own = identity(mention.document.hash, subject, None if as_gold else curator, read)
        key = earlier.identity(own, subject, None if as_gold else curator_key(curator), read)
        if key != own:
            place = f"{mention.document.id}, “{mention.text}” at {mention.start}"
            self.result.report.remark(_READ_OTHERWISE, self.result.name, detail=place)
        decision = replace(
            read,
            concepts=tuple(names),
            names=tuple(names.values()),
            curator=curator,
            how="adjudicated" if as_gold else "imported",
            when=read.when or self.writing.at,
            suggested="",
            queue="",
            release=self.release,
            id=key,
        )
        value = answer_value(mention, decision, identity=key)
        if read.curator in self._known:
            value["returned"] = True  # it was made here, so it does not show that others annotated elsewhere
        return self.writing.entry("annotation", subject, value, f"{self.writing.id} {key}")


def _content(entry: Entry) -> tuple[str, str, str | None]:
    return entry.kind, entry.subject, entry.answer_key if entry.kind == "annotation" else entry.json
