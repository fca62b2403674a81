"""Ontologies come in the OBO flat file format, or as OBO Graphs JSON."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.files import json, streams
from wsd_desk.formats.identifiers import normalised
from wsd_desk.iterables import grouped
from wsd_desk.progress import Progress
from wsd_desk.records import Concept, ConceptId, Relation
from wsd_desk.vocabulary.about import About, ConceptEntry, Source
from wsd_desk.vocabulary.readers.reader import Reader, definitions, names

_KNOWN = {  # by the ontology's own name: the source's id in the UMLS, its title and its terms
    "doid": ("DOID", "Disease Ontology", "CC0"),
    "hp": ("HPO", "Human Phenotype Ontology", "https://hpo.jax.org/app/license"),
    "mondo": ("MONDO", "Mondo Disease Ontology", "CC BY 4.0"),
}
_PREFIXES = {"MESH": "MESH", "NCI": "NCIT", "NCIT": "NCIT", "OMIM": "OMIM", "MIM": "OMIM"}
_PREFIXES |= {"DOID": "DOID", "HP": "HP", "MONDO": "MONDO"}
_CUI = re.compile(r"C\d{7}")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"(.*)')
_UNQUOTED = re.compile(r"(?:[^\\\s]|\\.|\s(?!\s*(?:!|\{[\w:-]+=)))*+")  # up to a comment or qualifiers
_ESCAPE = re.compile(r"\\(.)")
_DEPRECATED = re.compile(r"DEPRECATED|obsolete_synonym|MISSPELLING")
_TAGS = {"id", "name", "def", "is_a", "relationship", "xref", "alt_id", "is_obsolete", "replaced_by"}
_TAGS |= {f"{scope}synonym" for scope in ("", "exact_", "related_", "narrow_", "broad_")}


@dataclass(slots=True)
class _Term:
    line: int
    id: str = ""
    name: str = ""
    definition: str = ""
    obsolete: bool = False
    synonyms: list[str] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    equivalents: list[str] = field(default_factory=list)
    former_ids: list[str] = field(default_factory=list)
    successors: list[str] = field(default_factory=list)


class OboReader(Reader):
    """A term takes a CUI as its id only if each is the other's sole match: many cross-references are loose."""

    def entries(self, progress: Progress) -> Iterator[ConceptEntry]:
        (path,), header = self.files, dict[str, str]()
        terms = list(self._terms(path, header, progress))
        source = self._describe(header, path)
        live = [term for term in terms if not term.obsolete]
        claims = Counter(code for term in live for code in set(term.equivalents))
        former = grouped((t.successors[0], t.id) for t in terms if t.obsolete and len(t.successors) == 1)
        ids = {term.id: _concept_id(term, claims) for term in live}
        for term in live:
            if not (term.id and (named := names([term.name, *term.synonyms], source))):
                self.report.remark("Terms without an id or a name", path, term.line, term.id or term.name)
                continue
            own = [code for code in term.equivalents if claims[code] == 1 and code != ids[term.id]]
            earlier = [*term.former_ids, *former.get(term.id, ())]
            codes = tuple(dict.fromkeys([_prefixed(term.id, source), *earlier, *own]))
            own_id, defined = _prefixed(ids[term.id], source), definitions(term.definition, source)
            related = (
                Relation(r.kind, _prefixed(ids.get(r.concept, r.concept), source)) for r in term.relations
            )
            yield ConceptEntry(Concept(own_id, named[0].text, named, defined, (), codes), tuple(related))

    def _describe(self, header: dict[str, str], path: Path) -> str:
        ontology = (header.get("ontology") or path.name).partition(".")[0].partition("/")[0].lower()
        source, title, terms = _KNOWN.get(ontology, (ontology.upper(), ontology, header.get("license", "")))
        release = re.findall(r"\d{4}-\d\d-\d\d", header.get("data-version", ""))[:1]
        notice = f"{title} is the work of its authors. Terms of use: {terms}" if terms else ""
        self.about = About("", " ".join([source, *release]), (Source(source, title),), notice)
        return source

    def _terms(self, path: Path, header: dict[str, str], progress: Progress) -> Iterator[_Term]:
        term, in_header = None, True
        for number, line in enumerate(map(str.strip, streams.lines(path, progress, self.report)), 1):
            tag, colon, value = line.partition(":")
            if line.startswith("["):
                if term:
                    yield term
                term, in_header = _Term(number) if line.lower().startswith("[term]") else None, False
            elif in_header:
                header[tag] = value.strip()
                if licence := re.match(r"\s*\S*license\s+\"?([^\s\"]+)", value):
                    header["license"] = licence[1]
            elif line and not line.startswith("!") and not (colon and _add(term, tag.strip(), value.strip())):
                self.report.remark("Malformed lines", path, number, line)
        if term:
            yield term


