"""PyInstaller's recipe for the application, a folder that needs no Python. `python run.py app` runs it."""

import shutil
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_delvewheel_libs_directory,
    collect_entry_point,
    copy_metadata,
)

ROOT = Path(SPECPATH).parent
SOURCE = Path(workpath) / "source"
SCRAPS = shutil.ignore_patterns("__pycache__", "*.bak", "bin", "obj")

# Libraries import these if they are there, and navscope reaches none of them.
UNUSED = """
    _pytest hypothesis jsonschema pkg_resources pytest readline setuptools sqlite3 tkinter
    PIL._avif PIL.AvifImagePlugin PIL._imagingcms PIL._imagingtk pygame.mixer pygame.mixer_music
    numba.np.ufunc.omppool numba.np.ufunc.tbbpool scipy.io scipy.signal scipy.stats zstandard._cffi zstandard.backend_cffi
""".split()
# The graphics driver is the user's own, and needs the user's own versions of these.
OF_THE_SYSTEM = tuple(f"lib{name}.so" for name in "stdc++ gcc_s X11 xcb Xau Xdmcp bsd md z".split())

# PyInstaller cannot see through an editable install, so the package is laid out as in the wheel.
shutil.rmtree(SOURCE, ignore_errors=True)
for folder in ("editor", "model", "projects", "widgets"):
    shutil.copytree(ROOT / folder, SOURCE / "navscope" / folder, ignore=SCRAPS)
(SOURCE / "navscope" / "__init__.py").touch()
files = [path.relative_to(SOURCE) for path in SOURCE.rglob("*") if path.is_file()]
modules = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in files if path.suffix == ".py"]

data, plugins = collect_entry_point("navscope.plugins")
data += [(str(SOURCE / path), str(path.parent)) for path in files if path.suffix != ".py"]
data += collect_data_files("font_source_sans_pro", includes=["**/*-Regular.ttf", "**/*-Semibold.ttf", "**/LICENSE.txt"])
data += collect_data_files("trimesh", includes=["resources/*.json"])
data += collect_data_files("dearpygui", includes=["*.dll"])
for requirement in tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]:
    data += copy_metadata(Requirement(requirement).name, recursive=True)  # Their licences are in it.
data, libraries = collect_delvewheel_libs_directory("embreex", datas=data)

found = Analysis(
    [str(SOURCE / "navscope" / "editor" / "frozen.py")],
    pathex=[str(SOURCE)],
    binaries=libraries,
    datas=data,
    hiddenimports=[*modules, *plugins, "embreex.mesh_construction", "embreex.rtcore", "embreex.rtcore_scene"],
    excludes=UNUSED,
    # Compiled kernels are kept under a digest of this source, and numba must find each kernel's file.
    module_collection_mode={"navscope.model.kernels": "py", "navscope.model.arrays": "pyz+py"},
)
windows = {"icon": str(ROOT / "widgets" / "icon.ico"), "hide_console": "hide-early"} if sys.platform == "win32" else {}
program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="navscope", upx=False, **windows)
binaries = [one for one in found.binaries if not one[0].startswith(OF_THE_SYSTEM)]
built = Path(COLLECT(program, binaries, found.datas, name="navscope", upx=False).name)

# The manual names files in these folders.
shutil.copytree(ROOT / "docs", built / "docs", ignore=shutil.ignore_patterns("__pycache__", "*.py"))
shutil.copytree(SOURCE / "navscope" / "projects", built / "projects")
for file in ("LICENSE", "README.md", "widgets/icon.png"):
    shutil.copy(ROOT / file, built)
