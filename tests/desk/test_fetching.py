import io
import logging
from datetime import date

import pytest

from tests import world
from tests.vocabulary.samples import KEY
from wsd_desk.desk.fetching import fetch_vocabulary, latest_umls
from wsd_desk.desk.vocabularies import list_vocabularies, open_vocabulary
from wsd_desk.errors import Cancelled, DeskError


def left_behind(home):
    return [path.name for path in (home / "downloads").rglob("*") if path.suffix != ".lock"]


def test_every_open_source_becomes_one_vocabulary(cli, publishers, home):
    publishers.faults += [None, 503, "cut"]
    code, out, _ = cli("vocabulary", "fetch", "mesh", "medgen,NCIt", "doid", "hpo", "mondo", "--name", "all")
    assert code == 0
    assert "MeSH 2031 + NCIt 31.01b + MedGen + DOID 2026-01-02 + HPO 2026-01-02 + MONDO 2026-01-02" in out
    codes = open_vocabulary("all").concept("C9900001").codes
    assert {"MESH:D990001", "NCIT:C90001", "DOID:9900001", "HP:8800001", "MONDO:9900001"} <= set(codes)
    assert not left_behind(home)


def test_mesh_can_do_without_its_types(publishers):
    del publishers.files["/mesh/misc/umls_desc_st.txt"]
    built = fetch_vocabulary(["mesh"])
    assert (built.info.name, built.info.concepts) == ("mesh", 6)
    assert "umls_desc_st.txt: the server answered 404" in built.remarks[0]


@pytest.mark.parametrize(
    ("body", "message"), [(404, "404 Not Found"), (b"<!DOCTYPE html>Log in", "a web page")]
)
def test_a_missing_file_stops_the_whole_fetch(publishers, home, body, message):
    publishers.files["/hpo/hp.obo"] = body
    with pytest.raises(DeskError, match=f"hp.obo.*{message}"):
        fetch_vocabulary(["mondo", "hpo"])
    assert len(list_vocabularies()) == 1
    assert not left_behind(home)


def test_a_file_that_is_not_its_vocabulary_is_not_passed_over(publishers):
    publishers.files["/hpo/hp.obo"] = b"Service unavailable"
    with pytest.raises(DeskError, match=r"hp\.obo"):
        fetch_vocabulary(["mondo", "hpo"])


def test_a_download_that_cannot_be_imported_is_kept(publishers, home):
    publishers.files["/mesh/xmlmesh/supp2031.gz"] = b"<SupplementalRecordSet><Supp"
    with pytest.raises(DeskError, match=r"cut short.*is kept in"):
        fetch_vocabulary(["mesh"])
    assert "desc2031.gz" in left_behind(home)


@pytest.mark.parametrize("when", ["Downloading", "Reading"])
def test_cancelling_leaves_nothing(publishers, home, when):
    def cancel(stage, *_):
        if stage.startswith(when):
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch_vocabulary(["mondo"], progress=cancel)
    assert (len(list_vocabularies()), left_behind(home)) == (1, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["snomed"], "There is: mesh, medgen"),
        (["umls", "mesh"], "by itself"),
        (["mesh", "--release", "2031AA"], "only for the UMLS"),
        (["mesh", "--name", "../up"], "cannot name a vocabulary"),
        (["mesh", "--background", "absent"], "absent"),
    ],
)
def test_a_mistake_is_refused_before_any_request(cli, publishers, arguments, message):
    code, _, err = cli("vocabulary", "fetch", *arguments)
    assert (code != 0, message in err, publishers.requests) == (True, True, [])


def test_without_a_source_the_offers_are_listed(cli):
    assert "NCI Thesaurus" in cli("vocabulary", "fetch")[1]


def test_the_umls_key_is_asked_once_and_kept_in_the_keyring_alone(
    cli, publishers, secrets, home, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    shown = ""

    def fetch(typed, *arguments):
        nonlocal shown
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        code, out, err = cli("vocabulary", "fetch", "umls", "--release", *arguments)
        shown += out + err
        return code, err

    assert "needs your API key" in fetch("", "2031AA")[1]
    assert "did not accept" in fetch("mistyped\n", "2031AA")[1]
    assert not secrets
    assert fetch(KEY + "\n", "2031aa")[0] == 0
    assert open_vocabulary("umls-2031AA").concept(world.CALCIUM).name == "Calcium"
    assert list(secrets.values()) == [KEY]
    assert "choose an earlier release" in fetch("", "2031AB")[1]
    assert KEY not in shown + caplog.text
    assert not any(KEY.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert cli("vocabulary", "fetch", "--forget-key")[0] == 0
    assert not secrets


def test_without_a_keyring_the_key_serves_once(publishers):
    built = fetch_vocabulary(["umls"], key=KEY, release="2031AA")
    assert built.info.umls
    assert "was not kept" in built.remarks[0]


def test_the_latest_umls_follows_the_calendar():
    days = [date(2031, month, 15) for month in (1, 5, 6, 11, 12)]
    assert [latest_umls(day) for day in days] == ["2030AB", "2030AB", "2031AA", "2031AA", "2031AB"]
