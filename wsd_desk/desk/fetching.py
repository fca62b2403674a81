"""Download vocabularies from their publishers and import them. The UMLS key is kept in the keyring alone."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from wsd_desk.desk.core.installed import BACKGROUNDS, VOCABULARIES
from wsd_desk.desk.vocabularies import BuiltVocabulary, import_vocabulary
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.files import keys
from wsd_desk.files.download import HttpError, download, fetch_text
from wsd_desk.files.report import Report
from wsd_desk.iterables import as_tuple
from wsd_desk.paths import STARTER, home
from wsd_desk.progress import Progress, silent

UMLS = "umls"
PROFILE_URL = "https://uts.nlm.nih.gov/uts/profile"
_KEYRING_ENTRY = "umls-api-key"
_UMLS_FILE = "https://download.nlm.nih.gov/umls/kss/{0}/umls-{0}-metathesaurus-full.zip"


@dataclass(frozen=True, slots=True)
class Offer:
    """An offer is a vocabulary that can be fetched. `WSD_DESK_<ID>_URL` replaces its address."""

    id: str
    title: str
    holds: str
    terms: str
    url: str

    @property
    def address(self) -> str:
        return os.environ.get(f"WSD_DESK_{self.id.upper()}_URL") or self.url


_MESH = "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/"
_MEDGEN = "https://ftp.ncbi.nlm.nih.gov/pub/medgen/"
_NCIT = "https://evs.nci.nih.gov/ftp1/NCI_Thesaurus/"
_OBO = "https://purl.obolibrary.org/obo/"
_UTS = "https://uts-ws.nlm.nih.gov/download"
_OFFERS = (
    Offer("mesh", "MeSH", "All of biomedicine", "Free; credit NLM", _MESH),
    Offer("medgen", "MedGen", "Diseases and findings", "Its sources keep their terms", _MEDGEN),
    Offer("ncit", "NCI Thesaurus", "Cancer, drugs, genes, general terms", "CC BY 4.0", _NCIT),
    Offer("doid", "Disease Ontology", "Diseases", "CC0", _OBO),
    Offer("hpo", "Human Phenotype Ontology", "Signs and symptoms", "hpo.jax.org/app/license", _OBO),
    Offer("mondo", "Mondo", "Diseases, rare ones included", "CC BY 4.0", _OBO),
    Offer(UMLS, "UMLS Metathesaurus", "The largest by far; about 5 GB", "Needs your UMLS licence", _UTS),
)
OFFERS = {offer.id: offer for offer in _OFFERS}


def default_name(sources: Sequence[str], release: str = "") -> str:
    sources = as_tuple(sources)
    return f"{UMLS}-{release or latest_umls()}" if sources == (UMLS,) else "+".join(sources)


def latest_umls(today: date | None = None) -> str:
    """Return the newest release that is sure to be out. They come in May and in November."""
    known = (today or date.today()).replace(day=1) - timedelta(1)
    if known.month < 5:
        return f"{known.year - 1}AB"
    return f"{known.year}{'AA' if known.month < 11 else 'AB'}"


def fetch_vocabulary(
    sources: Sequence[str],
    name: str = "",
    *,
    key: str = "",
    release: str = "",
    background: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> BuiltVocabulary:
    """Download the `sources`, which are ids in `OFFERS`, and import them as one vocabulary.

    Open sources gain the short forms mined from `background`. The UMLS takes a `release` and a `key`, which
    is kept in the system keyring once NLM has accepted it, and need not be given again.
    """
    sources, release = _checked(sources, release), release.strip().upper()
    name = name or default_name(sources, release)
    VOCABULARIES.check_new(name, overwrite)
    BACKGROUNDS.existing(background or STARTER)
    with VOCABULARIES.locked(name):
        folder, keep = home("downloads") / name, False
        try:
            remarks = _download(sources, folder, key.strip(), release, progress)
            path = next(folder.iterdir()) if sources == [UMLS] else folder
            try:
                built = import_vocabulary(
                    path, name, background=background, overwrite=overwrite, progress=progress
                )
            except DeskError as error:
                if keep := not isinstance(error, Cancelled):
                    raise DeskError(
                        f"{error} The download is kept in {folder}, to import or to delete."
                    ) from error
                raise
        finally:
            if not keep:
                shutil.rmtree(folder, ignore_errors=True)
    return replace(built, remarks=(*remarks, *built.remarks))


def has_key() -> bool:
    """Tell whether the system keyring holds a UMLS API key."""
    return bool(keys.stored(_KEYRING_ENTRY))


def forget_key() -> None:
    """Delete the UMLS API key from the system keyring."""
    keys.forget(_KEYRING_ENTRY)


def _checked(sources: Sequence[str], release: str) -> list[str]:
    chosen = list(dict.fromkeys(source.strip().lower() for source in as_tuple(sources)))
    if not chosen or (unknown := [source for source in chosen if source not in OFFERS]):
        problem = f"“{unknown[0]}” cannot be fetched" if chosen else "Name what to fetch"
        raise DeskError(f"{problem}. There is: {', '.join(OFFERS)}.")
    if UMLS in chosen and len(chosen) > 1:
        raise DeskError("Fetch the UMLS by itself. It can be combined with others afterwards.")
    if release and not (chosen == [UMLS] and re.fullmatch(r"(?i)\d{4}A[AB]", release.strip())):
        raise DeskError("A release can be chosen only for the UMLS, and is written like 2026AA.")
    return chosen


def _download(sources: list[str], folder: Path, key: str, release: str, progress: Progress) -> list[str]:
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise DeskError(f"{folder}: cannot be written: {error.strerror}.") from error
    if sources == [UMLS]:
        return _download_umls(folder, key, release or latest_umls(), progress)
    return [remark for source in sources for remark in _download_open(OFFERS[source], folder, progress)]


def _download_umls(folder: Path, key: str, release: str, progress: Progress) -> list[str]:
    if not (secret := key or keys.stored(_KEYRING_ENTRY)):
        raise DeskError(f"Fetching the UMLS needs your API key, from {PROFILE_URL}.")
    file = _UMLS_FILE.format(release)
    target = folder / file.rpartition("/")[2]
    try:
        download(f"{OFFERS[UMLS].address}?url={file}", target, progress, params={"apiKey": secret})
    except HttpError as error:
        if error.status in (400, 401, 403):
            which = "the API key" if key else "the API key in the system keyring"
            raise DeskError(f"NLM did not accept {which}. Check it at {PROFILE_URL}.") from None
        raise DeskError(f"{error} If {release} is not out yet, choose an earlier release.") from None
    _refuse_web_page(target, OFFERS[UMLS].address)
    if key and not keys.keep(_KEYRING_ENTRY, key):
        return ["The API key was not kept, since this computer has no system keyring that works."]
    return []


def _download_open(offer: Offer, folder: Path, progress: Progress) -> list[str]:
    from wsd_desk.vocabulary.readers.open import recognise

    base, remarks = offer.address.rstrip("/") + "/", []
    needed, extras = _files(offer.id, base, progress)
    for file in [*needed, *extras]:
        target = folder / file.rpartition("/")[2]
        try:
            _refuse_web_page(download(base + file, target, progress), base + file)
        except HttpError as error:
            if file in needed:
                raise
            remarks.append(f"{error} {offer.title} is imported without that file.")
        if file in needed and not recognise(target, Report()):
            raise DeskError(f"{base}{file}: what the server sent is not {offer.title}.")
    return remarks


def _files(source: str, base: str, progress: Progress) -> tuple[list[str], list[str]]:
    """Return the files that a source needs, and those that only add to it."""
    match source:
        case "mesh":
            (year,) = _newest(f"{base}xmlmesh/", {r"desc(20\d\d)\.gz": str(date.today().year)}, progress)
            records = [f"xmlmesh/desc{year}.gz", f"xmlmesh/supp{year}.gz"]
            return records, ["misc/umls_desc_st.txt", "misc/umls_scr_st.txt"]
        case "medgen":
            return ["MGCONSO.RRF.gz"], ["MGDEF.RRF.gz", "MGSTY.RRF.gz", "MGREL.RRF.gz"]
        case "ncit":
            known = {
                r"Thesaurus_(\d\d\.\d\d[a-z])\.FLAT\.zip": "26.09d",
                r"nci_code_cui_map_(\d{6})\.dat": "202402",
            }
            release, mapped = _newest(base, known, progress)
            return [f"Thesaurus_{release}.FLAT.zip"], [f"nci_code_cui_map_{mapped}.dat"]
    return [f"{'hp' if source == 'hpo' else source}.obo"], []


def _newest(folder_url: str, patterns: dict[str, str], progress: Progress) -> list[str]:
    """Return the latest version that a folder's listing has of each pattern, else the version given with it."""
    try:
        listing = fetch_text(folder_url, progress)
    except HttpError:
        listing = ""
    return [max(re.findall(pattern, listing), default=known) for pattern, known in patterns.items()]


def _refuse_web_page(path: Path, url: str) -> None:
    """Some servers, and any network's login page, answer 200 for a file that they do not have."""
    with path.open("rb") as file:
        if re.match(rb"(?i)\s*<(!doctype html|html)", file.read(200)):
            raise DeskError(f"{url}: the server sent a web page instead of the file.")
