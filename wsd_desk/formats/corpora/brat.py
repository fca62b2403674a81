"""brat has a `.txt` and an `.ann` a document, with N lines for concepts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from string import digits
from urllib.parse import unquote

from wsd_desk.files import streams
from wsd_desk.files.names import file_name
from wsd_desk.formats import spans
from wsd_desk.formats.citations.plain_text import title_end
from wsd_desk.formats.extras import Extras, Item, ItemKind
from wsd_desk.formats.identifiers import ENTITY_TYPE, concepts_of, prefixed
from wsd_desk.formats.source import BAD_RECORD, STRAY_LINE, SourceFile
from wsd_desk.formats.spans import RawAnnotation
from wsd_desk.records import AnnotatedDocument, Document, SourceLabel

_SPAN = re.compile(r"(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*) *")
_LINK = re.compile(r"(\S+) (\S+) ?(.*)")
_CARRIED = {
    **dict.fromkeys("R*", ItemKind.RELATION),
    **dict.fromkeys("AM", ItemKind.ATTRIBUTE),
    "E": ItemKind.EVENT,
    "N": ItemKind.NORMALISATION,
    "#": ItemKind.NOTE,
}
_VERBATIM = "SourceId"  # a note that holds an id string which brat's `DB:ID` cannot
_PARTS = "Parts"  # a note for PubTator's seventh column
_REFERENCE = re.compile(r"[A-Za-z0-9_-]+:\S+")
_BREAKS = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029\t]")


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    path = source.beside(f"{source.stem}.txt")
    if path is None:
        source.remark(BAD_RECORD, detail=f"{source.stem}.txt is not beside it")
        return
    text = streams.read_text(path, source.report, newline="")
    extras = Extras("brat")
    annotations = list(_annotations(source, extras.items))
    # Offsets may have been counted before the line ends changed, or with a byte order mark.
    unix = text.replace("\r\n", "\n")
    texts = [text, unix, f"\ufeff{text}", unix.replace("\n", "\r\n")]
    text, annotations = spans.best_reading(list(dict.fromkeys(texts)), annotations)
    for found in source.citation(Document(text, unquote(source.stem), title_end(text)), 0):
        yield spans.annotated(found.document, annotations, source, extras)


def _annotations(source: SourceFile, items: list[Item]) -> Iterator[RawAnnotation]:
    """Yield the spans with their concepts, and add every other line to `items`."""
    marked: dict[str, RawAnnotation] = {}
    links: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))  # by target and kind
    for number, line in enumerate(streams.read_text(source.path, source.report).split("\n"), 1):
        name, body, quote = [*line.split("\t", 2), "", ""][:3]
        kind, link = name[:1], _LINK.fullmatch(body)
        if kind == "T" and (span := _SPAN.fullmatch(body)) and name not in marked:
            places = tuple((int(start), int(end)) for start, end in map(str.split, span[2].split(";")))
            marked[name] = RawAnnotation(places, quote, SourceLabel(span[1]), number, id=name)
        elif link and link[2].startswith("T") and kind == "N":
            links[link[2]]["N"].append(link[3].strip())
        elif link and kind == "#" and link[1] in (_VERBATIM, _PARTS):
            links[link[2]][link[1]].append(quote)
        elif kind in _CARRIED and body.strip():
            items.append(Item(_CARRIED[kind], line, "" if kind == "*" else name, _targets(kind, body)))
            if link and kind == "#":
                links[link[2]]["#"].append(quote)
        elif line.strip():
            source.remark(spans.BAD_SPAN if kind == "T" else STRAY_LINE, number, line)
    for name, raw in marked.items():
        values = links.pop(name, None) or defaultdict(list)
        for at, identifier in enumerate(values[_VERBATIM] or values["N"] or [""]):
            label = SourceLabel(raw.label.entity_type, identifier, "".join(values[_PARTS]))
            yield raw._replace(label=label, note=" ".join(values["#"]), id="" if at else name)
    for name in links:
        if links[name]["N"]:
            source.remark("Normalisations of no span, left out", detail=name)


def _targets(kind: str, body: str) -> list[str]:
    """Return the ids that a line refers to. An event's first word names its trigger, and another line's its type."""
    words = body.split()
    return [
        word.rpartition(":")[2] for word in (words if kind == "E" else words[1 : None if kind in "R*" else 2])
    ]


spelled = prefixed


def fit_label(label: SourceLabel, remark: Callable[[str, str], None]) -> SourceLabel:
    if label.entity_type.split() == [label.entity_type]:
        return label
    remark("Entity types rewritten as one word", label.entity_type)
    return replace(label, entity_type="_".join(label.entity_type.split()) or ENTITY_TYPE)


def write(documents: Iterable[AnnotatedDocument], folder: Path) -> None:
    """Ids must be unique whatever their case, and labels in `sources`, with types of one word."""
    folder.mkdir()
    declared = _Configuration()
    for annotated in documents:
        name = file_name(annotated.document.id)
        lines = list(_lines(annotated))
        declared.learn(lines)
        (folder / f"{name}.txt").write_bytes(annotated.document.text.encode())
        (folder / f"{name}.ann").write_bytes("".join(lines).encode())
    for name, content in declared.files().items():
        (folder / f"{name}.conf").write_bytes(content.encode())


class _Configuration:
    """brat shows only the types, roles, values and databases that its configuration declares."""

    def __init__(self) -> None:
        # These are the roles, values or databases, by a line's letter and its type.
        self._used: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))

    def learn(self, lines: Iterable[str]) -> None:
        for line in lines:
            letter = line[0].replace("M", "A")  # the older letter for an attribute
            kind, *words = line.split("\t")[1].split()
            if letter in "REN":
                parts = [word.partition(":")[0] for word in (words[1:2] if letter == "N" else words)]
            else:
                parts = words[1:2] if letter == "A" else []
            self._used[letter][kind.partition(":")[0] if letter == "E" else kind].update(parts)

    def files(self) -> dict[str, str]:
        def section(letter: str, arguments: Callable[[list[str]], str]) -> str:
            used = sorted(self._used[letter].items())
            return "".join(f"{kind}\t{arguments(sorted(parts))}\n" for kind, parts in used)

        entities = "".join(f"{kind}\n" for kind in sorted(self._used["T"].keys() - self._used["E"].keys()))
        relations = section("R", lambda roles: ", ".join(f"{role}:<ANY>" for role in roles))
        relations += section("*", lambda _: "Arg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive")
        events = section("E", lambda roles: ", ".join(sorted({f"{r.rstrip(digits)}*:<ANY>" for r in roles})))
        attributes = section("A", lambda values: f"Arg:<ANY>{', Value:' * bool(values)}{'|'.join(values)}")
        databases = sorted(set[str]().union(*self._used["N"].values()))
        links = "".join(
            f"{name}\t<URL>:{_address(name)}, <URLBASE>:{_address(name)}%s\n" for name in databases
        )
        return {
            "annotation": f"[entities]\n{entities}\n[relations]\n{relations}<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, "
            f"<OVL-TYPE>:<ANY>\n\n[events]\n{events}\n[attributes]\n{attributes}",
            "visual": "[labels]\n\n[drawing]\nSPAN_DEFAULT\tfgColor:black, bgColor:lightblue, borderColor:darken\n",
            "tools": f"[options]\nSentences\tsplitter:newline\n\n[normalization]\n{links}",
        }


def _address(database: str) -> str:
    if database == "UMLS":
        return "https://uts.nlm.nih.gov/uts/umls/concept/"
    return f"https://bioregistry.io/{database.lower()}:"


def _lines(annotated: AnnotatedDocument) -> Iterator[str]:
    """N lines have brat's `DB:ID`. Where that is not the label's own id string, a note keeps the string."""
    extras = Extras.of(annotated)
    link_ids, note_ids = extras.fresh_ids("N"), extras.fresh_ids("#")
    carried_notes: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for item in extras.items:
        if item.kind is ItemKind.NOTE:
            carried_notes[tuple(item.targets)] += item.content.split("\t", 2)[2:]
    for id_, answer, label in extras.labelled(annotated.answers, "T"):
        mention, decision = answer.mention, answer.decision
        places = ";".join([f"{start} {end}" for start, end in mention.spans])
        yield f"{id_}\t{label.entity_type} {places}\t{_BREAKS.sub(' ', mention.text)}\n"
        references = _references(label)
        names = decision.names if len(decision.names) == len(references) else ()
        for at, reference in enumerate(references):
            name = _BREAKS.sub(" ", (names and names[at]) or mention.text)
            yield f"{next(link_ids)}\tReference {id_} {reference}\t{name}\n"
        notes = {
            _VERBATIM: label.identifier if references != [label.identifier] else "",
            _PARTS: label.extra,
            "AnnotatorNotes": "" if decision.note == " ".join(carried_notes[id_,]) else decision.note,
        }
        for kind, note in notes.items():
            if note:
                yield f"{next(note_ids)}\t{kind} {id_}\t{_BREAKS.sub(' ', note)}\n"
    yield from (f"{item.content}\n" for item in extras.items)


@lru_cache(maxsize=1 << 14)
def _references(label: SourceLabel) -> list[str]:
    concepts = map(prefixed, concepts_of(label.identifier, label.entity_type))
    return list(filter(_REFERENCE.fullmatch, (id_ if ":" in id_ else f"ID:{id_}" for id_ in concepts)))
