"""A trained model on disk: `model.json` and `weights.safetensors` in one folder."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from spans_model.config import ModelConfig
from spans_model.errors import DamagedModel, ModelError

FORMAT = 1
CONFIG_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
FILES = (CONFIG_FILE, WEIGHTS_FILE)
SHIPPED = Path(__file__).parent / "shipped"


@dataclass(frozen=True)
class Artefact:
    config: ModelConfig
    weights: dict[str, np.ndarray]

    @classmethod
    def read(cls, model: str | Path) -> Self:
        """Read a shipped model by name, or any model from its folder."""
        folder = locate(model)
        try:
            fields = json.loads((folder / CONFIG_FILE).read_bytes())
            if (found := fields.pop("format")) != FORMAT:
                raise ModelError(f"The model in {folder} has format {found}. Upgrade Toxmark.")
            weights = (folder / WEIGHTS_FILE).read_bytes()
            if hashlib.sha256(weights).hexdigest() != fields.pop("weights_checksum"):
                raise ValueError(f"{WEIGHTS_FILE} does not match its checksum")
            return cls(msgspec.convert(fields, ModelConfig), load(weights))
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise DamagedModel(f"The model in {folder} is damaged: {error}") from error

    def write(self, folder: Path) -> None:
        weights = save(self.weights)
        fields = {
            "format": FORMAT,
            "weights_checksum": hashlib.sha256(weights).hexdigest(),
            **msgspec.to_builtins(self.config),
        }
        folder.mkdir(parents=True, exist_ok=True)
        (folder / WEIGHTS_FILE).write_bytes(weights)
        (folder / CONFIG_FILE).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")

    def configured(self, **sections: Any) -> Self:
        """The same weights, with these sections of the configuration replaced."""
        return type(self)(msgspec.structs.replace(self.config, **sections), self.weights)

    def fingerprint(self) -> str:
        """Equal for artefacts whose networks compute the same thing."""
        shape = (self.config.base.checksum, self.config.network, self.config.text.window_tokens)
        digest = hashlib.sha256(msgspec.json.encode(shape))
        digest.update(save(self.weights))
        return digest.hexdigest()


def locate(model: str | Path) -> Path:
    shipped = sorted(path.parent.name for path in SHIPPED.glob(f"*/{CONFIG_FILE}"))
    folder = SHIPPED / model if model in shipped else Path(model)
    if not (folder / CONFIG_FILE).is_file():
        raise ModelError(
            f"There is no model '{model}'. Give a shipped one ({', '.join(shipped)}) "
            f"or a folder that holds {CONFIG_FILE}."
        )
    return folder
