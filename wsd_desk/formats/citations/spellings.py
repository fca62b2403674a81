"""One table says what each database, reference manager and screening tool calls the fields of a citation."""

from functools import cache
from typing import Literal

Scheme = Literal["heading", "ris", "medline", "wos", "endnote", "refworks"]
"""A `heading` names a column, a JSON key or a BibTeX field, in any case and punctuation. The rest are tags."""

# The spellings of a field are parted by commas, and the best stands first.
# fmt: off
_SPELLINGS: dict[str, dict[Scheme, str]] = {
    "pmid": {
        "heading": "PMID, PubMed ID, Medline PMID, EntrezUID, PubMed, PMIDs, PubMed IDs, PubMed Identifier,"
                   "PubMed PMID, PubMed UID, PubMed Number, PMID Number, Medline ID, ids.pmid, externalIds.PubMed,"
                   "PubMed ID (PMID), PMID (PubMed ID), PubMed Accession Number, PubMed No, PMID No, Article PMID,"
                   "Paper PMID, Study PMID, Document PMID, Doc PMID, PMID/PMCID, MEDLINE UI, NLM PMID",
        "ris": "PM, PMID", "medline": "PMID, PM", "wos": "PM", "refworks": "PMID, PM",
    },
    # These may mean something else, so only a number as long as a PMID counts in them.
    "likely_pmid": {"heading": "PM, MEDLINE"},
    "title": {
        "heading": "Title, Article Title, Primary Title, Title Primary, Document Title, Paper Title, Item Title, TI,"
                   "T1, Titles, Study Title, Brief Title, Record Title, Title (English), English Title,"
                   "Title of Article, Article Name, Headline, Titel, Titre, Título, Titolo",
        "ris": "TI, T1, CT, BT", "medline": "TI", "wos": "TI", "endnote": "T", "refworks": "T1",
    },
    "abstract": {
        "heading": "Abstract, Abstract Note, Abstract Text, Abstracts, Notes Abstract, Article Abstract,"
                   "Paper Abstract, AB, N2, Text, Summary, Brief Summary, Abstract (English), English Abstract,"
                   "Zusammenfassung, Résumé, Resumen, Resumo",
        "ris": "AB, N2", "medline": "AB", "wos": "AB", "endnote": "X", "refworks": "AB",
    },
    # This stands in for a title that is missing.
    "other_title": {
        "heading": "Original Title, Translated Title, Book Title, Short Title",
        "ris": "TT, ST, OP", "medline": "TT, BTI", "wos": "FT, Z1", "endnote": "Q", "refworks": "OT",
    },
    "other_abstract": {
        "heading": "Original Abstract, Other Abstract, Translated Abstract",
        "medline": "OAB, OA", "wos": "Z4",
    },
    # These are parts of a work that its document leaves out.
    "other_text": {
        "heading": "Subtitle, Body, Content, Full Text, Description, Background, Methods, Results, Conclusion,"
                   "Conclusions, Findings, Sentence, Sentences, Paragraph, Paragraphs, Passage",
    },
    "id": {
        "heading": "ID, Document ID, Doc ID, Record ID, Key",
        "medline": "PMC",
    },
    "doi": {
        "heading": "DOI, DI, DO, DOI Link, Item DOI, Digital Object Identifier, externalIds.DOI",
        "ris": "DO, DI", "medline": "DO", "wos": "DI", "endnote": "R", "refworks": "DO",
    },
    # This is a record's number in its database, which is a PMID only if `database` is NLM's.
    "accession": {
        "heading": "Accession Number, AN, UI, Unique Identifier, External ID, Eprint, UT, UT (Unique WOS ID),"
                   "UT (Unique ID), Unique-ID",
        "ris": "AN", "medline": "UI, AN", "wos": "UT", "endnote": "M", "refworks": "AN",
    },
    "database": {
        "heading": "Database, DB, Name of Database, Database Provider, Library Catalog, Eprint Type, Archive Prefix,"
                   "Source",
        "ris": "DB, DP", "medline": "DB", "endnote": "~, W", "refworks": "DB, DS",
    },
    # A PMID counts in these only where it is called one, or is in a link to PubMed.
    "link": {
        "heading": "URL, Link, Links, PubMed URL, PubMed Link, Identifiers, Extra, Note, Notes, Annote",
        "ris": "UR, L2, M2, U2, N1, C2, C1, C3, C4, C5, C6, C7, C8, U1, M1, ID, M3, L1, L3, L4, LK, U3, U4, U5",
        "endnote": "U, Z, 1, 2, 3, 4", "refworks": "UL, LK, NO",
    },
    "journal": {
        "heading": "Journal, Journal/Book, Source Title, Publication Title, SO, Journal Title, Journal Name,"
                   "Periodical Abbrev, Periodical Full, Secondary Title, Container Title, Venue,"
                   "Source Title/Anthology Title,"
                   "journalInfo.journal.medlineAbbreviation, journalInfo.journal.title",
        "ris": "JA, J2, JO, JF, T2", "medline": "TA", "wos": "JI, SO", "endnote": "J, B", "refworks": "JO, JF",
    },
    "year": {
        "heading": "Year, Publication Year, PY, Pub Year, Published Year, Year Published, YR, Publication Date,"
                   "Date Published, Date, Issued.date-parts, Issued.raw",
        "ris": "PY, Y1, DA", "medline": "DP, YR", "wos": "PY", "endnote": "D, 8", "refworks": "YR, FD",
    },
    # These hold annotations, which a file of citations does not bring.
    "annotation": {
        "heading": "Label, Labels, Entity, Entities, Annotation, Annotations, Mention, Mentions, Spans, Concept,"
                   "Concepts, Concept ID, CUI, CUIs, Sense, Gold, Term, Start, Begin, Offset, Offsets, Denotations",
    },
    # These are about the work and no part of its text: people, places, index terms, references and rights.
    "about": {
        "heading": "Author, Authors, Author Names, Author Full Names, Author/s, Authors Primary, Author String,"
                   "Author List, Editor, Editors, Affiliation, Affiliations, Authors with Affiliations, Address,"
                   "Addresses, Author Address, Correspondence Address, Reprint Addresses, Publisher, Citation, Details,"
                   "Keywords, Author Keywords, Index Keywords, Keywords Plus, MeSH Terms, Manual Tags, Automatic Tags,"
                   "References, Cited References, Funding, Funding Text, Funding Texts, Funding Details, Funding Orgs,"
                   "Funding Acknowledgement, Copyright, Rights, License, File, File Attachments, Conference Name,"
                   "Conference Title, AU, AF, C1, C3, RP, DE, CR, FU, FX, WC, SC, WE, PU, PA, Author Email,"
                   "Correspondence Address 1, Research Areas, WoS Categories, Web of Science Categories, Type,"
                   "Document Type, Publication Type, Reference Type, Item Type, Open Access, Properties, Short Details,"
                   "Fields of Study, Journal Info, Mesh Heading List, Keyword List, Chemical List, Grants List,"
                   "Pub Type List, Full Text URL List, Subset List, Comment Correction List, Investigator List,"
                   "Emtree Drug Index Terms, Emtree Drug Index Terms (Major Focus), Emtree Medical Index Terms,"
                   "Emtree Medical Index Terms (Major Focus), Abbreviated Source Title, Abbrev Source Title,"
                   "Publication Stage, Access Type, Sponsors, Manufacturers, Tradenames, Chemicals/CAS,"
                   "Molecular Sequence Numbers, Conference Location, Conference Date, Conference Sponsor,"
                   "Conference Host, Publisher Address, Publisher City, Group Authors, Funding Name Preferred,"
                   "Researcher IDs, ORCIDs, Journal Abbreviation, Journal ISO Abbreviation, Web of Science Index,"
                   "Web of Science Record, Open Access Designations, Journal-ISO, Series, Institution, School,"
                   "Organization, First Author, Create Date",
        "ris": "AU, A1, A2, A3, A4, AD, KW, PB, CY, T3, CR, FU, FX, IS, VL, SP, SN",
        "medline": "AU, FAU, AD, CN, IR, FIR, IRAD, ED, FED, MH, OT, RN, GR, JT, SO, CI, COIS, CIN, CON, EIN, EFR,"
                   "RIN, ROF, UIN, UOF, RPI, RPF, CRI, CRF, ECI, ECF, SPIN, ORI, DRIN, DDIN, CTI, PB, IN,"
                   "PT, SI, PS, PL, FA",
        "wos": "AU, AF, BA, BE, BF, CA, GP, C1, C3, RP, EM, RI, OI, DE, ID, CR, FU, FP, FX, PU, PA, CT, SP,"
               "SE, WC, SC, WE, CL, HO, PI, J9, DT, OA",
        "endnote": "A, E, Y, ?, +, K, I, C, S, >",
        "refworks": "A1, A2, A3, AD, K1, PB, T2, T3, CR",
    },
}

