"""A BibTeX field's LaTeX becomes text. Databases write a bare `%`, `&` or `$` too, so what is not understood stays."""

import re
import unicodedata
from functools import lru_cache

_MATH = re.compile(
    r"(?<!\\)\$(?:(?![\d\s])([^$]{1,200}?)|(\d[^$\\^_]{0,20}[\\^_][^$]{0,100}?))"
    r"(?<![\s\\])\$(?!\d+[,.]?\d* ?[mb]illion)"
)
_RAISED = re.compile(r"\^(?:\{([^{}]*)\}|(\\[a-zA-Z]+|.))")
_SUPERSCRIPT = re.compile(r"\\textsuperscript\s*\{([^{}]*)\}")
_TOKEN = re.compile(
    r"""(?P<accent>\\(?:[`'^"~=.]|[cvuHkrdb](?![a-zA-Z]))\s?(?:\{\\?[a-zA-Z]\}|\\[ij]\b\ ?|[a-zA-Z]))
    | \\(?P<macro>[a-zA-Z]+)(?P<after>\{\}|\ ?) | \\(?P<sign>.) | [{}] | (?<=[\w.])~(?=[^\W\d]|\\) | -{2,3} | ``|''""",
    re.VERBOSE,
)
_STYLES = re.compile(
    r"(text|math)(it|bf|rm|sc|sf|tt|sl|up|normal|cal)|text(sub|super)script|text|emph|em|it|bf|rm|sc|sl|tt|[hm]box|url"
    r"|ensuremath|underline|mkbib(emph|italic|bold|quote)|enquote|relax|protect|itshape|bfseries"
)
_SYMBOLS = {
    "textless": "<", "textgreater": ">", "lt": "<", "gt": ">", "textbackslash": "\\", "textasciitilde": "~", "par": " ",
    "textbar": "|", "textunderscore": "_", "textquotesingle": "'", "textquotedbl": '"', "textdollar": "$", "circ": "°",
    "sim": "~",
}  # fmt: skip
_PLAIN = {"{": "", "}": "", "~": " ", "--": "–", "---": "—", "``": "“"}


def from_latex(field: str) -> str:
    """Return a field's text, with `<sup>` around what is raised."""
    if "$" in field:
        field = _MATH.sub(_formula, field)
    if "\\textsuperscript" in field:
        field = _SUPERSCRIPT.sub(r"<sup>\1</sup>", field)
    quoted = "``" in field  # else two apostrophes are primes
    return _TOKEN.sub(lambda token: "”" if quoted and token[0] == "''" else _text(token), field)


def _formula(found: re.Match[str]) -> str:
    formula = found[1] or found[2]
    if " " in formula and not re.search(r"[\\^_=<>]", formula):
        return found[0]
    formula = _RAISED.sub(lambda raised: f"<sup>{raised[1] or raised[2] or ''}</sup>", formula)
    return "{" + re.sub(r"(?<!\\)_", "{}", re.sub(r"(\\[a-zA-Z]+) ", r"\1{} ", formula)) + "}"


def _text(token: re.Match[str]) -> str:
    if token["accent"]:
        return _known(token["accent"]) or token[0]
    if sign := token["sign"]:
        return " " if sign in "\\,;: " else "" if sign in "-/!()" else sign
    if not (macro := token["macro"]):
        return _PLAIN.get(token[0], token[0])
    if _STYLES.fullmatch(macro):
        return ""
    symbol = _SYMBOLS.get(macro) or _known(f"\\{macro}") or _known("\\" + re.sub("^(text|up)", "", macro))
    return symbol + token["after"] * (token["after"] == " " and len(macro) > 2) if symbol else token[0]


@lru_cache(maxsize=4096)
def _known(latex: str) -> str:
    """Ask the library about one symbol. Given a whole field, it would drop all after a `%`, and unknown macros."""
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        text = LatexNodes2Text().latex_to_text(latex).strip()
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):  # a macro without its arguments
        return ""
    return unicodedata.normalize("NFC", text) if len(text) < 3 else ""
