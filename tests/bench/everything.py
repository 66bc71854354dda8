"""Runs every benchmark in this folder, one after another. Each also runs alone."""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

PARTS = {
    "loading": ["read_ratings.py --rows 100000", "read_ratings.py"],
    "training": ["against_pytorch.py"],
    "models": ["models.py"],
    "samplers": ["samplers.py lastfm", "samplers.py gowalla --rules 1 --epochs 70"],
    "kernels": ["kernels.py"],
    "scheduling": ["scheduler.py"],
    "reports": ["report.py"],
}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--antipode", default="build/bin/antipode")
    options.add_argument("--baseline", help="the command that starts the PyTorch LightGCN")
    options.add_argument("--rounds", default="3", help="of loading and training")
    options.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = options.parse_args()
    if "training" in arguments.parts and not arguments.baseline:
        options.error("the training part needs --baseline; --parts can leave it out")
    own_options = {
        "loading": ["--rounds", arguments.rounds],
        "training": ["--rounds", arguments.rounds, "--baseline", arguments.baseline],
    }
    failed = []
    for part in arguments.parts:
        for line in PARTS[part]:
            print(f"\n== {line}", flush=True)
            script, *words = shlex.split(line)
            words += ["--antipode", arguments.antipode, *own_options.get(part, [])]
            command = [sys.executable, str(Path(__file__).with_name(script)), *words]
            if subprocess.run(command, check=False).returncode != 0:
                failed.append(line)
    if failed:
        raise SystemExit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
