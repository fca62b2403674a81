"""A record of named fields becomes a citation here, by the same rules whatever its format."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from wsd_desk.files.tables import heading_key
from wsd_desk.formats.citations import ids
from wsd_desk.formats.citations.markup import without_tags
from wsd_desk.formats.citations.notices import is_placeholder, without_notices
from wsd_desk.formats.citations.spellings import (
    MEDLINE_NAMES,
    OTHER_DATABASES,
    OWN_PMID_TAGS,
    Scheme,
    spellings,
)
from wsd_desk.formats.identifiers import has_concept_id
from wsd_desk.formats.source import OTHER_ABSTRACTS, SourceFile, cited, one_line
from wsd_desk.records import AnnotatedDocument, Document

NOTICES = "Publishers' notices and placeholders left out of abstracts"
UNREAD = "Columns, keys or tags with text that was not read"
NO_ABSTRACTS = "Files without abstracts, which can be fetched from PubMed by their PMIDs"
BAD_PMID = "PMIDs that are not numbers above 0, left out"
MAYBE_PMIDS = "Columns or tags whose numbers were not taken for PMIDs, since nothing says that they are"

_PROSE = re.compile(r"[^\W\d]{2}[,.:]? [^\W\dA-Z]{3}|(?:[^\W\d]+[,:]? ){4}[^\W\d]|[\u3040-\u9fff]{8}")
_WORDS = re.compile(r"[^\W\d]{2}[,:]? [^\W\d]+[,:]? [^\W\d]{2}")
_NLM, _NOT_NLM = re.compile(MEDLINE_NAMES), re.compile(OTHER_DATABASES)
_TEXTS = {"title", "abstract", "other_text", "annotation"}
_MAY_BE_LOST = _TEXTS | {"other_title", "link"}


class Citations:
    """This reads the records of one file. It names each field of text that it leaves out, once."""

    def __init__(self, source: SourceFile, scheme: Scheme = "heading") -> None:
        self._source, self._scheme, self._unread = source, scheme, dict[str, None]()
        self._stem, self._told, self._numbered = source.stem, False, dict[str, None]()

    def read(self, records: Iterable[tuple[int, Mapping[str, str]]]) -> Iterator[AnnotatedDocument]:
        """Yield the citations of records, each of which comes with its line."""
        for line, record in records:
            yield from self.citation(record, line)
        self.finish()

    def citation(
        self, record: Mapping[str, str], line: int, fetchable: bool = False
    ) -> Iterator[AnnotatedDocument]:
        """Yield a record's citation, or remark that it has no text. It is `fetchable` if its file omits abstracts."""
        source, (names, others) = self._source, _layout(self._scheme, tuple(record))
        fields = {field: [record[name] for name in each if record[name]] for field, each in names.items()}

        def given(field: str) -> list[str]:
            return fields.get(field) or []

        title = next((each for each in given("title") + given("other_title") if not is_placeholder(each)), "")
        title = title or next(
            (each for each in given("title") if each.endswith(".")), ""
        )  # "[Not Available]."
        abstract = "".join(given("abstract")[:1])
        pmid, doi = self._pmid(record, fields, line), next(filter(None, map(ids.doi, given("doi"))), "")
        own = given("id")
        if self._scheme == "medline" and not given("database"):  # else it is another database's number
            own = own + given("accession")
        place = f"{self._stem}-{line}"
        identifier = pmid or next(filter(None, map(ids.other_id, own)), "") or doi or place
        year = next(filter(None, map(ids.year, given("year"))), "")
        journal = "".join(given("journal")[:1])
        metadata = {"journal": journal, "year": year, "doi": doi}
        from_pubmed = self._scheme == "medline" and "OWN" in record and "PMID" in record
        document, texts = cleaned(source, line, cited(identifier, title, abstract, **metadata), from_pubmed)
        if any(not is_placeholder(each) and each != abstract for each in given("other_abstract")):
            source.remark(OTHER_ABSTRACTS, line)
        for name in others:
            if name in self._unread or (text := record[name]) in title or text == abstract:
                continue
            if is_text(name, text, self._scheme) or (not title and self._may_be_title(name, text)):
                self._unread[name] = None
        if not (pmid or given("database")):
            unsure = (name for name in (*others, *names.get("accession", ())) if record[name] != identifier)
            self._numbered |= {name: None for name in unsure if ids.likely_pmid(record[name])}
        if pmid and fetchable:
            if not self._told:
                source.remark(NO_ABSTRACTS)
            source.report.to_fetch.append(pmid)
            self._told = True
        known_as = dict.fromkeys(
            (identifier, *given("id"), *given("accession"), *given("doi"), *given("pmid"), place)
        )
        yield from source.citation(document, line, pmid=pmid, ids=tuple(known_as), texts=texts)

    def finish(self) -> None:
        """Name the fields that were left out."""
        self._source.remark_on_names(UNREAD, self._unread)
        self._source.remark_on_names(MAYBE_PMIDS, self._numbered)

    def _may_be_title(self, name: str, text: str) -> bool:
        is_word = text[:1].isalpha() and not is_placeholder(text)
        return is_word and self._scheme == "heading" and not meanings("heading", name)

    def _pmid(self, record: Mapping[str, str], fields: Mapping[str, list[str]], line: int) -> str:
        """A bare number counts only in a field for PMIDs, or as the number of a record from NLM."""
        for field in fields.get("pmid", ()):
            if pmid := ids.bare_pmid(field):
                return pmid
            if not is_placeholder(field):
                self._source.remark(BAD_PMID, line, field)
        databases = [each.lower() for each in fields.get("database", ())]
        numbers: list[str] = []
        if any(map(_NLM.search, databases)) and not any(map(_NOT_NLM.search, databases)):
            numbers += fields.get("accession", ())
        if self._scheme == "ris":
            named = " ".join(databases) or "scopus" * ("scopus.com" in record.get("UR", ""))
            numbers += [
                record.get(tag, "")
                for words, tag in OWN_PMID_TAGS.items()
                if all(w in named for w in words.split())
            ]
        found = [ids.bare_pmid(number.partition(" ")[0]) for number in numbers]
        found += map(ids.likely_pmid, fields.get("likely_pmid", ()))
        found += [
            ids.named_pmid(each) for field in ("id", "accession", "link") for each in fields.get(field, ())
        ]
        return next(filter(None, found), "")


