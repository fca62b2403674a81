import gzip
import json

import openpyxl
import pytest

from tests import world
from tests.vocabulary import samples
from tests.vocabulary.samples import written
from wsd_desk.desk.vocabularies import contents, import_vocabulary, list_vocabularies, open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.files.report import Report
from wsd_desk.progress import silent
from wsd_desk.records import Name, Relation
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.build.builder import build_from_entries
from wsd_desk.vocabulary.readers.open import recognise

COLD = "C9900001"
MESH = {"desc2031.xml": samples.DESCRIPTORS, "supp2031.xml": samples.SUPPLEMENTS}
NCIT = {"Thesaurus.txt": samples.THESAURUS, "nci_code_cui_map_203001.dat": samples.CUI_MAP}


@pytest.fixture
def read(tmp_path):
    """Gives the vocabulary in some files, without the starter's terms, and the remarks on them."""

    def build(files, chosen=""):
        source = recognise(written(tmp_path / "in", files) / chosen, report := Report())
        build_from_entries(source.entries(silent), tmp_path / "built", lambda: source.about)
        return Vocabulary(tmp_path / "built"), "\n".join(report.lines())

    return build


def entries(path):
    return list(recognise(path, Report()).entries(silent))


def texts(items):
    return {item.text for item in items}


def test_mesh_records_with_their_trees_links_and_types(read):
    mesh, remarks = read(MESH | {"umls_desc_st.txt": samples.MESH_TYPES})
    cold = mesh.concept("MESH:D990001")
    assert (cold.name, texts(cold.names)) == ("Common Cold", {"Common Cold", "Coryza, Acute"})
    assert texts(cold.definitions) == {"A mild infection of the nose."}
    assert [kind.id for kind in cold.types] == ["T047"]
    assert set(mesh.related(cold.id)) == {Relation("PAR", "MESH:D990002"), Relation("RO", "MESH:D990003")}
    assert mesh.related("MESH:C990001") == [Relation("RB", "MESH:D990003")]
    assert (mesh.info.concepts, mesh.info.release, remarks) == (6, "MeSH 2031", "")


@pytest.mark.parametrize("chosen", ["", "MGCONSO.RRF"])
def test_medgen_from_its_folder_or_its_main_file(read, chosen):
    medgen, remarks = read(samples.MEDGEN, chosen)
    cold = medgen.concept(COLD)
    assert cold.name == "Common cold"
    assert texts(cold.names) == {"Common cold", '"Head" cold', "Rhinovirus cold"}
    assert texts(cold.definitions) == {"Lasts < 10 days."}
    assert (cold.codes, cold.types[0].group, remarks) == (("MESH:D990001",), "Disorders", "")
    assert medgen.related(COLD) == [Relation("CHD", "MEDGEN:CN990002")]
    assert {source.id: source.restriction for source in medgen.info.sources}["SNOMEDCT_US"] == 9


def test_an_ncit_code_that_looks_like_a_cui_is_not_taken_for_one(read):
    ncit, _ = read(NCIT)
    assert [concept.id for concept in ncit] == [COLD, "NCIT:C9900002"]
    assert ncit.resolve("NCIT:C90001") == (COLD,)
    assert ncit.related(COLD) == [Relation("PAR", "NCIT:C9900002")]
    assert {kind.id for kind in ncit.concept(COLD).types} == {"T047", "T033"}


def test_ncit_without_its_map_says_so(read):
    ncit, remarks = read({"Thesaurus.txt": samples.THESAURUS})
    assert "NCIT:C90001" in ncit
    assert "without CUIs" in remarks


def test_an_obo_term_takes_a_cui_only_where_they_match_one_to_one(read):
    mondo, remarks = read({"any.txt": samples.OBO})
    assert [concept.id for concept in mondo] == [COLD, "MONDO:9900002", "MONDO:9900003", "MONDO:9900004"]
    cold = mondo.concept(COLD)
    assert texts(cold.names) == {"common cold", "nasopharyngite aiguë"}
    assert texts(cold.definitions) == {'An infection, the "sniffles". It passes!'}
    assert set(cold.codes) == {"MONDO:9900001", "MONDO:9900005", "MONDO:9900009", "MESH:D990001"}
    assert set(mondo.related(COLD)) == {Relation("PAR", "MONDO:9900002"), Relation("RO", "MONDO:9900003")}
    assert (mondo.info.release, remarks) == ("MONDO 2026-01-02", "")
    assert "CC BY 4.0" in mondo.info.notice


def test_obo_graphs(read):
    one, two = (f"http://purl.obolibrary.org/obo/X_{n}" for n in (1, 2))
    meta = {"synonyms": [{"val": "first"}], "xrefs": [{"val": f"UMLS:{COLD}"}], "definition": {"val": "It."}}
    nodes = [
        {"id": one, "lbl": "one", "type": "CLASS", "meta": meta},
        {"id": two, "lbl": "two", "type": "CLASS"},
    ]
    graph = {
        "id": "x.owl",
        "nodes": [*nodes, {"id": "p"}],
        "edges": [{"sub": one, "pred": "is_a", "obj": two}],
    }
    built, _ = read({"x.json": json.dumps({"graphs": [graph]})})
    assert built.senses("first") == (COLD,)
    assert built.related(COLD) == [Relation("PAR", "X:2")]


