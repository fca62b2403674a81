"""Documents are made to fit a format. What it cannot hold is refused or counted, never lost in silence."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from wsd_desk.errors import DeskError
from wsd_desk.files.report import Report
from wsd_desk.formats import extras
from wsd_desk.formats.identifiers import labels_of
from wsd_desk.formats.registry import FORMATS, WRITERS, Holds
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, SourceLabel

MAX_ID_LENGTH = 50
_MARKS = ("any", "all", "none")


class NeedsSimplifying(DeskError):
    """A format cannot hold something, and the export would go through with `simplify`."""

    def __init__(self, document: Document, title: str, what: str, remedy: str) -> None:
        super().__init__(
            f"Document {document.id}: {title} cannot hold {what}. Choose JSONL, or simplify the export to {remedy}."
        )


class Fitting:
    """With `simplify`, a character that cannot be held becomes a space and a discontinuous mention is left out.

    A format's module may have `spelled(concept)`, for ids that no corpus has spelled,
    `fit_label(label, remark)` and `fit_document(annotated, remark)`.
    """

    def __init__(self, name: str, report: Report, simplify: bool = False) -> None:
        self._writer, self._title = WRITERS[name], FORMATS[name].title
        self._spelled = getattr(FORMATS[name].code, "spelled", None)
        self._fit_label = getattr(FORMATS[name].code, "fit_label", None)
        self._fit_document = getattr(FORMATS[name].code, "fit_document", None)
        self._report, self._simplify = report, simplify
        self._forbidden = re.compile(self._writer.forbidden or "(?!)")
        self._fit_as_they_are: set[tuple[SourceLabel, ...]] = set()
        self._ids: dict[str, str] = {}  # by the id that each stands for
        self._uses: dict[str, int] = {}

    def fit(self, documents: Iterable[AnnotatedDocument]) -> Iterator[AnnotatedDocument]:
        """Yield the documents exactly as they will be written."""
        holds, family = self._writer.holds, self._writer.family
        for annotated in documents:
            answers = [fitted for answer in annotated.answers if (fitted := self._answer(answer))]
            remark = partial(self._remark, annotated.document)
            carried = extras.fit(annotated.extras, answers, family, remark) if annotated.extras else ()
            if holds is Holds.DECISIONS:
                yield replace(annotated, extras=())
                continue
            if not answers and holds is Holds.SENSES:
                continue
            document = annotated.document
            text, name = self._text(document, answers), self._id(document)
            if (text, name) != (document.text, document.id):
                document = Document(text, name, document.title_end, document.metadata)
                answers = [Answer(replace(a.mention, document=document), a.decision) for a in answers]
            finished = annotated.finished and len(answers) == sum(
                answer.decision.outcome in _MARKS for answer in annotated.answers
            )
            fitted_document = AnnotatedDocument(
                document, tuple(answers), carried, finished, annotated.scope, annotated.split
            )
            if self._fit_document:
                fitted_document = self._fit_document(fitted_document, remark)
            yield fitted_document

    def _remark(self, document: Document, kind: str, detail: str = "") -> None:
        self._report.remark(kind, f"document {document.id}", detail=detail)

    def _answer(self, answer: Answer) -> Answer | None:
        mention, decision, writer = answer.mention, answer.decision, self._writer
        if writer.holds is Holds.DECISIONS:
            return answer
        if decision.outcome not in _MARKS:
            lacks = f"Mentions decided as {decision.outcome}"
        elif writer.holds is Holds.SENSES and len(decision.concepts) != 1:
            lacks = "Mentions with no concept or several"
        elif len(mention.spans) > 1 and not writer.discontinuous:
            if not self._simplify:
                what = f"the discontinuous mention “{mention.text}” at character {mention.start}"
                raise NeedsSimplifying(mention.document, self._title, what, "leave such mentions out")
            lacks = "Discontinuous mentions"
        elif writer.holds is Holds.SENSES:
            term = " ".join((mention.term or mention.text).split()) or "_"
            return answer if term == mention.term else Answer(replace(mention, term=term), decision)
        else:
            labelled = self._labelled(decision, mention.document)
            return answer if labelled is decision else Answer(mention, labelled)
        self._remark(mention.document, f"{lacks}, which {self._title} cannot hold", f"at {mention.start}")
        return None

    def _labelled(self, decision: Decision, document: Document) -> Decision:
        labels = labels_of(decision)
        if labels not in self._fit_as_they_are:  # most have been seen before
            remarks = self._report.counts.total()
            given, labels = labels, tuple([self._label(label, document) for label in labels])
            if labels == given and remarks == self._report.counts.total():
                self._fit_as_they_are.add(labels)
        if not decision.sources and (spelled := self._spelled):
            labels = tuple([replace(label, identifier=spelled(label.identifier)) for label in labels])
        words = decision.curator, decision.note, *decision.names
        if labels == decision.sources and not self._forbidden.search("".join(words)):
            return decision
        curator, note, *names = (self._forbidden.sub(" ", word) for word in words)
        return replace(decision, sources=labels, curator=curator, note=note, names=tuple(names))

    def _label(self, label: SourceLabel, document: Document) -> SourceLabel:
        kind, identifier, extra = label.entity_type, label.identifier, label.extra
        whole = kind + identifier + extra
        if not whole.isprintable():
            patterns = "|".join(filter(None, (self._writer.forbidden, self._writer.forbidden_in_mention)))
            if patterns and (found := re.search(patterns, whole)):
                self._refuse(document, found[0], f"in the label {whole!r}")
                label = SourceLabel(*(re.sub(patterns, " ", part) for part in (kind, identifier, extra)))
        return self._fit_label(label, partial(self._remark, document)) if self._fit_label else label

    def _text(self, document: Document, answers: list[Answer]) -> str:
        text = document.text
        places = [found.start() for found in self._forbidden.finditer(text)] if self._writer.forbidden else []
        if self._writer.forbidden_in_mention:
            pattern = re.compile(self._writer.forbidden_in_mention)
            spans = (span for a in answers if a.mention.text.isspace() for span in a.mention.spans)
            places += [found.start() for span in spans for found in pattern.finditer(text, *span)]
        if not places:
            return text
        self._refuse(document, text[places[0]], f"at character {places[0]}")
        characters = list(text)
        for place in places:
            characters[place] = " "
        return "".join(characters)

    def _refuse(self, document: Document, character: str, place: str) -> None:
        name = {"\n": "a line break", "\r": "a line break", "\t": "a tab"}.get(character, "the character")
        what = f"{name} (U+{ord(character):04X}) {place}"
        if not self._simplify:
            raise NeedsSimplifying(document, self._title, what, "write a space in its place")
        self._remark(document, "Documents in which characters became spaces", what)

    def _id(self, document: Document) -> str:
        if self._writer.holds is Holds.SENSES:
            name = document.id
            if not (name.isascii() and name.isdecimal()):  # too long to be taken for a PMID
                name = str(10**12 + int(hashlib.sha256(name.encode()).hexdigest(), 16) % 10**12)
        elif not (name := self._ids.get(document.id, "")):
            name = self._unique(re.sub(r"[^\w.:/-]", "_", document.id)[:MAX_ID_LENGTH] or "document")
            self._ids[document.id] = name
        if name != document.id:
            self._remark(document, "Document ids changed to suit the format", f"now {name}")
        return name

    def _unique(self, wanted: str) -> str:
        """Keep apart two ids that the format would spell alike."""
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted}_{self._uses[wanted]}"
        self._uses[name] = 1
        return name
