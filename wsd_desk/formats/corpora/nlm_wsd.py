"""NLM WSD has a `<word>_set` file of seven-line records, and perhaps a file of the word's choices."""

import glob
import re
from collections.abc import Iterator

from wsd_desk.files import streams
from wsd_desk.formats.source import BAD_RECORD, STRAY_LINE, SourceFile, plain_name
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId, Decision, Document, Mention, Span

_OPENING = re.compile(r"\d+\|(\d+)\.(ti|ab)\.\d+\|\s*(M\d{1,2}|None|UNDEF)\s*", re.IGNORECASE)
_CONTEXT = re.compile(r"([^|]*)\|([^|]+)\|\d{1,9}\|\d{1,9}\|(\d{1,9})\|(\d{1,9})\|.*")
_TAG = re.compile(r"(?=.{4}- )([A-Z]{2,4}) *- ")
_SENTENCE_ONLY = "Records whose citation does not hold the word where it says, kept as their sentence"
_NOWHERE = "neither its citation nor its sentence holds the word where it says"


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    word = re.sub(r"_set(\.txt)?$", "", plain_name(source.path))
    senses = _choices(source, word)
    if not senses:
        openings = map(_OPENING.fullmatch, streams.lines(source.path, report=source.report.muted()))
        last = max((int(found[3][1:]) for found in openings if found and found[3][0] in "Mm"), default=0)
        senses = {f"M{n}": (f"LOCAL:{word}-M{n}", f"{word} M{n}") for n in range(1, last + 1)}
    if any(concept.startswith("LOCAL:") for concept, _ in senses.values()):
        source.remark("Words whose senses have local ids, for want of a .choices file with CUIs", detail=word)
    candidates = tuple(dict.fromkeys(concept for concept, _ in senses.values()))
    for record in source.records(lambda line, _: _OPENING.fullmatch(line)):
        number, heading = record[0]
        if not (opening := _OPENING.fullmatch(heading)):
            for number, line in record:
                if line.strip():
                    source.remark(STRAY_LINE, number, line)
            continue
        pmid, label, lines = opening[1], opening[3].upper(), [line for _, line in record[1:] if line.strip()]
        if label in senses:
            concept, name = senses[label]
            decision = Decision("any", (concept,), (name,), how="imported")
        elif label in ("NONE", "UNDEF"):
            decision = Decision("none" if label == "NONE" else "unsure", how="imported")
        else:
            source.remark(BAD_RECORD, number, f"{label} is not among the word's choices")
            continue
        if placed := _in_citation(pmid, lines):
            document, span = placed
        elif len(lines) > 1 and (in_sentence := _word_at(lines[0], lines[1], (0,))):
            source.remark(_SENTENCE_ONLY, number)
            document, span = Document(lines[0], pmid), in_sentence
        else:
            source.remark(BAD_RECORD, number, _NOWHERE)
            continue
        mention = Mention(document, (span,), word.replace("_", " "), candidates, "imported")
        yield AnnotatedDocument(document, (Answer(mention, decision),))


def _choices(source: SourceFile, word: str) -> dict[str, tuple[ConceptId, str]]:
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


def _in_citation(pmid: str, record: list[str]) -> tuple[Document, Span] | None:
    lines = record[2:-1]
    span = _word_at("\n".join(lines), record[-1], (0, -1)) if lines else None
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
    return None if start is None else (Document(text, pmid, title_end), (start, start + span[1] - span[0]))
