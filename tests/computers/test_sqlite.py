"""SQLite as other computers have it: older, or behind a network path."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

import wsd_desk
from wsd_desk.paths import sqlite_uri
from wsd_desk.project import file

SOURCES = {path: path.read_text("utf-8") for path in Path(wsd_desk.__file__).parent.rglob("*.py")}
NEWER = (  # than 3.34, by SQLite's release notes
    r"ON CONFLICT\s+DO UPDATE|\bRETURNING\b|\bMATERIALIZED\b|DROP COLUMN|\)\s*STRICT\b|(RIGHT|FULL)( OUTER)? JOIN"
    r"|IS (NOT )?DISTINCT FROM|->> ?['\d?]|-> ?'\$|vfs=memdb|PRAGMA table_list|\.(de)?serialize\(|contentless_delete"
    r"|\b(unixepoch|timediff|unhex|octet_length|concat_ws|string_agg|jsonb\w*|json_pretty|json_error_position)\("
    r"|SELECT [^\"]*\b(concat|format|if|sign|ln|log|log2|log10|exp|pow|sqrt|ceil|floor)\((?![^{]*\})"
    r"|\b(group_concat|json_group_array)\([^()]*ORDER BY"
)


def test_no_statement_needs_a_newer_sqlite_than_the_oldest():
    with_sql = {
        path.name: text for path, text in SOURCES.items() if re.search("SELECT |INSERT |sqlite3", text)
    }
    assert len(with_sql) > 10
    assert [(name, hit[0]) for name, text in with_sql.items() for hit in re.finditer(NEWER, text)] == []


def test_an_older_sqlite_gets_one_message(cli, monkeypatch, tmp_path):
    wsd_desk.Desk.create(tmp_path / "old.wsd").close()
    (text := tmp_path / "a.txt").write_text("A cold with cough.")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.26.0")
    file.require_sqlite.cache_clear()
    for name in ("old.wsd", "new.wsd"):
        code, _, said = cli("import", tmp_path / name, text)
        assert code == 1 and said.count("\n") == 1 and "SQLite 3.34 or later" in said and "3.26.0" in said
    assert not (tmp_path / "new.wsd").exists()


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"C:\My work\a#1.wsd", "file:///C:/My%20work/a%231.wsd"),
        (r"\\server\share\é%.wsd", "file:////server/share/%C3%A9%25.wsd"),
        (r"\\?\C:\a.wsd", "file:%5C%5C%3F%5CC%3A%5Ca.wsd"),
        (r"\\?\UNC\server\share\a.wsd", "file:%5C%5C%3F%5CUNC%5Cserver%5Cshare%5Ca.wsd"),
    ],
)
def test_a_windows_path_has_no_host_in_its_uri(path, uri):
    assert sqlite_uri(PureWindowsPath(path)) == uri


def test_sqlite_opens_the_uri_of_a_network_path(tmp_path):
    """POSIX reads the two slashes before a server's name as one."""
    path = tmp_path / "a #1%.db"
    with closing(
        sqlite3.connect(sqlite_uri(PureWindowsPath(f"/{path}" if path.root == "/" else path)), uri=True)
    ) as db:
        db.execute("CREATE TABLE t (a)")
    assert path.is_file()


def test_one_function_makes_uris_for_sqlite():
    assert [path.name for path, text in SOURCES.items() if "sqlite3" in text and "as_uri" in text] == []
