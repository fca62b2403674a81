"""Our exports as other people's libraries read them."""

import bioc
import cassis
from bioc import biocjson, brat, pubtator

from wsd_desk.formats.identifiers import concepts_of, normalised


def assert_independent_reading(path, name, expected):
    """`bioc` drops the white space at a PubTator line's end, and gives no ids from brat or composite PubTator."""
    if name == "xmi":  # which has a mention's first concept, as an IRI
        expected = [(*rest, "".join(concepts_of(id_)[:1])) for *rest, id_ in expected]
    theirs = sorted((text.rstrip(), *rest) for text, *rest in _labels(path, name))
    assert theirs == sorted((text.rstrip(), *rest[: len(theirs[0]) - 1]) for text, *rest in expected)


def _labels(path, name):
    found = []
    if name == "xmi":
        types = cassis.load_typesystem(path / "TypeSystem.xml")
        for cas in (cassis.load_cas_from_xmi(file, typesystem=types) for file in path.glob("*.xmi")):
            entities = cas.select("de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity")
            found += [
                (cas.sofa_string, ((e.begin, e.end),), e.value, normalised(e.identifier or ""))
                for e in entities
            ]
    elif name == "brat":
        for file in path.glob("*.ann"):
            text = file.with_suffix(".txt").read_text("utf-8")
            entities = brat.loads(text, file.read_text("utf-8")).entities
            found += [(text, tuple(sorted((s.begin, s.end) for s in e.locations)), e.type) for e in entities]
    elif name == "pubtator":
        for d in pubtator.loads(path.read_text("utf-8")):
            found += [(f"{d.title} {d.abstract}", ((a.start, a.end),), a.type) for a in d.annotations]
    else:
        with path.open(encoding="utf-8") as file:
            collection = (bioc if name == "bioc-xml" else biocjson).load(file)
        bioc.validate(collection)
        for d in collection.documents:
            text = " ".join(passage.text for passage in d.passages)
            for a in (a for passage in d.passages for a in passage.annotations):
                spans = tuple((place.offset, place.end) for place in a.locations)
                found.append((text, spans, a.infons["type"], a.infons["identifier"]))
    return found
