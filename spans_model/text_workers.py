"""Processes that do a tagger's work on text, which is several times slower than a GPU's.

Each has a whole tagger, whose runtime hands its rows to the network in the parent.
"""

import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import Any

from spans_model.artefact import Artefact
from spans_model.errors import ModelError
from spans_model.runtimes import Outputs, Runtime
from spans_model.spans import Prediction


class TextWorkers:
    """They start when first needed, and end when this is dropped."""

    def __init__(self, artefact: Artefact, runtime: Runtime) -> None:
        chain = {name: w for name, w in artefact.weights.items() if name.startswith("crf.")}
        self._artefact, self._runtime = Artefact(artefact.config, chain), runtime
        self._idle: SimpleQueue[Connection | None] = SimpleQueue()
        for _ in range(runtime.text_workers):
            self._idle.put(None)

    def predict(self, chunks: Sequence[list[str]]) -> list[list[Prediction]]:
        with ThreadPoolExecutor(self._runtime.text_workers) as pool:
            return list(pool.map(self._predict, chunks))

    def _predict(self, texts: list[str]) -> list[Prediction]:
        worker, reusable = self._idle.get(), None
        try:
            worker = worker or self._start()
            worker.send(texts)
            while (message := worker.recv())[0] == "rows":
                worker.send(self._runtime(message[1]))
            reusable = worker
            return message[1]
        except (EOFError, ConnectionError) as error:
            raise ModelError("A process that was reading texts ended unexpectedly.") from error
        finally:
            self._idle.put(reusable)

    def _start(self) -> Connection:
        # Not multiprocessing's own, which would import the caller's script again.
        ours, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-Pm", "spans_model.text_workers", str(theirs.fileno())]
            subprocess.Popen(command, pass_fds=[theirs.fileno()], process_group=0)
        ours.send((self._artefact, self._runtime.batch_tokens))
        return ours


class _ParentRuntime:
    description, text_workers = "parent", 0

    def __init__(self, parent: Connection, batch_tokens: int) -> None:
        self._parent, self.batch_tokens = parent, batch_tokens

    def __call__(self, rows: Sequence[Sequence[int]]) -> Outputs:
        self._parent.send(("rows", rows))
        return self._parent.recv()


def _work(parent: "Connection[Any, Any]") -> None:
    from spans_model.tagger import Tagger  # It imports this module.

    artefact, batch_tokens = parent.recv()
    tagger = Tagger(artefact, runtime=_ParentRuntime(parent, batch_tokens))
    while True:
        parent.send(("predictions", tagger.predict(parent.recv())))


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        _work(Connection(int(sys.argv[1])))
