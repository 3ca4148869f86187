"""Apply every fault in every phase on both set-ups, then more at random. One JSON line each."""

import argparse
import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from benchmarks.faults.damage import FAULTS, NEED_SERVICES
from benchmarks.faults.phases import PHASES
from benchmarks.faults.trial import rig

# A fault, its phase, and its seed.
Trial = tuple[str, str, int]


def plan(count: int, seed: int, faults: list[str], phases: list[str]) -> dict[bool, list[Trial]]:
    """For production, and for the default set-up."""
    chooser = random.Random(seed)
    every = [
        (production, fault, phase)
        for production, fault, phase in product((True, False), faults, phases)
        if production or fault not in NEED_SERVICES
    ]
    # Those that take minutes each are not repeated.
    quick = [each for each in every if not {"training", "crashing_comment"} & set(each)]
    chosen = chooser.sample(every, len(every))[:count]
    chosen += chooser.choices(quick or every, k=count - len(chosen))
    trials: dict[bool, list[Trial]] = {True: [], False: []}
    for production, fault, phase in chosen:
        trials[production].append((fault, phase, chooser.randrange(10**6)))
    return trials


def carry_out(production: bool, trials: list[Trial]) -> int:
    """How many of them the site came through. After one that it did not, a new site takes over."""
    passed = 0
    while trials:
        folder, problem = Path(mkdtemp(prefix="toxmark-faults-")), ""
        with ExitStack() as stack:
            site = None
            while trials and not problem:
                trial, started = trials.pop(), time.monotonic()
                try:
                    # A site that does not start fails one trial, not all that it was given.
                    site = site or stack.enter_context(rig(folder, production))
                    site.try_fault(*trial)
                    passed += 1
                except Exception as error:
                    problem = f"{error!r} The site is kept in {folder}"
                seconds = round(time.monotonic() - started)
                line = {"production": production, "trial": trial, "seconds": seconds}
                print(json.dumps(line | {"problem": problem}), flush=True)
        if not problem:
            rmtree(folder)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sites", type=int, default=2, help="At once, for each set-up.")
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=list(FAULTS))
    parser.add_argument("--phases", nargs="+", choices=PHASES, default=list(PHASES))
    arguments = parser.parse_args()
    planned = plan(arguments.count, arguments.seed, arguments.faults, arguments.phases)
    shares = [
        (production, trials[number :: arguments.sites])
        for production, trials in planned.items()
        for number in range(arguments.sites)
    ]
    with ThreadPoolExecutor(len(shares)) as pool:
        passed = sum(pool.map(lambda share: carry_out(*share), shares))
    print(f"The sites came through {passed} of {arguments.count} faults.")
    sys.exit(passed != arguments.count)


if __name__ == "__main__":
    main()