@lru_cache(maxsize=4096)
def _layout(scheme: Scheme, names: tuple[str, ...]) -> tuple[dict[str, list[str]], list[str]]:
    """Return each field's names in a record, best first, and the names whose text may be lost."""
    ranked: dict[str, list[tuple[int, str]]] = {}
    others = []
    for name in names:
        meant = meanings(scheme, name)
        for field, rank in meant.items():
            ranked.setdefault(field, []).append((rank, name))
        if meant.keys() <= _MAY_BE_LOST:
            others.append(name)
    ranked.pop("about", None)
    return {field: [name for _, name in sorted(each)] for field, each in ranked.items()}, others


@lru_cache(maxsize=4096)
def meanings(scheme: Scheme, name: str) -> dict[str, int]:
    """Return the fields that a name may stand for, each with the name's rank among its spellings."""
    key = heading_key if scheme == "heading" else str
    keys = {field: [*map(key, each)] for field, each in spellings(scheme).items()}
    found = {field: each.index(key(name)) for field, each in keys.items() if key(name) in each}
    return found or ({"about": 0} if key(name.partition(".")[0]) in keys.get("about", ()) else {})


def is_text(name: str, text: str, scheme: Scheme = "heading") -> bool:
    """Tell whether a field looks like text or an annotation, so that the summary must name it if it is not read."""
    meant = meanings(scheme, name).keys()
    if not meant <= _MAY_BE_LOST or is_placeholder(text):
        return False
    if scheme == "heading" and (
        meant & _TEXTS or (not meant and (_WORDS.search(text, 0, 1000) or has_concept_id(text)))
    ):
        return True
    return bool(_PROSE.search(text, 0, 1000))


def cleaned(
    source: SourceFile, line: int, written: Document, from_pubmed: bool
) -> tuple[Document, tuple[str, ...]]:
    """Return a citation without markup and notices, and the texts that it had before each of those two steps.

    The few notices that PubMed leaves in an abstract stay, so that all its formats give one text.
    """
    title = without_tags(written.text[: written.title_end])
    abstract = one_line(without_tags(written.text[written.title_end :], labelled=True))
    kept, notice = (
        (abstract, "") if from_pubmed and not is_placeholder(abstract) else without_notices(abstract)
    )
    if notice:
        source.remark(NOTICES, line, notice)
    if f"{title} {kept}".strip() == written.text:
        return written, ()
    document = cited(written.id, title, kept, **written.metadata)
    return document, tuple({written.text: None, f"{one_line(title)} {abstract}".strip(): None})


def flattened(record: dict[str, Any]) -> dict[str, str]:
    """Return a JSON object's values as text. An inner object's keys follow its own, after a dot."""
    fields: dict[str, list[str]] = {}
    waiting: list[tuple[str, Any]] = [*reversed(record.items())]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [(f"{key[:200]}.{inner}", each) for inner, each in reversed(value.items())]
        elif isinstance(value, list):
            waiting += [(key, each) for each in reversed(value)]
        else:
            fields.setdefault(key, []).append("" if value is None else str(value))
    return {key: " ".join(values).strip() for key, values in fields.items()}