class OboGraphReader(OboReader):
    def _terms(self, path: Path, header: dict[str, str], progress: Progress) -> Iterator[_Term]:
        for line, graph in json.items(path, ("graphs",), progress, self.report):
            try:
                header.setdefault("ontology", graph.get("id", "").rpartition("/")[2])
                header.setdefault("data-version", graph.get("meta", {}).get("version", "").strip())
                nodes = [_node(node) for node in graph.get("nodes", ()) if node.get("type") == "CLASS"]
                terms = {term.id: term for term in nodes}
                for edge in graph.get("edges", ()):
                    if term := terms.get(normalised(edge["sub"])):
                        kind = "PAR" if edge["pred"] == "is_a" else "RO"
                        term.relations.append(Relation(kind, normalised(edge["obj"])))
            except (KeyError, TypeError, AttributeError) as error:
                raise DeskError(f"{path}, line {line}: this graph is not in OBO Graphs JSON.") from error
            yield from nodes


def _add(term: _Term | None, tag: str, value: str) -> bool:
    """Take in one line of a stanza, and return false if it is malformed."""
    if not (term and tag in _TAGS):
        return True
    if tag == "def" or tag.endswith("synonym"):
        if not (quoted := _QUOTED.match(value)):
            return False
        if tag == "def":
            term.definition = _unescaped(quoted[1])
        elif not _DEPRECATED.search(quoted[2].partition("[")[0]):
            term.synonyms.append(_unescaped(quoted[1]))
        return True
    text = _unescaped(_UNQUOTED.findall(value)[0])
    first, second, *_ = [*text.split(), "", ""]
    match tag:
        case "id":
            term.id = first
        case "name":
            term.name = text
        case "is_obsolete":
            term.obsolete = first.lower() == "true"
        case "is_a":
            term.relations.append(Relation("PAR", first))
        case "relationship":
            term.relations.append(Relation("RO", second))
        case "alt_id":
            term.former_ids.append(first)
        case "replaced_by":
            term.successors.append(first)
        case "xref" if "MONDO:equivalentTo" in value or not re.search('"MONDO:[a-z]', value):
            term.equivalents += _equivalent(first)
    return True


def _node(node: dict[str, Any]) -> _Term:
    meta = node.get("meta", {})
    term = _Term(0, normalised(node["id"]), node.get("lbl", "").strip())
    term.definition = meta.get("definition", {}).get("val", "").strip()
    term.obsolete = bool(meta.get("deprecated"))
    synonyms = meta.get("synonyms", ())
    term.synonyms = [s["val"].strip() for s in synonyms if not _DEPRECATED.search(s.get("synonymType", ""))]
    term.equivalents = [code for xref in meta.get("xrefs", ()) for code in _equivalent(xref["val"])]
    for value in meta.get("basicPropertyValues", ()):
        if value["pred"].endswith("#hasAlternativeId"):
            term.former_ids.append(normalised(value["val"]))
        elif value["pred"].endswith("/IAO_0100001"):  # "term replaced by"
            term.successors.append(normalised(value["val"]))
    return term


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "ntW" else escape[1], text)


def _equivalent(xref: str) -> list[str]:
    """Return a cross-reference as a CUI, or as a code of another source that the desk reads, or else nothing."""
    prefix, _, code = normalised(xref).rpartition(":")
    if not prefix:
        return [code] if _CUI.fullmatch(code) else []
    return [f"{_PREFIXES[prefix.upper()]}:{code}"] if prefix.upper() in _PREFIXES else []


def _concept_id(term: _Term, claims: Counter[str]) -> ConceptId:
    cuis = {code for code in term.equivalents if ":" not in code}
    return cuis.pop() if len(cuis) == 1 and claims[min(cuis)] == 1 else term.id


def _prefixed(concept: str, source: str) -> ConceptId:
    return concept if ":" in concept or _CUI.fullmatch(concept) else f"{source}:{concept}"
