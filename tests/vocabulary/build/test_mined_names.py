from tests.vocabulary.making import entry, path_of
from wsd_desk.progress import silent
from wsd_desk.vocabulary import About, Vocabulary
from wsd_desk.vocabulary.build.builder import building
from wsd_desk.vocabulary.build.short_forms import add_short_forms


def test_a_mined_long_form_finds_its_concept_in_another_spelling():
    with building(path_of("mined"), silent, overwrite=True) as builder:
        builder.add_entries([entry("X1", "Tumor Necrosis Factor-alpha"), entry("X2", "Angiotensin II")])
        add_short_forms(builder, [("TNF", "tumour necrosis factor α", 3), ("AngII", "angiotensin ii", 3)])
        builder.finish(About("mined"))
    mined = Vocabulary(path_of("mined"))
    assert (mined.senses("TNF"), mined.senses("AngII")) == (("X1",), ("X2",))
