"""Builds the one-folder bundle in dist/wsd-desk: `uv run --group bundle python packaging/build.py`."""

import os
import shutil
import sys
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent


def main() -> None:
    work, bundle = CHECKOUT / "build", CHECKOUT / "dist" / "wsd-desk"
    work.mkdir(exist_ok=True)
    reader = QImageReader(str(CHECKOUT / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(str(work / "wsd-desk.png")):
        raise SystemExit(f"The icon could not be drawn: {reader.errorString()}")
    os.environ["WSD_DESK_ICON"] = str(work / "wsd-desk.png")
    PyInstaller.__main__.run(
        [
            str(HERE / "wsd-desk.spec"),
            "--noconfirm",
            "--workpath",
            str(work),
            "--distpath",
            str(bundle.parent),
        ]
    )
    for extra in (work / "wsd-desk.png", CHECKOUT / "LICENSE", CHECKOUT / "docs" / "credits.md"):
        shutil.copy(extra, bundle)
    if (HERE / sys.platform).is_dir():
        shutil.copytree(HERE / sys.platform, bundle, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
