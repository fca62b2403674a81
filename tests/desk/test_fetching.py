import io
import logging
import re
from datetime import date

import pytest

from tests import world
from tests.vocabulary.samples import KEY
from wsd_desk.desk.fetching import fetch_vocabulary, latest_umls
from wsd_desk.desk.vocabularies import list_vocabularies, open_vocabulary
from wsd_desk.errors import Cancelled, DeskError


def left_behind(home):
    return [path.name for path in (home / "downloads").rglob("[!.]*") if path.is_file()]


def test_every_open_source_becomes_one_vocabulary(cli, publishers, home):
    publishers.faults += [None, 503, "cut"]
    code, out, err = cli(
        "vocabulary", "fetch", "mesh", "medgen,NCIt", "doid", "hpo", "mondo", "--name", "all"
    )
    assert code == 0
    assert re.search(
        r"MeSH 2031 \+ NCIt \d{4}-\d\d-\d\d \+ MedGen \+ DOID 2026-01-02 \+ HPO 2026-01-02 \+ MONDO", out
    )
    assert "nci_code_cui_map_202402.dat was asked for" in err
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
def test_the_failure_of_one_source_keeps_the_others(publishers, home, body, message):
    publishers.files["/hpo/hp.obo"] = body
    with pytest.raises(DeskError, match=f"hp.obo.*{message}.*is kept in.*fetch only mondo, doid"):
        fetch_vocabulary(["mondo", "hpo", "doid"])
    assert (len(list_vocabularies()), sorted(left_behind(home))) == (1, ["doid.obo", "mondo.obo"])
    stages = []
    built = fetch_vocabulary(["mondo"], progress=lambda stage, done, _: done and stages.append(stage))
    assert (built.info.release, left_behind(home)) == ("MONDO 2026-01-02", ["doid.obo"])
    assert not any(stage.startswith("Downloading") for stage in stages)


def test_a_site_that_answers_everything_with_a_page_costs_only_the_optional_file(publishers):
    publishers.files["/ncit/nci_code_cui_map_202402.dat"] = b"<!doctype html><script></script>"
    assert "NCI Thesaurus is imported without that file" in " ".join(fetch_vocabulary(["ncit"]).remarks)
    assert "NCIT:C90001" in open_vocabulary("ncit")


def test_an_optional_file_that_keeps_failing_can_be_done_without(cli, publishers, home):
    publishers.files["/medgen/MGDEF.RRF.gz"] = 503
    folder = home / "downloads" / "medgen"
    assert f"MedGen can be imported as it is, from {folder}." in cli("vocabulary", "fetch", "medgen")[2]
    code, out, err = cli("vocabulary", "import", folder, "--name", "medgen")
    assert (code, "1 related pair" in out, ".version" in out + err) == (0, True, False)


def test_no_release_is_guessed_when_the_listing_has_none(publishers):
    publishers.files["/mesh/xmlmesh/"] = b"<!doctype html><script></script>"
    with pytest.raises(DeskError, match="lists no MeSH release"):
        fetch_vocabulary(["mesh"])


def test_the_umls_carries_on_after_a_failure(publishers):
    publishers.faults += ["cut", 500, 500]
    with pytest.raises(DeskError, match="the next fetch carries on"):
        fetch_vocabulary(["umls"], key=KEY, release="2031AA")
    assert fetch_vocabulary(["umls"], key=KEY, release="2031AA").info.umls
    assert publishers.requests[-1][1].startswith("bytes=")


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
def test_cancelling_keeps_the_download_and_no_vocabulary(publishers, home, when):
    def cancel(stage, _, total):
        if stage.startswith(when) and (total or when == "Reading"):
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch_vocabulary(["mondo"], progress=cancel)
    assert len(list_vocabularies()) == 1
    assert list((home / "downloads").rglob("*mondo.obo"))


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
