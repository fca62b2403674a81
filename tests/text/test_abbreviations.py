import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.terms_in_text import ab3p
from wsd_desk.text.abbreviations import definitions


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("Patients with multiple sclerosis (MS) were seen.", "MS", "multiple sclerosis"),
        ("We saw it by computed tomography (CT; n = 12).", "CT", "computed tomography"),
        ("Levels of TNF (tumour necrosis factor) rose.", "TNF", "tumour necrosis factor"),
        ("A seal (blood-brain barrier, BBB) held.", "BBB", "blood-brain barrier"),
        ("The transition temperature (TT) fell.", "TT", "transition temperature"),
        ("Their quality of life [QoL] rose.", "QoL", "quality of life"),
        ("In very-low-density lipoproteins (VLDL).", "VLDL", "very-low-density lipoproteins"),
        ("𝛽 😀 İ rats had epinephrine (Epi) daily.", "Epi", "epinephrine"),
        ("By mass spectrometry\n(MS).", "MS", "mass spectrometry"),
        ("By mass\r\nspectrometry\u00a0(MS).", "MS", "mass\r\nspectrometry"),
        ("By mass spec-\ntrometry  ( MS ).", "MS", "mass spec-\ntrometry"),
        ("It relapsed.\nMS (mass spectrometry) was done.", "MS", "mass spectrometry"),
        ("Then\u00a0MS\n(mass spectrometry) was done.", "MS", "mass spectrometry"),
        ('By mass spectrometry ("MS").', "MS", "mass spectrometry"),
        ("By “mass spectrometry” (‘MS’).", "MS", "mass spectrometry"),
        ("By mass spectrometry (hereafter MS).", "MS", "mass spectrometry"),
        ("By mass spectrometry (hereinafter referred to as “MS”).", "MS", "mass spectrometry"),
        ("By mass spectrometry, or MS, we saw it.", "MS", "mass spectrometry"),
        ("In cystic ﬁbrosis (CF).", "CF", "cystic ﬁbrosis"),
        ("Of tumor necrosis factor alpha (TNF-α).", "TNF-α", "tumor necrosis factor alpha"),
        ("Of tumor necrosis factor-α (TNF-alpha).", "TNF-alpha", "tumor necrosis factor-α"),
        ("With combined oral contraceptives (COCs).", "COCs", "combined oral contraceptives"),
        ("In myotonic dystrophy (DM).", "DM", "myotonic dystrophy"),
        ("In type II diabetes (T2D).", "T2D", "type II diabetes"),
        ("After conversion to cyclosporine (CsA).", "CsA", "cyclosporine"),
        ("In the presence of pentachlorophenol (PCP).", "PCP", "pentachlorophenol"),
        ("Of 1,2-diacylglycerol (DAG).", "DAG", "1,2-diacylglycerol"),
        ("Of leukotriene C(4) (LTC(4)).", "LTC(4)", "leukotriene C(4)"),
        ("Of superoxide dismutase (EC 1.15.1.1; SOD).", "SOD", "superoxide dismutase"),
        ("Of amyloid β peptide (Aβ).", "Aβ", "amyloid β peptide"),
        ("By mass spectrometry¹² (MS).", "MS", "mass spectrometry"),
        ("By mass spectrometry [3,4] (Hereafter MS).", "MS", "mass spectrometry"),
        ("By mass spectrometry （MS）.", "MS", "mass spectrometry"),
        ("Key: MS, mass spectrometry; CT, often used.", "MS", "mass spectrometry"),
        ("MS = mass spectrometry.", "MS", "mass spectrometry"),
        ("Given progesterone (P).", "P", "progesterone"),
    ],
)
def test_it_reads_each_shape_of_definition(text, short, long):
    (found,) = definitions(text)
    assert (found.short, found.long) == (short, long)
    assert (text[slice(*found.short_span)], text[slice(*found.long_span)]) == (short, long)


@pytest.mark.parametrize(
    "text",
    [
        "Pain fell (p < 0.05).",
        "The gene(s) were read.",
        "It is in two parts (ii).",
        "Mice. Some died (MS).",
        "(MS)",
        "Mass spectrometry\n\n(MS)",
        "Two arms (A) and one brain (B).",
        "It is of interest (i.e., useful).",
    ],
)
def test_other_brackets_define_nothing(text):
    assert definitions(text) == []


@given(st.text("abAB İß()[],;. \n-", max_size=60))
def test_spans_lie_apart_in_any_text(text):
    for found in definitions("Ab ba " + text + " a b (AB)"):
        first, second = sorted([found.short_span, found.long_span])
        assert first[0] < first[1] <= second[0] < second[1]


def test_it_agrees_with_the_annotators_of_ab3p(data):
    marked, found = set(), set()
    for pmid, text, pairs in ab3p(data):
        marked |= {(pmid, *pair) for pair in pairs}
        found |= {(pmid, one.short, one.long) for one in definitions(text)}
    assert len(found & marked) / len(found) > 0.94
    assert len(found & marked) / len(marked) > 0.84
