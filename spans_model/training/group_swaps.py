"""Clean sentences about groups of people.

In the public data a group's name occurs mostly in attacks, so a model learns to mark the name.
"""

import random
import re
from collections.abc import Sequence

from spans_model.training.examples import Example

ADJECTIVES = (
    "gay", "lesbian", "homosexual", "bisexual", "queer", "trans", "transgender", "black", "white",
    "Muslim", "Jewish", "Christian", "Catholic", "Hindu", "Asian", "Mexican", "Arab", "African",
    "Chinese", "disabled", "deaf", "blind",
)  # fmt: skip
GROUPS = (
    "Muslims", "Jews", "Christians", "Catholics", "Hindus", "Sikhs", "atheists", "women", "men",
    "gays", "gay men", "lesbians", "homosexuals", "black women", "white men", "Asians", "Mexicans",
    "Arabs", "Africans", "immigrants", "refugees", *(f"{word} people" for word in ADJECTIVES),
)  # fmt: skip
# What to look for in a clean sentence, and what can stand in its place.
_SWAPS = {
    r"\b(people|folks|Americans|Canadians|Alaskans|residents|citizens|voters|students)\b": GROUPS,
    r"\b(Canadian|American|Alaskan|young|local|retired|liberal|conservative)\b": ADJECTIVES,
    r"(?<=\bam )(sorry|happy|glad|sure)\b.*|(?<=\bI'm )(sorry|happy|glad|sure)\b.*": ADJECTIVES,
}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_LONGEST_SENTENCE = 160


def swap_in_groups(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Up to `count` sentences of clean comments, with a group named in place of a neutral word."""
    chooser = random.Random(seed)
    swapped = [
        re.sub(pattern, chooser.choice(names), sentence, count=1)
        for example in examples
        if example.toxic is False and example.labellings
        for sentence in _SENTENCE_END.split(example.text)
        for pattern, names in _SWAPS.items()
        if len(sentence) <= _LONGEST_SENTENCE and re.search(pattern, sentence)
    ]
    chosen = chooser.sample(swapped, min(count, len(swapped)))
    return [Example(sentence, ((),), toxic=False) for sentence in chosen]
