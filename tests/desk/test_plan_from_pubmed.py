from tests.eutils import serving


def test_a_plan_draws_its_abstracts_from_pubmed(cli, desk):
    with serving({str(n): (f"Study {n}.", "Rats were kept in the cold.") for n in range(1, 31)}):
        code, out, remarks = cli("plan", "set", desk.path, "cold", "--quota", 3, "--pubmed")
    assert (code, out) == (0, "cold: 0 gold; 3 more wanted, 6 abstracts left\n") and "Imported 6" in remarks
    assert len(cli("mention", "list", desk.path, "--queue", "plan", "--json")[1].splitlines()) == 3
    assert cli("plan", "clear", desk.path)[0] == 0 and "no sampling plan" in cli("plan", "show", desk.path)[2]
