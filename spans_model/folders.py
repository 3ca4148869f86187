"""Where Toxmark keeps its files."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_data_path

_PROJECT = Path(__file__).resolve().parent.parent


def data_folder() -> Path:
    """TOXMARK_DATA_DIR, else `data/` in a checkout, else the user's data folder."""
    if chosen := os.environ.get("TOXMARK_DATA_DIR"):
        return Path(chosen).expanduser().resolve()
    return _PROJECT / "data" if (_PROJECT / "Makefile").exists() else user_data_path("toxmark")


def cache_folder() -> Path:
    """Files that can be fetched or built again."""
    if chosen := os.environ.get("TOXMARK_CACHE_DIR"):
        return Path(chosen).expanduser().resolve()
    return data_folder() / "cache"


def build_once(target: Path, build: Callable[[Path], None]) -> Path:
    """Have `build` fill the folder `target`: whole or not at all, and by one process only."""
    if not target.is_dir():
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.is_dir():
                with TemporaryDirectory(prefix=".staging-", dir=target.parent) as staging:
                    (folder := Path(staging, "folder")).mkdir()
                    build(folder)
                    folder.rename(target)
    return target
