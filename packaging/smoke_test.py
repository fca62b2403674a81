"""Runs the main job with an installed WSD Desk, away from the checkout.

python packaging/smoke_test.py wheel     builds the wheel and installs it in a scratch environment
python packaging/smoke_test.py git       installs the last commit with `pip install git+file://…`
python packaging/smoke_test.py PROGRAM   tests that program, such as a bundle's
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(CHECKOUT))

from tests import world  # noqa: E402


def install(how: str, scratch: Path) -> Path:
    venv.create(scratch / "env", with_pip=how == "git")
    programs = scratch / "env" / ("Scripts" if os.name == "nt" else "bin")
    if how == "git":
        subprocess.run([programs / "pip", "install", "--quiet", f"git+{CHECKOUT.as_uri()}"], check=True)
    else:
        uv = os.environ.get("UV", "uv")
        subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", scratch, CHECKOUT], check=True)
        (wheel,) = scratch.glob("*.whl")
        subprocess.run([uv, "pip", "install", "--quiet", "--python", scratch / "env", wheel], check=True)
    return programs / "wsd-desk"


def main_job(program: Path, scratch: Path) -> None:
    environment = {**os.environ, "WSD_DESK_HOME": str(scratch / "home"), "QT_QPA_PLATFORM": "offscreen"}

    def run(*arguments: object) -> str:
        command = [program, *map(str, arguments)]
        return subprocess.run(
            command, cwd=scratch, env=environment, check=True, stdout=subprocess.PIPE
        ).stdout.decode()

    (scratch / "abstract.txt").write_text("Rats exposed to cold at 4 degrees lost body heat and shivered.")
    suggestion = json.loads(run("suggest", "abstract.txt", "--json").splitlines()[0])
    assert suggestion["text"] == "cold" and suggestion["scores"]["fused"], suggestion
    assert not list(scratch.glob("home/cache/profiles*")), "the starter's prepared profiles are missing"

    (scratch / "paper.bib").write_text(
        r"@article{key, title={Na{\"i}ve mice in the cold}, abstract={They shivered.}}"
    )
    run("annotate", "paper.bib", "abstract.txt", "--out", "silver.jsonl", "--workers", "2")
    silver = json.loads((scratch / "silver.jsonl").read_bytes().splitlines()[0])
    assert silver["text"].startswith("Naïve mice") and silver["mentions"], silver

    run("vocabulary", "import", world.write_rrf(scratch / "rrf"), "--name", "world")
    citations = [world.write_pubmed_xml(scratch / f"{n}.xml", first_pmid=1000 * n) for n in (1, 2)]
    run("background", "build", *citations, "--name", "world")
    gold = world.write_msh_wsd(scratch / "gold")
    run("import", "gold.wsd", gold, "--as-gold", "--vocabulary", "world", "--background", "world")
    report = run(
        "evaluate", "gold.wsd", "--methods", "fused,mrd,ppr,svm,learned", "--json", "--report", "report.html"
    )
    assert all(method["accuracy"] > 0.6 for method in json.loads(report)["methods"].values()), report
    run("export", "gold.wsd", "gold.jsonl", "--format", "jsonl")
    run("check", "gold.wsd")

    with subprocess.Popen([program, "--curator", "curator-a"], cwd=scratch, env=environment) as window:
        time.sleep(8)
        alive = window.poll() is None
        window.terminate()
    assert alive and (scratch / "home" / "Demo.wsd").exists(), "the window did not open on the demo"
    assert not [log for log in (scratch / "home").rglob("*.log") if log.stat().st_size], (
        "the window logged an error"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        how = sys.argv[1]
        main_job(install(how, Path(folder)) if how in ("wheel", "git") else Path(how).resolve(), Path(folder))
    print(f"{how}: the main job runs")
