"""PMC's JATS gives the title and the main abstract of each article, and on request the rest."""

from collections.abc import Iterator

from wsd_desk.files import xml
from wsd_desk.files.xml import Element, local_name
from wsd_desk.formats.citations.jats_body import with_body
from wsd_desk.formats.citations.markup import inline_text
from wsd_desk.formats.source import BAD_RECORD, BODY_LEFT_OUT, OTHER_ABSTRACTS, SourceFile, cited
from wsd_desk.records import AnnotatedDocument

_NO_BODY = "Articles whose file has no body"


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for number, article in enumerate(xml.elements(source.path, ["{*}article"], source.progress), 1):
        meta = article.find("{*}front/{*}article-meta")
        if meta is None:
            source.remark(BAD_RECORD, article.sourceline, "it has no <article-meta>")
            continue
        ids = {id.get("pub-id-type"): inline_text(id).strip() for id in meta.iterfind("{*}article-id")}
        pmc = ids.get("pmcid") or ids.get("pmc")
        abstracts = sorted(meta.iterfind("{*}abstract"), key=lambda found: "abstract-type" in found.attrib)
        for other in abstracts[1:] + meta.findall("{*}trans-abstract"):
            source.remark(OTHER_ABSTRACTS, other.sourceline)
        titles = [meta.find(f"{{*}}title-group/{{*}}{tag}") for tag in ("article-title", "subtitle")]
        document = cited(
            ids.get("pmid")
            or (pmc and f"PMC{pmc.removeprefix('PMC')}")
            or ids.get("doi")
            or f"{source.stem}-{number}",
            ": ".join(filter(None, map(inline_text, titles))),
            _section(abstracts[0]) if abstracts else "",
            journal=article.findtext("{*}front/{*}journal-meta//{*}journal-title"),
            year=meta.findtext("{*}pub-date/{*}year"),
            doi=ids.get("doi"),
        )
        body = article.find("{*}body")
        if source.report.full_text:
            if body is None:
                source.remark(_NO_BODY, article.sourceline, document.id)
            document = with_body(document, article, source)
        elif body is not None:
            source.remark(BODY_LEFT_OUT, body.sourceline)
        yield from source.citation(document, article.sourceline, pmid=ids.get("pmid", ""))


def _section(section: Element) -> str:
    """A section's heading becomes its label. The abstract's own heading just says "Abstract"."""
    parts = [section.text or ""]
    for child in section:
        kind = local_name(child)
        if kind == "sec":
            parts.append(_section(child))
        elif kind == "title":
            if local_name(section) == "sec" and (label := inline_text(child).strip().rstrip(":.")):
                parts.append(f"{label}:")
        elif kind not in ("label", "object-id", "fig", "kwd-group", "fn-group", "sec-meta"):
            parts.append(inline_text(child))
        parts.append(child.tail or "")
    return " ".join(parts)
