"""Time Toxmark through each interface, beside its baselines. docs/benchmarks.md has the method."""

import argparse
from importlib import import_module
from pathlib import Path

from benchmarks.bench import Bench

PARTS = ("scoring", "latency", "network", "training", "files", "workbench", "starting")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="The public data's folder.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--postgres", action="store_true", help="Use PostgreSQL and Redis.")
    parser.add_argument("--comments", type=int, default=1_000_000, help="In the large site.")
    parser.add_argument("--label-studio", type=Path, help="Its command, to time it too.")
    options = vars(parser.parse_args())
    for part in options.pop("only"):
        print(f"\n# {part}", flush=True)
        import_module(f"benchmarks.{part}").measure(Bench(**options))


main()
