"""The public encoder under a model: fetched by name, known by its checksum."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from spans_model.errors import ModelError
from spans_model.folders import build_once, cache_folder

FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class BaseEncoder:
    name: str
    revision: str
    checksum: str

    def fetch(self, copy_into: Callable[[Path], None] | None = None) -> Path:
        """The cached folder of the encoder's files, first filled by `copy_into` or the hub."""

        def build(folder: Path) -> None:
            (copy_into or self._download)(folder)
            if (found := checksum(folder)) != self.checksum:
                raise ModelError(
                    f"The files of the base encoder {self.name} are not those the model was "
                    f"trained on: their checksum is {found}, not {self.checksum}."
                )

        return build_once(cache_folder() / "encoders" / self.checksum, build)

    def _download(self, folder: Path) -> None:
        from huggingface_hub import hf_hub_download

        with tempfile.TemporaryDirectory(dir=folder) as downloads:
            for file in FILES:
                try:
                    path = hf_hub_download(
                        self.name, file, revision=self.revision, local_dir=downloads
                    )
                except Exception as error:  # The hub's errors and its HTTP client's share no base.
                    raise ModelError(
                        f"Could not download the base encoder {self.name} from Hugging Face. "
                        f"Check this machine's connection to it. Cause: {error}"
                    ) from error
                shutil.move(path, folder / file)


def checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in FILES:
        with (folder / file).open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
