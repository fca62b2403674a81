"""Every output passes these rules on which names of concepts and of curators may leave this computer."""

import hmac

from wsd_desk.desk.desk import Desk
from wsd_desk.project.answers import curator_key
from wsd_desk.vocabulary.licence import Licence as Licence
from wsd_desk.vocabulary.licence import VocabularyAlone as VocabularyAlone


def pseudonym(desk: Desk, curator: str) -> str:
    """Return a name for a curator that is the same in every output of a project, even if they are renamed.

    It is keyed with a secret of the project file, so hashing guessed names does not reverse it.
    """
    name, known = desk.curator_named(curator), desk.project.curator_names()
    return curator and _hashed(desk, next((key for key in known if known[key] == name), curator_key(name)))


def pseudonyms(desk: Desk) -> dict[str, str]:
    """Map each pseudonym that the project may have given out to its curator's present name."""
    return {_hashed(desk, key): name for key, name in desk.project.curator_names().items()}


def _hashed(desk: Desk, key: str) -> str:
    return f"curator-{hmac.digest(desk.project.secret.encode(), key.encode(), 'sha256')[:4].hex()}"
