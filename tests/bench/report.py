"""Times `antipode report` over 10,000 runs with 100 evaluated epochs each.

`antipode run` makes one real run, which is then copied with seeded noise into each matrix.
"""

import argparse
import contextlib
import itertools
import json
import os
import random
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

EXPERIMENT = """
name = "bench"
dataset = [{plugin = "synthetic", users = 200, items = 300, interactions = 4000}]
model = [{plugin = "lightgcn", dim = 8}]
sampler = [{label = "S0", plugin = "popularity"}]
train = {epochs = 100, patience = 0}
eval = {every = 1}
"""

# Data sets, samplers, settings of each sampler, and seeds.
MATRICES = {
    "a tuning grid": (4, 20, 25, 5),
    "many seeds": (1, 20, 1, 500),
    "many data sets": (50, 20, 1, 10),
}


def copy_runs(database: Path, shape: tuple[int, int, int, int]) -> None:
    noise = random.Random(1)
    with contextlib.closing(sqlite3.connect(database)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        params = json.loads(db.execute("SELECT params FROM configuration").fetchone()[0])
        template = db.execute("SELECT * FROM run").fetchone()
        db.execute("UPDATE cell SET current = 0")
        digests = db.execute("SELECT inputs, code_digest, data_digest FROM cell").fetchone()
        numbers = itertools.count(2)
        for dataset, sampler, setting in itertools.product(*map(range, shape[:3])):
            params["sampler"]["exponent"] = setting / 10
            configuration = db.execute(
                "INSERT INTO configuration VALUES (NULL, 1, ?, 'lightgcn', ?, ?)",
                (f"data {dataset}", f"S{sampler}", json.dumps(params)),
            ).lastrowid
            for seed, run in zip(range(shape[3]), numbers, strict=False):
                marks = ", ".join("?" * len(template))
                db.execute(f"INSERT INTO run VALUES ({marks})", (run, str(run), *template[2:]))
                db.execute(
                    "INSERT INTO cell VALUES (?, 0, 0, ?, ?, ?, 1, 0, ?, ?, ?)",
                    (configuration, seed, run, run, *digests),
                )
                factor = noise.gauss(1, 0.02)
                for table, columns in [
                    ("result", "series, value * ?2"),
                    ("curve_point", "series, epoch, steps, seconds, value * ?2, cpu_seconds"),
                    ("group_result", "series, grouping, bucket, users, value * ?2"),
                ]:
                    db.execute(
                        f"INSERT INTO {table} SELECT ?1, {columns} FROM {table} WHERE run = 1",
                        (run, factor),
                    )


def time_report(antipode: Path, database: Path, options: list[str]) -> str:
    output = database.with_name("report")
    timings = []
    for _ in range(3):
        start, before = time.perf_counter(), os.times()
        subprocess.run(
            [antipode, "report", "--db", database, "--output", output, *options], check=True
        )
        wall, after = time.perf_counter() - start, os.times()
        user = after.children_user - before.children_user
        timings.append((wall, user + after.children_system - before.children_system))
    wall, cpu = sorted(timings)[1]
    return f"{wall:5.2f} s ({cpu:.2f} s of CPU) {output.stat().st_size / 1e6:6.2f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--antipode", type=Path, default=Path("build/bin/antipode"))
    antipode = parser.parse_args().antipode.resolve()
    for name, shape in MATRICES.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "bench.toml").write_text(EXPERIMENT)
            subprocess.run(
                [antipode, "run", "bench.toml"],
                cwd=folder,
                env=os.environ | {"ANTIPODE_CACHE": folder},
                capture_output=True,
                check=True,
            )
            database = Path(folder, "results.db")
            copy_runs(database, shape)
            print("{}: {} data sets x {} samplers x {} settings x {} seeds".format(name, *shape))
            for options in ["--format text", "--format csv --all-settings", "--format html"]:
                print(f"  {options:30}{time_report(antipode, database, options.split())}")


if __name__ == "__main__":
    main()