def test_a_table_prefixes_every_id_that_is_not_a_cui(read):
    table, remarks = read({"my terms.csv": samples.TABLE})
    assert [concept.id for concept in table] == [COLD, "MY_TERMS:7", "MY_TERMS:C990001"]
    assert texts(table.concept(COLD).names) == {"Common Cold", "coryza", "cold, common"}
    assert table.related(COLD) == [Relation("PAR", "MY_TERMS:7")]
    assert (table.concept("MY_TERMS:7").types[0].id, remarks) == ("T047", "")


def test_every_column_of_names_is_read_and_any_other_is_named(read):
    header = "id,name,synonym,synonym,Synonym 3,Abbreviation,alt_label,Synonym type,Note,Count\n"
    table, remarks = read({"t.csv": header + '1,Sore,a,b,"c, d",E,f,exact,,7\n2,Rash,,,,,,,Ask again,8\n'})
    assert texts(table.concept("T:1").names) == {"Sore", "a", "b", "c, d", "E", "f"}
    assert "Columns left out: 2" in remarks
    assert "line 3: “Note”, such as “Ask again”" in remarks


def test_a_table_as_a_data_frame_or_a_spreadsheet_leaves_it(read):
    rows = "1,Sore,\"['a', 'b, c']\",d,e\n2,02-Sep,NA,nan,-\n#N/A,Rash,,,\n#####,Cold,,,\n"
    table, remarks = read({"t.csv": f"id,name,synonyms,syn2,Also known as\n{rows}"})
    assert [texts(concept.names) for concept in table] == [{"Sore", "a", "b, c", "d", "e"}, {"02-Sep"}]
    for line in ("Rows skipped: 2", "missing value, left out: 3", "line 3: 02-Sep"):
        assert line in remarks


@pytest.mark.parametrize("ids", [("1", "2"), ("1.0", "2.0")])
def test_numbers_that_a_data_frame_made_floats(read, ids):
    table, _ = read({"t.csv": f"id,name,parent\n{ids[0]},Sore,\n{ids[1]},Rash,1.0\n"})
    assert table.related("T:2") == [Relation("PAR", "T:1")]


def test_codes_with_a_point_keep_it(read):
    table, _ = read({"t.csv": "id,name,parent\n250,Sore,\n250.0,Rash,250\n250.01,Itch,250.0\n"})
    assert table.related("T:250.01") == [Relation("PAR", "T:250.0")]


def test_two_ids_that_were_saved_as_a_spreadsheet_shows_them_are_refused(read):
    with pytest.raises(DeskError, match="line 3: the id 251234000000 has been rounded"):
        read({"t.csv": "id,name\n251234000000,Sore\n251234000000,Rash\n"})


@pytest.mark.parametrize(
    "id_",
    ["2.51234e15", "SCTID:2.5E+15", "2.51234E+15", '"2,5E+15"', "2512341000119100", "912345678901234048"],
)
def test_ids_that_a_spreadsheet_rounded_are_refused(read, id_):
    with pytest.raises(DeskError, match=r"t\.csv, line 3: the id .* rounded by a spreadsheet"):
        read({"t.csv": f"id,name\n7,Sore\n{id_},Rash\n"})


def test_long_ids_with_their_last_digits_are_whole(read):
    assert len(list(read({"t.csv": "id,name\n2512341000119100,Sore\n2512351000119107,Rash\n"})[0])) == 2


@pytest.mark.parametrize("gap", ["\n", "\r", "\r\n\r\n"])
def test_a_definition_of_medgen_may_break_lines(read, gap):
    rows = f"#CUI|DEF|source|SUPPRESS|\nC9900002|Cut\n{COLD}|One.{gap}Two.{gap}|GeneReviews|N|\n{COLD}|Three.|NCI|N|\n"
    medgen, remarks = read(samples.MEDGEN | {"MGDEF.RRF": rows})
    assert texts(medgen.concept(COLD).definitions) == {"One. Two.", "Three."}
    assert "MGDEF.RRF, line 2: expected 4 fields" in remarks


def test_a_table_reads_alike_however_a_spreadsheet_saves_it(tmp_path):
    rows = [["ID", "Preferred name", "Synonyms"], [7, "Café fever", "a|b; c"], ["X:8", "Chill", ""]]
    (tmp_path / "t.csv").write_text("id,name,synonyms\n7,Café fever,a|b; c\nX:8,Chill,\n", "utf-8")
    expected = entries(tmp_path / "t.csv")
    saved = 'My terms;;\r\n\r\nID;Preferred name;Synonyms\r\n7;Café fever;"a|b; c"\r\n;;\r\nX:8;Chill;\r\n'
    for content in saved.encode("cp1252"), saved.replace(";", "\t").replace("b\t", "b;").encode("utf-16"):
        (tmp_path / "t.txt").write_bytes(content)
        assert entries(tmp_path / "t.txt") == expected
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert entries(tmp_path / "t.xlsx") == expected


