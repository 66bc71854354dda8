"""Keeps a script to the files that its run's identity covers, as they were when it was planned."""

import builtins
import filecmp
import importlib.util
import io
import os
import sys
from pathlib import Path
from typing import Any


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


class _Inputs:
    """A script goes by its files' own names, and gets the host's copies of them."""

    def __init__(self) -> None:
        self.copies: dict[str, str] = {}
        self.unopened: dict[str, str] = {}
        self.project: tuple[str, ...] = ()
        libraries = {sys.prefix + "/lib", *(p for p in sys.path if p.endswith("-packages"))}
        self.libraries = tuple(os.path.realpath(path) + os.sep for path in libraries)
        self.libraries += (os.path.dirname(os.path.realpath(os.__file__)) + os.sep,)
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

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int) or not self.project:
            return
        if arguments[2] & (os.O_WRONLY | os.O_TRUNC):
            return
        path = _source_of(os.fsdecode(arguments[0]))
        if copy := self.copy_of(path):
            self.check_unchanged(path, copy)
        elif not os.path.realpath(path).startswith(self.libraries) and os.path.isfile(path):
            for spelling in sorted(_spellings(path)):
                # What lies in hidden folders is other programs' settings and caches.
                if any(
                    spelling.startswith(top) and "/." not in spelling[len(top) - 1 :]
                    for top in self.project
                ):
                    raise RuntimeError(
                        f"add {spelling} to `inputs`, so that a change to it repeats the run"
                    )


inputs = _Inputs()
