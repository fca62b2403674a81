"""UIMA CAS XMI, as INCEpTION exchanges it, has a file a document, with offsets in UTF-16 units."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from wsd_desk.files import xml
from wsd_desk.files.names import file_name
from wsd_desk.files.xml import Element, escaped, local_name
from wsd_desk.formats import spans
from wsd_desk.formats.citations.plain_text import title_end
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.formats.spans import RawAnnotation
from wsd_desk.records import AnnotatedDocument, Document, SourceLabel

_XMI_ID = "{http://www.omg.org/XMI}id"
_NAMED_ENTITY = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
_NER = "http:///de/tudarmstadt/ukp/dkpro/core/api/ner/type.ecore"
_CUSTOM = ("{http:///webanno/custom.ecore}", "{http:///custom.ecore}")
_ID_FEATURES = ("identifier", "cui", "concept", "conceptid", "concept_id", "iri", "id")
_STRUCTURE = {"Sentence", "Token", "Paragraph", "Heading", "DocumentMetaData", "DocumentAnnotation"}
_STRUCTURE |= {"TagsetDescription", "CASMetadata", "LayerDefinition", "FeatureDefinition"}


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
            annotations = [
                raw for element in members[sofa.get(_XMI_ID)] for raw in _annotations(element, source)
            ]
            if not text.isascii():
                annotations = spans.in_code_points(text, annotations, "utf-16-le")
            name = title + (f"-{number}" if number > 1 else "")
            yield spans.annotated(Document(text, name, title_end(text)), annotations, source)


def _name(root: Element, source: SourceFile) -> str:
    """In a project's export the file is named after its annotator, and only the title names the document."""
    about = root.find("{*}DocumentMetaData")
    title = "" if about is None else about.get("documentTitle", "")
    return unquote(title.removesuffix(".txt").removesuffix(".xmi") or source.stem)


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


def fit_label(label: SourceLabel, remark: Callable[[str, str], None]) -> SourceLabel:
    if label.extra:
        remark("Lists of a composite mention's parts left out", label.extra)
    return SourceLabel(label.entity_type, label.identifier)


def write(documents: Iterable[AnnotatedDocument], folder: Path) -> None:
    """Ids must be unique whatever their case, each answer of one span, and its labels in `sources`."""
    folder.mkdir()
    (folder / "TypeSystem.xml").write_bytes(_TYPE_SYSTEM.encode())
    for annotated in documents:
        (folder / f"{file_name(annotated.document.id)}.xmi").write_bytes(_cas(annotated).encode())


def _cas(annotated: AnnotatedDocument) -> str:
    text = annotated.document.text
    wide = not text.isascii() and max(text) > "\uffff"
    entities: list[str] = []
    for answer in annotated.answers:
        begin, end = (
            len(text[:at].encode("utf-16-le")) // 2 if wide else at for at in answer.mention.spans[0]
        )
        for label in answer.decision.sources:
            entities.append(
                f'<ner:NamedEntity xmi:id="{len(entities) + 2}" sofa="1" begin="{begin}" end="{end}" '
                f'value="{escaped(label.entity_type)}" identifier="{escaped(label.identifier)}"/>\n'
            )
    members = " ".join(map(str, range(2, len(entities) + 2)))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" '
        f'xmlns:cas="http:///uima/cas.ecore" xmlns:ner="{_NER}" xmi:version="2.0">\n<cas:NULL xmi:id="0"/>\n'
        f'{"".join(entities)}<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text" '
        f'sofaString="{escaped(text)}"/>\n<cas:View sofa="1" members="{members}"/>\n</xmi:XMI>\n'
    )


_FEATURES = "".join(
    f"<featureDescription><name>{name}</name><description/><rangeTypeName>uima.cas.String</rangeTypeName>"
    "</featureDescription>\n"
    for name in ("value", "identifier")
)
_TYPE_SYSTEM = f"""<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
<types><typeDescription>
<name>{_NAMED_ENTITY}</name><description/><supertypeName>uima.tcas.Annotation</supertypeName>
<features>
{_FEATURES}</features>
</typeDescription></types>
</typeSystemDescription>
"""
