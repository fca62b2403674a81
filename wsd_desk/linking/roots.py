"""Greek and Latin compounds are put into English here: "nephrotoxicity" is "kidney toxicity".

These lists are model-written. A vocabulary's synonyms do not supply them, since it seldom names such compounds.
"""

import re

_ROOTS = """
aden:gland adip:fat angi:vessel aort:aorta arteri:artery arthr:joint bronch:bronchus carcin:cancer cardi:heart
cerebell:cerebellum cerebr:brain chol:bile cholangi:bile_duct cholecyst:gallbladder chondr:cartilage col:colon
crani:skull cyst:bladder cyt:cell derm:skin dermat:skin embry:embryo encephal:brain enter:intestine
erythr:erythrocyte esophag:esophagus fet:fetus gastr:stomach gen:gene gloss:tongue gluc:glucose glyc:glucose
hem:blood hemat:blood hepat:liver hyster:uterus immun:immune kerat:cornea laryng:larynx leuk:leukocyte lip:lipid
lymph:lymphatic mamm:breast mast:breast mening:meninges my:muscle myel:bone_marrow myel:spinal_cord
myocardi:myocardium nephr:kidney neur:nerve neur:nervous_system ocul:eye odont:tooth onc:cancer oophor:ovary
ophthalm:eye orchi:testis oste:bone ot:ear ot:hearing pancreat:pancreas pharyng:pharynx phleb:vein phot:light
pneum:lung pneumon:lung proct:rectum psych:mental pulmon:lung radi:radiation ren:kidney retin:retina rhin:nose
splen:spleen stomat:mouth therm:heat thromb:thrombus thrombocyt:platelet tubul:tubule
ur:urinary vas:vessel vascul:vessel ven:vein
"""
_ENDINGS = """
algia:pain algic:pain cyte:cell dynia:pain ectomy:excision ectomized:excision genesis:formation itis:inflammation
lithiasis:calculus megaly:enlargement oma:tumor osis:disease pathy:disease pathic:disease penia:deficiency
plasty:repair plegia:paralysis rrhage:hemorrhage rrhagia:hemorrhage scopy:endoscopy
"""
_SYMBOLS = """
ag:silver al:aluminum au:gold ca:calcium cd:cadmium cl:chloride cr:chromium cu:copper fe:iron gd:gadolinium
hg:mercury k:potassium li:lithium mg:magnesium mn:manganese na:sodium ni:nickel pb:lead pt:platinum se:selenium
si:silicon ti:titanium zn:zinc
"""
_MIN_REST = 5  # letters


def _pairs(listed: str) -> list[tuple[str, str]]:
    return [
        (key, text.replace("_", " ")) for key, _, text in (item.partition(":") for item in listed.split())
    ]


_MEANINGS, _ENDING, _ELEMENT = _pairs(_ROOTS), dict(_pairs(_ENDINGS)), dict(_pairs(_SYMBOLS))
_ANY_ROOT = "|".join(sorted({root for root, _ in _MEANINGS}, key=lambda root: (-len(root), root)))
_COMPOUND = re.compile(rf"({_ANY_ROOT})(?:o?({'|'.join(_ENDING)})|o([a-z]{{{_MIN_REST},}}))")


def glosses(word: str) -> list[tuple[str, str]]:
    """Return what a folded word's root and its rest may mean. An element's symbol has no rest."""
    if word in _ELEMENT:
        return [(_ELEMENT[word], "")]
    if not (parts := _COMPOUND.fullmatch(word)):
        return []
    return [(meaning, parts[3] or _ENDING[parts[2]]) for root, meaning in _MEANINGS if root == parts[1]]
