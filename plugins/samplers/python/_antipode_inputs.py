"""Keeps a script to the files that its run's identity covers, as they were when it was planned."""

import builtins
import filecmp
import importlib.util
import io
import os
import sys
from pathlib import Path
from types import FrameType
from typing import Any
from urllib.parse import unquote, urlsplit

_STANDARD_LIBRARY = os.path.dirname(os.path.realpath(os.__file__)) + os.sep


def _spellings(path: str) -> set[str]:
    """The path with none of its links followed, with those of its first folders, and with all."""
    whole = Path(os.path.abspath(path))
    return {str(whole), os.path.realpath(path)} | {
        os.path.join(os.path.realpath(folder), whole.relative_to(folder))
        for folder in whole.parents
    }


def _source_of(path: str) -> str:
    cached = path.endswith(".pyc") and os.path.basename(os.path.dirname(path)) == "__pycache__"
    return importlib.util.source_from_cache(path) if cached else path


def _file_read_by(event: str, arguments: tuple[Any, ...]) -> str | None:
    """The file that an audit event is about to read, if any."""
    name = arguments[1 if event == "import" else 0]  # only a compiled module's import has one
    if not isinstance(name, str | bytes | os.PathLike):
        return None
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC):
        return None
    path = os.fsdecode(name)
    if event == "sqlite3.connect" and path.startswith("file:"):
        return unquote(urlsplit(path).path)
    return _source_of(path)


def _is_installed(path: str, top: str) -> bool:
    """Whether a folder between `top` and the file holds packages, or is an environment."""
    return any(
        folder.name in ("site-packages", "dist-packages")
        or (folder / "pyvenv.cfg").exists()
        or (folder / "conda-meta").exists()
        for folder in Path(path).parents
        if Path(top) in folder.parents
    )


def _is_setting(path: str, top: str) -> bool:
    """Whether it lies where programs keep their settings and caches, and `top` is above that."""
    places = [os.path.join(os.path.realpath(os.path.expanduser("~")), ".")]
    for name in "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME":
        if folder := os.environ.get(name):
            places.append(os.path.join(os.path.realpath(folder), ""))
    return any(path.startswith(each) and each.startswith(top) and each != top for each in places)


def _package_is_reading() -> bool:
    """Whether the nearest caller outside the standard library is an installed package."""
    frame: FrameType | None = sys._getframe()
    while frame:
        file = frame.f_code.co_filename
        if "-packages" + os.sep in file:
            return True
        if not file.startswith("<") and not os.path.realpath(file).startswith(_STANDARD_LIBRARY):
            return False
        frame = frame.f_back
    return False


class _Inputs:
    """A script goes by its files' own names, and gets the host's copies of them."""

    def __init__(self) -> None:
        self.copies: dict[str, str] = {}
        self.unopened: dict[str, str] = {}
        self.project: tuple[str, ...] = ()
        libraries = {sys.prefix + "/lib", *(p for p in sys.path if p.endswith("-packages"))}
        self.libraries = tuple(os.path.realpath(path) + os.sep for path in libraries)
        self.libraries += (_STANDARD_LIBRARY,)
        self.links: set[str] = set()
        self.plain_readlink = os.readlink
        vars(os)["readlink"] = self.readlink  # realpath() and resolve() call it
        self.plain_open = io.open
        for module in builtins, io, sys.modules["_io"]:  # imports use the last
            vars(module)["open"] = self.open
        sys.addaudithook(self.audit)

    def declare(self, copies: dict[str, str]) -> None:
        """Takes the copy of each file, the script first."""
        script = next(iter(copies))
        folder = os.path.dirname(script)
        folders = folder, os.path.dirname(os.path.realpath(script)), os.getcwd()
        self.project += tuple(os.path.join(os.path.realpath(each), "") for each in folders)
        sys.path.insert(0, folder)
        for original, copy in copies.items():
            self.copies |= dict.fromkeys(_spellings(original) | _spellings(copy), copy)
            self.unopened[copy] = original
            if not os.path.exists(original):
                sys.path.append(os.path.dirname(copy))

    def copy_of(self, path: str) -> str | None:
        if not self.copies:
            return None
        return self.copies.get(os.path.abspath(path)) or self.copies.get(os.path.realpath(path))

    def open(self, file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        if not isinstance(file, int) and set(mode) <= set("rbt"):
            path = os.fsdecode(file)
            if copy := self.copy_of(_source_of(path)):
                if path != _source_of(path):  # it may be compiled from a later edit
                    raise FileNotFoundError(path)
                self.unopened.pop(copy, None)
                file = copy
        return self.plain_open(file, mode, *arguments, **keywords)

    def readlink(self, path: Any, **keywords: Any) -> Any:
        """Remembers the link, since a path that it has been resolved to shows no trace of it."""
        target = self.plain_readlink(path, **keywords)
        self.links.add(os.path.abspath(os.fsdecode(path)))
        return target

    def routes_to(self, path: str) -> set[str]:
        """Its spellings, and those through each link that has been followed."""
        real = Path(os.path.realpath(path))
        routes = _spellings(path)
        for link in list(self.links):
            if real.is_relative_to(target := os.path.realpath(link)):
                routes |= _spellings(os.path.join(link, real.relative_to(target)))
        return routes

    def check_unchanged(self, path: str, copy: str) -> None:
        if path != copy and os.path.exists(path):
            declared, self.copies, project, self.project = self.copies, {}, self.project, ()
            try:
                same = filecmp.cmp(path, copy, shallow=False)
            finally:
                self.copies, self.project = declared, project
            if not same:
                raise RuntimeError(
                    f"{path} has changed since the run was planned, and the script does not read "
                    "it with open(), which gives the planned version: repeat the command"
                )

    def check_unopened(self) -> None:
        """A compiled library reads a file without Python's knowledge, and so gets no copy."""
        while self.unopened:
            copy, original = self.unopened.popitem()
            self.check_unchanged(original, copy)

    def check_untracked(self, path: str) -> None:
        if os.path.realpath(path).startswith(self.libraries) or not os.path.isfile(path):
            return
        for route in sorted(self.routes_to(path)):
            for top in self.project:
                if not route.startswith(top) or _is_installed(route, top):
                    continue
                if not (_is_setting(route, top) and _package_is_reading()):
                    raise RuntimeError(
                        f"add {route} to `inputs`, so that a change to it repeats the run"
                    )

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in {"open", "import", "sqlite3.connect", "ctypes.dlopen"} or not self.project:
            return
        if not (path := _file_read_by(event, arguments)):
            return
        if copy := self.copy_of(path):
            self.check_unchanged(path, copy)
        else:
            self.check_untracked(path)


inputs = _Inputs()
