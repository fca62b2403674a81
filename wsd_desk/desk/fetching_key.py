"""The user's UMLS API key, which is kept in the system keyring and nowhere else."""

from contextlib import suppress

from wsd_desk.errors import DeskError

PROFILE_URL = "https://uts.nlm.nih.gov/uts/profile"
_ENTRY = "wsd-desk", "umls-api-key"


def stored_key() -> str:
    """Empty if there is none, or no keyring."""
    import keyring

    with suppress(keyring.errors.KeyringError):
        return keyring.get_password(*_ENTRY) or ""
    return ""


def keep_key(key: str) -> bool:
    """Whether the keyring now holds the key."""
    import keyring

    with suppress(keyring.errors.KeyringError):
        keyring.set_password(*_ENTRY, key)
    return stored_key() == key


def forget_key() -> None:
    import keyring

    with suppress(keyring.errors.KeyringError):
        keyring.delete_password(*_ENTRY)
    if stored_key():
        raise DeskError(
            "The system keyring would not delete the API key. Remove its “wsd-desk” entry by hand."
        )
