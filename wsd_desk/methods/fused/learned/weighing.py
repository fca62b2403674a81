"""This module says what each of the four fitted models of `learned` sees.

The prior and the context are gated logits, which share out the chance that some candidate is right. A network
gives that chance, and another revises both for the linker's own lists, by what the candidates mean. `measured` always
holds `prior.FEATURES`, and `observed` holds `term_model.OBSERVED`.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.fused.learned.gates import GatedLogit, Inputs, load_gates
from wsd_desk.methods.fused.learned.meanings import MEANINGS
from wsd_desk.methods.fused.learned.prior import FEATURES
from wsd_desk.methods.fused.learned.term_model import OBSERVED
from wsd_desk.network import Network, load_network, softmax
from wsd_desk.paths import RESOURCES

WEIGHTS = RESOURCES / "learned.npz"
MIN_RIVAL = 0.003
"""The prior must leave this share to other senses, for the context to be read."""

_SOURCES = "labels", "reference"
FROM_NAMES = "linker lift", "linker probability", "exact", "long form", "known"
FROM_GOLD, FROM_REFERENCE = (
    tuple(f"{source} {name}" for name in ("lift", "share", "chosen", "lift of form", "repeats"))
    for source in _SOURCES
)
_REFERRED = (*FROM_REFERENCE, "popularity")
PRIOR_EVIDENCE = (*FROM_NAMES, *FROM_GOLD, *_REFERRED)
_SETTING = (
    *(
        "lexicon",
        "whole list",
        "all linked",
        "abbreviation",
        "defined",
        "linker nil",
        "candidates",
        "referenced",
    ),
    *("known", *(f"{source} {name}" for source in _SOURCES for name in ("total", "others", "total of form"))),
)
_PRESENT = "lexicon", "labels total", "reference total"
_CIRCUMSTANCES = (*_SETTING, *(f"any {name}" for name in _PRESENT), "linker top")

LABEL_FREE = "context logit", "bounded context", "strong context", "unusual context"
LIKE_GOLD = "predicted residual", "predicted label", "corrected context", "corrected counts"
LIKE_REFERENCE = "reference left", "reference right", "reference subject"
_OBSERVED_EVIDENCE = (*LABEL_FREE, *LIKE_GOLD, *LIKE_REFERENCE, "labels over expected")
CONTEXT_EVIDENCE = ("prior", *_OBSERVED_EVIDENCE)
_OBSERVED_CIRCUMSTANCES = (
    *("profiled", "context margin", "context nil", "labels", "evenness"),
    *("trust", "trust in residuals", "trust in labels"),
    *("error of context", "error of counts", "error of residuals", "error of labels"),
)
_CARRIED = (
    *("lexicon", "whole list", "all linked", "abbreviation", "defined"),
    *("labels others", "reference total", "any lexicon", "any labels total", "linker top"),
)
_HEEDED_BY = "same habits", "whole list", "lexicon", "labels total"
_SURE_LINKER = 0.7  # its first candidate's share
_DOUBTS = "profiled", "context nil", "context margin", "error of context"
_FAVOURS = (
    *_REFERRED,
    *(f"reference {name}" for name in ("documents", "leads", "same form", "share of form", "subject")),
)
_MIN_CHANCE = 1e-6

NAMES = {
    "prior": (*PRIOR_EVIDENCE, *_CIRCUMSTANCES),
    "context": (
        *CONTEXT_EVIDENCE,
        *_OBSERVED_CIRCUMSTANCES,
        "fewest examples",
        *_CARRIED,
        "all known",
        "prior top",
    ),
    "offer": ("linker offer", "prior top", *FEATURES, *_DOUBTS),
    "meaning": ("log odds", "share", "context lift", "nil", *MEANINGS, *FEATURES),
}
"""The weights file names each model's features."""


class Models(NamedTuple):
    prior: GatedLogit
    context: GatedLogit
    offer: Network
    meaning: Network


def shipped_models() -> Models:
    prior, context = (load_gates(WEIGHTS, name, NAMES[name]) for name in ("prior", "context"))
    return Models(
        prior, context, *(load_network(WEIGHTS, name, NAMES[name]) for name in ("offer", "meaning"))
    )


def prior_inputs(measured: np.ndarray) -> Inputs:
    setting = measured[:, :, _at(_SETTING, FEATURES)].mean(1)
    circumstances = np.column_stack([setting, setting[:, _at(_PRESENT, _SETTING)] > 0, _linker_top(measured)])
    evidence = measured[:, :, _at(PRIOR_EVIDENCE, FEATURES)]
    evidence[:, :, _at(_REFERRED, PRIOR_EVIDENCE)] *= _heeded(measured)[:, None, None]
    return Inputs(evidence, circumstances)


