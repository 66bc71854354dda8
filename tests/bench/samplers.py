"""Times the samplers: preparation from a cold cache, draws, and what they add to a step."""

import argparse
import tempfile
from pathlib import Path

from timed_run import GRAPHS, Table, Timing, parser, timed_run

STATIC: dict[str, list[Table]] = {
    "uniform": [{}],
    "popularity": [{}],
    "path_length": [{"rule": "proportional"}, {"rule": "quantile"}],
    "path_density": [{"rule": "proportional"}, {"rule": "inverse"}],
    "diffusion": [{"rule": "scaled"}, {"rule": "quantile"}, {"rule": "highest"}],
}
SCRIPT = Path(__file__).resolve().parents[2] / "experiments/scripts/less_popular.py"
AGAINST_UNIFORM: dict[str, Table] = {
    "dns": {"candidates": 16},
    "graph_dns": {"candidates": 16},
    "ahns": {"candidates": 16},
    "softmax": {"candidates": 16},
    "mixgcf": {"candidates": 64},
    "dins": {"candidates": 64},
    "in_batch": {},
    "python": {"script": str(SCRIPT), "class": "LeastPopular"},
}
BATCH = 2048
# The smallest model leaves the sampler's share of the time, and of the memory.
TINY_MODEL: Table = {"dim": 1, "layers": 0}


def short_run(arguments: argparse.Namespace, sampler: Table) -> Timing:
    train: Table = {"epochs": 20}
    if arguments.dataset != "lastfm":
        train = {"positives": "capped", "max_positives": 4}
    return timed_run(arguments, dataset=GRAPHS[arguments.dataset], sampler=sampler, train=train)


def time_static(arguments: argparse.Namespace, plugin: str) -> None:
    train: Table = {"epochs": arguments.epochs}
    if arguments.dataset == "tenfold":  # there, preparation and memory are the question
        train = {"positives": "capped", "max_positives": 2}
    with tempfile.TemporaryDirectory() as cache:
        for index, rule in enumerate(STATIC[plugin][: arguments.rules]):
            timing = timed_run(
                arguments,
                Path(cache),
                dataset=GRAPHS[arguments.dataset],
                model=TINY_MODEL,
                sampler={"plugin": plugin} | rule,
                train=train,
            )
            print(
                f"{plugin:13} {rule.get('rule', ''):13} {'warm' if index else 'cold'} cache:"
                f" prepares in {timing.prepare_s:6.2f} s,"
                f" {timing.steps * BATCH / timing.sample_s / 1e6:5.1f} million draws/s,"
                f" {timing.sample_s / timing.epochs:.3f} s an epoch,"
                f" {timing.peak_rss_mb:.0f} MB with the mapped cache",
                flush=True,
            )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("dataset", choices=GRAPHS)
    options.add_argument("--samplers", nargs="+", default=[*STATIC, *AGAINST_UNIFORM])
    options.add_argument("--epochs", type=int, default=200, help="enough to refill the queues")
    options.add_argument("--rules", type=int, help="time only so many rules of each measure")
    arguments = options.parse_args()
    for plugin in arguments.samplers:
        if plugin in STATIC:
            time_static(arguments, plugin)
            continue
        uniform = short_run(arguments, {}).step_s
        timing = short_run(arguments, {"plugin": plugin} | AGAINST_UNIFORM[plugin])
        print(
            f"{plugin:13} prepares in {timing.prepare_s:.2f} s; a step takes"
            f" {1000 * timing.step_s:.1f} ms, {timing.step_s / uniform:.2f}x uniform's",
            flush=True,
        )


if __name__ == "__main__":
    main()
