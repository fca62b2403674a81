"""The server is this user's setting. It is kept in the data folder, and a run has only the model's name."""

import ipaddress
import json
import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path, PureWindowsPath
from urllib.parse import urlsplit

from wsd_desk.errors import DeskError
from wsd_desk.files import keys
from wsd_desk.files.atomic import atomic_write
from wsd_desk.paths import home

KEY_VARIABLE = "WSD_DESK_LLM_KEY"
TIMEOUT, MAX_TIMEOUT = 120, 3600
_MAX_MODEL = 300  # characters; llama.cpp names a model by its path


@dataclass(frozen=True, slots=True)
class ModelServer:
    """This says where the language model is. `address` is what comes before `/chat/completions`.

    `send_restricted` lets it see names and definitions that may not leave this computer. An address here is
    not proof enough of that: it may be a tunnel, a gateway, or Ollama passing the question to its cloud.
    """

    address: str
    model: str = ""
    timeout: int = TIMEOUT  # seconds
    send_restricted: bool = False
    has_key: bool = False  # in the keyring, which is otherwise left alone since it may ask for a password

    def __post_init__(self) -> None:
        object.__setattr__(self, "address", _checked_address(self.address))
        if not isinstance(self.model, str) or not self.model.isprintable() or len(self.model) > _MAX_MODEL:
            raise DeskError(f"A model's name is one line of at most {_MAX_MODEL} characters.")
        if not isinstance(self.timeout, int | float) or not 0 < self.timeout <= MAX_TIMEOUT:
            raise DeskError(f"The time-out must be from 1 to {MAX_TIMEOUT} seconds.")
        if not isinstance(self.send_restricted, bool):
            raise DeskError("Whether to send restricted names is true or false.")
        if self.send_restricted and (not self.is_here or re.search(r"(?i)[:-]cloud$", self.model)):
            raise DeskError(
                "Restricted names and definitions go only to a model that runs on this computer, "
                "at localhost, 127.0.0.1 or [::1]."
            )

    @property
    def is_here(self) -> bool:
        """Tell whether the address is on this computer. No name is looked up, since the answer could change."""
        host = urlsplit(self.address).hostname or ""
        with suppress(ValueError):
            return ipaddress.ip_address(host).is_loopback
        return host == "localhost"

    @property
    def is_private(self) -> bool:
        """Tell whether a request cannot be read on its way."""
        return self.is_here or self.address.startswith("https:")

    @property
    def key_entry(self) -> str:
        """A key is kept under its address, so that it never goes to another."""
        return f"llm-api-key {self.address}"

    def key(self) -> str:
        """Return the key from the keyring, else from the environment, else an empty one."""
        kept = keys.stored(self.key_entry) if self.has_key else ""
        return self.checked_key(kept or os.environ.get(KEY_VARIABLE, ""))

    def checked_key(self, key: str) -> str:
        """Return a key without the space around it, if it can be sent safely."""
        if not re.fullmatch(r"[!-~]*", key := key.strip()):
            raise DeskError("The API key has a space or an odd character in it. Copy it again.")
        if key and not self.is_private:
            raise DeskError("An API key is not sent unencrypted to another machine. Use an https address.")
        return key


def load() -> ModelServer | None:
    """Read this user's server, if one is set."""
    try:
        return ModelServer(**json.loads(_path().read_text("utf-8-sig")))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError, DeskError):
        raise DeskError(f"{_path().name} in the data folder is damaged. Set the model up again.") from None


def save(server: ModelServer | None) -> None:
    """Set this user's server, or with None set none."""
    if server:
        with atomic_write(_path(), overwrite=True) as made:
            made.write_text(json.dumps(asdict(server), indent=1), "utf-8")
        return
    try:
        _path().unlink(missing_ok=True)
    except OSError as error:
        raise DeskError(f"{_path()}: cannot be deleted: {error.strerror}.") from error


def model_name() -> str:
    """Name this user's model for results that are shared. One that goes by its path has only the file's name."""
    with suppress(DeskError):
        if target := load():
            path = PureWindowsPath(target.model)  # which knows both kinds of slash
            return path.name if path.anchor or path.suffix == ".gguf" else target.model
    return ""


def state() -> int:
    """Give a number that changes whenever the server is set or forgotten."""
    with suppress(OSError):
        return _path().stat().st_mtime_ns
    return 0


def _path() -> Path:
    return home() / "llm.json"


def _checked_address(address: str) -> str:
    """No error quotes the address, since a key may have been pasted there."""
    try:
        parts = urlsplit(address.strip())
        plain = re.fullmatch(r"[!-\[\]-~]+", address.strip()) and parts.port != 0
    except (ValueError, AttributeError):
        plain = None
    if not plain or parts.scheme not in ("http", "https") or not parts.hostname:
        raise DeskError("Give the server's whole address, such as http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise DeskError("The address cannot hold a password, a ? or a #. A key is given apart from it.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"