MEDLINE_NAMES = r"\bnlm\b|pubmed(?! central)|medline|^(med|cmedm|mdc|mdl|mnh)$"
"""A record's number is a PMID in a database with such a name. The short ones are Europe PMC's and EBSCO's."""

OTHER_DATABASES = "embase|scopus|psyc|cinahl|pubmed central|^pmc$"
"""These have numbers of their own, also for the records that they take from MEDLINE."""

TAGS_AS_HEADINGS = {"PM": "PMID", "ID": "Keywords Plus"}
"""These headings mean this only in a table that is headed with the tags of Web of Science."""

OWN_PMID_TAGS = {"scopus": "C2", "embase": "C5", "ovid medline": "ID"}
"""In RIS, a database with this in its name puts a bare PMID under a tag that means something else elsewhere."""
# fmt: on


@cache
def spellings(scheme: Scheme = "heading") -> dict[str, tuple[str, ...]]:
    """Return each field's spellings in a scheme, best first. The headings serve as `tables.Columns`."""
    return {
        field: tuple(each.strip() for each in schemes[scheme].split(","))
        for field, schemes in _SPELLINGS.items()
        if scheme in schemes
    }


# A table of mentions has these columns. A field's own name is its best heading.
# fmt: off
_OF_MENTIONS = {
    "document": "Document ID, Doc ID, PMID, PubMed ID, PMCID, Article ID, Abstract ID, Text ID,"
                "Note ID, Doc, Document Name, File, File Name",
    "start": "Begin, Start Char, Start Offset, Start Index, Start Pos, Start Position, Char Start, Span Start,"
             "Mention Start, Offset Start, Begin Offset, Start Idx, Begin Char, Begin Index,"
             "Char Begin, Entity Start, Offset, From",
    "end": "Stop, End Char, End Offset, End Index, End Pos, End Position, Char End, Span End, Mention End, Offset End,"
           "Offset Finish, End Idx, Entity End, To",
    "length": "Len",
    "span": "Offsets, Spans",
    "mention": "Mention Text, Entity Text, Span Text, Covered Text, Matched Text, Surface, Surface Form, Source Value,"
               "Value",
    "term": "Entity, Word, Target, Target Word, Phrase, Abbreviation, Acronym",
    "concept_id": "Concepts, Concept IDs, CUI, CUIs, UMLS CUI, UMLS ID, Gold CUI, Identifier, KB ID, Entity ID, DB ID,"
                  "MeSH ID, Normalized ID, Sense ID, Concept Code, Concept CUI, Gold ID, Gold Concept, Concept, Sense",
    "type": "Entity Type, Label, Entity Label, Category, Semantic Type",
    "score": "Confidence, Probability, Similarity, Acc",
    "curator": "Annotator",
    "note": "Notes, Comment, Comments",
    "title": "Article Title, Document Title",
    "abstract": "Abstract Text, Document Text, Doc Text, Full Text, Note Text",
    "sentence": "Sentence Text, Passage, Paragraph, Context",
    "text": "Content, Body",
}
# fmt: on
MENTION_COLUMNS = {
    field: tuple(each.strip() for each in headings.split(",")) for field, headings in _OF_MENTIONS.items()
}
