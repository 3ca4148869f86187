"""How long a command, and a site whose model is ready, take to start."""

from functools import partial

from benchmarks.bench import Bench, report, seconds


def measure(bench: Bench) -> None:
    with bench.site() as site:

        def start() -> None:
            site.start()
            site.wait_until_healthy()

        site.stop()
        report("toxmark --help", seconds(partial(site.output_of, "--help"), 5), "s")
        report("Warm start to healthy", seconds(start), "s")