def carried(priors: Sequence[tuple[np.ndarray, np.ndarray, list[int]]]) -> np.ndarray:
    """Return the circumstances that the context takes over from each prior's features, logits and rivals."""

    def of_alike(_: int, alike: list[tuple[np.ndarray, np.ndarray, list[int]]]) -> list[np.ndarray]:
        measured, logits = np.array([each[0] for each in alike]), np.array([each[1] for each in alike])
        is_rival = np.zeros(logits.shape, bool)
        for flags, each in zip(is_rival, alike, strict=True):
            flags[each[2]] = True
        circumstances = prior_inputs(measured).circumstances[:, _at(_CARRIED, _CIRCUMSTANCES)]
        top = softmax(np.where(is_rival, logits, -np.inf)).max(1)
        known = measured[:, :, FEATURES.index("known")].min(1, where=is_rival, initial=1)
        return list(np.column_stack([circumstances, known, top, _heeded(measured)]))

    return np.array(in_groups(priors, lambda each: len(each[1]), of_alike))


def context_inputs(logits: np.ndarray, from_prior: np.ndarray, observed: np.ndarray) -> Inputs:
    """Take the prior's logits for the rivals, and what is `carried` from it. The last of that is `_heeded`."""
    evidence = np.concatenate([logits[:, :, None], observed[:, :, _at(_OBSERVED_EVIDENCE, OBSERVED)]], 2)
    own, examples = (
        observed[:, 0, _at(_OBSERVED_CIRCUMSTANCES, OBSERVED)],
        observed[:, :, OBSERVED.index("examples")],
    )
    evidence[:, :, _at(LIKE_REFERENCE, CONTEXT_EVIDENCE)] *= from_prior[:, None, -1:]
    return Inputs(evidence, np.column_stack([own, examples.min(1), from_prior[:, :-1]]))


def offer_features(measured: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Describe each question by the features of its likely candidates, as if its context had not been read."""
    nil = measured[:, 0, FEATURES.index("linker nil")].clip(max=0.999)
    likely = np.einsum("mc,mcf->mf", shares, measured)
    return np.column_stack(
        [np.log(1 / nil - 1) / 3, shares.max(1), likely, np.zeros((len(nil), len(_DOUBTS)))]
    )


def with_doubts(features: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """Add to `offer_features` what the profiles say of the context."""
    return np.hstack([features[:, : -len(_DOUBTS)], observed[:, 0, _at(_DOUBTS, OBSERVED)]])


def nil_chances(offer: Network, features: np.ndarray) -> np.ndarray:
    """Return for each mention the probability that no candidate is right."""
    return 1 / (1 + np.exp(offer.logits(features[:, None])[:, 0].clip(-12, 12)))


def is_contested(shares: Sequence[float], least: float = MIN_RIVAL) -> bool:
    """Tell from the prior's shares for a term's senses whether the context is worth reading."""
    return bool(sum(shares) - max(shares, default=0) >= least)


def meaning_features(
    measured: np.ndarray, before: np.ndarray, shares: np.ndarray, nils: np.ndarray, meanings: np.ndarray
) -> np.ndarray:
    """Describe candidates by what the other models made of them. They had the shares `before` without context."""
    logs, odds = np.log(shares + _MIN_CHANCE), np.log(1 / nils - 1)[:, None]
    lift, doubt = (logs - np.log(before + _MIN_CHANCE)) / 2, np.broadcast_to(-odds / 3, shares.shape)
    own = np.stack([logs + odds, shares, lift, doubt], 2)
    features = np.concatenate([own, meanings, measured], 2, dtype=np.float32)
    referred = _at(_FAVOURS, NAMES["meaning"])
    features[:, :, referred] *= _heeded(measured)[:, None, None]
    return features


def revised(meaning: Network, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the candidates' shares, and for each mention the probability that none is right."""
    logits = meaning.logits(features).clip(-30, 12)
    return softmax(logits), 1 / (1 + np.exp(logits).sum(1))


def _linker_top(measured: np.ndarray) -> np.ndarray:
    return 1 / np.exp(3 * measured[:, :, FEATURES.index("linker lift")]).sum(1)


def _heeded(measured: np.ndarray) -> np.ndarray:
    """Return how far the reference counts for each question.

    Without gold, nothing says that a text shares the reference's habits, so it does not overrule a sure linker.
    """
    same, whole, lexicon, labels = measured[:, 0, _at(_HEEDED_BY, FEATURES)].T
    return same * ((whole == 0) | (lexicon + labels > 0) | (_linker_top(measured) < _SURE_LINKER))


@cache
def _at(names: tuple[str, ...], among: tuple[str, ...]) -> np.ndarray:
    return np.array(list(map(among.index, names)))
