import pytest

from tests.starter.server import serving


@pytest.fixture
def site(monkeypatch):
    with serving(monkeypatch) as server:
        yield server
