"""Where Toxmark keeps its files."""

import glob
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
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


def checksum(files: Iterable[Path]) -> str:
    """Empty if one of them is missing."""
    digest = hashlib.sha256()
    for file in files:
        if not file.is_file():
            return ""
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def build_once(
    target: Path, build: Callable[[Path], None], is_whole: Callable[[Path], bool] = Path.is_dir
) -> Path:
    """Have `build` fill the folder `target`: whole or not at all, and by one process only."""
    if not is_whole(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not is_whole(target):
                prefix = f".{target.name}.staging-"
                # A build that was killed leaves its folder behind.
                for unfinished in (target, *target.parent.glob(f"{glob.escape(prefix)}*")):
                    shutil.rmtree(unfinished, ignore_errors=True)
                with TemporaryDirectory(prefix=prefix, dir=target.parent) as staging:
                    (folder := Path(staging, "folder")).mkdir()
                    build(folder)
                    folder.rename(target)
    return target
