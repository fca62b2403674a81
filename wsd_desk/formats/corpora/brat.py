"""brat's stand-off files: a `.txt` and an `.ann` a document, with N lines for concepts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from wsd_desk.files import streams
from wsd_desk.files.names import file_name
from wsd_desk.formats import spans
from wsd_desk.formats.citations.plain_text import title_end
from wsd_desk.formats.identifiers import ENTITY_TYPE, concepts_of, prefixed
from wsd_desk.formats.source import BAD_RECORD, STRAY_LINE, Source
from wsd_desk.formats.spans import Claim
from wsd_desk.records import AnnotatedDocument, Answer, Document, SourceLabel

_SPAN = re.compile(r"(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*) *")
_LINK = re.compile(r"(\S+) (\S+) ?(.*)")
_LEFT_OUT = {"R": spans.RELATIONS, "*": spans.RELATIONS, "E": "Events left out"}
_LEFT_OUT |= dict.fromkeys("AM", "Attributes left out")
_VERBATIM = "SourceId"  # a note that holds an id string which brat's `DB:ID` cannot
_PARTS = "Parts"  # a note for PubTator's seventh column
_REFERENCE = re.compile(r"[A-Za-z0-9_-]+:\S+")
_BREAKS = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029\t]")


def read(source: Source) -> Iterator[AnnotatedDocument]:
    path = source.beside(f"{source.stem}.txt")
    if path is None:
        source.remark(BAD_RECORD, detail=f"{source.stem}.txt is not beside it")
        return
    text = streams.read_text(path, source.report, newline="")
    claims = list(_claims(source))
    # Offsets may have been counted before the line ends changed, or with a byte order mark.
    unix = text.replace("\r\n", "\n")
    texts = [text, unix, f"\ufeff{text}", unix.replace("\n", "\r\n")]
    text, claims = spans.best_reading(list(dict.fromkeys(texts)), claims)
    for found in source.citation(Document(text, unquote(source.stem), title_end(text)), 0):
        yield spans.annotated(found.document, claims, source)


def _claims(source: Source) -> Iterator[Claim]:
    marked: dict[str, Claim] = {}
    linked: dict[str, list[tuple[int, str, str]]] = defaultdict(list)  # by target: line, kind, value
    for number, line in enumerate(streams.read_text(source.path, source.report).split("\n"), 1):
        name, body, quote = [*line.split("\t", 2), "", ""][:3]
        kind = name[:1]
        if kind == "T" and (span := _SPAN.fullmatch(body)) and name not in marked:
            places = tuple((int(start), int(end)) for start, end in map(str.split, span[2].split(";")))
            marked[name] = Claim(places, quote, SourceLabel(span[1]), number)
        elif kind in ("N", "#") and (link := _LINK.fullmatch(body)):
            linked[link[2]].append(
                (number, "N", link[3].strip()) if kind == "N" else (number, link[1], quote)
            )
        elif kind in _LEFT_OUT and body:
            source.remark(_LEFT_OUT[kind], number)
        elif line.strip():
            source.remark(spans.BAD_SPAN if kind == "T" else STRAY_LINE, number, line)
    for name, claim in marked.items():
        yield from _labelled(claim, linked.pop(name, []))
    for number, _, _ in sorted(link for links in linked.values() for link in links):
        source.remark("Notes and normalisations of anything but a span, left out", number)


def _labelled(claim: Claim, links: list[tuple[int, str, str]]) -> Iterator[Claim]:
    values = defaultdict(list)
    for _, kind, value in links:
        values[kind if kind in ("N", _VERBATIM, _PARTS) else "note"].append(value)
    note, extra = " ".join(values["note"]), "".join(values[_PARTS])
    for identifier in values[_VERBATIM] or values["N"] or [""]:
        label = SourceLabel(claim.label.entity_type, identifier, extra)
        yield Claim(claim.spans, claim.quote, label, claim.line, note=note)


spelled = prefixed


def fit_label(label: SourceLabel, remark: Callable[[str, str], None]) -> SourceLabel:
    if label.entity_type.split() == [label.entity_type]:
        return label
    remark("Entity types rewritten as one word", label.entity_type)
    return replace(label, entity_type="_".join(label.entity_type.split()) or ENTITY_TYPE)


def write(documents: Iterable[AnnotatedDocument], folder: Path) -> None:
    """Ids must be unique whatever their case, and labels in `sources`, with types of one word."""
    folder.mkdir()
    types: set[str] = set()
    databases: set[str] = set()
    for annotated in documents:
        name = file_name(annotated.document.id)
        lines = _lines(annotated.answers, types, databases)
        (folder / f"{name}.txt").write_bytes(annotated.document.text.encode())
        (folder / f"{name}.ann").write_bytes("".join(lines).encode())
    entities = "".join(f"{kind}\n" for kind in sorted(types))
    links = "".join(
        f"{name}\t<URL>:{_address(name)}, <URLBASE>:{_address(name)}%s\n" for name in sorted(databases)
    )
    for name, content in {
        "annotation": f"[entities]\n{entities}\n[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, "
        "<OVL-TYPE>:<ANY>\n\n[events]\n\n[attributes]\n",
        "visual": "[labels]\n\n[drawing]\nSPAN_DEFAULT\tfgColor:black, bgColor:lightblue, borderColor:darken\n",
        "tools": f"[options]\nSentences\tsplitter:newline\n\n[normalization]\n{links}",
    }.items():
        (folder / f"{name}.conf").write_bytes(content.encode())


def _address(database: str) -> str:
    if database == "UMLS":
        return "https://uts.nlm.nih.gov/uts/umls/concept/"
    return f"https://bioregistry.io/{database.lower()}:"


def _lines(answers: Iterable[Answer], types: set[str], databases: set[str]) -> Iterator[str]:
    """N lines have brat's `DB:ID`. Where that is not the label's own id string, a note keeps the string."""
    links = 0
    labelled = ((answer, label) for answer in answers for label in answer.decision.sources)
    for number, (answer, label) in enumerate(labelled, 1):
        mention, decision = answer.mention, answer.decision
        types.add(label.entity_type)
        places = ";".join([f"{start} {end}" for start, end in mention.spans])
        yield f"T{number}\t{label.entity_type} {places}\t{_BREAKS.sub(' ', mention.text)}\n"
        references = _references(label)
        names = decision.names if len(decision.names) == len(references) else ()
        for at, reference in enumerate(references):
            databases.add(reference.partition(":")[0])
            name = _BREAKS.sub(" ", (names and names[at]) or mention.text)
            yield f"N{(links := links + 1)}\tReference T{number} {reference}\t{name}\n"
        notes = (
            [(_VERBATIM, label.identifier)] if references != [label.identifier] and label.identifier else []
        )
        notes += [note for note in ((_PARTS, label.extra), ("AnnotatorNotes", decision.note)) if note[1]]
        for kind, note in notes:
            yield f"#{(links := links + 1)}\t{kind} T{number}\t{_BREAKS.sub(' ', note)}\n"


@lru_cache(maxsize=1 << 14)
def _references(label: SourceLabel) -> list[str]:
    concepts = map(prefixed, concepts_of(label.identifier, label.entity_type))
    return list(filter(_REFERENCE.fullmatch, (id_ if ":" in id_ else f"ID:{id_}" for id_ in concepts)))
