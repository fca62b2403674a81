"""These fixtures stand in for the publishers of vocabularies, and for the keyring."""

import keyring
import pytest
from keyring.backend import KeyringBackend

from tests import world
from tests.server import serving
from tests.vocabulary import samples
from wsd_desk.desk.fetching import OFFERS


@pytest.fixture
def site(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


@pytest.fixture
def publishers(site, monkeypatch, tmp_path):
    """All the publishers on one server. The UMLS's accepts `samples.KEY`, and has only 2031AA."""
    for source in OFFERS:
        monkeypatch.setenv(f"WSD_DESK_{source.upper()}_URL", f"{site.url}/{source}")
    release = {
        f"2031AA/META/{file.name}": file.read_text() for file in world.write_rrf(tmp_path / "r").iterdir()
    }

    def umls(query):
        if query.get("apiKey") != samples.KEY:
            return 401
        wanted = "https://download.nlm.nih.gov/umls/kss/2031AA/umls-2031AA-metathesaurus-full.zip"
        return samples.zipped(release) if query["url"] == wanted else 404

    site.files |= samples.published() | {"/umls": umls}
    return site


@pytest.fixture
def secrets():
    """The contents of a keyring that lives in memory."""
    held = {}

    class Memory(KeyringBackend):
        priority = 0

        def get_password(self, service, username):
            return held.get(username)

        def set_password(self, service, username, password):
            held[username] = password

        def delete_password(self, service, username):
            held.pop(username, None)

    before = keyring.get_keyring()
    keyring.set_keyring(Memory())
    yield held
    keyring.set_keyring(before)
