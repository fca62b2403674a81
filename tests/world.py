"""A tiny invented world for tests: a vocabulary, citations to learn from, journals and a gold set.

Every id and sentence is made up. Four terms are ambiguous: `cold`, `culture`, `CA` (three senses) and `MS`.
The two senses of `MS` share a semantic type, and `MITRAL_STENOSIS` has no definition.
"""

import gzip
import random
from dataclasses import dataclass
from xml.sax.saxutils import escape

COMMON_COLD, COLD_TEMPERATURE = "C9900001", "C9900002"
CELL_CULTURE, SOCIAL_CULTURE = "C9900003", "C9900004"
CALCIUM, CANCER, CALIFORNIA = "C9900005", "C9900006", "C9900007"
MULTIPLE_SCLEROSIS, MITRAL_STENOSIS = "C9900008", "C9900009"
RHINOVIRUS, COUGH, HYPOTHERMIA, SHIVERING = "C9900010", "C9900011", "C9900012", "C9900013"
FIBROBLAST, INCUBATOR, ETHNICITY, TRADITION = "C9900014", "C9900015", "C9900016", "C9900017"
BONE, PHOSPHATE, METASTASIS, CHEMOTHERAPY = "C9900018", "C9900019", "C9900020", "C9900021"
COUNTY, WILDFIRE, MYELIN, INTERFERON = "C9900022", "C9900023", "C9900024", "C9900025"
VALVE, ECHOCARDIOGRAPHY, DISEASE, HUMANS = "C9900026", "C9900027", "C9900028", "C9900029"

TERMS = {
    "cold": (COMMON_COLD, COLD_TEMPERATURE),
    "culture": (CELL_CULTURE, SOCIAL_CULTURE),
    "CA": (CALCIUM, CANCER, CALIFORNIA),
    "MS": (MULTIPLE_SCLEROSIS, MITRAL_STENOSIS),
}

TYPES = {  # id: name, tree number, group, name of the group
    "T005": ("Virus", "A1.1", "LIVB", "Living Beings"),
    "T016": ("Human", "A1.2", "LIVB", "Living Beings"),
    "T024": ("Tissue", "A1.3", "ANAT", "Anatomy"),
    "T025": ("Cell", "A1.4", "ANAT", "Anatomy"),
    "T047": ("Disease or Syndrome", "B2.1", "DISO", "Disorders"),
    "T059": ("Laboratory Procedure", "B1.1", "PROC", "Procedures"),
    "T061": ("Therapeutic or Preventive Procedure", "B1.2", "PROC", "Procedures"),
    "T070": ("Natural Phenomenon or Process", "B2.2", "PHEN", "Phenomena"),
    "T078": ("Idea or Concept", "A2.1", "CONC", "Concepts & Ideas"),
    "T083": ("Geographic Area", "A2.2", "GEOG", "Geographic Areas"),
    "T191": ("Neoplastic Process", "B2.3", "DISO", "Disorders"),
    "T196": ("Element, Ion, or Isotope", "A1.5", "CHEM", "Chemicals & Drugs"),
}


@dataclass(frozen=True)
class Thing:
    """A concept. Its first name is the preferred one; `words` are those written around it."""

    names: tuple
    type: str
    definition: str = ""
    neighbours: tuple = ()
    words: str = ""
    journal: str = ""


