"""MSH WSD has `benchmark_mesh.txt` with each term's senses, and a file of marked citations a term."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from wsd_desk.errors import DeskError
from wsd_desk.files import streams, xml
from wsd_desk.files.names import file_name, percent_encoded
from wsd_desk.formats.identifiers import normalised
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.phrases import counted
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId, Decision, Document, Mention

_INDEX = "benchmark_mesh.txt"
_ENDING = "_pmids_tagged"
_ROW = re.compile(r'\s*(\d+)\s*,\s*"(.*)"\s*,\s*M(\d{1,4})\s*')
_MARKED = re.compile(r"<e>((?:[^<]++|<(?!/?e>))++)</e>")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "&#10;", "\r": "&#13;", "\0": "&#0;"}
_PLAIN = {escape: character for character, escape in _ESCAPES.items()} | {"&quot;": '"', "&apos;": "'"}
_ESCAPED = re.compile("|".join(_PLAIN))


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    term = unquote(source.stem.removesuffix(_ENDING))
    index = source.beside(_INDEX)
    senses = _listed(streams.read_text(index, source.report.muted())).get(term, ()) if index else ()
    # The published corpus is UTF-8 with a few broken bytes, so Windows-1252 is not among its encodings.
    lines = streams.lines(source.path, source.progress, source.report, encodings=streams.UNICODE)
    for number, line in enumerate(lines, 1):
        if line[:9].upper() == "@RELATION":
            senses = _senses(source, senses, line[9:].strip(" \t'\""))
        elif line.strip() and not line.lstrip().startswith(("@", "%")):
            yield from _row(source, number, line, term, senses)


@lru_cache(maxsize=1)  # every term's file asks
def _listed(index: str) -> dict[str, tuple[ConceptId, ...]]:
    rows = (line.split("\t") for line in index.split("\n"))
    return {term.strip(): tuple(normalised(c.strip()) for c in senses if c.strip()) for term, *senses in rows}


def _senses(source: SourceFile, listed: tuple[ConceptId, ...], relation: str) -> tuple[ConceptId, ...]:
    named = tuple(map(normalised, relation.split("_")))
    if listed and listed != named and re.fullmatch(r"C\d{7}(_C\d{7})+", relation):
        raise DeskError(f"{source.path}: @RELATION has {relation}, but {_INDEX} has {' '.join(listed)}.")
    return listed or named


def _row(
    source: SourceFile, number: int, line: str, term: str, senses: tuple[ConceptId, ...]
) -> Iterator[AnnotatedDocument]:
    row = _ROW.fullmatch(line)
    parts = [_ESCAPED.sub(lambda e: _PLAIN[e[0]], part) for part in _MARKED.split(row[2])] if row else []
    if not row:
        source.remark(BAD_RECORD, number, 'not of the form PMID,"text",M1')
    elif len(parts) < 3:
        source.remark(BAD_RECORD, number, "no term is marked with <e>")
    elif not 1 <= int(row[3]) <= len(senses):
        source.remark(BAD_RECORD, number, f"M{row[3]}, but the term has {counted(len(senses), 'sense')}")
    else:
        if len(parts) > 3:
            source.remark("Records with several marked terms, of which the first was kept", number)
        span = len(parts[0]), len(parts[0]) + len(parts[1])
        document = Document("".join(parts), row[1])
        mention = Mention(document, (span,), term, tuple(dict.fromkeys(senses)), "imported")
        decision = Decision("any", (senses[int(row[3]) - 1],), how="imported")
        yield AnnotatedDocument(document, (Answer(mention, decision),))


def write(documents: Iterable[AnnotatedDocument], folder: Path) -> None:
    """Each answer must have one span and one concept, and each document a numeric id."""
    terms: dict[str, tuple[dict[ConceptId, int], list[Answer]]] = {}
    for annotated in documents:
        for answer in annotated.answers:
            senses, answers = terms.setdefault(answer.mention.term, ({}, []))
            for concept in (*answer.mention.candidates, *answer.decision.concepts):
                senses.setdefault(concept, len(senses) + 1)
            answers.append(answer)
    folder.mkdir()
    taken: set[str] = set()
    with (folder / _INDEX).open("w", encoding="utf-8", newline="") as index:
        for term, (senses, answers) in sorted(terms.items()):
            index.write("\t".join([term, *senses]) + "\n")
            with (folder / _free_name(term, taken)).open("x", encoding="utf-8", newline="") as file:
                file.write(
                    f"@RELATION {'_'.join(senses)}\n\n@ATTRIBUTE PMID integer\n@ATTRIBUTE citation string\n"
                    f"@ATTRIBUTE class {{{', '.join(f'M{n}' for n in senses.values())}}}\n\n@DATA\n"
                )
                file.writelines(_line(a.mention, senses[a.decision.concepts[0]]) for a in answers)


def _free_name(term: str, taken: set[str]) -> str:
    """`CA` and `Ca` would be one file on Windows and macOS, so the second is percent-encoded."""
    name = file_name(term)
    if name.casefold() in taken:
        name = percent_encoded(term)
    taken.add(name.casefold())
    return f"{name}{_ENDING}.arff"


def _line(mention: Mention, sense: int) -> str:
    text = mention.document.text
    pieces = text[: mention.start], mention.text, text[mention.end :]
    before, term, after = (xml.escaped(piece, _ESCAPES) for piece in pieces)
    return f'{mention.document.id},"{before}<e>{term}</e>{after}",M{sense}\n'
