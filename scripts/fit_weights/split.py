"""This module makes a background of two thirds of the citations, and terms made from the other third."""

import gzip
import zlib
from collections.abc import Callable
from pathlib import Path

from lxml import etree

from benchmarks import two_senses
from benchmarks.linking import read
from scripts.fit_weights.annotated import as_terms, choices, is_defined, linked, marked
from scripts.fit_weights.shapes import EVENED
from scripts.fit_weights.terms import TermMaker, TrainingTerm
from wsd_desk.background import Background, BuildSettings
from wsd_desk.background.build import Recipe, build
from wsd_desk.background.summary import summarise
from wsd_desk.files.xml import elements
from wsd_desk.formats.citations.pubmed_xml import citations
from wsd_desk.records import Citation, Label
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary import Vocabulary

ODD_PMIDS = "medmentions:1 medmentions:3"
_MANY = 18  # citations of a sense


def is_held_out(pmid: str) -> bool:
    return int(pmid) % 3 == 0


def is_scarce(pmid: str) -> bool:
    return int(pmid) % 6 == 1


def backgrounds(data: Path, work: Path) -> tuple[Background, Background]:
    """Build one background with an index, and one summarised as the starter is, once in `work`."""
    full = _background(data, work / "background", lambda pmid: not is_held_out(pmid))
    if not (work / "summary").exists():
        summarise(full, [], "summary", work / "summary")
    return full, Background(work / "summary")


def scarce_background(data: Path, work: Path) -> Background:
    """Build a background of a sixth of the citations, which has few examples of most senses."""
    return _background(data, work / "scarce", is_scarce)


def _background(data: Path, folder: Path, holds: Callable[[str], bool]) -> Background:
    if not folder.exists():
        source = folder.with_suffix(".xml.gz")
        with gzip.open(source, "wb", compresslevel=1) as kept:
            kept.write(b"<PubmedArticleSet>")
            for path in _files(data):
                for article in elements(path, ("PubmedArticle",)):
                    if holds(article.findtext("MedlineCitation/PMID", "0")):
                        kept.write(etree.tostring(article))
            kept.write(b"</PubmedArticleSet>")
        recipe = Recipe([source], BuildSettings(size=2, epochs=1))  # no feature uses CBOW vectors
        build(recipe, folder, folder.with_name("unfinished"), 1, None)
    return Background(folder)


def terms(data: Path, vocabulary: Vocabulary) -> list[TrainingTerm]:
    """Make terms by rule that share no word with `open-wsd`, and no concept with its invented terms."""
    return TermMaker(read_citations(data, is_held_out), vocabulary, avoided_terms(data)).all()


def scarce_terms(data: Path, vocabulary: Vocabulary) -> list[TrainingTerm]:
    """Make words and related senses from the citations that the scarce background lacks, many for each sense."""
    maker = TermMaker(read_citations(data, lambda pmid: not is_scarce(pmid)), vocabulary, avoided_terms(data))
    return [*maker.words(_MANY), *maker.related(_MANY)]


def read_citations(data: Path, wanted: Callable[[str], bool]) -> list[Citation]:
    return [
        citation
        for path in _files(data)
        for citation in citations(path)
        if isinstance(citation, Citation) and wanted(citation.document.id)
    ]


def is_stand_in(term: TrainingTerm) -> bool:
    """Tell whether a term is kept back from all fitting, to stand in for MSH WSD."""
    return term.kind in EVENED and zlib.crc32(stem_words(words(term.text))[0].encode()) % 4 == 0


def annotated_terms(data: Path, vocabulary: Vocabulary, known: Background) -> list[TrainingTerm]:
    """Make terms from the corpora's training and development sets, with exact senses and with near matches."""
    names = "bc5cdr-train bc5cdr-dev ncbi-disease-train ncbi-disease-dev"
    made = []
    for corpora, strings in ((names, 500), (ODD_PMIDS, 700)):
        labels = _marked(data, corpora, vocabulary, known)
        made += as_terms("annotated", choices(x for x in labels if not is_defined(x)), avoided_terms(data))
        made += as_terms("linked", linked(labels, vocabulary, strings), avoided_terms(data))
    return made


def starter_terms(data: Path, starter: Vocabulary, known: Background) -> list[TrainingTerm]:
    """Make the starter's terms, from MedMentions and from the model-written development texts."""
    labels = [label for label in _marked(data, ODD_PMIDS, starter, known) if not is_defined(label)]
    written = choices(two_senses.labels("development", starter))
    return [
        *as_terms("starter", choices(labels), avoided_terms(data)),
        *as_terms("written", written, avoided_terms(data)),
    ]


def _marked(data: Path, corpora: str, vocabulary: Vocabulary, known: Background) -> list[Label]:
    seen = set(map(str, known.pmids.tolist()))
    return marked((each for each in read(data, corpora) if each.document.id not in seen), vocabulary)


def avoided_terms(data: Path) -> set[str]:
    avoided = set()
    for listing in sorted(data.glob("open-wsd/*/benchmark_mesh.txt")):
        for term, *concepts in (line.split("\t") for line in listing.read_text("utf-8").splitlines()):
            avoided.update([term.casefold(), *(concepts if "invented" in listing.parent.name else ())])
    return avoided


def _files(data: Path) -> list[Path]:
    return sorted(data.glob("medline/*.xml.gz"))
