"""Runs one cell through `antipode run`, and reads its timings back from the database."""

import argparse
import contextlib
import json
import os
import sqlite3
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

Table = dict[str, object]


@dataclass
class Timing:
    prepare_s: float
    sample_s: float
    train_s: float
    eval_s: float
    epochs: int
    steps: int
    peak_rss_mb: float
    recall: float

    @property
    def epoch_s(self) -> float:
        return (self.sample_s + self.train_s) / self.epochs

    @property
    def step_s(self) -> float:
        return (self.sample_s + self.train_s) / self.steps


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--antipode", type=Path, default=Path("build/bin/antipode"))
    options.add_argument("--threads", type=int, default=2)
    return options


def experiment_text(**given: Table) -> str:
    """LightGCN with uniform negatives, evaluated once, where `given` says nothing else."""
    tables: dict[str, Table] = {
        "dataset": {},
        "split": {"validation": 0},
        "model": {"plugin": "lightgcn"},
        "sampler": {"plugin": "uniform"},
        "train": {"epochs": 1},
        "eval": {"metrics": ["recall@20"], "select": "last", "every": 1_000_000},
    }
    lines = ['name = "bench"']
    for name, table in tables.items():
        lines.append(f"[[{name}]]" if name in ("dataset", "model", "sampler") else f"[{name}]")
        lines += [f"{k} = {json.dumps(v)}" for k, v in (table | given.get(name, {})).items()]
    return "\n".join(lines)


def synthetic(users: int, items: int, pairs: int, skew: float = 0.6) -> Table:
    sizes: Table = {"users": users, "items": items, "interactions": pairs}
    return {"plugin": "synthetic", "skew": skew} | sizes


GRAPHS: dict[str, Table] = {
    "lastfm": {"preset": "lastfm"},
    "gowalla": {"preset": "gowalla"},
    "yelp2018": {"preset": "yelp2018"},
    "dense": synthetic(6040, 3706, 1_000_000),  # MovieLens 1M's size
    "hubs": synthetic(30_000, 40_000, 1_000_000, skew=0.95),
    "onefold": synthetic(29_858, 40_981, 1_020_000),  # Gowalla's size
    "tenfold": synthetic(298_580, 409_810, 10_200_000),
}


def export_split(arguments: argparse.Namespace, graph: str, folder: Path) -> tuple[Path, Path]:
    """The graph's training and test pairs, as adjacency lists."""
    file = folder / "export.toml"
    file.write_text(experiment_text(dataset=GRAPHS[graph] | {"label": graph}))
    command = [arguments.antipode, "data", file, "--export", folder]
    subprocess.run(command, check=True, capture_output=True)
    return folder / graph / "train.txt", folder / graph / "test.txt"


def keep_first_lines(file: Path, count: int) -> None:
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:count]))


def timed_run(arguments: argparse.Namespace, cache: Path | None = None, **given: Table) -> Timing:
    """The cache is cold unless one is given."""
    with tempfile.TemporaryDirectory() as scratch:
        file, database = Path(scratch, "bench.toml"), Path(scratch, "bench.db")
        file.write_text(experiment_text(**given))
        finished = subprocess.run(
            [arguments.antipode, "run", file, "--db", database, f"--threads={arguments.threads}"],
            env=os.environ | {"ANTIPODE_CACHE": str(cache or scratch)},
            capture_output=True,
            text=True,
            check=False,
        )
        if finished.returncode != 0:
            raise SystemExit(finished.stderr)
        with contextlib.closing(sqlite3.connect(database)) as db:
            row = db.execute(
                "SELECT prepare_s, sample_s, train_s, eval_s, epochs, steps, peak_rss_mb, value "
                "FROM runs JOIN results USING (run_id)"
            ).fetchone()
        return Timing(*row)
