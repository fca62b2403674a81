"""Small invented files in each open format. Concept C9900001, the common cold, is in all but MeSH."""

import gzip
import io
import zipfile

KEY = "an-invented-key"


def _record(kind, ui, name, terms=(), note="", extra=""):
    strings = "".join(f"<Term><String>{term}</String></Term>" for term in (name, *terms))
    stem = kind if kind == "Descriptor" else f"{kind}Record"
    return (
        f"<{kind}Record><{stem}UI>{ui}</{stem}UI><{stem}Name><String>{name}</String></{stem}Name>{extra}"
        f'<ConceptList><Concept PreferredConceptYN="Y"><ConceptUI>M{ui[1:]}</ConceptUI>'
        f"{note and f'<ScopeNote>{note}</ScopeNote>'}<TermList>{strings}</TermList></Concept></ConceptList>"
        f"</{kind}Record>\n"
    )


def _link(tag, ui):
    inner = f"<DescriptorReferredTo><DescriptorUI>{ui}</DescriptorUI></DescriptorReferredTo>"
    outer = tag.removesuffix("Descriptor")
    return f"<{outer}List><{tag}>{inner}</{tag}></{outer}List>"


def _tree(number):
    return f"<TreeNumberList><TreeNumber>{number}</TreeNumber></TreeNumberList>"


DESCRIPTORS = (
    '<?xml version="1.0"?>\n<DescriptorRecordSet>\n'
    + _record(
        "Descriptor",
        "D990001",
        "Common Cold",
        ["Coryza, Acute"],
        "A mild infection\n   of the nose.\n ",
        _link("SeeRelatedDescriptor", "D990003") + _tree("C01.100"),
    )
    + _record("Descriptor", "D990002", "Infections", extra=_tree("C01"))
    + _record("Descriptor", "D990003", "Rhinovirus", extra=_tree("B04.200"))
    + _record("Descriptor", "D990004", "Calcium")
    + _record("Descriptor", "D990005", "Carcinomas")
    + "</DescriptorRecordSet>\n"
)
SUPPLEMENTS = (
    "<SupplementalRecordSet>\n"
    + _record("Supplemental", "C990001", "sniffle toxin", extra=_link("HeadingMappedTo", "*D990003"))
    + "</SupplementalRecordSet>\n"
)
MESH_TYPES = "M990001|Disease or Syndrome\n"

MEDGEN = {
    "MGCONSO.RRF": """\
#CUI|TS|STT|ISPREF|AUI|SAUI|SCUI|SDUI|SAB|TTY|CODE|STR|SUPPRESS|
C9900001|S|PF|Y|A1||||SNOMEDCT_US|SY|11|"Head" cold|N|
C9900001|P|PF|Y|A2||||MSH|MH|D990001|Common cold|N|
C9900001|S|PF|Y|A3||||MSH|ET|D990003|Rhinovirus cold|N|
C9900001|S|PF|Y|A4||||MSH|ET|D990001|Withdrawn name|Y|
CN990002|P|PF|Y|A5||||HPO|PT|HP:9900002|Sniffles|N|
""",
    "MGDEF.RRF": "#CUI|DEF|source|SUPPRESS|\nC9900001|<p>Lasts < 10 days.</p>|MSH|N|\n",
    "MGSTY.RRF": "#CUI|TUI|STN|STY|ATUI|\nC9900001|T047|B2|Disease or Syndrome|AT1|\n",
    "MGREL.RRF": """\
#CUI1|AUI1|STYPE1|REL|CUI2|AUI2|RELA|RUI|SAB|SL|SUPPRESS|
C9900001|A2|AUI|CHD|CN990002|A5|isa|R1|HPO|HPO|N|
""",
}

_IRI = "<http://example.org/Thesaurus.owl>"
THESAURUS = (
    f"C90001\t{_IRI}\tC9900002\tCommon Cold|Acute Coryza\tAn infection.\t\t\tDisease or Syndrome|Finding\t\n"
    f"C9900002\t{_IRI}\t\tAirway Disorder\t\t\t\tDisease or Syndrome\t\n"
    f"C90003\t{_IRI}\t\tOld Catarrh\t\t\tRetired_Concept\tFinding\t\n"
)
CUI_MAP = "C90001|C9900001|Common Cold|Common Cold|\nC9900002|CL990002|Airway Disorder|Airway Disorder|\n"

OBO = r"""format-version: 1.2
data-version: releases/2026-01-02
ontology: mondo

[Term]
id: MONDO:9900001
name: common cold ! a comment
alt_id: MONDO:9900009
def: "An infection, the \"sniffles\".\nIt passes!" [url:a\:b] {source="x"}
synonym: "nasopharyngite aiguë" EXACT []
synonym: "catarrh" RELATED DEPRECATED []
xref: UMLS:C9900001 {source="MONDO:equivalentTo", source="x"}
xref: UMLS:C9900007 {source="MONDO:relatedTo"}
xref: MESH:D990001 {source="MONDO:equivalentTo"}
is_a: MONDO:9900002 {source="x"} ! airway disease

[Term]
id: MONDO:9900002
name: airway disease
xref: UMLS_CUI:C9900005
xref: UMLS_CUI:C9900006

[Term]
id: MONDO:9900003
name: upper airway disease
xref: UMLS:C9900008
relationship: part_of MONDO:9900001

[Term]
id: MONDO:9900004
name: lower airway disease
xref: UMLS:C9900008

[Term]
id: MONDO:9900005
name: obsolete chill
is_obsolete: true
replaced_by: MONDO:9900001

[Typedef]
id: part_of
name: part of
"""

TABLE = """\
id,name,synonyms,definition,type,parent
C9900001,Common Cold,"coryza; cold, common","An infection, mild.",T047,7
7,Airway disease,,,Disease or Syndrome,
C990001,Café fever,cold,,,
"""


def written(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def published():
    """The publishers' files by their paths, each source under a folder of its id."""
    return {
        "/mesh/xmlmesh/": b'<a href="desc2030.gz">.</a> <a href="desc2031.gz">.</a> <a href="supp2031.gz">.</a>',
        "/mesh/xmlmesh/desc2031.gz": gzip.compress(DESCRIPTORS.encode()),
        "/mesh/xmlmesh/supp2031.gz": gzip.compress(SUPPLEMENTS.encode()),
        "/mesh/misc/umls_desc_st.txt": MESH_TYPES.encode(),
        "/mesh/misc/umls_scr_st.txt": b"M990009|Virus\n",
        **{f"/medgen/{name}.gz": gzip.compress(text.encode()) for name, text in MEDGEN.items()},
        "/ncit/Thesaurus.FLAT.zip": zipped({"Thesaurus.txt": THESAURUS}),
        "/ncit/nci_code_cui_map_202402.dat": CUI_MAP.encode(),
        "/mondo/mondo.obo": OBO.encode(),
        "/doid/doid.obo": OBO.replace("mondo", "doid").replace("MONDO:99", "DOID:99").encode(),
        "/hpo/hp.obo": OBO.replace("mondo", "hp").replace("MONDO:99", "HP:88").encode(),
    }
