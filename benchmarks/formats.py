"""Importing and exporting at size, and refusing hostile files.

python -m benchmarks.formats DATA [import|window|export|single|limits]...
"""

import gzip
import os
import subprocess
import sys
import tempfile
import zipfile
from itertools import chain, cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

import orjson

from benchmarks.measure import WSD_DESK, report, timed, timed_command
from wsd_desk.formats import Report, read
from wsd_desk.formats.corpora.jsonl import as_record
from wsd_desk.formats.registry import WRITERS

MEMORY_CAP = 1 << 30
_CAPPED = f"""import resource
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY_CAP}, {MEMORY_CAP}))
from wsd_desk.cli.app import main
main()"""


def citations(data: Path, folder: Path, count: int) -> Path:
    """A PubMed XML file. Past the 55,301 citations that there are, they come again with a word added."""
    files = sorted((data / "medline").glob("*.xml.gz"))
    documents = ((a.document, end) for end in ("", " Again.") for path in files for a in read(path, Report()))
    source = folder / f"{count}.xml.gz"
    with gzip.open(source, "wt", 1, encoding="utf-8") as file:
        file.write("<PubmedArticleSet>")
        for number, (document, end) in enumerate(islice(documents, count), 1):
            title, abstract = document.text[: document.title_end], document.text[document.title_end :] + end
            file.write(
                f"<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article><ArticleTitle>{escape(title)}"
                f"</ArticleTitle><Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract></Article>"
                "</MedlineCitation></PubmedArticle>\n"
            )
        file.write("</PubmedArticleSet>")
    return source


def importing(data: Path, folder: Path) -> None:
    with timed("read PubMed XML") as figures:
        figures["citations"] = sum(1 for path in data.glob("medline/*.xml.gz") for _ in read(path, Report()))
    for count in (10_000, 100_000):
        source = citations(data, folder, count)
        command = [*WSD_DESK, "import", folder / f"{count}.wsd", source, "--vocabulary", "open"]
        timed_command("import, with terms found", command, citations=count)


def importing_in_the_window(data: Path, folder: Path) -> None:
    """It needs a display."""
    from benchmarks.driving import settle, shown, stalls
    from wsd_desk.desk import Desk
    from wsd_desk.gui import application
    from wsd_desk.gui.dialogs.importing import import_files
    from wsd_desk.gui.widgets import plain

    source, project, _program = citations(data, folder, 100_000), folder / "window.wsd", application.prepare()
    plain.inform = lambda *_: None  # the summary would wait for a click
    Desk.create(project, vocabulary="open").close()
    with shown(project) as window, timed("import in the window") as figures:
        with stalls(figures):
            import_files(window.session, [source])
            settle()
        figures["citations"] = len(window.session.desk.lists.document_numbers())


def exporting(data: Path, folder: Path) -> None:
    """BC5CDR and NCBI Disease three times over, each time with another word at the end of every abstract."""
    source, project = folder / "gold.pubtator", folder / "gold.wsd"
    corpora = [
        gzip.decompress(path.read_bytes()).decode() for path in sorted(data.glob("corpora/[bn]*.pubtator.gz"))
    ]
    with source.open("w", encoding="utf-8") as file:
        for copy in "123":
            for line in chain.from_iterable(corpus.split("\n") for corpus in corpora):
                file.write(f"{line and copy}{line}{f' Copy{copy}.' if '|a|' in line else ''}\n")
    decisions = sum(len(annotated.answers) for annotated in read(source, Report()))
    command = [*WSD_DESK, "import", project, source, "--as-gold", "--vocabulary", "open"]
    timed_command("import gold", command, decisions=decisions)
    for options in [*(["--format", name] for name in WRITERS), ["--split", "80,10,10"]]:
        command = [*WSD_DESK, "export", project, folder / options[1], *options]
        timed_command(f"export {' '.join(options)}", command, decisions=decisions)


def exporting_singly(data: Path, folder: Path) -> None:
    """The costliest shape: each decision in a document of its own, as in a sampling plan."""
    source, project = folder / "single.jsonl", folder / "single.wsd"
    mentions = [a for path in sorted((data / "open-wsd").glob("*/")) for a in read(path, Report())]
    with source.open("wb") as file:
        for number, annotated in enumerate(islice(cycle(mentions), 100_000)):
            record = as_record(annotated)
            file.write(
                orjson.dumps({**record, "id": str(number), "text": f"{record['text']} {number}"}) + b"\n"
            )
    subprocess.run(
        [*WSD_DESK, "import", project, source, "--as-gold", "--vocabulary", "open"],
        check=True,
        capture_output=True,
    )
    for name in ("jsonl", "msh-wsd"):
        command = [*WSD_DESK, "export", project, folder / f"single-{name}", "--format", name]
        timed_command(f"export --format {name}", command, decisions=100_000, documents=100_000)


def limits(data: Path, folder: Path) -> None:
    """The cap on memory needs POSIX."""
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    article = "<MedlineCitation><ArticleTitle>&e9;</ArticleTitle></MedlineCitation>"
    (folder / "entities.xml").write_text(f'<!DOCTYPE MedlineCitation [<!ENTITY e0 "ha">{entities}]>{article}')
    (folder / "external.xml").write_text(
        f'<!DOCTYPE MedlineCitation [<!ENTITY e9 SYSTEM "entities.xml">]>{article}'
    )
    with (
        zipfile.ZipFile(folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("a.txt", "w") as file,
    ):
        file.writelines([b"\n" * (1 << 20)] * 1024)
    (folder / "bomb.gz").write_bytes(gzip.compress(b"cold\n\n\n" * (1 << 20)) * 150)
    for name in ("entities.xml", "external.xml", "bomb.zip", "bomb.gz"):
        _refusal(folder / name)
    line = folder / "line"
    for start, filler in (
        ("", b"cold "),
        ('{"documents": [[', b"[],[],"),
        ("<collection><document>", b"<a b=''/>"),
    ):
        with line.open("wb") as file:
            file.writelines([start.encode(), *[filler * (1 << 20)] * (1024 // len(filler) + 1)])
        _refusal(line, start=start)
    line.unlink()


def _refusal(path: Path, **figures: str) -> None:
    with timed(f"refuse {path.name}", **figures) as extra:
        command = [sys.executable, "-c", _CAPPED, "import", str(path.with_name("refused.wsd")), str(path)]
        result = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
        extra["said"] = result.stderr.strip().splitlines()[-1].replace(str(path), path.name)
    if result.returncode != 1 or "Traceback" in result.stderr:
        report("not refused", exit_code=result.returncode)


def main(data: Path, steps: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WSD_DESK_HOME"] = scratch
        subprocess.run(
            [*WSD_DESK, "vocabulary", "import", data / "open-rrf", "--name", "open"],
            check=True,
            capture_output=True,
        )
        for name, step in {
            "import": importing,
            "window": importing_in_the_window,
            "export": exporting,
            "single": exporting_singly,
            "limits": limits,
        }.items():
            if name in steps or not steps:
                step(data, Path(scratch))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
