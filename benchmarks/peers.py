"""WSD Desk beside MedCAT, in one run, with open-rrf and the 878 abstracts of MedMentions' development split.

python -m benchmarks.peers DATA SCRIPTS WORK [ROUNDS]

SCRIPTS is the folder of the peers' measuring scripts. WORK holds a virtual environment named medcat, with MedCAT and
gensim. The set-up of both tools is made and timed there once. Every run of the desk starts with an empty cache.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.measure import WSD_DESK, cpu_seconds, report

OPEN = "--vocabulary", "open", "--background", "medline"
ANNOTATE = "annotate", "--out", "silver.jsonl", "--overwrite"
FUSED = "suggest", "--methods", "fused", "--json"
COMMANDS = {
    "annotate": (*ANNOTATE, *OPEN),
    "suggest --methods fused": (*FUSED, *OPEN),
    "suggest": ("suggest", "--json", *OPEN),
    "annotate, with the starter": ANNOTATE,
    "suggest --methods fused, with the starter": FUSED,
}


def run(*command: object) -> tuple[float, int]:
    """The CPU seconds and peak MiB of a command."""
    start = cpu_seconds()
    process = subprocess.Popen(
        list(map(str, command)), cwd=WORK, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command}: failed")
    return cpu_seconds() - start, usage.ru_maxrss >> 10


def medcat(script: str, *arguments: object) -> tuple[object, ...]:
    return WORK / "medcat" / "bin" / "python", SCRIPTS / script, *arguments


def set_up() -> None:
    rrf, citations = DATA / "open-rrf", sorted((DATA / "medline").glob("*.xml.gz"))
    journals = "--journals", DATA / "medline" / "journal-descriptors.tsv"
    steps = {
        "background.jsonl": medcat("prepare.py", rrf, DATA / "medline", WORK),
        "vectors.tsv": medcat("word_vectors.py", WORK, "vectors.tsv", 5),
        "empty": medcat("peer_medcat.py", "build", rrf, WORK, "vectors.tsv", "empty", "regex"),
        "model": medcat("peer_medcat.py", "train", WORK, "empty", "model", 180),
        "home/vocabularies/open.vocabulary": (*WSD_DESK, "vocabulary", "import", rrf, "--name", "open"),
        "home/backgrounds/medline": (
            *(*WSD_DESK, "background", "build", *citations),
            *("--name", "medline", "--vocabulary", "open", *journals),
        ),
    }
    for made, command in steps.items():
        if not (WORK / made).exists():
            seconds, peak = run(*command)
            report(f"set-up: {made}", cpu_s=round(seconds, 1), peak_mib=peak)


def write_inputs(name: str, abstracts: list[list[str]]) -> None:
    """Write PubTator's title and abstract lines for the desk, and the same texts for MedCAT."""
    (WORK / name).mkdir(exist_ok=True)
    (WORK / name / "texts.pubtator").write_text("".join(f"{t}\n{a}\n\n" for t, a in abstracts), "utf-8")
    texts = (" ".join(line.split("|", 2)[2] for line in lines) for lines in abstracts)
    (WORK / name / "speed.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def measured(tool: str, inputs: str) -> tuple[float, int]:
    if tool not in COMMANDS:
        return run(*medcat("peer_medcat.py", "speed", inputs, "model"))
    shutil.rmtree(WORK / "home" / "cache", ignore_errors=True)
    return run(*WSD_DESK, *COMMANDS[tool], f"{inputs}/texts.pubtator")


if __name__ == "__main__":
    DATA, SCRIPTS, WORK = (Path(argument).resolve() for argument in sys.argv[1:4])
    os.environ |= {"OMP_NUM_THREADS": "1", "WSD_DESK_HOME": str(WORK / "home")}
    os.environ |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(WORK / "bytecode")}
    set_up()
    with gzip.open(DATA / "corpora" / "medmentions-dev.pubtator.gz", "rt", encoding="utf-8") as file:
        abstracts = [record.strip().split("\n")[:2] for record in file.read().split("\n\n") if record.strip()]
    write_inputs("one", abstracts[:1])
    write_inputs("all", abstracts)
    tools = "MedCAT", *COMMANDS
    for tool in tools:
        measured(tool, "one")  # compiles its modules, as installing with pip does
    rounds = [
        {tool: (measured(tool, "one")[0], *measured(tool, "all")) for tool in tools}
        for _ in range(int(sys.argv[4]) if sys.argv[4:] else 3)
    ]
    for tool in tools:
        first, whole, peak = map(median, zip(*(each[tool] for each in rounds), strict=True))
        report(
            tool,
            abstracts_per_cpu_s=round(len(abstracts) / whole),
            after_start_up=round((len(abstracts) - 1) / (whole - first)),
            one_abstract_s=round(first, 2),
            peak_mib=peak,
        )
