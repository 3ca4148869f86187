"""The measurements behind docs/benchmarks.md. Run each with `python -m benchmarks.NAME`."""
