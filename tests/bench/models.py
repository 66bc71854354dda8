"""Times each model and loss, on a small and a large graph."""

from timed_run import GRAPHS, Table, parser, timed_run

TRAINED: list[Table] = [
    {"plugin": "lightgcn"},
    {"plugin": "lightgcn", "loss": "softmax"},
    {"plugin": "lightgcn", "loss": "direct_au"},
    {"plugin": "ego_gcn"},
    {"plugin": "xsimgcl"},
    {"plugin": "simgcl"},
]
FITTED = ["most_popular", "item_knn", "gf_cf", "cheby_cf", "ease", "ials"]
TRAINING: dict[str, Table] = {
    "lastfm": {"epochs": 30},
    "gowalla": {"positives": "capped", "max_positives": 4},
}


def main() -> None:
    arguments = parser(__doc__).parse_args()
    for graph, train in TRAINING.items():
        for model in TRAINED:
            timing = timed_run(arguments, dataset=GRAPHS[graph], model=model, train=train)
            name = " ".join(map(str, model.values()))
            print(f"{graph:8} {name:17} a step takes {1000 * timing.step_s:.2f} ms", flush=True)
        for name in FITTED:
            timing = timed_run(arguments, dataset=GRAPHS[graph], model={"plugin": name})
            print(
                f"{graph:8} {name:17} fits in {timing.prepare_s:.2f} s,"
                f" ranks in {timing.eval_s:.2f} s, {timing.peak_rss_mb:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
