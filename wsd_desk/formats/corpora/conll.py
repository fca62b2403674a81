"""CoNLL has a line a token: its text, its offsets, its concept and, last, its BIO tag."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from wsd_desk.formats.identifiers import ENTITY_TYPE, NO_CONCEPT
from wsd_desk.records import AnnotatedDocument, Answer, SourceLabel, Span

DOCUMENT_START = "-DOCSTART- -X- O O"  # spaCy's converter knows it only letter for letter

_OUTSIDE = "_\tO"
_TOKEN = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*|\S")
_IN_A_WORD = re.compile(r"(?<=[^\W_]|[\u0300-\u036f])(?:[^\W_]|[\u0300-\u036f])")
_SENTENCE_END = re.compile(r"[.?!][\"'”’)\]]*\s+(?=[A-Z(\[])|\n\s*\n\s*")
_Tagged = tuple[Span, str, str]  # a mention's span, concept and type


def fit_label(label: SourceLabel, remark: Callable[[str, str], None]) -> SourceLabel:
    """Readers split a line at any white space, so no cell may hold some."""
    kind = "_".join(label.entity_type.split()) or ENTITY_TYPE
    if kind != label.entity_type:
        remark("Entity types rewritten as one word", f"{label.entity_type} as {kind}")
    if label.extra:
        remark("Lists of a composite mention's parts left out", label.extra)
    return SourceLabel(kind, "_".join(label.identifier.split()) or NO_CONCEPT)


def fit_document(annotated: AnnotatedDocument, remark: Callable[[str, str], None]) -> AnnotatedDocument:
    """A token has one tag. Of mentions that overlap, the longest is kept, and of those the first."""
    text, kept, lost = annotated.document.text, list[Answer](), list[Answer]()
    taken = bytearray(len(text))
    for answer in sorted(annotated.answers, key=lambda a: (a.mention.start - a.mention.end, a.mention.start)):
        mention = answer.mention
        start, end = mention.start, mention.end
        if len(mention.spans) > 1:
            kind = "Discontinuous mentions"
        elif text[start:end].isspace():
            kind = "Mentions of white space alone"
        elif 1 in taken[start:end]:
            kind = "Mentions that overlap a longer one" if 0 in taken[start:end] else "Nested mentions"
        else:
            taken[start:end] = b"\1" * (end - start)
            kept.append(answer)
            if _IN_A_WORD.match(text, start) or _IN_A_WORD.match(text, end):
                remark("Mentions that start or end inside a word, which is cut in two there", _place(answer))
            continue
        lost.append(answer)
        remark(f"{kind}, which CoNLL cannot hold", _place(answer))
    gaps = any(0 in taken[start:end] for answer in lost for start, end in answer.mention.spans)
    kept.sort(key=lambda answer: answer.mention.start)
    return replace(annotated, answers=tuple(kept), finished=annotated.finished and not gaps)


def _place(answer: Answer) -> str:
    return f"“{answer.mention.text}” at {answer.mention.start}"


def write(documents: Iterable[AnnotatedDocument], path: Path) -> None:
    """Each answer must have one span that overlaps no other, in reading order."""
    with path.open("w", encoding="utf-8", newline="") as file:
        for annotated in documents:
            file.write(f"{DOCUMENT_START}\n\n{''.join(_lines(annotated))}\n")


def _tagged(annotated: AnnotatedDocument) -> Iterator[_Tagged]:
    """Yield each mention without the white space at its ends. Alternative concepts are joined by `;`."""
    for answer in annotated.answers:
        written, labels = answer.mention.text, answer.decision.sources
        start = answer.mention.end - len(written.lstrip())
        concepts = ";".join(dict.fromkeys([label.identifier for label in labels]))
        yield (start, start + len(written.strip())), concepts, labels[0].entity_type


def _lines(annotated: AnnotatedDocument) -> Iterator[str]:
    """An empty line parts sentences, but never the tokens of a mention."""
    document = annotated.document
    text = document.text
    sentences = {found.end() for found in _SENTENCE_END.finditer(text)}
    if document.title_end and text[document.title_end : document.title_end + 1].isspace():
        sentences.add(document.title_end + 1)
    sentences.discard(len(text) - len(text.lstrip()))
    mentions = {span: rest for span, *rest in _tagged(annotated)}
    for piece in pairwise([0, *(at for span in mentions for at in span), len(text)]):
        first = rest = _OUTSIDE
        if label := mentions.get(piece):
            first, rest = "{}\tB-{}".format(*label), "{}\tI-{}".format(*label)
        for token in _TOKEN.finditer(text, *piece):
            start, end = token.span()
            if start in sentences and (not label or start == piece[0]):
                yield "\n"
            yield f"{token[0]}\t{start}\t{end}\t{first}\n"
            first = rest


def facts(annotated: AnnotatedDocument) -> Iterator[tuple[str, object]]:
    return _facts("".join(annotated.document.text.split()), _tagged(annotated))


def written_facts(path: Path) -> Iterator[tuple[str, object]]:
    tokens: list[str] = []
    mentions: list[_Tagged] = []
    with path.open(encoding="utf-8", newline="\n") as file:
        next(file)
        for line in file:
            if len(cells := line.split()) == 5:
                token, start, end, concept, tag = cells
                tokens.append(token)
                if tag != "O":
                    first = mentions.pop()[0][0] if tag[0] == "I" else int(start)
                    mentions.append(((first, int(end)), concept, tag[2:]))
            elif cells:
                yield from _facts("".join(tokens), mentions)
                tokens, mentions = [], []
    yield from _facts("".join(tokens), mentions)


def _facts(characters: str, mentions: Iterable[_Tagged]) -> Iterator[tuple[str, object]]:
    """The file has no ids, so a document goes by its first characters."""
    yield f"“{characters[:30]}…”", (characters, *mentions)
