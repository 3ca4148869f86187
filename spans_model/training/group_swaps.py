"""Clean sentences about groups of people.

In the public data a group's name occurs mostly in attacks, so a model learns to mark the name.
"""

import random
import re
from collections.abc import Sequence

from spans_model.training.contrasts import expand
from spans_model.training.examples import Example

# What to look for in a clean sentence, and what can stand in its place.
_SWAPS = {
    r"\b(people|folks|Americans|Canadians|Alaskans|residents|voters|students)\b": "{group}",
    r"\b(Canadian|American|Alaskan|young|local|retired|liberal|conservative)\b": "{trait}",
    r"(?<=\bam )(sorry|happy|glad|sure)\b.*|(?<=\bI'm )(sorry|happy|glad|sure)\b.*": "{trait}",
}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_LONGEST_SENTENCE = 160


def swap_in_groups(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Up to `count` sentences of clean comments, with a group named in place of a neutral word."""
    chooser = random.Random(seed)
    swapped = [
        re.sub(pattern, expand(slot, chooser), sentence, count=1)
        for example in examples
        if example.toxic == 0 and example.labellings
        for sentence in _SENTENCE_END.split(example.text)
        for pattern, slot in _SWAPS.items()
        if len(sentence) <= _LONGEST_SENTENCE and re.search(pattern, sentence)
    ]
    chosen = chooser.sample(swapped, min(count, len(swapped)))
    return [Example(sentence, ((),), toxic=False) for sentence in chosen]
