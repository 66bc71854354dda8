"""Times reading, filtering and splitting a large ratings CSV, beside pandas.read_csv alone."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

# The sizes of MovieLens 25M.
USERS = 162_541
ITEMS = 59_047

EXPERIMENT = """
name = "read"
model.plugin = "lightgcn"
sampler.plugin = "uniform"
dataset = { plugin = "table", path = "ratings.csv", min_rating = 1, core = 5 }
split.method = "temporal"
"""

PANDAS = """
import sys, time, pandas
start = time.perf_counter()
pandas.read_csv(sys.argv[1], dtype={"userId": str, "movieId": str})
print(time.perf_counter() - start)
"""


def write_ratings(path: Path, rows: int) -> None:
    """Writes power-law ratings in random order, which is the hardest on the caches."""
    generator = random.Random(1)

    def ids(count: int) -> tuple[list[str], list[float]]:
        names = [str(number) for number in generator.sample(range(1, 4 * count), count)]
        return names, list(accumulate((rank + 20) ** -0.7 for rank in range(count)))

    users, user_weights = ids(USERS)
    items, item_weights = ids(ITEMS)
    ratings = [str(halves / 2) for halves in range(1, 11)]
    with path.open("w") as file:
        file.write("userId,movieId,rating,timestamp\n")
        for start in range(0, rows, 1_000_000):
            count = min(1_000_000, rows - start)
            columns = (
                generator.choices(users, cum_weights=user_weights, k=count),
                generator.choices(items, cum_weights=item_weights, k=count),
                generator.choices(ratings, k=count),
                map(str, generator.choices(range(800_000_000, 1_600_000_000), k=count)),
            )
            file.write("\n".join(map(",".join, zip(*columns, strict=True))) + "\n")


def measure(command: list[str]) -> tuple[str, float, float]:
    """Returns the command's output, its seconds and its peak memory in MB."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return output, time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--antipode", nargs="+", default=["build/bin/antipode"], help="builds to time in turn"
    )
    parser.add_argument("--python", default=sys.executable, help="one that has pandas")
    parser.add_argument("--rows", type=int, default=25_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="keeps ratings.csv here, or reuses it")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder: Path = arguments.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        ratings, experiment = folder / "ratings.csv", folder / "read.toml"
        if not ratings.exists():
            write_ratings(ratings, arguments.rows)
        experiment.write_text(EXPERIMENT)
        for _ in range(arguments.rounds):
            for program in arguments.antipode:
                command = [program, "data", str(experiment), "--format", "json"]
                output, seconds, peak = measure(command)
                audit = json.loads(output)[0]
                print(
                    f"antipode data    {seconds:6.2f} s {peak:6.0f} MB  {program}: "
                    f"{audit['files'][0]['rows']} rows, {audit['interactions']} pairs kept"
                )
            output, _, peak = measure([arguments.python, "-c", PANDAS, str(ratings)])
            print(f"pandas.read_csv  {float(output):6.2f} s {peak:6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
