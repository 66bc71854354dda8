"""Times training and evaluation against a PyTorch LightGCN, the two taking turns.

The baseline takes TRAIN TEST --epochs --steps --dim --layers --batch --threads, and prints JSON
with step_s, epoch_s and eval_s. Each ratio is the median over the rounds.
"""

import argparse
import json
import os
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from timed_run import Table, experiment_text, parser, timed_run


@dataclass
class Case:
    dataset: Table
    epochs: int
    baseline_steps: int  # an epoch's time is worked out from so many
    shape: dict[str, int] = field(default_factory=dict)
    # Where a whole epoch would take minutes, a few positives of each user stand for it.
    max_positives: int = 0


def synthetic(users: int, items: int, pairs: int, skew: float = 0.6) -> Table:
    sizes: Table = {"users": users, "items": items, "interactions": pairs}
    return {"plugin": "synthetic", "skew": skew} | sizes


LASTFM: Table = {"preset": "lastfm"}
GOWALLA: Table = {"preset": "gowalla"}
SHAPES = [("dim", n) for n in (16, 50, 128, 256)] + [("layers", n) for n in (0, 1, 2, 4)]
SHAPES += [("batch", 256), ("batch", 8192)]
CASES = {
    "lastfm": Case(LASTFM, 50, 1000),
    "gowalla": Case(GOWALLA, 1, 30),
    "yelp2018": Case({"preset": "yelp2018"}, 1, 30),
    **{f"lastfm-{k}{n}": Case(LASTFM, 10, 40, {k: n}) for k, n in SHAPES},
    **{f"gowalla-{k}{n}": Case(GOWALLA, 1, 8, {k: n}, max_positives=2) for k, n in SHAPES},
    "dense": Case(synthetic(6040, 3706, 1_000_000), 1, 20, max_positives=30),
    "hubs": Case(synthetic(30_000, 40_000, 1_000_000, skew=0.95), 1, 10, max_positives=3),
    "tenfold": Case(synthetic(298_580, 409_810, 10_000_000), 1, 4, max_positives=1),
}


def export_split(arguments: argparse.Namespace, case: Case, folder: Path) -> list[Path]:
    file = folder / "export.toml"
    file.write_text(experiment_text(dataset=case.dataset))
    command = [arguments.antipode, "data", file, "--export", folder]
    subprocess.run(command, check=True, capture_output=True)
    return [next(folder.rglob(name)) for name in ("train.txt", "test.txt")]


def time_baseline(arguments: argparse.Namespace, case: Case, files: list[Path]) -> dict[str, float]:
    options = {"epochs": min(case.epochs, 9), "steps": case.baseline_steps} | case.shape
    options["threads"] = arguments.threads
    command = [*shlex.split(arguments.baseline), *map(str, files)]
    command += [f"--{name}={value}" for name, value in options.items()]
    timings: dict[str, float] = json.loads(
        subprocess.run(command, check=True, capture_output=True).stdout
    )
    return timings


def compare(arguments: argparse.Namespace, name: str, case: Case) -> None:
    model: Table = {key: value for key, value in case.shape.items() if key != "batch"}
    train: Table = {"epochs": case.epochs, "batch_size": case.shape.get("batch", 2048)}
    if case.max_positives:
        train |= {"positives": "capped", "max_positives": case.max_positives}
    rows: dict[str, list[tuple[float, ...]]] = {precision: [] for precision in arguments.precisions}
    with tempfile.TemporaryDirectory() as folder:
        files = export_split(arguments, case, Path(folder))
        for _ in range(arguments.rounds):
            theirs = time_baseline(arguments, case, files)
            for precision, rounds in rows.items():
                settings = model | {"precision": precision}
                ours = timed_run(arguments, dataset=case.dataset, model=settings, train=train)
                ratio = theirs["epoch_s"] / ours.epoch_s
                if case.max_positives:
                    ratio = theirs["step_s"] / ours.step_s
                evaluation = (ours.eval_s, theirs["eval_s"] / ours.eval_s)
                rounds.append((ours.step_s, theirs["step_s"], ratio, *evaluation, ours.peak_rss_mb))
    for precision, rounds in rows.items():
        step, their_step, ratio, eval_s, eval_ratio, memory = map(median, zip(*rounds, strict=True))
        print(
            f"{name:18} {precision:5}  step {1000 * step:7.2f} ms against {1000 * their_step:7.1f}"
            f"  epoch {ratio:4.1f}x  eval {eval_s:6.3f} s {eval_ratio:5.1f}x  {memory:.0f} MB",
            flush=True,
        )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--baseline", required=True, help="the command that starts it")
    options.add_argument("--rounds", type=int, default=3)
    options.add_argument("--precisions", nargs="+", default=["full", "mixed"])
    options.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES)[:3])
    arguments = options.parse_args()
    # These slow a current OpenBLAS, and the baseline is to run at its best.
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)
    for name in arguments.cases:
        compare(arguments, name, CASES[name])


if __name__ == "__main__":
    main()
