"""brat has a `.txt` and an `.ann` a document, with N lines for concepts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from string import digits

from wsd_desk.files import streams
from wsd_desk.formats import spans
from wsd_desk.formats.citations.plain_text import title_end
from wsd_desk.formats.corpora.stems import Stems, id_of
from wsd_desk.formats.extras import Extras, Item, ItemKind
from wsd_desk.formats.identifiers import ENTITY_TYPE, concepts_of, prefixed
from wsd_desk.formats.source import BAD_RECORD, STRAY_LINE, SourceFile
from wsd_desk.formats.spans import RawAnnotation
from wsd_desk.formats.stated import support
from wsd_desk.records import AnnotatedDocument, Document, SourceLabel, Span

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
_TYPE = "SourceType"  # a note for a type that brat cannot spell
_SPANS = "SourceSpans"  # a note for spans that their fragments do not give back
_AGREED = "CuratorsAgreed"
_OUR_NOTES = (_VERBATIM, _PARTS, _TYPE, _SPANS, _AGREED)
_REFERENCE = re.compile(r"[A-Za-z0-9_-]+:\S+")
_BREAKS = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029\t]")
_LINE_BREAK = re.compile(rf"(?<!\s)\s*?{_BREAKS.pattern}\s*")  # with the white space around it


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    path = source.beside(f"{source.stem}.txt")
    if path is None:
        source.remark(BAD_RECORD, detail=f"{source.stem}.txt is not beside it")
        return
    if path == source.path:
        source.remark(
            BAD_RECORD, detail="it has brat's annotations: name it .ann, and put its text beside it"
        )
        return
    text = streams.read_text(path, source.report, newline="")
    extras = Extras("brat")
    noted: dict[int, str] = {}
    annotations = list(_annotations(source, extras.items, noted))
    # Offsets may have been counted before the line ends changed, or with a byte order mark.
    unix = text.replace("\r\n", "\n")
    texts = [text, unix, f"\ufeff{text}", unix.replace("\n", "\r\n")]
    text, annotations = spans.best_reading(list(dict.fromkeys(texts)), annotations)
    annotations = [_whole(text, raw, noted.get(raw.line, "")) for raw in annotations]
    for found in source.citation(Document(text, id_of(source.stem), title_end(text)), 0):
        yield spans.annotated(found.document, annotations, source, extras)


def _annotations(source: SourceFile, items: list[Item], noted: dict[int, str]) -> Iterator[RawAnnotation]:
    """Yield the spans with their concepts. Notes on spans go to `noted` by line, and other lines to `items`."""
    marked: dict[str, RawAnnotation] = {}
    links: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))  # by target and kind
    for number, line in enumerate(streams.read_text(source.path, source.report).split("\n"), 1):
        name, body, quote = [*line.split("\t", 2), "", ""][:3]
        kind = name[:1]
        link = _LINK.fullmatch(body) if kind in "N#" else None
        if kind == "T" and (span := _SPAN.fullmatch(body)) and name not in marked:
            marked[name] = RawAnnotation(_read_spans(span[2]), quote, SourceLabel(span[1]), number, id=name)
        elif link and link[2].startswith("T") and kind == "N":
            links[link[2]]["N"].append(link[3].strip())
        elif link and kind == "#" and link[1] in _OUR_NOTES:
            links[link[2]][link[1]].append(quote)
        elif kind in _CARRIED and body.strip():
            items.append(Item(_CARRIED[kind], line, "" if kind == "*" else name, _targets(kind, body)))
            if link and kind == "#":
                links[link[2]]["#"].append(quote)
        elif line.strip():
            source.remark(spans.BAD_SPAN if kind == "T" else STRAY_LINE, number, line)
    for name, raw in marked.items():
        values = links.pop(name, None) or defaultdict(list)
        kind, identifiers = raw.label.entity_type, values["N"]
        # A note holds only while nobody has changed in brat what it spells out.
        if _TYPE in values and _type_name(values[_TYPE][0]) == kind:
            kind = values[_TYPE][0]
        if (
            _VERBATIM in values
            and [r for id_ in values[_VERBATIM] for r in _references(id_, kind)] == identifiers
        ):
            identifiers = values[_VERBATIM]
        if _SPANS in values:
            noted[raw.line] = values[_SPANS][0]
        parts, note, agreed = " ".join(values[_PARTS]), " ".join(values["#"]), " ".join(values[_AGREED])
        for at, identifier in enumerate(identifiers or [""]):
            label = SourceLabel(kind, identifier, parts)
            yield RawAnnotation(raw.spans, raw.quote, label, raw.line, "", note, "" if at else name, agreed)
    for name in links:
        if links[name]["N"]:
            source.remark("Normalisations of no span, left out", detail=name)


def _read_spans(written: str) -> tuple[Span, ...]:
    return tuple([(int(start), int(end)) for start, end in map(str.split, written.split(";"))])


def _written_spans(places: Iterable[Span]) -> str:
    return ";".join([f"{start} {end}" for start, end in places])


def _fragments(text: str, places: Sequence[Span]) -> tuple[Span, ...]:
    """Cut spans at their line breaks and tabs, which a line of an `.ann` file cannot quote."""
    ends = []
    for start, end in places:
        cuts = [start + at for gap in _LINE_BREAK.finditer(text[start:end]) for at in gap.span()]
        ends += [start, *cuts, end]
    return tuple([(start, end) for start, end in zip(ends[::2], ends[1::2], strict=True) if start < end])


def _joined(text: str, fragments: Sequence[Span]) -> tuple[Span, ...]:
    """Join the fragments that only a line break parts."""
    joined = list(fragments[:1])
    for start, end in fragments[1:]:
        if _LINE_BREAK.fullmatch(text[joined[-1][1] : start]):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return tuple(joined)


def _whole(text: str, raw: RawAnnotation, noted: str) -> RawAnnotation:
    """Give an annotation the spans of the mention that its fragments stand for."""
    if (len(raw.spans) == 1 and not noted) or not spans.fits(text, raw.spans, raw.quote):
        return raw
    if _SPAN.fullmatch(f"T {noted}") and _fragments(text, _read_spans(noted)) == raw.spans:
        return raw._replace(spans=_read_spans(noted), quote=None)
    return raw._replace(spans=_joined(text, raw.spans), quote=None)


def _targets(kind: str, body: str) -> list[str]:
    """Return the ids that a line refers to. An event's first word names its trigger, and another line's its type."""
    words = body.split()
    return [
        word.rpartition(":")[2] for word in (words if kind == "E" else words[1 : None if kind in "R*" else 2])
    ]


spelled = prefixed


def fit_label(label: SourceLabel, remark: Callable[[str, str], None]) -> SourceLabel:
    if (name := _type_name(label.entity_type)) != label.entity_type:
        remark(
            "Entity types respelled for brat, with a note of their own name", f"{label.entity_type} as {name}"
        )
    return label if label.entity_type else SourceLabel(name, label.identifier, label.extra)


@lru_cache(maxsize=1 << 10)
def _type_name(entity_type: str) -> str:
    """brat's configuration takes no other characters in a name, and reads a line of hyphens as a rule."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", entity_type)
    return name if name.strip("-") else ENTITY_TYPE


