"""Small invented vocabularies, built without the starter's terms."""

from pathlib import Path

from wsd_desk.paths import home
from wsd_desk.progress import silent
from wsd_desk.records import Concept, Definition, Name, Relation, SemanticType
from wsd_desk.vocabulary import About, Vocabulary
from wsd_desk.vocabulary.about import ConceptEntry
from wsd_desk.vocabulary.build.builder import build_from_entries, building
from wsd_desk.vocabulary.readers.rrf import RrfReader
from wsd_desk.vocabulary.readers.rrf_files import COLUMNS

EARLY = Path(__file__).parents[1] / "fixtures" / "format-1.vocabulary"
EARLY_FINGERPRINT = "cf70d9c967154bba"  # as the first release, which built it, recorded it in projects

DISEASE = SemanticType("T047", "Disease or Syndrome", "Disorders")
PHENOMENON = SemanticType("T070", "Natural Phenomenon or Process", "Phenomena")
QUALITY = SemanticType("T080", "Qualitative Concept", "Concepts & Ideas")


def entry(id_, *names, source="SRC", types=(), definition="", codes=(), **relations):
    named = tuple(name if isinstance(name, Name) else Name(name, source) for name in names)
    definitions = (Definition(definition, source),) if definition else ()
    links = tuple(Relation(kind, other) for kind, others in relations.items() for other in others.split())
    return ConceptEntry(Concept(id_, named[0].text, named, definitions, tuple(types), tuple(codes)), links)


def path_of(name):
    return home("vocabularies") / f"{name}.vocabulary"


def built(*entries, name="made"):
    build_from_entries(entries, path_of(name), About(name))
    return Vocabulary(path_of(name))


def row(table, **fields):
    return "".join(f"{fields.get(column, '')}|" for column in COLUMNS[table].split())


def atom(cui, text, **fields):
    usual = {"LAT": "ENG", "TS": "S", "STT": "PF", "ISPREF": "Y", "SAB": "SRC", "TTY": "SY", "SRL": 0}
    return row("MRCONSO", **usual | {"CUI": cui, "STR": text, "SUPPRESS": "N"} | fields)


def release(folder, **tables):
    folder.mkdir(parents=True, exist_ok=True)
    for table, rows in tables.items():
        (folder / f"{table}.RRF").write_bytes("".join(f"{line}\n" for line in rows).encode())
    return folder


def read(path, name="made", **choices):
    with building(path_of(name), silent, overwrite=True) as builder:
        builder.finish(RrfReader(path, **choices).read(builder, name, silent))
    return Vocabulary(path_of(name))


def two_releases(folder):
    """`old` and `new`: X2 is merged into X20, X3 deleted, X4 split, and "frost" gains a sense."""
    names = {"X1": "chill", "X2": "chill", "X3": "thaw", "X4": "thaw", "X5": "frost", "X6": "frost"}
    later = {
        "X1": "chill",
        "X20": "chill",
        "X41": "thaw",
        "X42": "thaw",
        "X5": "frost",
        "X6": "frost",
        "X7": "frost",
    }
    fates = [("X2", "SY", "X20"), ("X3", "DEL", ""), ("X4", "RN", "X41"), ("X4", "RN", "X42")]
    for name, terms, gone in (("old", names, []), ("new", later, fates)):
        atoms = [
            line
            for cui, term in terms.items()
            for line in (atom(cui, f"Sense {cui}", TS="P"), atom(cui, term))
        ]
        retired = [row("MRCUI", CUI1=old, REL=kind, CUI2=new) for old, kind, new in gone]
        read(release(folder / name, MRCONSO=atoms, MRCUI=retired), name)
