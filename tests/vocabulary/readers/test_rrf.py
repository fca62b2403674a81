import gzip
import zipfile

import pytest

from tests.vocabulary.making import atom, path_of, read, release, row
from wsd_desk.errors import DeskError
from wsd_desk.files.report import Report
from wsd_desk.records import Relation
from wsd_desk.vocabulary import Retirement, Source
from wsd_desk.vocabulary.readers import rrf_files
from wsd_desk.vocabulary.readers.rrf import RrfReader, without_markup

TABLES = {
    "MRCONSO": [
        atom("X1", '"Quoted \\ name'),
        atom("X1", "Rhume", LAT="FRE", TS="P", SAB="SRCFRE", SRL=3),
        atom("X1", "Head cold", TS="P", SAB="MSH", TTY="MH", CODE="D1"),
        atom("X1", "Obsolete name", SUPPRESS="O"),
        atom("X2", "Low rank", SAB="MSH", TTY="ET", CODE="D1"),
        atom("X2", "High rank é", SAB="SNOMEDCT_US", TTY="PT", CODE="22", SRL=9),
        atom("X3", "Only suppressed", SUPPRESS="Y"),
    ],
    "MRDEF": [
        row("MRDEF", CUI="X1", SAB="MSH", DEF='<p>See <a href="x">this</a> &amp; p < 5.</p>', SUPPRESS="N"),
        row("MRDEF", CUI="X1", SAB="SRCFRE", DEF="Un rhume.", SUPPRESS="N"),
    ],
    "MRSTY": [row("MRSTY", CUI="X1", TUI="T047", STY="Disease or Syndrome")],
    "MRREL": [row("MRREL", CUI1="X1", REL="CHD", CUI2="X2", SAB="MSH", SUPPRESS="N")],
    "MRRANK": [
        row("MRRANK", RANK="0400", SAB="SNOMEDCT_US", TTY="PT"),
        row("MRRANK", RANK="0090", SAB="MSH", TTY="ET"),
    ],
    "MRSAB": [row("MRSAB", RSAB="MSH", SON="Subject Headings", SRL=0, CURVER="Y")],
    "MRCUI": [row("MRCUI", CUI1="X8", REL="SY", CUI2="X1"), row("MRCUI", CUI1="X9", REL="RO", CUI2="X2")],
}


@pytest.fixture
def folder(tmp_path):
    return release(tmp_path / "2099AB" / "META", **TABLES)


def zipped(folder, target, pattern="*"):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.glob(pattern)):
            archive.write(file, f"2099AB/META/{file.name}")
    return target


def test_names_definitions_and_relations(folder):
    vocabulary = read(folder)
    first, second = vocabulary
    assert [name.text for name in first.names] == ["Head cold", '"Quoted \\ name']
    assert [d.text for d in first.definitions] == ["See this & p < 5."]
    assert first.types[0].group == "Disorders"
    assert (second.name, second.codes) == ("High rank é", ("MESH:D1", "SNOMEDCT_US:22"))
    assert vocabulary.related("X2") == [Relation("PAR", "X1")]


def test_a_code_stands_for_its_main_heading_and_only_a_merged_cui_for_its_heir(folder):
    vocabulary = read(folder)
    assert [vocabulary.resolve(code) for code in ("MESH:D1", "X8", "X9")] == [("X1",), ("X1",), ()]
    assert vocabulary.retirement("X9") == Retirement(None, ("X2",))


def test_the_release_is_credited_and_restrictions_are_kept(folder):
    info = read(folder.parent).info
    assert info.sources == (Source("MSH", "Subject Headings"), Source("SNOMEDCT_US", "", 9), Source("SRC"))
    assert info.release == "2099AB" and info.umls
    assert all(part in info.notice for part in ("2099AB", "National Library of Medicine", "LicenseAgreement"))


def test_languages_and_sources_can_be_chosen(folder):
    both = read(folder, "both", languages=["eng", "FRE"]).concept("X1")
    assert (both.name, len(both.names), len(both.definitions)) == ("Head cold", 3, 2)
    assert [c.name for c in read(folder, sources=["snomedct_us"])] == ["High rank é"]
    with pytest.raises(DeskError, match=r"no source MESH\. It has: MSH"):
        read(folder, sources=["MESH"])


def test_every_packaging_gives_the_same_vocabulary(folder, tmp_path):
    expected = read(folder).info
    assert read(folder / "MRCONSO.RRF").info == read(zipped(folder, tmp_path / "umls.zip")).info == expected
    assert read(zipped(folder, tmp_path / "names.zip", "MRCONSO*")).info.concepts == 2
    for file in list(folder.iterdir()):
        file.with_name(f"{file.name.lower()}.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    assert read(folder).info == read(zipped(folder, tmp_path / "twice.zip")).info == expected


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        lambda text: text.replace("\n", "\n\n").rstrip("\n").encode(),
        lambda text: text.replace("|\n", "\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_files_as_editors_save_them(folder, saved, monkeypatch):
    expected = read(folder).info.fingerprint
    monkeypatch.setattr(rrf_files, "_PIECE", 100)
    for file in folder.iterdir():
        file.write_bytes(saved(file.read_text(encoding="utf-8")))
    assert read(folder).info.fingerprint == expected


def test_a_bad_row_is_skipped_and_reported(tmp_path):
    reader = RrfReader(
        release(tmp_path, MRCONSO=[atom("X1", "a"), atom("X2", "b|c"), "short|", atom("X3", "d")]),
        report=(report := Report()),
    )
    assert reader.release.whole("MRCONSO", ["CUI"])["CUI"].to_list() == ["X1", "X3"]
    assert [remark.line for remark in report.remarks["Rows skipped for want of 18 fields"]] == [2, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "MRCONSO.RRF is empty"),
        (b"id,name\n1,cold\n", "line 1: expected the 18 fields"),
        (f"{atom('X1', 'a')}\nX2|ENG|P".encode(), "line 2: the file ends inside a row"),
        (gzip.compress(f"{atom('X1', 'a')}\n".encode())[:-9], "cut short"),
    ],
)
def test_a_wrong_file_is_refused_and_leaves_nothing(tmp_path, content, message):
    (tmp_path / "MRCONSO.RRF").write_bytes(content)
    with pytest.raises(DeskError, match=message):
        read(tmp_path)
    assert not list(path_of("made").parent.iterdir())


def test_a_truncated_or_corrupt_zip_is_refused(folder, tmp_path):
    data = zipped(folder, tmp_path / "umls.zip").read_bytes()
    for damaged in (data[: len(data) // 2], data[:90] + bytes(20) + data[110:]):
        (tmp_path / "umls.zip").write_bytes(damaged)
        with pytest.raises(DeskError, match=r"umls\.zip.*damaged"):
            read(tmp_path / "umls.zip")


def test_the_uninstalled_release_and_two_releases_get_advice(folder, tmp_path):
    with zipfile.ZipFile(tmp_path / "full.zip", "w") as archive:
        archive.writestr("2099AB-full/2099ab-1-meta.nlm", "")
    with pytest.raises(DeskError, match="MetamorphoSys"):
        read(tmp_path / "full.zip")
    release(tmp_path / "2099AA" / "META", MRCONSO=TABLES["MRCONSO"])
    with pytest.raises(DeskError, match="several releases"):
        read(tmp_path)


def test_only_known_tags_are_markup():
    assert without_markup("<ul><li>a</li><li>b</li></ul>") == "a b"
    assert without_markup("if a<b and c>d, R&D <unknown>") == "if a<b and c>d, R&D <unknown>"
