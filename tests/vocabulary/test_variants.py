"""A name is found however a text writes it, and not where the same letters are something else."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vocabulary.making import built, entry
from wsd_desk.text.spelling import SPELLED
from wsd_desk.text.tokens import tokenize, words
from wsd_desk.vocabulary.terms import IRREGULAR, term_of, term_of_words

NAMES = [
    "TNF-alpha", "TNF", "mu opioid receptor", "NF", "PKCδ", "TGF-beta 1", "IFNgamma", "tumor", "haemorrhage",
    "Lynch syndrome", "Crohn's disease", "Alzheimer's", "pick", "cell", "protein S deficiency", "protein deficiency",
    "angiotensin II", "angiotensin", "type 1 diabetes", "factor V", "chromosome 10", "4 injection", "HER2", "HER2+",
    "HER2-", "ER", "ER-", "CD4+ T cell", "CD8 T cell", "Ca2+", "(+)-catechin", "catechin", "stress", "lead", "rat",
    "depression", "cold", "culture", "blood pressure", "connexin 43", "claudin1", "claudin", "MS", "blind", "HT",
    "scale", "wave", "stroke", "CT", "fish", "ELISA", "A-beta", "pressure", "beta blocker", "fig", "table",
]  # fmt: skip


@pytest.fixture(scope="module")
def found():
    vocabulary = built(*(entry(name, name) for name in NAMES), name="variants")

    def find(text):
        matches = vocabulary.find(text)
        assert all(vocabulary.senses(match.term) == match.concepts for match in matches)
        return [(text[match.start : match.end], *match.concepts) for match in matches]

    return find


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("TNFα", "TNF-alpha"), ("TNF-α", "TNF-alpha"), ("TNFalpha", "TNF-alpha"), ("TNF𝛼", "TNF-alpha"),
        ("μ opioid receptors", "mu opioid receptor"), ("\u00b5-opioid receptor", "mu opioid receptor"),
        ("PKC-delta", "PKCδ"), ("TGFβ1", "TGF-beta 1"), ("TGF-beta1", "TGF-beta 1"), ("IFN-γ", "IFNgamma"),
        ("TGF-ß1", "TGF-beta 1"), ("TNF-ɑ", "TNF-alpha"), ("HER2‐", "HER2-"),
        ("Tumours", "tumor"), ("hemorrhages", "haemorrhage"),
        ("Lynch's syndrome", "Lynch syndrome"), ("Lynch’s syndrome", "Lynch syndrome"),
        ("Crohn disease", "Crohn's disease"), ("CROHN'S DISEASE", "Crohn's disease"), ("Alzheimer’s", "Alzheimer's"),
        ("protein S deficiency", "protein S deficiency"), ("protein s deficiency", "protein S deficiency"),
        ("angiotensin 2", "angiotensin II"), ("angiotensin-II", "angiotensin II"), ("angiotensin Ⅱ", "angiotensin II"),
        ("type I diabetes", "type 1 diabetes"), ("factor 5", "factor V"),
        ("HER2", "HER2"), ("HER2+", "HER2+"), ("HER2-", "HER2-"), ("HER2−", "HER2-"), ("HER2–", "HER2-"),
        ("HER2(+)", "HER2+"), ("HER2⁻", "HER2-"), ("Ca²⁺", "Ca2+"), ("CD4+ T cells", "CD4+ T cell"),
        ("CD4+T cells", "CD4+ T cell"), ("CD8+ T cells", "CD8 T cell"), ("(+)-catechin", "(+)-catechin"),
        ("de-\npression", "depression"), ("de- \r\n  pression", "depression"), ("de\u00adpres\u00adsion", "depression"),
        ("de\u200bpression", "depression"), ("de\u00ad\npression", "depression"), ("DEPRES-\nSION", "depression"),
        ("blood-\npressure", "blood pressure"), ("blood\u200bpressure", "blood pressure"),
        ("connexin43", "connexin 43"), ("claudin1", "claudin1"), ("Aβ", "A-beta"),
    ],
)  # fmt: skip
def test_a_name_is_found_in_any_spelling(found, written, name):
    assert found(f"We saw {written} there.") == [(written, name)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Farmers in agri-\nculture, agri\u00adculture and agri\u200dculture", []),
        ("stress-\ninduced and lead-\nand cold-related", ["stress", "lead", "cold"]),
        ("the cell's wall, Pick's", ["cell", "Pick"]),
        ("chromosome X, an early iv injection", []),
        ("angiotensin 2.5 mg", ["angiotensin"]),
        ("HER2-positive, ER- and PR-negative, ER-/HER2+", ["HER2", "ER", "ER-", "HER2+"]),
        ("(-)-catechin and TNF+", ["catechin", "TNF"]),
        ("depression¹² with cold³,⁴ and MS⁵", ["depression", "cold", "MS"]),
        ("depression12 with cold3,4, stress.5 and lead[6]", ["depression", "cold", "stress", "lead"]),
        ("angiotensin² and claudin7", ["angiotensin", "claudin"]),
        ("SEVERE STRESS RAISES LEAD UPTAKE\n\nA note.", ["STRESS", "LEAD"]),
        ("A note.\nCOLD STRESS\nMore.\nLEAD\nLast.", ["COLD", "STRESS", "LEAD"]),
        ("MS IN THE RAT. A note.", ["MS", "RAT"]),
        ("We used ELISA, FISH, LEAD and the COLD trial.", ["ELISA"]),
        ("NF-κB, NF-kappaB, NF-kB, NF‑L, (NF)-kappa B, MS-275 and 5-HT", []),
        ("a double-blind scale-up of T-waves in co-culture", []),
        ("stress-induced, post-stroke, 12-lead, LC-MS", ["stress", "stroke", "lead", "MS"]),
        ("anti-TNF, CT-guided", ["TNF", "CT"]),
        ("a growth factor (TGF)-β1 and angiotensin(II)", ["(TGF)-β1", "angiotensin(II)"]),
        ("NF-AT, MS-CT, CT-GUIDED", ["MS", "CT", "CT"]),
        ("heat-\nstress, as heat-stress", ["stress", "stress"]),
        ("A note.\n2.1. LEAD LEVELS\nMore.", ["LEAD"]),
        ("double–blind", []),
        ("(Fig. 3a, Figs 1-2, FIG. 4, Fig.S2; Table II, table 1)", []),
        ("A fig, 3 figs and the table in use", ["fig", "figs", "table"]),
        ("alpha-blood pressure", []),
        ("A beta blocker was given.", ["beta blocker"]),
    ],
)  # fmt: skip
def test_what_stands_beside_a_word_decides_whether_it_is_a_term(found, text, expected):
    assert [written for written, _ in found(text)] == expected


@pytest.mark.parametrize(
    "cited",
    [
        "(Doe MS et al., 2010; Lead et al., 2012)", "as Lead and colleagues showed", "as Lead (2012) showed",
        "(Lead, 2012)", "(Lead 2012a; Cold and Stress 2013)", "(see Lead & Cold, 2012, p. 4)", "Lead and Cold (2012)",
        "Lead, M. S., & Cold, J. (2012).", "M. S. Lead et al.", "(MS Lead et al.)", "Doe MS, 2010)", "Dr. Lead",
        "Doe MS, Lead CT. A title. J Med. 2010;3:1-2.", "1. Doe MS. A title. J Med. 2010;3:1-2.",
        "Müller MS, van der Berg CT, O'Neil ER.", "Lead et\nal.", "Lead's (2012) view",
        "(Doe MS 2010, Lead 2012)", "Doe, MS, Lead, CT (2010)", "(Cold, in press)",
    ],
)  # fmt: skip
def test_a_cited_author_is_no_term(found, cited):
    assert found(f"It is known {cited}") == []


@pytest.mark.parametrize(
    "text",
    [
        "In MS, Doe et al. saw it.", "It is seen in MS (Doe et al., 2010).", "Lead (2000 ppm) was given.",
        "The Beck Depression (1996) form.", "Depression rose in 2010; then it fell.", "For MS Doe et al. saw it.",
        "Lead, as Doe (2010) showed.", "Early MS was seen (2010).",
    ],
)  # fmt: skip
def test_a_term_beside_a_citation_is_found(found, text):
    assert len(found(text)) == 1


@pytest.mark.parametrize(("letter", "name"), SPELLED.items())
def test_every_greek_letter_is_its_name(letter, name):
    spellings = f"PKC{letter}", f"PKC-{letter}", f"PKC {letter.upper()}", f"PKC-{name}"
    assert {term_of(text) for text in spellings} == {f"pkc {name}"}


@pytest.mark.parametrize(
    "pair",
    [
        "behavioural behavioral", "leukaemias leukemia", "anaesthesia anesthesia", "paediatric pediatric",
        "aetiology etiology", "faeces feces", "oedema edema", "lymphoedema lymphedema", "oesophagus esophagus",
        "gastrooesophageal gastroesophageal", "oestrogens estrogen", "foetus fetus", "diarrhoea diarrhea",
        "apnoea apnea", "coeliac celiac", "fibres fiber", "centred centered", "immunisation immunization",
        "paralysed paralyzed", "sulphate sulfate", "leucocytes leukocyte", "labelling labeling", "ageing aging",
        "programmes program", "analogues analog", "moulds mold", "haem heme", "neurones neuron", "naevi nevi",
    ],
)  # fmt: skip
def test_british_and_american_spellings_share_the_american_term(pair):
    british, american = pair.split()
    assert term_of(british) == term_of(american) == american


@pytest.mark.parametrize(
    "word",
    [
        "exercise",
        "noise",
        "precise",
        "promise",
        "four",
        "flour",
        "aerobic",
        "angioedema",
        "phytoestrogen",
        "leucine",
        "poem",
        "betaine",
        "alphabet",
        "controlled",
        "haemophilus",
        "faecalis",
        "μg",
        "coefficient",
    ],
)
def test_other_words_keep_their_spelling(word):
    assert term_of(word) == word


@pytest.mark.parametrize(
    ("stored", "written"),
    [
        ("lynch s syndrome", "Lynch's syndrome"), ("tumour", "tumours"), ("angiotensin ii", "Angiotensin II"),
        ("TNFα", "TNF-α"), ("tnfalpha", "TNFα"), ("μ opioid receptor", "mu opioid receptor"),
        ("protein s", "Protein S"), ("alzheimer s", "Alzheimer's"), ("nf κb", "NF-kappa B"),
    ],
)  # fmt: skip
def test_a_term_that_was_stored_under_earlier_rules_gives_todays(stored, written):
    assert term_of(stored) == term_of(written)


PIECES = [*NAMES, "II", "I", "s", "S", "β", "+", "-", "'s", "(-)", "kappa", "Ia", "type", "X", "2"]
MIXED = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", "-", ", "])), min_size=1, max_size=3
).map(lambda pieces: "".join(word + gap for word, gap in pieces)[: -len(pieces[-1][1])])


@given(MIXED)
def test_the_term_of_a_term_is_itself(name):
    assert term_of(term_of(name)) == term_of(name)


@given(MIXED)
def test_a_regular_name_is_the_forms_of_its_words(name):
    if (written := tokenize(name).written) and not pl.Series([name]).str.contains(IRREGULAR).item():
        assert term_of(name) == term_of_words(written)
        assert term_of(name).count(" ") == len(written) - 1


@given(st.text("abAB -\n\r\u00ad\u200b\u0301é1", max_size=30))
def test_tokens_lie_in_order_and_agree_with_words(text):
    assert tokenize(text + " " * 200) == tokenize(text)
    tokens = tokenize(text)
    offsets = [offset for n in range(len(tokens.words)) for offset in tokens.span(n)]
    assert (offsets, tokens.words) == (sorted(set(offsets)), words(text))
