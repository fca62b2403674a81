import pytest

from tests.methods.llm.model import serving_a_model
from wsd_desk.desk import llm


@pytest.fixture
def site(monkeypatch):
    with serving_a_model(monkeypatch) as served:
        yield served


@pytest.fixture
def model(site):
    """The server, set up as this user's."""
    llm.set_up(llm.ModelServer(site.url, "tiny"))
    return site
