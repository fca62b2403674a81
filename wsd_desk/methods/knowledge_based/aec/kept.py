"""What PubMed gave for a term's senses is kept in the user's data folder, in a file for each term."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.knowledge_based.aec.query import query_for
from wsd_desk.paths import home
from wsd_desk.progress import Progress
from wsd_desk.pubmed import PubMed
from wsd_desk.records import ConceptId
from wsd_desk.vocabulary import Vocabulary

_FORMAT = 1
_SUFFIX = ".json.gz"


class Retrieved(NamedTuple):
    query: str
    hits: int
    citations: list[tuple[str, str, str]]  # PMID, title, and all the text


def state() -> str:
    """Return a text that changes whenever a term is searched for or forgotten."""
    files = sorted((path.name, path.stat().st_mtime_ns) for path in home("aec").glob(f"*{_SUFFIX}"))
    return hashlib.sha256(repr(files).encode()).hexdigest()[:16] if files else ""


def path_of(term: str, folder: Path | None = None) -> Path:
    name = hashlib.sha256(term.encode(errors="replace")).hexdigest()[:24]
    return (folder or home("aec")) / (name + _SUFFIX)


def read(path: Path) -> dict[ConceptId, Retrieved]:
    """Return what was retrieved for a term, which is nothing if PubMed was never searched for it."""
    try:
        stored = json.loads(gzip.decompress(path.read_bytes()))
        if stored["format"] > _FORMAT:
            raise DeskError(f"{path} was written by a newer WSD Desk. Upgrade, or search PubMed again.")
        return {concept: Retrieved(*found) for concept, found in stored["senses"].items()}
    except FileNotFoundError:
        return {}
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
        raise DeskError(f"{path} is damaged. Search PubMed again for this term.") from error


def retrieve(
    pubmed: PubMed,
    vocabulary: Vocabulary,
    term: str,
    concepts: Iterable[ConceptId],
    limit: int,
    progress: Progress,
) -> dict[ConceptId, Retrieved]:
    """Search PubMed for each sense and keep the citations, in place of any from an earlier search."""
    senses = {}
    for concept in concepts:
        senses[concept] = Retrieved("", 0, [])
        for query in filter(None, map(str, query_for(vocabulary, term, concept).attempts())):
            hits = pubmed.search(query, limit, progress)
            documents = (citation.document for citation in pubmed.fetch(hits.pmids, progress))
            found = [(each.id, each.text[: each.title_end], each.text) for each in documents]
            senses[concept] = Retrieved(query, hits.count, found)
            if found:
                break
    with atomic_write(path_of(term), overwrite=True) as path:
        stored = {"format": _FORMAT, "term": term, "senses": senses}
        path.write_bytes(gzip.compress(json.dumps(stored).encode()))
    return senses
