"""This module downloads files of NLM's yearly PubMed baseline."""

import re
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files.download import download, fetch_text
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress

BASELINE_URL = "https://ftp.ncbi.nlm.nih.gov/pubmed/baseline/"
FILE_NAME = re.compile(r"pubmed(\d\d)n\d{4}\.xml(?:\.gz)?")
"""Update files continue the numbering, so names sort in the order in which the files apply."""


def download_baseline(url: str, count: int, folder: Path, progress: Progress) -> list[Path]:
    """Get `count` files, spread evenly back from the newest, skipping those that the folder has."""
    url = url.rstrip("/") + "/"
    listed = {found[0]: found[1] for found in FILE_NAME.finditer(fetch_text(url, progress))}
    year = max(listed.values(), default="")
    names = sorted(name for name in listed if listed[name] == year)
    if not names:
        raise DeskError(f"{url}: lists no PubMed baseline files (pubmed26n0001.xml.gz and so on).")
    if count > len(names):
        raise DeskError(f"{url}: has {counted(len(names), 'file')}, and {count:,} were asked for.")
    chosen = sorted(names[-1 - step * len(names) // count] for step in range(count))
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(chosen, 1):

        def report(stage: str, done: int, total: int, number: int = number) -> None:
            progress(f"{stage} ({number} of {count})", done, total)

        if not (folder / name).exists():
            checksum = re.search(r"\b[0-9a-fA-F]{32}\b", fetch_text(f"{url}{name}.md5", report))
            if checksum is None:
                raise DeskError(f"{url}{name}.md5: holds no MD5 checksum.")
            download(url + name, folder / name, report, md5=checksum[0])
    return [folder / name for name in chosen]
