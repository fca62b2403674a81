"""PubTator has a title line, an abstract line, and a line a mention."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from wsd_desk.formats import spans
from wsd_desk.formats.extras import Extras, Item, ItemKind
from wsd_desk.formats.source import STRAY_LINE, Lines, SourceFile
from wsd_desk.formats.spans import RawAnnotation
from wsd_desk.records import AnnotatedDocument, Document, SourceLabel

_TEXT = re.compile(r"\ufeff?([^|\t]+)\|([ta])\|")
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=.)")


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for lines in source.records(_opens):
        yield from _record(lines, source)


def _opens(line: str, record: Lines) -> bool:
    """Every line of text opens a record, except the first abstract after a title with the same id."""
    if not (text := _TEXT.match(line)):
        return False
    earlier = ((found[1].strip(), found[2]) for _, each in record if (found := _TEXT.match(each)))
    return text[2] == "t" or list(earlier) != [(text[1].strip(), "t")]


def _record(lines: Lines, source: SourceFile) -> Iterator[AnnotatedDocument]:
    id_, parts, annotations, extras = "", {}, [], Extras("PubTator")
    for number, line in lines:
        document, start, end, quote, kind, identifier, extra, *rest = line.split("\t") + [""] * 6
        if part := _TEXT.match(line):
            id_, parts[part[2]] = part[1].strip(), line[part.end() :]
        elif not line.strip():
            continue
        elif not end:
            source.remark(STRAY_LINE, number, line)
        elif document.strip() != id_:
            source.remark(spans.BAD_SPAN, number, f"no title or abstract of {document} comes before it")
        elif not start.strip().lstrip("-")[:1].isdecimal() and quote:
            extras.items.append(Item(ItemKind.RELATION, line.partition("\t")[2], concepts=[end, quote]))
        else:
            try:
                span = int(start), int(end)
            except ValueError:
                source.remark(spans.BAD_SPAN, number, f"{start} and {end} are not offsets")
            else:
                if any(rest):
                    source.remark(
                        "Columns after PubTator's seventh, left out", number, " ".join(rest).strip()
                    )
                annotations.append(
                    RawAnnotation((span,), quote, SourceLabel(kind, identifier, extra), number)
                )
    if not parts:
        return
    title, abstract = parts.get("t", ""), parts.get("a", "")
    texts = [title or abstract]
    if abstract and "t" in parts:  # some producers leave a space after the title and do not count it
        texts = [f"{title} {abstract}", f"{title.rstrip()} {abstract}", title + abstract]
    text, annotations = spans.best_reading(texts, annotations)
    title_end = len(title if text.startswith(f"{title} ") else title.rstrip())
    for found in source.citation(Document(text, id_, title_end), lines[0][0]):
        yield spans.annotated(found.document, annotations, source, extras)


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
