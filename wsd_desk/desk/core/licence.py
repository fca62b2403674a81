"""Every output passes these rules on which names of concepts and of curators may leave this computer."""

import hmac

from wsd_desk.desk.desk import Desk
from wsd_desk.project.answers import curator_key
from wsd_desk.vocabulary.licence import Licence as Licence
from wsd_desk.vocabulary.licence import VocabularyAlone as VocabularyAlone


def pseudonym(desk: Desk, curator: str) -> str:
    """Return a name for a curator that is the same in every output of a project.

    It is keyed with a secret of the project file, so hashing guessed names does not reverse it.
    """
    digest = hmac.digest(desk.project.secret.encode(), curator_key(curator).encode(), "sha256")
    return curator and f"curator-{digest[:4].hex()}"
