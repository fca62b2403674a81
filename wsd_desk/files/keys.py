"""API keys are kept in the system keyring alone. It is slow to import, so it loads on first use."""

from contextlib import suppress

from wsd_desk.errors import DeskError

_SERVICE = "wsd-desk"


def stored(entry: str) -> str:
    """Return a key, or an empty string if the keyring lacks it or does not work."""
    import keyring

    with suppress(keyring.errors.KeyringError):
        return keyring.get_password(_SERVICE, entry) or ""
    return ""


def keep(entry: str, key: str) -> bool:
    """Store a key, and tell whether the keyring now holds it."""
    import keyring

    with suppress(keyring.errors.KeyringError):
        keyring.set_password(_SERVICE, entry, key)
    return stored(entry) == key


def forget(entry: str) -> None:
    """Delete a key, or say that the keyring would not."""
    import keyring

    with suppress(keyring.errors.KeyringError):
        keyring.delete_password(_SERVICE, entry)
    if stored(entry):
        raise DeskError(
            f"The system keyring would not delete the API key. Remove its “{_SERVICE}” entry by hand."
        )
