"""UIMA CAS XMI, as INCEpTION exchanges it, has a file a document, with offsets in UTF-16 units."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import orjson

from wsd_desk.files import xml
from wsd_desk.files.xml import Element, escaped, local_name
from wsd_desk.formats import spans, stated
from wsd_desk.formats.citations.plain_text import title_end
from wsd_desk.formats.corpora.stems import Stems, id_of
from wsd_desk.formats.identifiers import concepts_of, iri
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.formats.spans import RawAnnotation
from wsd_desk.records import AnnotatedDocument, Document, SourceLabel

_XMI_ID = "{http://www.omg.org/XMI}id"
_NAMED_ENTITY = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
_NER = "http:///de/tudarmstadt/ukp/dkpro/core/api/ner/type.ecore"
_FIELD = "de.tudarmstadt.ukp.dkpro.core.api.metadata.type.MetaDataStringField"  # INCEpTION has this type too
_METADATA = "http:///de/tudarmstadt/ukp/dkpro/core/api/metadata/type.ecore"
_FIELD_TAG = f"{{{_METADATA}}}MetaDataStringField"
_LABELS = "source_labels"  # a field with each entity's labels as they are spelled, by its offsets
_AGREED = "curators_agreed"  # a field on an entity's span
_CUSTOM = ("{http:///webanno/custom.ecore}", "{http:///custom.ecore}")
_ID_FEATURES = ("identifier", "cui", "concept", "conceptid", "concept_id", "iri", "id")
_STRUCTURE = {"Sentence", "Token", "Paragraph", "Heading", "DocumentMetaData", "DocumentAnnotation"}
_STRUCTURE |= {
    "TagsetDescription",
    "CASMetadata",
    "LayerDefinition",
    "FeatureDefinition",
    "MetaDataStringField",
}


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for root in xml.elements(source.path, ["{*}XMI"], source.progress):
        sofas = [sofa for sofa in root.iterchildren("{*}Sofa") if sofa.get("sofaString")]
        if not sofas:
            source.remark(BAD_RECORD, root.sourceline, "it has no text")
        title, members = _name(root, source), defaultdict(list)
        for element in root:
            members[element.get("sofa")].append(element)
        for number, sofa in enumerate(sofas, 1):
            text = sofa.get("sofaString")
            elements = members[sofa.get(_XMI_ID)]
            fields = _fields(elements)
            annotations = list(_restored((r for e in elements for r in _annotations(e, source)), fields))
            if not text.isascii():
                annotations = spans.in_code_points(text, annotations, "utf-16-le")
            name = title + (f"-{number}" if number > 1 else "")
            annotated = spans.annotated(Document(text, name, title_end(text)), annotations, source)
            yield stated.with_fields(annotated, fields)


def _fields(elements: Iterable[Element]) -> dict[str, str]:
    """Return the fields of metadata by their keys. One about an entity has its offsets in the key."""
    fields = {}
    for element in elements:
        if element.tag == _FIELD_TAG:
            key = element.get("key", "")
            place = f" {element.get('begin', 0)}-{element.get('end')}" if key == _AGREED else ""
            fields[key + place] = element.get("value", "")
    return fields


def _restored(annotations: Iterable[RawAnnotation], fields: dict[str, str]) -> Iterator[RawAnnotation]:
    """Give back the labels that an entity was written for, unless somebody has changed its concept since."""
    spelled = {}
    with suppress(ValueError, TypeError, AttributeError):
        stored = orjson.loads(fields.get(_LABELS, "{}"))
        spelled = {at: _labels(tuple(map(tuple, labels))) for at, labels in stored.items()}
    for raw in annotations:
        place = "{}-{}".format(*raw.spans[0])
        labels = spelled.get(place)
        if not labels or _identifier(labels[0]) != raw.label.identifier:
            yield raw
            continue
        del spelled[place]
        if (kind := raw.label.entity_type) != labels[0].entity_type:
            labels = tuple([SourceLabel(kind, label.identifier, label.extra) for label in labels])
        agreed = fields.get(f"{_AGREED} {place}", "")
        for label in labels:
            yield RawAnnotation(raw.spans, None, label, raw.line, support=agreed)


@lru_cache(maxsize=1 << 14)
def _labels(stored: tuple[tuple[object, ...], ...]) -> tuple[SourceLabel, ...]:
    return tuple([SourceLabel(*map(str, label)) for label in stored])


def _name(root: Element, source: SourceFile) -> str:
    """In a project's export the file is named after its annotator, and only the title names the document."""
    about = root.find("{*}DocumentMetaData")
    title = "" if about is None else about.get("documentTitle", "")
    return id_of(title.removesuffix(".txt").removesuffix(".xmi") or source.stem)


