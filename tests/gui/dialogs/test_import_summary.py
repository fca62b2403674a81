"""The summary of an import in the window has every kind of remark, however many places the first ones have."""

from wsd_desk.gui.shell import opening


def test_the_last_kind_of_remark_is_not_cut_off(window, settle, messages, tmp_path):
    rows = "".join(f"0,Cold {n},Rats shivered. © 2009 Cold River.,So did the mice.\n" for n in range(9))
    (tmp_path / "search.csv").write_text(f"PMID,Title,Abstract,Findings\n{rows}", encoding="utf-8")
    opening.open_paths(window, [tmp_path / "search.csv"])
    settle()
    assert "search.csv: Findings" in messages[0]