def write(documents: Iterable[AnnotatedDocument], folder: Path) -> None:
    """Each answer must have its labels in `sources`."""
    folder.mkdir()
    declared, stems = _Configuration(), Stems()
    for annotated in documents:
        name = stems.next(annotated.document.id)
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
        for line in (line for line in lines if line[0] != "#"):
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
        links = "".join(map(_database, databases))
        return {
            "annotation": f"[entities]\n{entities}\n[relations]\n{relations}<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, "
            f"<OVL-TYPE>:<ANY>\n\n[events]\n{events}\n[attributes]\n{attributes}",
            "visual": "[labels]\n\n[drawing]\nSPAN_DEFAULT\tfgColor:black, bgColor:lightblue, borderColor:darken\n",
            "tools": f"[options]\nSentences\tsplitter:newline\n\n[normalization]\n{links}",
        }


def _database(name: str) -> str:
    """With `DB:<NONE>` brat shows the name on an N line. Otherwise it asks its server, which has no such database."""
    if name == "UMLS":
        address = "https://uts.nlm.nih.gov/uts/umls/concept/"
    elif name in ("LOCAL", "ID") or "-" in name:  # brat cuts an address at a hyphen
        return f"{name}\tDB:<NONE>, <URL>:about:blank\n"
    else:
        address = f"https://bioregistry.io/{name.lower()}:"
    return f"{name}\tDB:<NONE>, <URL>:{address}, <URLBASE>:{address}%s\n"


def _lines(annotated: AnnotatedDocument) -> Iterator[str]:
    """N lines have brat's `DB:ID`. Where that is not the label's own id string, a note keeps the string."""
    extras, text = Extras.of(annotated), annotated.document.text
    link_ids, note_ids = extras.fresh_ids("N"), extras.fresh_ids("#")
    carried_notes: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for item in extras.items:
        if item.kind is ItemKind.NOTE:
            carried_notes[tuple(item.targets)] += item.content.split("\t", 2)[2:]
    for id_, answer, label in extras.labelled(annotated.answers, "T"):
        mention, decision = answer.mention, answer.decision
        places, quote, type_name = mention.spans, mention.text, _type_name(label.entity_type)
        if is_cut := len(places) > 1 or not quote.isprintable():
            places = _fragments(text, places)
            quote = " ".join([text[start:end] for start, end in places])
        yield f"{id_}\t{type_name} {_written_spans(places)}\t{quote}\n"
        references = _references(label.identifier, label.entity_type)
        names = decision.names if len(decision.names) == len(references) else ()
        for at, reference in enumerate(references):
            name = _BREAKS.sub(" ", names[at]) if names and names[at] else quote
            yield f"{next(link_ids)}\tReference {id_} {reference}\t{name}\n"
        notes = {
            _VERBATIM: label.identifier if references != [label.identifier] else "",
            _PARTS: label.extra,
            _TYPE: label.entity_type if type_name != label.entity_type else "",
            _SPANS: _written_spans(mention.spans)
            if is_cut and _joined(text, places) != mention.spans
            else "",
            _AGREED: support(decision),
            "AnnotatorNotes": decision.note
            if decision.note and decision.note != " ".join(carried_notes[id_,])
            else "",
        }
        for kind, note in notes.items():
            if note:
                yield f"{next(note_ids)}\t{kind} {id_}\t{_BREAKS.sub(' ', note)}\n"
    yield from (f"{item.content}\n" for item in extras.items)


@lru_cache(maxsize=1 << 14)
def _references(identifier: str, entity_type: str) -> list[str]:
    concepts = map(prefixed, concepts_of(identifier, entity_type))
    return list(filter(_REFERENCE.fullmatch, (id_ if ":" in id_ else f"ID:{id_}" for id_ in concepts)))
