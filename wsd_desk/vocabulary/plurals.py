"""English plurals are undone by rule. The singular is shown to curators, so it should be a real word."""

import re

_UNCHANGED = """
aids alias always ascites atlas bias biceps canvas caries chaos diabetes erysipelas faeces facies
feces forceps herpes lens measles menses mumps news pancreas perhaps pons quadriceps rabies rickets scabies series
species sometimes towards triceps whereas
"""
_IRREGULAR = """
abuses:abuse alveoli:alveolus apices:apex appendices:appendix atria:atrium axes:axis bacilli:bacillus
bacteria:bacterium biases:bias bronchi:bronchus calculi:calculus calories:calorie calves:calf children:child
cilia:cilium cortices:cortex crises:crisis criteria:criterion dies:die echoes:echo emboli:embolus feet:foot
foci:focus fungi:fungus fuses:fuse ganglia:ganglion gases:gas geese:goose glomeruli:glomerulus halves:half
indices:index lenses:lens lice:louse loci:locus matrices:matrix men:man metastases:metastasis mice:mouse
mitochondria:mitochondrion mosquitoes:mosquito niches:niche nuclei:nucleus ova:ovum phenomena:phenomenon
potatoes:potato sera:serum spectra:spectrum stimuli:stimulus teeth:tooth testes:testis thrombi:thrombus
tomatoes:tomato villi:villus women:woman
"""
_KNOWN = {word: word for word in _UNCHANGED.split()} | dict(pair.split(":") for pair in _IRREGULAR.split())
_GREEK = re.compile(r"(?:ly|the|gno|teno|ycho|euro|ombo|ibro|lero|omo|yco|ato|ido)ses$")
_TAKES_ES = re.compile(r"(?:ss|x|sh|zz|[^a]ch|[eo]ach|stomach|[^aeou]us)es$")


def singular(word: str) -> str:
    """Return the singular of a folded word, or the word itself."""
    if word in _KNOWN:
        return _KNOWN[word]
    if len(word) < 4 or word[-1] != "s":
        return word[:-1] if len(word) > 4 and word.endswith("ae") else word
    if word[-2] in "sui":
        return word
    if word[-2] == "e":
        if word.endswith("ies") and len(word) > 4:
            return word[:-3] + "y"
        if _GREEK.search(word):
            return word[:-2] + "is"
        if _TAKES_ES.search(word):
            return word[:-2]
    return word[:-1]
