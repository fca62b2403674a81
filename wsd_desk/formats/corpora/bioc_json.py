"""BioC JSON may be a collection, a list of them, single documents, or PubTator 3's wrapper."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import orjson

from wsd_desk.files import json
from wsd_desk.formats.corpora import bioc
from wsd_desk.formats.corpora.keys import remark_on_annotations
from wsd_desk.formats.source import SourceFile
from wsd_desk.records import AnnotatedDocument

fit_document = bioc.fit_document


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    keys, outer = ("documents", "PubTator3"), partial(bioc.remark_on_collection, source)
    for line, node in json.items(source.path, keys, source.progress, source.report, outer):
        if isinstance(node, dict):
            remark_on_annotations(node, ("passages", "annotations", "relations"), source, line)
        yield from bioc.documents(node, source, line)


def write(documents: Iterable[AnnotatedDocument], path: Path) -> None:
    with path.open("wb") as file:
        file.write(orjson.dumps({**bioc.HEADER, "infons": {}})[:-1] + b',"documents":[')
        for number, annotated in enumerate(documents):
            file.write((b",\n" if number else b"\n") + orjson.dumps(bioc.as_node(annotated)))
        file.write(b"\n]}\n")
