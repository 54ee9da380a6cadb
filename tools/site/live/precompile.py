"""Add bytecode to the runtime's archives, so that no visitor's browser has to compile it.

Bytecode fits only the Python that made it, so this runs in Pyodide. It covers the course's core,
and those modules of NumPy and the standard library that a playground imports.
"""

import importlib
import marshal
import site
import sys
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

RUNTIME = Path("/runtime")
UNCHECKED_HASH = (1).to_bytes(4, "little")  # an unpacked file has no date to check against


def bytecode(source: bytes, path: str) -> bytes:
    code = compile(source, path, "exec", dont_inherit=True)
    return MAGIC_NUMBER + UNCHECKED_HASH + source_hash(source) + marshal.dumps(code)


def add_bytecode(archive: Path, home: str, imported: set[str]) -> None:
    with ZipFile(archive, "a") as files:
        for name in files.namelist():
            if f"{home}/{name}" in imported or name.startswith("course_utils/"):
                # Python looks beside a source that stays in its archive.
                place = f"{name}c" if home.endswith(".zip") else cache_from_source(name)
                content = bytecode(files.read(name), f"{home}/{name}")
                files.writestr(ZipInfo(place), content, ZIP_DEFLATED)


def main() -> None:
    packages = site.getsitepackages()[0]
    archives = [*RUNTIME.glob("numpy-*.whl"), RUNTIME / "course.zip"]
    for archive in archives:
        with ZipFile(archive) as files:
            files.extractall(packages)
    importlib.invalidate_caches()
    importlib.import_module("pkgutil")
    importlib.import_module("course_utils.diagnosis")
    page = importlib.import_module("course_utils.widgets.page")
    page.open_widget(0, "playground", {"address": "?data=moons"})
    paths = (str(getattr(module, "__file__", "")) for module in list(sys.modules.values()))
    imported = {path for path in paths if path.endswith(".py")}
    for archive in archives:
        add_bytecode(archive, packages, imported)
    library = next(path for path in sys.path if path.endswith(".zip"))
    add_bytecode(RUNTIME / "python_stdlib.zip", library, imported)


main()
