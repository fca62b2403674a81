import pytest

from wsd_desk.text.short_forms import expanded, long_form, short_form_spans


def uses(text):
    return [text[slice(*span)] for span in short_form_spans(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PRs fell. The pregnancy rate (PR), not pr, APR or P, R.", ["PRs", "PR"]),
        ("Oral contraceptives (OCs): one OC, and OC-treated rats.", ["OCs", "OC", "OC"]),
        ("Interleukin 2 (IL-2), IL2, IL 2, IL‑2 and IL-21.", ["IL-2", "IL2", "IL 2", "IL‑2"]),
        ("Forced expiratory volume in 1 s (FEV(1)) and FEV(1).", ["FEV(1)", "FEV(1)"]),
        ("Progesterone (P) rose (P < 0.05), and P fell, but not protein P in P. aeruginosa.", ["P", "P"]),
        ("Arsenic (As) is toxic. As we saw, as ever, As is.", ["As", "As"]),
        ("No definition (p < 0.05).", []),
    ],
)
def test_every_use_of_a_defined_short_form_is_found(text, expected):
    assert uses(text) == expected


def test_a_short_form_stands_for_its_last_definition_or_else_its_first():
    text = "MS: multiple\nsclerosis (MS) is MS. MS (mass spec-\ntrometry) is MS."
    assert [long_form(text, span) for span in short_form_spans(text)] == (
        3 * ["multiple sclerosis"] + 2 * ["mass spectrometry"]
    )
    assert long_form(text, (4, 12)) is None


def test_a_sign_tells_two_short_forms_apart():
    text = "Node positive (NP+) or not possible (NP-). NP+ cells"
    assert long_form(text, (len(text) - 9, len(text) - 6)) == "Node positive"


def test_short_forms_are_expanded_inside_a_span_and_inside_their_long_forms():
    text = "Globoid leukodystrophy (GLD) and adult-onset GLD (AO-GLD). AO-GLD cases"
    assert expanded(text, (len(text) - 12, len(text))) == "adult-onset Globoid leukodystrophy cases"
    assert expanded(text, (0, 28)) == "Globoid leukodystrophy"
