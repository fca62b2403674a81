"""Small files of PubMed XML, and quick backgrounds from them."""

from wsd_desk.background import BuildSettings
from wsd_desk.desk.backgrounds import build_background

QUICK = BuildSettings(size=8, window=3, epochs=1)


def article(pmid, text, headings=(), journal=""):
    title, _, abstract = text.partition("|")
    indexing = "".join(
        f'<MeshHeading><DescriptorName UI="{h}">x</DescriptorName></MeshHeading>' for h in headings
    )
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle>"
        f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract></Article>"
        f"<MedlineJournalInfo><NlmUniqueID>{journal}</NlmUniqueID></MedlineJournalInfo>"
        f"<MeshHeadingList>{indexing}</MeshHeadingList></MedlineCitation></PubmedArticle>"
    )


def deletion(pmid):
    return f"<DeleteCitation><PMID>{pmid}</PMID></DeleteCitation>"


def write(path, *records):
    path.write_text(f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>", "utf-8")
    return path


def built(files, name="b", settings=QUICK, **options):
    return build_background(files, name, settings, **options)


def arrays(background):
    """All that was learned, as bytes."""
    return {path.name: path.read_bytes() for path in background.path.iterdir() if path.suffix != ".json"}


def found(background, phrase):
    """The PMIDs of the citations that hold a phrase."""
    return background.pmids[background.index.phrase(background.word_ids(phrase.split()))].tolist()
