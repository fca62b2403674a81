"""NLM WSD has a `<word>_set` file of seven-line records, and perhaps a file of the word's choices."""

import glob
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wsd_desk.files import streams
from wsd_desk.formats.source import BAD_RECORD, STRAY_LINE, SourceFile, plain_name
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId, Decision, Document, Mention, Span

_OPENING = re.compile(r"\d+\|(\d+)\.(ti|ab)\.\d+\|\s*(M\d{1,2}|None|UNDEF)\s*", re.IGNORECASE)
_CONTEXT = re.compile(r"([^|]*)\|([^|]+)\|\d{1,9}\|\d{1,9}\|(\d{1,9})\|(\d{1,9})\|.*")
_TAG = re.compile(r"(?=.{4}- )([A-Z]{2,4}) *- ")
_SENTENCE_ONLY = "Records whose citation does not hold the word where it says, kept as their sentence"

_Sense = tuple[ConceptId, str]


@dataclass
class _Record:
    line: int
    pmid: str
    label: str
    lines: list[str] = field(default_factory=list)


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    word = re.sub(r"_set(\.txt)?$", "", plain_name(source.path))
    records = list(_records(source))
    senses = _choices(source, word)
    if not senses:
        last = max((int(r.label[1:]) for r in records if r.label.startswith("M")), default=0)
        senses = {f"M{n}": (f"LOCAL:{word}-M{n}", f"{word} M{n}") for n in range(1, last + 1)}
    if any(concept.startswith("LOCAL:") for concept, _ in senses.values()):
        source.remark("Words whose senses have local ids, for want of a .choices file with CUIs", detail=word)
    candidates = tuple(dict.fromkeys(concept for concept, _ in senses.values()))
    for record in records:
        if record.label in senses:
            concept, name = senses[record.label]
            decision = Decision("any", (concept,), (name,), how="imported")
        elif record.label in ("NONE", "UNDEF"):
            decision = Decision("none" if record.label == "NONE" else "unsure", how="imported")
        else:
            source.remark(BAD_RECORD, record.line, f"{record.label} is not among the word's choices")
            continue
        if placed := _in_citation(record) or _in_sentence(record, source):
            mention = Mention(placed[0], (placed[1],), word.replace("_", " "), candidates, "imported")
            yield AnnotatedDocument(placed[0], (Answer(mention, decision),))


def _records(source: SourceFile) -> Iterator[_Record]:
    record = None
    for number, line in enumerate(streams.read_text(source.path, source.report).split("\n"), 1):
        if opening := _OPENING.fullmatch(line):
            if record:
                yield record
            record = _Record(number, opening[1], opening[3].upper())
        elif record and line.strip():
            record.lines.append(line)
        elif line.strip():
            source.remark(STRAY_LINE, number, line)
    if record:
        yield record


def _choices(source: SourceFile, word: str) -> dict[str, _Sense]:
    """Return each label's concept and name. The collection's own `choices` files have names but no CUIs."""
    path = next(source.folder.rglob(f"{glob.escape(word)}.choices"), None) or source.beside("choices")
    senses = {}
    for line in streams.lines(path, report=source.report) if path else ():
        label, *fields = (field.strip() for field in line.strip().rstrip("|").split("|"))
        if re.fullmatch(r"M\d+", label) and fields:
            has_cui = re.fullmatch(r"C\d{7}", fields[-1])
            senses[label] = (fields[-1] if has_cui else f"LOCAL:{word}-{label}", fields[0])
    return senses


def _word_at(text: str, context: str, shifts: tuple[int, ...]) -> Span | None:
    """Return where a context line puts the word, if it is there. Its end is inclusive."""
    if found := _CONTEXT.fullmatch(context):
        for shift in shifts:
            start, end = int(found[3]) + shift, int(found[4]) + shift + 1
            if start >= 0 and text[start:end].lower() == found[2].lower():
                return start, end
    return None


def _in_citation(record: _Record) -> tuple[Document, Span] | None:
    lines = record.lines[2:-1]
    span = _word_at("\n".join(lines), record.lines[-1], (0, -1)) if lines else None
    if not span:
        return None
    text, title_end, tag, offset, start = "", 0, "", 0, None
    for line in lines:
        tagged = _TAG.match(line)
        tag = tagged[1] if tagged else tag
        content = line[tagged.end() if tagged else 0 :].lstrip()
        if tag in ("TI", "AB"):
            text += " " if text else ""
            begins = offset + len(line) - len(content)
            if begins <= span[0] and span[1] <= offset + len(line):
                start = len(text) + span[0] - begins
            text += content.rstrip()
            title_end = len(text) if tag == "TI" else title_end
        offset += len(line) + 1
    return (
        None
        if start is None
        else (Document(text, record.pmid, title_end), (start, start + span[1] - span[0]))
    )


def _in_sentence(record: _Record, source: SourceFile) -> tuple[Document, Span] | None:
    if len(record.lines) > 1 and (span := _word_at(record.lines[0], record.lines[1], (0,))):
        source.remark(_SENTENCE_ONLY, record.line)
        return Document(record.lines[0], record.pmid), span
    source.remark(
        BAD_RECORD, record.line, "neither its citation nor its sentence holds the word where it says"
    )
    return None
