import secrets
from pathlib import Path

from spans_model.folders import build_once


def stored_secret_key(data_folder: Path) -> str:
    """This site's secret key, generated on first use and readable by its owner only."""

    def generate(folder: Path) -> None:
        folder.chmod(0o700)
        (folder / "key").write_text(secrets.token_urlsafe(50))

    return (build_once(data_folder / "secret", generate) / "key").read_text()
