"""Times what the scheduler and the database add to a matrix of 10,000 runs."""

import argparse
import contextlib
import os
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RUNS = 10_000
TINY = """
dataset = [{plugin = "synthetic", users = 20, items = 30, interactions = 240, communities = 2}]
sampler = [{plugin = "uniform"}]
eval = {every = 1}
"""
LASTFM_SIZED = """
seeds = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
dataset = [{plugin = "synthetic", users = 1900, items = 4500, interactions = 53000}]
model = [{plugin = "lightgcn"}]
sampler = [{plugin = "uniform"}]
train = {epochs = 20}
"""


@dataclass
class Bench:
    antipode: Path
    folder: Path

    def seconds(self, *arguments: str) -> float:
        start = time.perf_counter()
        finished = subprocess.run(
            [self.antipode, *arguments],
            cwd=self.folder,
            env=os.environ | {"ANTIPODE_CACHE": str(self.folder)},
            capture_output=True,
            check=False,
        )
        if finished.returncode != 0:
            raise SystemExit(finished.stderr.decode()[-2000:])
        return time.perf_counter() - start

    def median_seconds(self, *arguments: str) -> float:
        return statistics.median(self.seconds(*arguments) for _ in range(3))

    def value(self, query: str) -> float:
        with contextlib.closing(sqlite3.connect(self.folder / "results.db")) as db:
            return float(db.execute(query).fetchone()[0])

    def write(self, tables: str) -> None:
        (self.folder / "e.toml").write_text('name = "bench"\n' + tables)

    def write_tiny(self, seeds: int, epochs: int) -> None:
        rates = ",\n".join(f"{10_000 + n}e-6" for n in range(RUNS // seeds))
        self.write(
            f"{TINY}seeds = {list(range(1, seeds + 1))}\n"
            f'model = [{{plugin = "lightgcn", dim = 8, layers = 1, learning_rate = [{rates}]}}]\n'
            f"train = {{epochs = {epochs}, patience = 0}}\n"
        )


def planning(bench: Bench) -> None:
    for seeds in (1, 5, 100):
        bench.write_tiny(seeds, epochs=1)
        seconds = bench.median_seconds("run", "e.toml", "--dry-run")
        print(f"planning {RUNS // seeds} settings x {seeds} seeds: {seconds:.2f} s")


def overhead(bench: Bench) -> None:
    """All that is not the runs' own work: planning, processes, weights, commits and the table."""
    bench.write_tiny(seeds=5, epochs=1)
    wall = bench.seconds("run", "e.toml", "--jobs=1", "--threads=1")
    work = bench.value("SELECT sum(prepare_s + sample_s + train_s + eval_s) FROM runs")
    print(f"{RUNS} tiny runs, one at a time: {wall:.1f} s, of which {work:.1f} s is their own work")
    print(f"overhead: {1000 * (wall - work) / RUNS:.2f} ms a run")
    print(f"a second call, with nothing to do: {bench.median_seconds('run', 'e.toml'):.2f} s")


def throughput(bench: Bench) -> None:
    bench.write(LASTFM_SIZED)
    shapes = {(1, 1): list[float](), (2, 1): [], (1, 2): []}
    for turn in range(3):
        for (jobs, threads), seconds in shapes.items():
            options = [f"--jobs={jobs}", f"--threads={threads}", f"--db={turn}{jobs}{threads}.db"]
            seconds.append(bench.seconds("run", "e.toml", *options))
    for (jobs, threads), seconds in shapes.items():
        median = statistics.median(seconds)
        gain = statistics.median(shapes[1, 1]) / median
        print(f"--jobs {jobs} --threads {threads}: {median:.2f} s, {gain:.2f}x the throughput")


def summary(bench: Bench) -> None:
    bench.write_tiny(seeds=5, epochs=100)
    bench.seconds("run", "e.toml", "--no-weights")
    megabytes = (bench.folder / "results.db").stat().st_size / 1e6
    points = bench.value("SELECT count(*) FROM curves")
    print(f"{RUNS} runs of 100 evaluated epochs: {points:.0f} curve points, {megabytes:.0f} MB")
    for query in (
        "SELECT * FROM summary",
        "SELECT avg(value) FROM curves WHERE split = 'validation' AND metric = 'ndcg@10'",
    ):
        print(f"{query}: {bench.median_seconds('sql', query):.2f} s")


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (planning, overhead, throughput, summary)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--antipode", type=Path, default=Path("build/bin/antipode"))
    parser.add_argument("--only", choices=PARTS, action="append", help="a part (repeatable)")
    arguments = parser.parse_args()
    for name in arguments.only or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](Bench(arguments.antipode.resolve(), Path(scratch)))


if __name__ == "__main__":
    main()
