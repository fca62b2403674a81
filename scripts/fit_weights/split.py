"""This module makes a background of two thirds of the citations, and terms made from the other third."""

import gzip
from pathlib import Path

from lxml import etree

from scripts.fit_weights.annotated import annotated
from scripts.fit_weights.terms import TermMaker, TrainingTerm
from wsd_desk.background import Background, BuildSettings
from wsd_desk.background.build import Recipe, build
from wsd_desk.background.summary import summarise
from wsd_desk.files.xml import elements
from wsd_desk.formats.citations.pubmed_xml import citations
from wsd_desk.records import Citation
from wsd_desk.vocabulary import Vocabulary


def is_held_out(pmid: str) -> bool:
    return int(pmid) % 3 == 0


def backgrounds(data: Path, work: Path) -> tuple[Background, Background]:
    """Build one background with an index, and one summarised as the starter is, once in `work`."""
    if not (work / "background").exists():
        with gzip.open(work / "kept.xml.gz", "wb", compresslevel=1) as kept:
            kept.write(b"<PubmedArticleSet>")
            for path in _files(data):
                for article in elements(path, ("PubmedArticle",)):
                    if not is_held_out(article.findtext("MedlineCitation/PMID", "")):
                        kept.write(etree.tostring(article))
            kept.write(b"</PubmedArticleSet>")
        recipe = Recipe(
            [work / "kept.xml.gz"], BuildSettings(size=2, epochs=1)
        )  # no feature uses CBOW vectors
        build(recipe, work / "background", work / "unfinished", 1, None)
    full = Background(work / "background")
    if not (work / "summary").exists():
        summarise(full, [], "summary", work / "summary")
    return full, Background(work / "summary")


def terms(data: Path, vocabulary: Vocabulary, known: Background) -> list[TrainingTerm]:
    """Return terms that share no word with `open-wsd`, and no concept with its invented terms."""
    avoided = set()
    for listing in sorted(data.glob("open-wsd/*/benchmark_mesh.txt")):
        for term, *concepts in (line.split("\t") for line in listing.read_text("utf-8").splitlines()):
            avoided.update([term.casefold(), *(concepts if "invented" in listing.parent.name else ())])
    held = [
        citation
        for path in _files(data)
        for citation in citations(path)
        if isinstance(citation, Citation) and is_held_out(citation.document.id)
    ]
    corpora = [data / f"corpora/bc5cdr-{part}.pubtator.gz" for part in ("train", "dev")]
    seen = set(map(str, known.pmids.tolist()))
    return [*TermMaker(held, vocabulary, avoided).all(), *annotated(corpora, vocabulary, avoided, seen)]


def _files(data: Path) -> list[Path]:
    return sorted(data.glob("medline/*.xml.gz"))