@pytest.mark.parametrize(
    ("name", "text", "remark"),
    [
        ("t.csv", 'id,name,synonyms\n1,Cold,"chill, coryza"\n', "line 2: “chill, coryza”; to keep commas"),
        ("t.csv", "id,name\n1,Cold\n,Chill\n", "line 3: no id, or no name"),
        ("t.csv", "id,name,type\n1,Cold,Ailment\n", "line 2: ailment"),
        ("t.obo", "[Term]\nid: X:1\nname: cold\ndef: unquoted\n", "line 4: def: unquoted"),
        ("t.obo", "[Term]\nid: X:1\nname: cold\n[Term]\nid: X:2\n", "line 4: X:2"),
        ("Thesaurus.txt", samples.THESAURUS + "C5\tshort\n", "line 4: too few fields"),
        ("MGCONSO.RRF", samples.MEDGEN["MGCONSO.RRF"] + "C9|P|\n", "line 7: expected 13 fields"),
    ],
)
def test_what_is_skipped_or_guessed_is_reported_with_its_line(read, name, text, remark):
    assert f"{name}, {remark}" in read({name: text})[1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("desc.xml", samples.DESCRIPTORS[:900].encode(), "broken or cut short"),
        ("desc.gz", gzip.compress(samples.DESCRIPTORS.encode())[:200], "damaged, cut short"),
        ("qual.xml", b"<QualifierRecordSet></QualifierRecordSet>", "qualifiers"),
        ("t.obo", b"format-version: 1.2\n", "holds no concept"),
        ("t.json", b'{"graphs": [{"nodes": [3]}]}', "not in OBO Graphs JSON"),
        ("t.csv", b"name,synonyms\nCold,chill\n", "has a column for id and name"),
        ("t.csv", b"id,name\n", "holds no concept"),
        ("t.txt", b"", "is not MeSH XML"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_leaves_nothing(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DeskError, match=f"{name}.*{message}"):
        import_vocabulary(tmp_path / name, "bad")
    assert [each.name for each in list_vocabularies()] == ["starter"]


def test_the_summary_of_one_concept_is_in_the_singular(tmp_path):
    built = import_vocabulary(
        written(tmp_path / "in", {"t.csv": "id,name,definition\n1,Zorp,A sore.\n"}), "one"
    )
    assert contents(built.info) == "1 concept; 1 name; 1 concept with a definition; 0 related pairs"


def test_rrf_is_left_to_its_own_reader(tmp_path):
    folder = world.write_rrf(tmp_path / "2031AA" / "META")
    (tmp_path / "2031AA" / "notes.csv").write_text(samples.TABLE, "utf-8")
    (tmp_path / "one.zip").write_bytes(samples.zipped({"MRCONSO.RRF": (folder / "MRCONSO.RRF").read_text()}))
    for path in folder, folder.parent, folder / "MRCONSO.RRF", tmp_path / "one.zip":
        assert recognise(path, Report()) is None


def test_a_folder_of_several_vocabularies_merges_on_cui(read):
    merged, _ = read(MESH | NCIT | samples.MEDGEN | {"mondo.obo": samples.OBO})
    assert merged.senses("common cold") == merged.resolve("MESH:D990001") == (COLD,)
    assert {name.source for name in merged.concept(COLD).names} == {"MSH", "NCI", "SNOMEDCT_US", "MONDO"}
    assert Relation("PAR", "MESH:D990002") in merged.related(COLD)
    assert merged.info.release == "MeSH 2031 + NCIt + MedGen + MONDO 2026-01-02"


def test_mined_short_forms_become_marked_names(tmp_path, world_home):
    table = (
        written(tmp_path, {"t.csv": "id,name\n1,Mitral-Stenosis\n2,multiple sclerosis\n3,Valves\n"}) / "t.csv"
    )
    import_vocabulary(table, "mined", background="world")
    mined = open_vocabulary("mined")
    assert {"T:1", "T:2"} <= set(mined.senses("MS"))
    assert Name("MS", "MINED") in mined.concept("T:1").names
    assert texts(mined.concept("T:3").names) == {"Valves"}


@pytest.mark.parametrize(
    ("name", "concepts", "names"),
    [
        ("mesh-xml/nlm-desc-samples.xml", 43, 308),
        ("mesh-xml/nlm-supp-samples.xml", 19, 70),
        ("mesh-xml/tipplerow-desc-sample.xml", 5, 31),
        ("obo/cio.obo", 44, 47),
        ("obo/go-nucleus.obo", 10, 22),
        ("obo/go-nucleus.json", 10, 22),
        ("obo/obsoletion.obo", 2, 2),
    ],
)
def test_real_files(data, name, concepts, names):
    found = [entry.concept for entry in entries(data / "formats" / name)]
    assert (len(found), sum(len(concept.names) for concept in found)) == (concepts, names)
