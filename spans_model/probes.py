"""Built-in English sentences that show what a model must not lose while it learns."""

import csv
from pathlib import Path

SENTENCES = Path(__file__).parent / "sentences"


def probe_sentences() -> dict[str, list[str]]:
    """By name: `abuse`, `threat`, `group_attack`, and the one harmless sort, `harmless_group`."""
    probes: dict[str, list[str]] = {}
    for row in _rows("checks.csv"):
        probes.setdefault(row["check"], []).append(row["text"])
    for row in _rows("groups_development.csv"):
        name = "group_attack" if row["toxic"] == "1" else "harmless_group"
        probes.setdefault(name, []).append(row["text"])
    return probes


def _rows(name: str) -> list[dict[str, str]]:
    with (SENTENCES / name).open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))
