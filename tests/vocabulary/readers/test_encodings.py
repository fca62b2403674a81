"""Every reader of a vocabulary decodes through the one place, and says how."""

import zipfile

import pytest

from tests.vocabulary.making import atom
from wsd_desk.desk.vocabularies import open_vocabulary

NAME = "Ménière disease"
TEXTS = {
    "terms.csv": f"id,name\nX:1,{NAME}\n",
    "terms.obo": f"format-version: 1.2\n\n[Term]\nid: X:1\nname: {NAME}\n",
    "MRCONSO.RRF": atom("X:1", NAME) + "\n",
    "umls.zip": atom("X:1", NAME) + "\n",
}


@pytest.fixture(params=list(TEXTS))
def imported(request, tmp_path, cli):
    """Call it with the file's real encoding and any options, for the concept's name and the remarks."""

    def run(encoding, *options):
        path, data = tmp_path / request.param, TEXTS[request.param].encode(encoding)
        if path.suffix == ".zip":
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr("META/README.txt", "")
                archive.writestr("META/MRCONSO.RRF", data)
        else:
            path.write_bytes(data)
        code, _, remarks = cli("vocabulary", "import", path, "--name", "v", *options)
        assert code == 0, remarks
        return open_vocabulary("v").name("X:1"), remarks

    return run


def test_a_detected_encoding_is_named(imported):
    name, remarks = imported("cp1252")
    assert (name, "read as cp1252, not UTF-8: 1" in remarks) == (NAME, True)


def test_an_encoding_can_be_chosen(imported):
    assert imported("mac-roman", "--encoding", "mac-roman")[0] == NAME


def test_a_byte_that_does_not_fit_is_reported_with_its_line(imported):
    name, remarks = imported("cp1252", "--encoding", "utf-8")
    assert (name, "damaged character" in remarks, ", line " in remarks) == (
        "M\ufffdni\ufffdre disease",
        True,
        True,
    )
