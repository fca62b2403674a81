"""PubTator has a title line, an abstract line, and a line a mention."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wsd_desk.formats import spans
from wsd_desk.formats.extras import Extras, Item, ItemKind
from wsd_desk.formats.source import STRAY_LINE, SourceFile
from wsd_desk.formats.spans import RawAnnotation
from wsd_desk.records import AnnotatedDocument, Document, SourceLabel

_TEXT = re.compile(r"\ufeff?([^|\t]+)\|([ta])\|")
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=.)")


@dataclass
class _Record:
    id: str
    line: int
    texts: dict[str, str] = field(default_factory=dict)
    claims: list[RawAnnotation] = field(default_factory=list)
    relations: list[Item] = field(default_factory=list)


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    record, size = _Record("", 0), 0
    for number, line in source.lines():
        if text := _TEXT.match(line):
            if text[1].strip() != record.id or text[2] == "t" or "a" in record.texts:
                yield from _finished(record, source)
                record, size = _Record(text[1].strip(), number), 0
            record.texts[text[2]] = line[text.end() :]
        elif line.strip():
            _annotation(record, line, number, source)
        size = source.check_size(size + len(line), record.line)
    yield from _finished(record, source)


def _annotation(record: _Record, line: str, number: int, source: SourceFile) -> None:
    document, start, end, quote, kind, identifier, extra, *_ = line.split("\t") + [""] * 6
    if not end:
        source.remark(STRAY_LINE, number, line)
    elif document.strip() != record.id:
        source.remark(spans.BAD_SPAN, number, f"no title or abstract of {document} comes before it")
    elif not start.strip().lstrip("-")[:1].isdecimal() and quote:
        fields = line.split("\t")[1:]
        record.relations.append(Item(ItemKind.RELATION, "\t".join(fields), concepts=fields[1:3]))
    else:
        try:
            span = int(start), int(end)
        except ValueError:
            source.remark(spans.BAD_SPAN, number, f"{start} and {end} are not offsets")
        else:
            record.claims.append(RawAnnotation((span,), quote, SourceLabel(kind, identifier, extra), number))


def _finished(record: _Record, source: SourceFile) -> Iterator[AnnotatedDocument]:
    if not record.texts:
        return
    title, abstract = record.texts.get("t", ""), record.texts.get("a", "")
    texts = [title or abstract]
    if abstract and "t" in record.texts:  # some producers leave a space after the title and do not count it
        texts = [f"{title} {abstract}", f"{title.rstrip()} {abstract}", title + abstract]
    text, claims = spans.best_reading(texts, record.claims)
    document = Document(text, record.id, len(title if text.startswith(f"{title} ") else title.rstrip()))
    for found in source.citation(document, record.line):
        yield spans.annotated(found.document, claims, source, Extras("PubTator", record.relations))


def title_and_abstract(document: Document) -> tuple[str, str]:
    """Return two parts that one space joins into the text. With no title, the first sentence stands in."""
    text, end = document.text, document.title_end
    if not end or text[end : end + 1] not in (" ", ""):
        found = _SENTENCE_END.search(text, 1)
        end = found.start() if found else len(text)
    return (text[:end], text[end + 1 :]) if text[end + 1 :] else (text, "")


def write(documents: Iterable[AnnotatedDocument], path: Path) -> None:
    """Each answer must have one span, and its labels in `sources`."""
    with path.open("w", encoding="utf-8", newline="") as file:
        for annotated in documents:
            name = annotated.document.id
            title, abstract = title_and_abstract(annotated.document)
            file.write(f"{name}|t|{title}\n{name}|a|{abstract}\n")
            for answer in annotated.answers:
                mention = answer.mention
                place = f"{name}\t{mention.start}\t{mention.end}\t{mention.text}"
                for label in answer.decision.sources:
                    extra = f"\t{label.extra}" if label.extra else ""
                    file.write(f"{place}\t{label.entity_type}\t{label.identifier}{extra}\n")
            file.writelines(f"{name}\t{item.content}\n" for item in Extras.of(annotated).items)
            file.write("\n")
