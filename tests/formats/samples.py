"""Invented files in each format, and a short way to read them."""

from wsd_desk.formats import Report, read

TITLE = "Cold rooms and β cells."
ABSTRACT = "Mice kept in the cold made 10^5 more cells. Skin and lung tumours were rare."
TEXT = f"{TITLE} {ABSTRACT}"

PUBMED_XML = """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version="1">101</PMID><Article>
<ArticleTitle><i>Cold</i> rooms and &#946; cells.</ArticleTitle>
<Abstract><AbstractText>Mice kept in the cold made 10<sup>5</sup> more cells.
  Skin and lung tumours were rare.</AbstractText></Abstract></Article>
<CommentsCorrectionsList><CommentsCorrections><PMID>999</PMID></CommentsCorrections></CommentsCorrectionsList>
<MedlineJournalInfo><MedlineTA>J Inv</MedlineTA><NlmUniqueID>0012</NlmUniqueID></MedlineJournalInfo>
<MeshHeadingList><MeshHeading><DescriptorName UI="D999001">Mice</DescriptorName></MeshHeading></MeshHeadingList>
</MedlineCitation></PubmedArticle></PubmedArticleSet>
"""

MEDLINE = f"""
PMID- 101
TI  - {TITLE}
AB  - Mice kept in the cold made 10^5 more cells. Skin and lung
      tumours were rare.
TA  - J Inv
"""

RIS = f"""TY  - JOUR
T1  - {TITLE}
N2  - Mice kept in the cold made 10<sup>5</sup> more cells.
Skin and lung tumours were rare.
AN  - 101
DP  - NLM
ER  -
"""

ABSTRACT_TEXT = f"""1. J Inv. 2020 Jan;1(1):1-2. doi: 10.1/x.

{TITLE}

Alpha A(1), Beta B(2).

Author information:
(1)An invented institute.

Comment in
    J Inv. 2021;2:3.

Mice kept in the cold made 10^5 more cells. Skin and lung
tumours were rare.

© 2020 Nobody.

DOI: 10.1/x
PMID: 101 [Indexed for MEDLINE]

Conflict of interest statement: None since 2019.
"""

JATS = f"""<article><front><article-meta><article-id pub-id-type="pmid">101</article-id>
<title-group><article-title>{TITLE}</article-title></title-group>
<abstract abstract-type="summary"><p>For lay readers.</p></abstract>
<abstract><title>Abstract</title><p>Mice kept in the <italic>cold</italic> made 10<sup>5</sup> more cells.</p>
<p>Skin and lung tumours were rare.</p></abstract></article-meta></front></article>
"""

CSV = f'PMID,Title,Abstract\n101,{TITLE},"{ABSTRACT}"\n'

PUBTATOR = f"""101|t|{TITLE}
101|a|{ABSTRACT}
101\t41\t45\tcold\tDisease\tD999001
101\t68\t89\tSkin and lung tumours\tDisease\tD999002|D999003\tSkin tumours|lung tumours
"""

BIOC_XML = f"""<collection><source/><document><id>101</id>
<passage><infon key="type">title</infon><offset>0</offset><text>{TITLE}</text></passage>
<passage><offset>24</offset><text>{ABSTRACT}</text>
<annotation id="1"><infon key="type">Disease</infon><infon key="MESH">D999001</infon>
<location offset="41" length="4"/><text>cold</text></annotation></passage></document></collection>
"""

BIOC_JSON = f"""{{"source": "", "documents": [{{"id": "101", "passages": [
  {{"offset": 0, "infons": {{"type": "title"}}, "text": "{TITLE}"}},
  {{"offset": 24, "text": "{ABSTRACT}", "annotations": [
    {{"infons": {{"type": "Disease", "identifier": "D999001"}}, "text": "cold",
     "locations": [{{"offset": 41, "length": 4}}]}}]}}]}}]}}
"""

XMI = f"""<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
 xmlns:custom="http:///webanno/custom.ecore" xmlns:meta="http:///metadata.ecore">
<meta:DocumentMetaData xmi:id="3" sofa="1" begin="0" end="100" documentTitle="101.txt"/>
<custom:Disease xmi:id="2" sofa="1" begin="41" end="45" identifier="http://id.nlm.nih.gov/mesh/D999001"/>
<cas:Sofa xmi:id="1" sofaString="{TEXT}"/></xmi:XMI>
"""

JSONL = (
    f'{{"id": "101", "text": "{TEXT}", '
    '"mentions": [{"start": 41, "end": 45, "text": "cold", "concepts": ["MESH:D999001"]}]}\n'
)

MSH_WSD = f"""@RELATION D999001_D999009
@ATTRIBUTE PMID integer
@DATA
101,"{TEXT.replace("the cold", "the <e>cold</e>")}",M1
"""

NLM_WSD = f"""1|101.ab.1|M2
Mice kept in the cold made 10^5 more cells.
cold|cold|10|20|17|20|in the cold|
PMID- 101
TI  - {TITLE}
AB  - {ABSTRACT}
cold|cold|57|67|64|67|in the cold|
"""

CITATIONS = {
    "PubMed XML": PUBMED_XML,
    "MEDLINE": MEDLINE,
    "RIS": RIS,
    "PubMed abstract text": ABSTRACT_TEXT,
    "PMC JATS": JATS,
    "table of citations": CSV,
}
CORPORA = {
    "PubTator": PUBTATOR,
    "BioC XML": BIOC_XML,
    "BioC JSON": BIOC_JSON,
    "UIMA XMI": XMI,
    "JSONL": JSONL,
    "MSH WSD": MSH_WSD,
    "NLM WSD": NLM_WSD,
}


def read_all(path):
    report = Report()
    return list(read(path, report)), report


def read_content(folder, content, name="sample"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_all(path)


def labels(documents):
    """Every label with its text and spans, in an order that does not depend on the file's."""
    return sorted(
        (annotated.document.text, answer.mention.spans, label.entity_type, label.identifier)
        for annotated in documents
        for answer in annotated.answers
        for label in answer.decision.sources
    )
