"""Download vocabularies from their publishers and import them. The UMLS key is kept in the keyring alone."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from wsd_desk.desk.core.installed import BACKGROUNDS, VOCABULARIES, exclusive
from wsd_desk.desk.vocabularies import BuiltVocabulary, import_open_files, import_vocabulary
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
_NCIT_MAP = "nci_code_cui_map_202402.dat"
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
    is kept in the system keyring once NLM has accepted it, and need not be given again. After a failure or a
    cancellation, the next call carries on from what has arrived.
    """
    sources, release = _checked(sources, release), release.strip().upper()
    name = name or default_name(sources, release)
    VOCABULARIES.check_new(name, overwrite)
    BACKGROUNDS.existing(background or STARTER)
    folders = {source: home("downloads") / source for source in sources}
    with ExitStack() as locks:
        locks.enter_context(VOCABULARIES.locked(name))
        for source in sources:
            locks.enter_context(exclusive(f"{source}.download", f"{OFFERS[source].title} is being fetched."))
            home(f"downloads/{source}")
        remarks: list[str] = []
        if sources == [UMLS]:
            file = _download_umls(folders[UMLS], key.strip(), release or latest_umls(), remarks, progress)
            build = partial(
                import_vocabulary, file, name, background=background, overwrite=overwrite, progress=progress
            )
        else:
            files = _download_each(folders, remarks, progress)
            build = partial(import_open_files, files, name, background, overwrite, progress)
        try:
            built = build()
        except Cancelled:
            raise
        except DeskError as error:
            kept = ", ".join(map(str, folders.values()))
            raise DeskError(f"{error} The download is kept in {kept}, to import or to delete.") from error
        for folder in folders.values():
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


def _download_umls(folder: Path, key: str, release: str, remarks: list[str], progress: Progress) -> Path:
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
    except Cancelled:
        raise
    except DeskError as error:
        raise DeskError(f"{error}{_kept([folder])}") from None
    if key and not keys.keep(_KEYRING_ENTRY, key):
        remarks.append("The API key was not kept, since this computer has no system keyring that works.")
    return target


def _download_each(folders: dict[str, Path], remarks: list[str], progress: Progress) -> list[Path]:
    """Return the sources' main files. A failure is raised at the end, so that the others are there next time."""
    files: dict[str, list[Path]] = {}
    problems = []
    for source, folder in folders.items():
        try:
            files[source] = _download_open(OFFERS[source], folder, remarks, progress)
        except Cancelled:
            raise
        except DeskError as error:
            problems.append(str(error))
    if problems:
        advice = f" To do without the rest, fetch only {', '.join(files)}." if files else ""
        raise DeskError(" ".join(dict.fromkeys(problems)) + _kept(folders.values()) + advice)
    return [file for own in files.values() for file in own]


def _kept(folders: Iterable[Path]) -> str:
    if not any(file for folder in folders for file in folder.glob("*")):
        return ""
    return f" What has arrived is kept in {home('downloads')}, and the next fetch carries on from there."


def _download_open(offer: Offer, folder: Path, remarks: list[str], progress: Progress) -> list[Path]:
    from wsd_desk.vocabulary.readers.open import among

    base = offer.address.rstrip("/") + "/"
    needed, extras = _files(offer.id, base, remarks, progress)

    def fetched(file: str) -> Path:
        return download(base + file, folder / file.rpartition("/")[2], progress)

    paths = list(map(fetched, needed))
    for file, path in zip(needed, paths, strict=True):
        if not among([path], Report()):
            path.unlink()
            raise DeskError(f"{base}{file}: what the server sent is not {offer.title}.")
    problems = []
    for file in extras:
        try:
            fetched(file)
        except HttpError as error:
            remarks.append(f"{error} {offer.title} is imported without that file.")
        except Cancelled:
            raise
        except DeskError as error:  # which may pass, so the user chooses
            problems.append(str(error))
    if problems:
        raise DeskError(
            f"{' '.join(dict.fromkeys(problems))} {offer.title} can be imported as it is, from {folder}."
        )
    return paths


def _files(source: str, base: str, remarks: list[str], progress: Progress) -> tuple[list[str], list[str]]:
    """Return the files that a source needs, and those that only add to it."""
    match source:
        case "mesh":
            years = re.findall(r"desc(20\d\d)\.gz", fetch_text(f"{base}xmlmesh/", progress))
            if not years:
                raise DeskError(
                    f"{base}xmlmesh/: lists no MeSH release. Download desc….gz and supp….gz yourself, and import them."
                )
            records = [f"xmlmesh/desc{max(years)}.gz", f"xmlmesh/supp{max(years)}.gz"]
            return records, ["misc/umls_desc_st.txt", "misc/umls_scr_st.txt"]
        case "medgen":
            return ["MGCONSO.RRF.gz"], ["MGDEF.RRF.gz", "MGSTY.RRF.gz", "MGREL.RRF.gz"]
        case "ncit":
            remarks.append(
                f"NCI's map to CUIs has no stable name, so {_NCIT_MAP} was asked for. Later concepts keep NCI's codes."
            )
            return ["Thesaurus.FLAT.zip"], [_NCIT_MAP]
    return [f"{'hp' if source == 'hpo' else source}.obo"], []
