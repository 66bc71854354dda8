"""What a sampler script sees, as the module `antipode`, and the host's way into the script."""

import ast
import io
import os
import pickle
import random
import sys
import types
from functools import cached_property
from typing import Any

import numpy as np
from _antipode_inputs import inputs
from numpy.typing import NDArray

Integers = NDArray[np.int64]


def _integers(data: bytes, stored: type) -> Integers:
    values = np.frombuffer(data, stored).astype(np.int64)
    values.flags.writeable = False
    return values


class Graph:
    """The training pairs. User u's items are user_items[user_offsets[u]:user_offsets[u + 1]]."""

    def __init__(self, *lists: bytes) -> None:
        self.user_offsets, self.item_offsets = (_integers(x, np.uint64) for x in lists[0::2])
        self.user_items, self.item_users = (_integers(x, np.uint32) for x in lists[1::2])
        self.user_degrees = np.diff(self.user_offsets)
        self.item_degrees = np.diff(self.item_offsets)
        self.users, self.items = len(self.user_degrees), len(self.item_degrees)

    @cached_property
    def _pair_keys(self) -> Integers:
        return np.repeat(np.arange(self.users), self.user_degrees) * self.items + self.user_items

    @cached_property
    def _free_before(self) -> Integers:
        """As _pair_keys, with each item replaced by the number of candidates before it."""
        places = np.arange(len(self.user_items))
        return self._pair_keys - places + np.repeat(self.user_offsets[:-1], self.user_degrees)

    def has(self, users: Integers, items: Integers) -> NDArray[np.bool_]:
        """Whether each pair is in the training data. The arguments broadcast."""
        keys = np.asarray(users, np.int64) * self.items + items
        places = np.searchsorted(self._pair_keys, keys)
        found: NDArray[np.bool_] = self._pair_keys.take(places, mode="clip") == keys
        return found

    def candidate(self, users: Integers, fractions: NDArray[np.float64]) -> Integers:
        """The item so far, in [0, 1), through each user's candidates. The arguments broadcast."""
        ranks = (fractions * (self.items - self.user_degrees[users])).astype(np.int64)
        keys = np.asarray(users, np.int64) * self.items + ranks
        passed = np.searchsorted(self._free_before, keys, side="right")
        items: Integers = ranks + passed - self.user_offsets[users]
        return items


class Batch:
    """The examples of one step, each of which needs `negatives` items."""

    def __init__(self, users: bytes, positives: bytes, numbers: tuple[int, ...], seed: int) -> None:
        self.users, self.positives = _integers(users, np.uint32), _integers(positives, np.uint32)
        self.negatives, self.epoch, self.position = numbers
        self._seed, self._calls = seed, 0

    def uniform(self, columns: int) -> NDArray[np.float64]:
        """A row of fresh numbers in [0, 1) for each example, however the batches are cut."""
        self._calls += 1
        blocks = -(-columns // 4)  # Philox gives four numbers for each count
        key = self._seed + (self._calls << 64)
        source = np.random.Generator(np.random.Philox(key=key, counter=self.position * blocks))
        return source.random((len(self.users), 4 * blocks))[:, :columns]


def _seed_globals(*numbers: int) -> None:
    """So that a script which uses `random` or `np.random` directly repeats too."""
    random.seed(str(numbers))
    np.random.seed(random.getrandbits(32))


sys.dont_write_bytecode = True  # a stale one would outlive an edit made within the same second
sys.stdout = sys.stderr  # standard output is for the command's results


def _load_class(path: str, name: str) -> Any:
    module = sys.modules["sampler_script"] = types.ModuleType("sampler_script")
    module.__file__ = path
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), vars(module))
    found = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type)
        and value.__module__ == module.__name__
        and hasattr(value, "draw") != hasattr(value, "measure")
    }
    if name in found or (not name and len(found) == 1):
        return found[name or next(iter(found))]
    raise LookupError(
        f"set `class` to a class of {path} that has either draw() or measure(): "
        + (", ".join(found) or "it has none")
    )


def _keywords(text: str) -> dict[str, object]:
    try:
        call = ast.parse(f"f({text})", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    except (SyntaxError, ValueError):
        pass
    raise ValueError(f"`arguments` must look like \"power=0.5, mode='a'\", not {text!r}")


class Bridge:
    def __init__(
        self, paths: bytes, name: bytes, arguments: bytes, seed: int, *lists: bytes
    ) -> None:
        self.graph, self.seed = Graph(*lists), seed
        _seed_globals(0)
        files = os.fsdecode(paths).split("\0")[:-1]
        inputs.declare(dict(zip(files[0::2], files[1::2], strict=True)))
        chosen = _load_class(files[0], name.decode())
        self.measures = hasattr(chosen, "measure")
        if not self.measures:  # all seeds share a measure
            _seed_globals(seed)
        self.sampler = chosen(self.graph, **_keywords(arguments.decode()))
        if not self.measures:
            self.save()  # better to fail now than at the first checkpoint

    def role(self) -> bytes:
        return b"measure" if self.measures else b"draw"

    def draw(self, users: bytes, positives: bytes, *numbers: int) -> bytes:
        batch = Batch(users, positives, numbers, self.seed)
        _seed_globals(self.seed, batch.position)
        rng = np.random.Generator(np.random.Philox(key=self.seed, counter=batch.position << 128))
        items = np.asarray(self.sampler.draw(batch, rng))
        inputs.check_unopened()
        shape = (len(batch.users), batch.negatives)
        if items.dtype.kind not in "iu" or items.shape not in (shape, (shape[0] * shape[1],)):
            raise TypeError(
                f"draw() must return integers of shape {shape}, not {items.dtype} {items.shape}"
            )
        if items.min() < 0 or items.max() >= self.graph.items:
            raise IndexError(f"draw() returned an item outside 0 to {self.graph.items - 1}")
        return items.astype(np.uint32).tobytes()

    def measure(self, begin: int, end: int) -> bytes:
        _seed_globals(begin)
        rows = np.asarray(self.sampler.measure(np.arange(begin, end)), np.float32)
        inputs.check_unopened()
        if rows.shape != (end - begin, self.graph.items):
            raise TypeError(
                f"measure() must return shape {(end - begin, self.graph.items)}, not {rows.shape}"
            )
        return rows.tobytes()

    def save(self) -> bytes:
        graph, saved = self.graph, io.BytesIO()

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: object) -> str | None:
                return "graph" if value is graph else None

        try:
            Pickler(saved).dump(self.sampler)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise TypeError(
                "checkpoints pickle the sampler: define __getstate__ and __setstate__"
            ) from error
        return saved.getvalue()

    def load(self, saved: bytes) -> bytes:
        graph = self.graph

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, name: object) -> Graph:
                return graph

        self.sampler = Unpickler(io.BytesIO(saved)).load()
        return b""
