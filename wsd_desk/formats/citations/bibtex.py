"""BibTeX and BibLaTeX are read an entry at a time, so that a file of any size fits in memory."""

import logging
import re
from collections.abc import Iterator

from bibtexparser import model
from bibtexparser.splitter import Splitter

from wsd_desk.formats.citations.latex import from_latex
from wsd_desk.formats.citations.record import Citations, meanings
from wsd_desk.formats.source import BAD_RECORD, STRAY_LINE, SourceFile
from wsd_desk.records import AnnotatedDocument

_ENTRY = re.compile(r"\s*\ufeff*@[a-zA-Z]+[ \t]*[{(]")
_NO_KEY = re.compile(r"\A(\s*@(?!(?i:string|comment|preamble))\w+\s*\{)(?=\s*[\w-]+\s*=\s*[{\"])")
_MARK = re.compile(r'(?<!\\)[{}"#]')
_FRAME = re.compile(r"%.*|Scopus|EXPORT DATE:.*|,|")
_TEXT = {"title", "other_title", "abstract", "journal"}

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # the summary says what it would log


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    return Citations(source).read(_entries(source))


def _entries(source: SourceFile) -> Iterator[tuple[int, dict[str, str]]]:
    strings: dict[str, str] = {}
    for lines in source.records(lambda line, _: _ENTRY.match(line)):
        text = "\n".join("" if _is_comment(line) else line for _, line in lines).replace("\ufeff", "")
        for block in Splitter(_NO_KEY.sub(r"\1,", text)).split().blocks:
            line = lines[0][0] + (block.start_line or 0)
            if isinstance(block, model.ParsingFailedBlock):  # one with a key or a field twice is whole
                block = block.ignore_error_block or block
            if isinstance(block, model.Entry):
                yield line, _fields(block, strings)
            elif isinstance(block, model.String):
                strings[block.key.lower()] = _value(block.value, {} if len(block.value) > 999 else strings)[
                    :999
                ]
            elif isinstance(block, model.ParsingFailedBlock):
                source.remark(
                    BAD_RECORD, line, "its braces or quotation marks do not match, or a comma is missing"
                )
            elif isinstance(block, model.ImplicitComment):
                for number, stray in enumerate(block.comment.split("\n"), line):
                    if not _FRAME.fullmatch(stray.strip()):
                        source.remark(STRAY_LINE, number, stray)


def _is_comment(line: str) -> bool:
    """A line of an abstract may open with a per cent sign too, so only a field or an entry counts as commented out."""
    return "%" in line and bool(re.match(r"\s*%+\s*(@\w+\s*\{|[\w-]+\s*=\s*[{\"\d])", line))


def _fields(entry: model.Entry, strings: dict[str, str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for field in entry.fields:
        text, meant = _value(field.value, strings), meanings("heading", field.key)
        if "id" in meant:  # BibTeX's `key` is for sorting
            continue
        text = from_latex(text) if meant.keys() & _TEXT else re.sub(r"[{}]|\\+(?=[_%&#])", "", text)
        name = f"{field.key} (again)" if field.key in fields else field.key
        fields[name] = text.strip()
    if entry.key.lower().startswith("pmid"):
        fields.setdefault("url", "")
        fields["url"] += f" {entry.key}"
    return fields


def _value(written: str, strings: dict[str, str]) -> str:
    """Join the parts of a value, each of which is in braces, in quotation marks, a number or a string's name."""
    ends, depth, quoted = [-1], 0, False
    for mark in _MARK.finditer(written) if "#" in written else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not (depth or quoted):
            ends.append(mark.start())
    parts = (
        written[start + 1 : end].strip() for start, end in zip(ends, [*ends[1:], len(written)], strict=True)
    )
    return "".join(
        part[1:-1] if part.startswith(("{", '"')) else strings.get(part.lower(), part) for part in parts
    )
