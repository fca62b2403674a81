import hashlib
import logging
import traceback

import pytest

from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.files.download import download, fetch_text

BODY = bytes(range(256)) * 400
MD5 = hashlib.md5(BODY).hexdigest()


@pytest.fixture
def url(site):
    site.files["/file"] = BODY
    return site.url + "/file"


@pytest.mark.parametrize("faults", [[], [503, 429], ["cut"], ["garble"], ["cut", 500]])
def test_a_file_arrives_whole_despite_passing_faults(site, url, tmp_path, faults):
    site.faults += faults
    assert download(url, tmp_path / "file", md5=MD5).read_bytes() == BODY
    assert len(site.requests) == len(faults) + 1


def test_a_broken_transfer_goes_on_where_it_stopped(site, url, tmp_path):
    site.faults.append("cut")
    download(url, tmp_path / "file")
    assert site.requests[1] == ("/file", f"bytes={len(BODY) // 2}-")


@pytest.mark.parametrize(
    ("faults", "checks", "message", "requests"),
    [
        ([404], {}, "404 Not Found", 1),
        ([500] * 3, {}, "500 Internal Server Error, in 3 attempts", 3),
        (["cut", 500, 500], {}, "500 Internal Server Error, in 3 attempts", 3),
        ([], {"md5": "0" * 32}, "MD5", 3),
        ([], {"limit": 100}, "larger than the limit", 1),
    ],
)
def test_a_failure_names_its_cause_and_keeps_the_old_file(
    site, url, tmp_path, faults, checks, message, requests
):
    (tmp_path / "file").write_text("old")
    site.faults += faults
    with pytest.raises(DeskError, match=message):
        download(url, tmp_path / "file", **checks)
    assert (tmp_path / "file").read_text() == "old"
    assert len(site.requests) == requests


def test_the_pause_before_another_attempt_can_be_cancelled(site, url, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_desk.files.http.PAUSES", (100,))
    site.faults.append(503)

    def cancel(stage, *_):
        if "trying" in stage:
            raise Cancelled(stage)

    with pytest.raises(Cancelled, match="file: the server answered 503 Service Unavailable; trying again"):
        download(url, tmp_path / "file", cancel)
    assert len(site.requests) == 1


@pytest.mark.parametrize("validators", [True, False])
def test_a_download_that_gains_ground_outlasts_any_number_of_dropouts(site, url, tmp_path, validators):
    site.validators, site.faults = validators, ["cut", 503] * 9
    assert download(url, tmp_path / "file").read_bytes() == BODY


def test_dropouts_that_gain_nothing_end_it(site, url, tmp_path):
    site.ranges, site.faults = False, ["cut"] * 9
    with pytest.raises(DeskError, match="broke off, in 3 attempts"):
        download(url, tmp_path / "file")


@pytest.fixture
def half(site, url, tmp_path):
    site.faults += ["cut", 500, 500]
    with pytest.raises(DeskError):
        download(url, tmp_path / "file")
    assert not (tmp_path / "file").exists()
    return tmp_path / "file"


def test_a_later_call_carries_on_even_after_a_login_page(site, url, half):
    site.files["/file"] = b"\n<!-- portal --><!DOCTYPE html>Log in"
    with pytest.raises(DeskError, match="a web page"):
        download(url, half)
    site.files["/file"] = BODY
    assert download(url, half).read_bytes() == BODY
    assert site.requests[-1] == ("/file", f"bytes={len(BODY) // 2}-")


@pytest.mark.parametrize(("validators", "later"), [(True, BODY[::-1]), (False, BODY[::-1] + b"more")])
def test_two_versions_are_never_joined(site, url, tmp_path, validators, later):
    site.validators, site.faults = validators, ["cut", 500, 500]
    with pytest.raises(DeskError):
        download(url, tmp_path / "file")
    site.files["/file"] = later
    assert download(url, tmp_path / "file").read_bytes() == later


def test_cancelling_at_the_last_byte_keeps_all_of_it(site, url, tmp_path):
    def cancel(_, done, total):
        if done == len(BODY):
            raise Cancelled

    with pytest.raises(Cancelled):
        download(url, tmp_path / "file", cancel)
    assert download(url, tmp_path / "file", md5=MD5).read_bytes() == BODY
    assert site.requests[-1] == ("/file", f"bytes={len(BODY) - 1}-")


def test_a_finished_file_comes_again_only_if_it_has_changed(site, url, tmp_path):
    download(url, tmp_path / "file")
    arrived = set()
    download(url, tmp_path / "file", lambda _, done, __: arrived.add(done))
    assert arrived == {0}
    site.files["/file"] = BODY[::-1]
    assert download(url, tmp_path / "file").read_bytes() == BODY[::-1]


@pytest.mark.parametrize("faults", [[None, 401], [503] * 3, [None, "cut", 500, 500]])
def test_a_key_is_sent_but_never_shown_or_logged(site, url, tmp_path, caplog, faults):
    caplog.set_level(logging.DEBUG)
    key = "-".join(["top", "secret"])
    site.files["/gate"] = lambda query: f"{url}?apiKey={query['apiKey']}"
    site.faults += faults
    with pytest.raises(DeskError) as caught:
        download(site.url + "/gate?url=x", tmp_path / "file", params={"apiKey": key})
    assert site.requests[0][0] == f"/gate?url=x&apiKey={key}"
    assert key not in caplog.text + "".join(traceback.format_exception(caught.value))


def test_text_is_fetched_and_other_schemes_are_refused(site):
    site.files["/"] = "café".encode()
    assert fetch_text(site.url) == "café"
    with pytest.raises(DeskError, match="not an http"):
        fetch_text("nonsense")


@pytest.mark.parametrize(
    "page", [b'<?xml version="1.0"?>\n<!DOCTYPE  html>', b"<meta http-equiv=refresh>", b"<HEAD>"]
)
def test_a_web_page_is_known_however_it_starts(site, url, tmp_path, page):
    site.files["/file"] = page
    with pytest.raises(DeskError, match="a web page"):
        download(url, tmp_path / "file")


def test_only_a_transfer_that_has_gained_ground_waits_out_an_outage(site, url, tmp_path):
    site.faults[:] = ["drop"] * 10
    with pytest.raises(DeskError, match="in 3 attempts"):
        download(url, tmp_path / "file")
    site.faults[:] = ["cut", *["drop"] * 20]
    with pytest.raises(DeskError, match="in 21 attempts"):
        download(url, tmp_path / "file")
    site.faults[:] = ["cut", *["drop"] * 19] * 2
    assert download(url, tmp_path / "file").read_bytes() == BODY
