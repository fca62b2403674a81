"""An invented article, as JATS and as PMC's BioC."""

import json

CITATION = "Cold and mice Mice were kept cold."

JATS = """<article xmlns:mml="http://www.w3.org/1998/Math/MathML"><front><article-meta>
<article-id pub-id-type="pmid">7</article-id><title-group><article-title>Cold and mice</article-title></title-group>
<abstract><p>Mice were kept cold.</p></abstract></article-meta></front>
<body><p>A cold is common<sup><xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref></sup> in
  winter [<xref ref-type="bibr">3</xref>], as is flu<xref ref-type="bibr">4</xref>.</p>
<sec><label>2</label><title>Methods 𝛼</title>
<sec><title>Cell <italic>culture</italic></title>
<p>We grew 10<sup>5</sup> cells<fig><label>Fig. 1</label><caption><p>A dish.</p></caption>
<graphic><alt-text>Round</alt-text></graphic></fig> in:<list><list-item><p>serum,</p></list-item>
<list-item><p>water.</p></list-item></list>Then <inline-formula><alternatives><tex-math>x=1</tex-math>
<mml:math><mml:mi>x</mml:mi><mml:mo>=</mml:mo><mml:mn>1</mml:mn></mml:math></alternatives></inline-formula>
and <inline-formula><tex-math>y</tex-math></inline-formula> held.</p>
<table-wrap><label>Table 1</label><caption><title>Doses.</title></caption><alternatives><graphic/><table>
<tr><th>Drug</th><th>Dose<sup>a</sup></th></tr><tr><td>CA</td><td>2 m<sup>2</sup></td></tr></table></alternatives>
<table-wrap-foot><p><sup>a</sup>Daily.</p></table-wrap-foot></table-wrap>
<table-wrap><label>Table 2</label><graphic/></table-wrap>
</sec></sec></body>
<back><glossary><title>Abbreviations</title><def-list><def-item><term>CA</term><def><p>calcium</p></def></def-item>
</def-list></glossary><ref-list><ref>Somebody 1999</ref></ref-list></back>
<floats-group><fig><label>Fig. 2</label><caption><p>A cold room.</p></caption></fig></floats-group>
<sub-article><body><p>A review.</p></body></sub-article></article>
"""

LINES = [
    CITATION,
    "A cold is common [1,2] in winter [3], as is flu [4].",
    "2 Methods 𝛼",
    "Cell culture",
    "We grew 10^5 cells in:",
    "Fig. 1 A dish.",
    "serum,",
    "water.",
    "Then x=1 and held.",
    "Table 1 Doses.",
    "Drug | Dose [a]",
    "CA | 2 m2",
    "[a] Daily.",
    "Table 2",
    "Abbreviations",
    "CA: calcium",
    "Fig. 2 A cold room.",
]

PASSAGES = [
    ("TITLE", "front", "Cold and mice"),
    ("ABSTRACT", "abstract", "Mice were kept cold."),
    ("INTRO", "paragraph", "A cold is common."),
    ("METHODS", "title_1", "Methods"),
    ("METHODS", "title_2", "Cell culture"),
    ("METHODS", "paragraph", "We grew cells."),
    ("METHODS", "paragraph", "They were cold."),
    ("REF", "title", "References"),
    ("REF", "ref", "On ice"),
]


def bioc(annotated=False):
    passages, offset = [], 0
    for part, kind, text in PASSAGES:
        passages.append({"offset": offset, "infons": {"section_type": part, "type": kind}, "text": text})
        offset += len(text) + 1
    if annotated:
        place = {"offset": passages[2]["offset"] + 2, "length": 4}
        infons = {"type": "Disease", "identifier": "D999001"}
        passages[2]["annotations"] = [{"id": "1", "infons": infons, "text": "cold", "locations": [place]}]
    return json.dumps({"documents": [{"id": "7", "passages": passages}]})
