"""A site's settings, with a scoring worker that some comments crash and that lists its texts."""

import json
import os
import sys
from collections.abc import Iterable
from typing import Any

from moderation.settings import *  # noqa: F403
from moderation.settings import DATA_DIR

if "scoring" in sys.argv and "worker" in sys.argv:
    from benchmarks.faults.client import CRASHES, RAISES, SCORED_TEXTS
    from spans_model import Tagger

    _predict = Tagger.predict

    def _fragile(tagger: Tagger, given: Iterable[str]) -> Any:
        texts = list(given)
        if CRASHES in texts:
            os._exit(134)
        if RAISES in texts:
            raise ValueError("A comment that the model cannot take.")
        if (listing := DATA_DIR / SCORED_TEXTS).is_dir():
            with (listing / str(os.getpid())).open("a") as stream:
                stream.writelines(f"{json.dumps(text)}\n" for text in texts)
        return _predict(tagger, texts)

    Tagger.predict = _fragile  # type: ignore[assignment, method-assign]
