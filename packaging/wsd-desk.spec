# A one-folder bundle, so that the LGPL libraries in it stay replaceable. Run by build.py.
import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

checkout = Path(SPECPATH).parent
icon = os.environ["WSD_DESK_ICON"]

analysis = Analysis(
    [str(checkout / "packaging" / "launcher.py")],
    pathex=[str(checkout)],
    datas=[
        (str(checkout / "resources"), "wsd_desk/resources"),
        (str(checkout / "docs"), "wsd_desk/manual/docs"),
        *((str(checkout / name), "wsd_desk/manual") for name in ("README.md", "CHANGELOG.md", "LICENSE")),
        *collect_data_files("wsd_desk", includes=["**/*.pyi"]),  # they list the names that load lazily
        *copy_metadata("keyring"),
    ],
    # Commands, methods and dialogs are imported by name.
    hiddenimports=[
        *collect_submodules("wsd_desk"),
        "matplotlib.backends.backend_agg",
        "matplotlib.backends.backend_svg",
    ],
    excludes=["tkinter", "pytest", "hypothesis", "mypy", "dask", "distributed", "readline"],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
)
modules = PYZ(analysis.pure)


def program(name, console):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


# Windows and macOS tell programs with a console from those with a window.
programs = [program("wsd-desk", True)] + ([] if sys.platform == "linux" else [program("WSD Desk", False)])
folder = COLLECT(*reversed(programs), analysis.binaries, analysis.datas, name="wsd-desk")

if sys.platform == "darwin":
    own_types = {
        "org.wsd-desk.project": ("WSD Desk project", "wsd"),
        "org.wsd-desk.update": ("WSD Desk update", "wsdu"),
    }
    BUNDLE(
        folder,
        name="WSD Desk.app",
        bundle_identifier="org.wsd-desk.desk",
        icon=icon,
        info_plist={
            "NSHighResolutionCapable": True,
            "LSBackgroundOnly": False,
            "CFBundleDocumentTypes": [
                *(
                    {"LSItemContentTypes": [kind], "CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner"}
                    for kind in own_types
                ),
                # Any file or folder can be dropped on the icon, and the desk takes over none of them.
                {"LSItemContentTypes": ["public.data", "public.folder"], "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"},
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": kind,
                    "UTTypeDescription": name,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": [extension]},
                }
                for kind, (name, extension) in own_types.items()
            ],
        },
    )