CONCEPTS = {
    COMMON_COLD: Thing(
        ("Common Cold", "coryza", "cold"), "T047",
        "A mild viral infection of the nose and throat, with sneezing, cough and fever.",
        (RHINOVIRUS, COUGH), "viral infection nose throat sneezing fever nasal congestion", "9900001",
    ),
    COLD_TEMPERATURE: Thing(
        ("Cold Temperature", "low temperature", "cold"), "T070",
        "An absence of heat, as in winter weather, ice water or freezing air.",
        (HYPOTHERMIA, SHIVERING), "heat winter weather ice water freezing air exposure", "9900002",
    ),
    CELL_CULTURE: Thing(
        ("Cell Culture", "in vitro cultivation", "culture"), "T059",
        "The growth of cells in a dish or flask of medium with serum.",
        (FIBROBLAST, INCUBATOR), "growth cells dish flask medium serum passage monolayer", "9900003",
    ),
    SOCIAL_CULTURE: Thing(
        ("Social Culture", "folkways", "culture"), "T078",
        "The beliefs, customs, language and values that a society or community shares.",
        (ETHNICITY, TRADITION), "beliefs customs language values society community religion identity",
        "9900004",
    ),
    CALCIUM: Thing(
        ("Calcium", "calcium ion", "CA"), "T196",
        "A mineral whose ions cross a membrane channel and harden the skeleton.",
        (BONE, PHOSPHATE), "mineral ions membrane channel skeleton influx dietary absorption", "9900005",
    ),
    CANCER: Thing(
        ("Cancer", "carcinoma", "CA"), "T191",
        "A malignant tumour, staged by biopsy and treated by surgery or radiation.",
        (METASTASIS, CHEMOTHERAPY), "malignant tumour biopsy surgery radiation survival stage oncology",
        "9900006",
    ),
    CALIFORNIA: Thing(
        ("California", "Golden State", "CA"), "T083",
        "A western state on the Pacific coast, with many residents in each city.",
        (COUNTY, WILDFIRE), "western state pacific coast residents city census valley", "9900007",
    ),
    MULTIPLE_SCLEROSIS: Thing(
        ("Multiple Sclerosis", "disseminated sclerosis", "MS"), "T047",
        "A relapsing disease of the brain and spinal cord, with lesions and disability.",
        (MYELIN, INTERFERON), "relapsing brain spinal cord lesions disability optic plaques", "9900008",
    ),
    MITRAL_STENOSIS: Thing(
        ("Mitral Stenosis", "mitral narrowing", "MS"), "T047", "",
        (VALVE, ECHOCARDIOGRAPHY), "heart atrial rheumatic murmur gradient balloon cardiac leaflet",
        "9900009",
    ),
    RHINOVIRUS: Thing(("Rhinovirus",), "T005", "A virus that infects the nose."),
    COUGH: Thing(("Cough",), "T047", "A reflex that clears the throat."),
    HYPOTHERMIA: Thing(("Hypothermia",), "T070", "A loss of body heat."),
    SHIVERING: Thing(("Shivering",), "T070"),
    FIBROBLAST: Thing(("Fibroblast",), "T025", "One of the cells that make collagen."),
    INCUBATOR: Thing(("Incubator",), "T059"),
    ETHNICITY: Thing(("Ethnicity",), "T078", "Belonging to a community by descent or language."),
    TRADITION: Thing(("Tradition",), "T078"),
    BONE: Thing(("Bone",), "T024", "The hard tissue of the skeleton."),
    PHOSPHATE: Thing(("Phosphate",), "T196"),
    METASTASIS: Thing(("Metastasis",), "T191", "The spread of a tumour."),
    CHEMOTHERAPY: Thing(("Chemotherapy",), "T061"),
    COUNTY: Thing(("County",), "T083", "A part of a state."),
    WILDFIRE: Thing(("Wildfire",), "T070"),
    MYELIN: Thing(("Myelin",), "T024", "The sheath of nerves in the brain."),
    INTERFERON: Thing(("Interferon",), "T061"),
    VALVE: Thing(("Valve",), "T024", "A flap in the heart."),
    ECHOCARDIOGRAPHY: Thing(("Echocardiography",), "T059"),
    DISEASE: Thing(("Disease",), "T047", "A state of ill health."),
    HUMANS: Thing(("Humans",), "T016"),
}  # fmt: skip

PARENTS = dict.fromkeys((COMMON_COLD, CANCER, MULTIPLE_SCLEROSIS, MITRAL_STENOSIS), DISEASE)

JOURNALS = {
    "9900001": "Virology",
    "9900002": "Physiology",
    "9900003": "Cell Biology",
    "9900004": "Social Sciences",
    "9900005": "Biochemistry",
    "9900006": "Neoplasms",
    "9900007": "Public Health",
    "9900008": "Neurology",
    "9900009": "Cardiology",
}

FIRST_PMID, FIRST_GOLD_PMID = 90_000_001, 91_000_001

_SENSES = [(term, concept) for term, concepts in TERMS.items() for concept in concepts]
_FILLER = "study results analysis group method effect increase measured observed compared data trial"


def mesh_id(concept):
    """The invented MeSH descriptor id of a concept."""
    return "D99" + concept[-4:]


