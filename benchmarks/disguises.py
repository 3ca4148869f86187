"""How often a word that the model marks is still marked once it is disguised."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from moderation.files.reader import read_rows
from spans_model import Prediction, Span, Tagger
from spans_model.spans import from_offsets

DISGUISES: dict[str, Callable[[str], str]] = {
    "1d10t": lambda word: word.translate(str.maketrans("aeiosAEIOS", "4310543105")),
    "i d i o t": " ".join,
    "i.d.i.o.t": ".".join,
    "look-alike letters": lambda word: word.translate(str.maketrans("aceiopx", "асеіорх")),
    "zero-width characters": "\u200b".join,
    "total_idiot": lambda word: f"total_{word}",
    "idiiiiot": lambda word: word[:2] + word[2] * 4 + word[3:],
}


def covers(prediction: Prediction, start: int, end: int) -> bool:
    return any(span.start <= start and end <= span.end for span in prediction.spans)


def share_found(
    tagger: Tagger, words: list[tuple[str, Span]], disguise: Callable[[str], str]
) -> float:
    texts, ends = [], []
    for text, span in words:
        head = text[: span.start] + disguise(text[span.start : span.end])
        texts.append(head + text[span.end :])
        ends.append(len(head))
    return fmean(map(covers, tagger.predict(texts), (span.start for _, span in words), ends))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="A file in the SemEval format.")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--comments", type=int, default=300)
    arguments = parser.parse_args()

    # Comments whose only toxic span is one word.
    words = []
    for row in read_rows(arguments.file.read_bytes()):
        match from_offsets(json.loads(row.columns["spans"])):
            case [span] if row.text[span.start : span.end].isalpha() and span.end - span.start > 2:
                words.append((row.text, span))
    words = words[: arguments.comments]

    tagger = Tagger.load(arguments.model)
    plain = share_found(tagger, words, str)
    ratios = {name: share_found(tagger, words, how) / plain for name, how in DISGUISES.items()}
    figures = {"plain form found": plain, **ratios}
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    main()
