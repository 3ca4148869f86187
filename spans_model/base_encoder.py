"""The public encoder under a model: fetched by name, known by its checksum."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self

from msgspec import Struct

from spans_model.errors import ModelError, UnusableEncoder
from spans_model.folders import build_once, cache_folder, checksum

FILES = ("config.json", "tokenizer.json", "model.safetensors")
# Reading an encoder's files takes a while, so a process checks each only once.
_checked: set[Path] = set()


class BaseEncoder(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    revision: str
    checksum: str

    @classmethod
    def pin(cls, name: str) -> Self:
        """Fetch an encoder as it stands on the hub today."""
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        with _asking_the_hub(name, FILES[0]):
            revision = get_hf_file_metadata(hf_hub_url(name, FILES[0])).commit_hash or "main"
        with tempfile.TemporaryDirectory() as downloaded:
            _download(name, revision, Path(downloaded))
            encoder = cls(name, revision, _checksum(Path(downloaded)))
            encoder.fetch(lambda to: shutil.copytree(downloaded, to, dirs_exist_ok=True))
        return encoder

    def fetch(self, copy_into: Callable[[Path], object] | None = None) -> Path:
        """The cached folder of the encoder's files, first filled by `copy_into` or the hub."""

        def build(folder: Path) -> None:
            (copy_into or partial(_download, self.name, self.revision))(folder)
            if (found := _checksum(folder)) != self.checksum:
                raise ModelError(
                    f"The files of the base encoder {self.name} are not those the model was "
                    f"trained on: their checksum is {found}, not {self.checksum}."
                )

        folder = cache_folder() / "encoders" / self.checksum
        if folder not in _checked:
            _checked.add(build_once(folder, build, lambda _: _checksum(folder) == self.checksum))
        return folder


def _download(name: str, revision: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    with tempfile.TemporaryDirectory(dir=folder) as downloads:
        for file in FILES:
            with _asking_the_hub(name, file):
                path = hf_hub_download(name, file, revision=revision, local_dir=downloads)
            shutil.move(path, folder / file)


@contextmanager
def _asking_the_hub(name: str, file: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub's errors and its HTTP client's share no base.
        raise UnusableEncoder(
            f"Could not download the base encoder {name} from Hugging Face. Check this machine's "
            f"connection to it, and that the encoder is public and has {file}. Cause: {error}"
        ) from error


def _checksum(folder: Path) -> str:
    return checksum(folder / file for file in FILES)
