"""Guidelines say how to decide: in the whole project, for a term, or for one of its senses."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from wsd_desk.desk.desk import MAX_GUIDELINE, Desk
from wsd_desk.errors import DeskError
from wsd_desk.files.report import Report
from wsd_desk.files.streams import read_text
from wsd_desk.phrases import shortened, single_spaced
from wsd_desk.records import ConceptId

_BRIEF = 240  # characters
_WORD_PROCESSED = ".doc", ".docx", ".odt", ".pages"
_NOT_PLAIN = "%PDF", "{\\rtf"


@dataclass(frozen=True, slots=True)
class Guideline:
    """A guideline with no `term` is the whole project's, and one with no `concept` is the whole term's."""

    term: str
    concept: ConceptId
    title: str
    text: str

    def digests(self) -> list[str]:
        """Give a digest of each line, or nothing for a blank one. With them a reader can tell later what changed."""
        lines = (single_spaced(line) for line in self.text.split("\n"))
        keyed = (line and f"{self.term}\t{self.concept}\t{line}" for line in lines)
        return [line and hashlib.blake2b(line.encode(), digest_size=6).hexdigest() for line in keyed]


def list_guidelines(desk: Desk, term: str | None = None) -> list[Guideline]:
    """List the guidelines, with the whole project's first, or only those of a term and its senses."""
    texts = desk.lists.guidelines(term and desk.term(term))
    return [Guideline(*key, guideline_title(desk, *key), text) for key, text in texts.items()]


def guideline_title(desk: Desk, term: str, concept: ConceptId = "") -> str:
    if not term:
        return "The whole project"
    return f"“{term}” as {desk.concept_name(concept)}" if concept else f"“{term}”"


def brief_guideline(desk: Desk, term: str) -> str:
    """Word a term's guideline so briefly that it can stand beside the text. It is empty if there is none."""
    text = single_spaced(desk.lists.guidelines(term).get((term, ""), "")) if term else ""
    more = " View ▸ Guidelines has the rest." * (len(text) > _BRIEF)
    return text and f"Guideline: {shortened(text, _BRIEF)}{more}"


def read_guideline(path: Path | str, encoding: str = "") -> str:
    """Return the text of a file of plain text or Markdown, for `Desk.set_guideline`."""
    packed = Path(path).suffix.lower() in _WORD_PROCESSED
    text = "" if packed else read_text(Path(path), Report(encoding)).strip()
    if packed or "\0" in text or text.startswith(_NOT_PLAIN):
        raise DeskError(f"{path} is not plain text. Save the guideline as a .txt or .md file.")
    if not text:
        raise DeskError(f"{path} is empty.")
    if len(text) > MAX_GUIDELINE:
        raise DeskError(
            f"{path} is too long for a guideline, which has at most {MAX_GUIDELINE:,} characters."
        )
    return text