def write_rrf(folder, *, gzipped=False):
    """Write MRCONSO, MRDEF, MRSTY, MRREL, SRDEF and SemGroups.txt; gives the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = {"MRCONSO": [], "MRDEF": [], "MRSTY": [], "MRREL": []}

    def relate(one, kind, other, inverse):
        for a, rel, b in (one, kind, other), (other, inverse, one):
            number = len(rows["MRREL"])
            rows["MRREL"].append(f"{a}||CUI|{rel}|{b}||CUI||R{number:08}||MSH|MSH|||N||")

    for cui, thing in CONCEPTS.items():
        code = mesh_id(cui)
        for place, name in enumerate(thing.names):
            n = f"{len(rows['MRCONSO']):07}"
            status, kind = ("S", "ET") if place else ("P", "MH")
            rows["MRCONSO"].append(
                f"{cui}|ENG|{status}|L{n}|PF|S{n}|Y|A{n}||M{cui[1:]}|{code}|MSH|{kind}|{code}|{name}|0|N||"
            )
        if thing.definition:
            rows["MRDEF"].append(f"{cui}|A{n}|AT{n}||MSH|{thing.definition}|N||")
        type_name, tree, *_ = TYPES[thing.type]
        rows["MRSTY"].append(f"{cui}|{thing.type}|{tree}|{type_name}|AT9{n}||")
        for neighbour in thing.neighbours:
            relate(cui, "RO", neighbour, "RO")
    for child, parent in PARENTS.items():
        relate(child, "PAR", parent, "CHD")
    for name, lines in rows.items():
        _write(folder / f"{name}.RRF{'.gz' if gzipped else ''}", lines)
    _write(folder / "SRDEF", [f"STY|{t}|{v[0]}|{v[1]}|An invented type.|||||||" for t, v in TYPES.items()])
    _write(folder / "SemGroups.txt", [f"{v[2]}|{v[3]}|{t}|{v[0]}" for t, v in TYPES.items()])
    return folder


def sentence(concept, rng, subject=""):
    """An invented sentence of the words that surround a sense, with `subject` in its middle."""
    thing = CONCEPTS[concept]
    stray = rng.choice(CONCEPTS[rng.choice(_SENSES)[1]].words.split())
    neighbour = CONCEPTS[rng.choice(thing.neighbours)].names[0].lower()
    a, b, c, d, e, f, g = rng.sample(
        [*rng.sample(thing.words.split(), 3), *rng.sample(_FILLER.split(), 2), stray, neighbour], 7
    )
    return f"The {a} and {b} of {c} in {subject or d} was {e} with {f} or {g}."


def write_pubmed_xml(path, count=360, *, seed=0, first_pmid=FIRST_PMID):
    """Write `count` citations, the senses in turn, gzipped if the name ends in `.gz`; gives the path.

    Each names its sense without ambiguity and uses the ambiguous term, a short form after `long form (SF)`.
    """
    rng = random.Random(seed)
    lines = ['<?xml version="1.0" encoding="utf-8"?>', "<PubmedArticleSet>"]
    for number in range(count):
        term, concept = _SENSES[number % len(_SENSES)]
        thing = CONCEPTS[concept]
        name, synonym = thing.names[0].lower(), thing.names[1]
        subjects = f"{name} ({term})" if term.isupper() else name, term, synonym, ""
        abstract = " ".join(sentence(concept, rng, subject) for subject in subjects)
        headings = "".join(
            f'<MeshHeading><DescriptorName UI="{mesh_id(c)}">{CONCEPTS[c].names[0]}</DescriptorName>'
            "</MeshHeading>"
            for c in (concept, rng.choice(thing.neighbours), HUMANS)
        )
        lines.append(
            f'<PubmedArticle><MedlineCitation><PMID Version="1">{first_pmid + number}</PMID><Article>'
            f"<ArticleTitle>{sentence(concept, rng)}</ArticleTitle>"
            f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract></Article>"
            f"<MedlineJournalInfo><MedlineTA>Invented {JOURNALS[thing.journal]}</MedlineTA>"
            f"<NlmUniqueID>{thing.journal}</NlmUniqueID></MedlineJournalInfo>"
            f"<MeshHeadingList>{headings}</MeshHeadingList></MedlineCitation></PubmedArticle>"
        )
    return _write(path, [*lines, "</PubmedArticleSet>"])


def write_journals(path):
    """Write the table of journal descriptors; gives the path."""
    rows = [f"{journal}\tInvented {subject}\t{subject}" for journal, subject in JOURNALS.items()]
    return _write(path, ["nlm_id\ttitle_abbreviation\tdescriptor", *rows])


def write_msh_wsd(folder, per_sense=10, *, seed=1):
    """Write a gold set in the MSH WSD layout (90 mentions) on PMIDs of its own; gives the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, pmid = random.Random(seed), FIRST_GOLD_PMID
    _write(folder / "benchmark_mesh.txt", ["\t".join((term, *senses)) for term, senses in TERMS.items()])
    for term, senses in TERMS.items():
        classes = ", ".join(f"M{n + 1}" for n in range(len(senses)))
        lines = [f"@RELATION {'_'.join(senses)}", "", "@ATTRIBUTE PMID integer", "@ATTRIBUTE citation string"]
        lines += [f"@ATTRIBUTE class {{{classes}}}", "", "@DATA"]
        for _ in range(per_sense):
            for number, concept in enumerate(senses, 1):
                text = " ".join(sentence(concept, rng, subject) for subject in ("", f"<e>{term}</e>", ""))
                lines.append(f'{pmid},"{text}",M{number}')
                pmid += 1
        _write(folder / f"{term}_pmids_tagged.arff", lines)
    return folder


def _write(path, lines):
    content = "".join(line + "\n" for line in lines).encode()
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
    return path