def _annotations(element: Element, source: SourceFile) -> Iterator[RawAnnotation]:
    """Named entities and custom span layers are mentions. Segmentation is not annotation; the rest is counted."""
    layer = local_name(element)
    features = {key.lower(): value for key, value in element.attrib.items()}
    if layer in _STRUCTURE or "end" not in features:
        return
    if "governor" in features or "dependent" in features:
        source.remark("Relations left out", element.sourceline, layer)
    elif element.tag.startswith((f"{{{_NER}}}", *_CUSTOM)) or "identifier" in features or "cui" in features:
        try:
            span = int(features.get("begin", 0)), int(features["end"])
        except ValueError:
            span = -1, -1
        identifier = next((features[key] for key in _ID_FEATURES if key in features), "")
        kind = features.get("value", features.get("label", "" if layer == "NamedEntity" else layer))
        yield RawAnnotation((span,), None, SourceLabel(kind, identifier), element.sourceline)
    else:
        source.remark("Annotations of other layers left out", element.sourceline, layer)


def fit_document(annotated: AnnotatedDocument, remark: Callable[[str, str], None]) -> AnnotatedDocument:
    """INCEpTION's named entity layer lets no two entities overlap, nor share a span, until that is switched on."""
    reach = 0
    for answer in sorted(annotated.answers, key=lambda answer: answer.mention.spans):
        (start, end), kinds = answer.mention.spans[0], []
        if len(answer.decision.concepts) > 1:
            kinds.append("Mentions with several concepts, of which INCEpTION shows the first")
        if start < reach:
            kinds.append("Overlapping mentions, for which INCEpTION's layer needs its Overlap set to Any")
        for kind in kinds:
            remark(kind, f"“{answer.mention.text}” at {start}")
        reach = max(reach, end)
    return annotated


@lru_cache(maxsize=1 << 14)
def _identifier(label: SourceLabel) -> str:
    """Return the IRI of a label's first concept, since INCEpTION puts it into a SPARQL query as it is."""
    return next(map(iri, concepts_of(label.identifier, label.entity_type)), "")


def write(documents: Iterable[AnnotatedDocument], folder: Path) -> None:
    """Each answer must have one span, and its labels in `sources`."""
    folder.mkdir()
    stems = Stems()
    (folder / "TypeSystem.xml").write_bytes(_TYPE_SYSTEM.encode())
    for annotated in documents:
        (folder / f"{stems.next(annotated.document.id)}.xmi").write_bytes(_cas(annotated).encode())


def _cas(annotated: AnnotatedDocument) -> str:
    text = annotated.document.text
    wide = not text.isascii() and max(text) > "\uffff"
    elements = [_field(key, value) for key, value in stated.fields(annotated).items()]
    spelled = {}
    for answer in annotated.answers:
        begin, end = answer.mention.spans[0]
        if wide:
            begin, end = (len(text[:at].encode("utf-16-le")) // 2 for at in (begin, end))
        labels, place = answer.decision.sources, f'begin="{begin}" end="{end}"'
        elements.append(f"ner:NamedEntity {place} {_features(labels[0])}")
        spelled[f"{begin}-{end}"] = [(label.entity_type, label.identifier, label.extra) for label in labels]
        if answer.decision.answered:
            elements.append(_field(_AGREED, stated.support(answer.decision), place))
    if spelled:
        elements.append(_field(_LABELS, orjson.dumps(spelled).decode()))
    body = "".join([f'<{element} xmi:id="{n}" sofa="1"/>\n' for n, element in enumerate(elements, 2)])
    members = " ".join(map(str, range(2, len(elements) + 2)))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" '
        f'xmlns:cas="http:///uima/cas.ecore" xmlns:ner="{_NER}" xmlns:meta="{_METADATA}" '
        f'xmi:version="2.0">\n<cas:NULL xmi:id="0"/>\n{body}'
        '<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text" '
        f'sofaString="{escaped(text)}"/>\n<cas:View sofa="1" members="{members}"/>\n</xmi:XMI>\n'
    )


@lru_cache(maxsize=1 << 14)
def _features(label: SourceLabel) -> str:
    """An entity without a concept has no `identifier`."""
    identifier = _identifier(label)
    return f'value="{escaped(label.entity_type)}"' + (identifier and f' identifier="{escaped(identifier)}"')


def _field(key: str, value: str, place: str = 'begin="0" end="0"') -> str:
    return f'meta:MetaDataStringField {place} key="{key}" value="{escaped(value)}"'


def _type_description(name: str, *features: str) -> str:
    described = "".join(
        f"<featureDescription><name>{feature}</name><description/><rangeTypeName>uima.cas.String</rangeTypeName>"
        "</featureDescription>\n"
        for feature in features
    )
    return (
        f"<typeDescription>\n<name>{name}</name><description/><supertypeName>uima.tcas.Annotation</supertypeName>\n"
        f"<features>\n{described}</features>\n</typeDescription>"
    )


_TYPE_SYSTEM = f"""<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
<types>{_type_description(_NAMED_ENTITY, "value", "identifier")}{_type_description(_FIELD, "key", "value")}</types>
</typeSystemDescription>
"""
