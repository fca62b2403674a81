"""WSD Desk beside MedCAT, Gilda and QuickUMLS, in one run, on one core, with open-rrf and the same 500 abstracts.

python -m benchmarks.peers DATA SCRIPTS WORK

SCRIPTS is the folder of the peers' measuring scripts. WORK holds a virtual environment for each peer, named
medcat, gilda and quickumls; the models and our background are made there once.
QuickUMLS needs spaCy's en_core_web_sm and a list of stop words where NLTK looks for one. Times are CPU seconds.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from xml.sax.saxutils import escape

from benchmarks.measure import WSD_DESK, cpu_seconds, report

ROUNDS = 3


def peer(name: str, script: str, *arguments: object) -> dict[str, dict]:
    """What a peer's script reports, by step."""
    command = [WORK / name / "bin" / "python", SCRIPTS / script, *map(str, arguments)]
    lines = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ).stdout.splitlines()
    return {row.get("step"): row for row in (json.loads(line) for line in lines if line.startswith(b"{"))}


def prepare() -> None:
    rrf = DATA / "open-rrf"
    steps = {
        "speed.jsonl": ("medcat", "prepare.py", rrf, DATA / "medline", WORK),
        "vectors.tsv": ("medcat", "word_vectors.py", WORK, WORK / "vectors.tsv", 5),
        "empty": (
            "medcat",
            "peer_medcat.py",
            "build",
            rrf,
            WORK,
            WORK / "vectors.tsv",
            WORK / "empty",
            "regex",
        ),
        "model": ("medcat", "peer_medcat.py", "train", WORK, WORK / "empty", WORK / "model", 180),
        "plain": ("quickumls", "peer_quickumls.py", "unpack", rrf, WORK / "plain"),
        "index": ("quickumls", "peer_quickumls.py", "build", WORK / "plain", WORK / "index"),
    }
    for made, step in steps.items():
        if not (WORK / made).exists():
            peer(*step)


def ours(*arguments: object) -> tuple[float, int]:
    """The CPU seconds and peak MiB of a command."""
    start = cpu_seconds()
    process = subprocess.Popen(
        [*WSD_DESK, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)  # the peers' scripts measure in this way too
    if status:
        raise SystemExit(f"{arguments}: failed")
    return cpu_seconds() - start, usage.ru_maxrss >> 10


def write_abstracts(path: Path, count: int) -> Path:
    rows = [json.loads(line) for line in (WORK / "speed.jsonl").read_text().splitlines()[:count]]
    article = "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><Abstract><AbstractText>{}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>"  # noqa: E501
    articles = "".join(article.format(row["pmid"], escape(row["text"])) for row in rows)
    path.write_text(f"<PubmedArticleSet>{articles}</PubmedArticleSet>", encoding="utf-8")
    return path


def one_round(one: Path, many: Path) -> dict[str, tuple[float, float]]:
    """The best peer's figure and ours, for each line."""
    suggest = "suggest", "--methods", "fused", "--vocabulary", "open", "--background", "medline", "--json"
    gilda = peer("gilda", "peer_gilda.py", "build", DATA / "open-rrf", WORK / "gilda.tsv.gz")
    build, _ = ours("vocabulary", "import", DATA / "open-rrf", "--name", "open", "--overwrite")
    shutil.rmtree(WORK / "home" / "cache", ignore_errors=True)
    cold, cold_memory = ours(*suggest, many)
    medcat = peer("medcat", "peer_medcat.py", "speed", WORK, WORK / "model")
    (first, _), (whole, memory) = ours(*suggest, one), ours(*suggest, many)
    quick = peer("quickumls", "peer_quickumls.py", "speed", WORK, WORK / "index")
    return {
        "abstracts a second, after start-up (MedCAT)": (
            medcat["annotate"]["items_per_cpu_s"],
            499 / (whole - first),
        ),
        "the same with empty caches": (medcat["annotate"]["items_per_cpu_s"], 499 / (cold - first)),
        "building the vocabulary (Gilda)": (gilda["build"]["cpu_s"] + gilda["save"]["cpu_s"], build),
        "start to first answer (QuickUMLS)": (quick["import"]["cpu_s"] + quick["load"]["cpu_s"], first),
        "peak MiB (QuickUMLS)": (quick["annotate"]["peak_mib"], memory),
        "peak MiB with empty caches": (quick["annotate"]["peak_mib"], cold_memory),
    }


if __name__ == "__main__":
    DATA, SCRIPTS, WORK = (Path(argument).resolve() for argument in sys.argv[1:4])
    os.environ["OMP_NUM_THREADS"] = "1"
    prepare()
    os.environ["WSD_DESK_HOME"] = str(WORK / "home")
    if not (WORK / "home" / "backgrounds" / "medline").exists():
        ours("background", "build", *sorted((DATA / "medline").glob("*.xml.gz")), "--name", "medline")
    files = write_abstracts(WORK / "one.xml", 1), write_abstracts(WORK / "many.xml", 500)
    rounds = [one_round(*files) for _ in range(ROUNDS)]
    for line in rounds[0]:
        theirs, own = (median(each[line][side] for each in rounds) for side in (0, 1))
        report(line, peer=round(theirs, 2), wsd_desk=round(own, 2), ratio=round(own / theirs, 2))
