"""Times training and evaluation against a PyTorch LightGCN, the two taking turns.

The baseline takes TRAIN TEST --epochs --steps --dim --layers --batch --threads --method, and
prints JSON with step_s, epoch_s and eval_s. Each ratio is the median over the rounds.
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
from unittest.mock import patch

from timed_run import Table, export_split, keep_first_lines, parser, timed_run


@dataclass
class Case:
    graph: str
    epochs: int
    baseline_steps: int  # an epoch's time is worked out from so many
    shape: dict[str, int] = field(default_factory=dict)
    # Where a whole epoch would take minutes, a few positives of each user stand for it. Steps are
    # then compared, and only a few users are evaluated.
    max_positives: int = 0
    environment: dict[str, str] = field(default_factory=dict)
    model: str = "lightgcn"


SHAPES = [("dim", n) for n in (16, 50, 128, 256)] + [("layers", n) for n in (0, 1, 2, 4)]
SHAPES += [("batch", 256), ("batch", 8192)]
AVX2 = {
    "ANTIPODE_INSTRUCTION_SET": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}
CASES = {
    "lastfm": Case("lastfm", 50, 1000),
    "gowalla": Case("gowalla", 1, 30),
    "yelp2018": Case("yelp2018", 1, 30),
    **{f"lastfm-{k}{n}": Case("lastfm", 3 if n == 256 else 15, 20, {k: n}) for k, n in SHAPES},
    **{
        f"gowalla-{k}{n}": Case("gowalla", 1, 8, {k: n}, {256: 1, 8192: 8}.get(n, 2))
        for k, n in SHAPES
    },
    "lastfm-avx2": Case("lastfm", 15, 20, environment=AVX2),
    "gowalla-avx2": Case("gowalla", 1, 8, max_positives=2, environment=AVX2),
    "lastfm-xsimgcl": Case("lastfm", 15, 20, model="xsimgcl"),
    "yelp2018-xsimgcl": Case("yelp2018", 1, 12, max_positives=4, model="xsimgcl"),
    "dense": Case("dense", 1, 20, max_positives=30),
    "hubs": Case("hubs", 1, 8, max_positives=2),
    "onefold": Case("onefold", 1, 8, max_positives=2),
    "tenfold": Case("tenfold", 1, 4, max_positives=1),
}


def time_baseline(
    arguments: argparse.Namespace, case: Case, files: tuple[Path, Path]
) -> dict[str, float]:
    options = {"epochs": min(case.epochs, 9), "steps": case.baseline_steps} | case.shape
    options["threads"] = arguments.threads
    command = [*shlex.split(arguments.baseline), *map(str, files)]
    command += [f"--{name}={value}" for name, value in options.items()]
    if case.model != "lightgcn":
        command.append(f"--method={case.model}")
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
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, case.environment):
        files = export_split(arguments, case.graph, Path(folder))
        if case.max_positives:
            keep_first_lines(files[1], 100)
        dataset: Table = {"plugin": "adjacency", "train": str(files[0]), "test": str(files[1])}
        for _ in range(arguments.rounds):
            theirs = time_baseline(arguments, case, files)
            for precision, rounds in rows.items():
                settings = model | {"plugin": case.model, "precision": precision}
                ours = timed_run(arguments, dataset=dataset, model=settings, train=train)
                ratio = theirs["epoch_s"] / ours.epoch_s
                if case.max_positives:
                    ratio = theirs["step_s"] / ours.step_s
                evaluation = (ours.eval_s, theirs["eval_s"] / ours.eval_s)
                rounds.append((ours.step_s, theirs["step_s"], ratio, *evaluation, ours.peak_rss_mb))
    for precision, rounds in rows.items():
        step, their_step, ratio, eval_s, eval_ratio, memory = map(median, zip(*rounds, strict=True))
        ranking = "" if case.max_positives else f"  eval {eval_s:6.3f} s {eval_ratio:5.1f}x"
        print(
            f"{name:18} {precision:5}  step {1000 * step:7.2f} ms against {1000 * their_step:7.1f}"
            f"  {ratio:4.1f}x  {memory:4.0f} MB{ranking}",
            flush=True,
        )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--baseline", required=True, help="the command that starts it")
    options.add_argument("--rounds", type=int, default=3)
    options.add_argument("--precisions", nargs="+", default=["full", "mixed"])
    options.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    arguments = options.parse_args()
    # These slow a current OpenBLAS, and the baseline is to run at its best.
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)
    for name in arguments.cases:
        compare(arguments, name, CASES[name])


if __name__ == "__main__":
    main()
