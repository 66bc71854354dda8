"""Runs kernel_limits, which `./build.sh test` builds, on graphs of several kinds."""

import subprocess
import tempfile
from pathlib import Path

from timed_run import export_split, parser


def main() -> None:
    arguments = parser(__doc__).parse_args()
    program = arguments.antipode.resolve().parents[1] / "tests/bench/kernel_limits"
    with tempfile.TemporaryDirectory() as folder:
        files = [
            export_split(arguments, graph, Path(folder))[0].relative_to(folder)
            for graph in ("lastfm", "gowalla", "yelp2018", "dense", "hubs")
        ]
        subprocess.run([program, *files], cwd=folder, check=True)


if __name__ == "__main__":
    main()
