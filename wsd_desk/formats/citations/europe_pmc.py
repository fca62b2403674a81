"""Europe PMC's search gives JSON, which has abstracts only with `resultType=core`."""

from collections.abc import Iterator

from wsd_desk.files import json
from wsd_desk.formats.citations.record import Citations, flattened
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.records import AnnotatedDocument


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    citations = Citations(source)
    results = json.items(source.path, ["result"], source.progress, source.report, wrapper="resultList")
    for line, result in results:
        if not isinstance(result, dict):
            source.remark(BAD_RECORD, line, "not an object")
            continue
        if result.get("source") == "MED":
            result.setdefault("pmid", result.get("id"))
        elif str(result.get("id")).isdecimal():  # another source's number must not pass for a PMID
            result["id"] = f"{result.get('source', '')}{result['id']}"
        lite = "journalTitle" in result and "abstractText" not in result
        yield from citations.citation(flattened(result), line, fetchable=lite)
    citations.finish()
