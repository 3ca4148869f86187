"""What an operator sets in the environment, checked. docs/deployment.md explains each."""

import os
import re
import secrets
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from django.core.exceptions import ImproperlyConfigured

from spans_model.folders import build_once

Positive = Annotated[int, msgspec.Meta(gt=0)]
Count = Annotated[int, msgspec.Meta(ge=0)]
_SERVICES = ("DATABASE_URL", "REDIS_URL")


def _variable(name: str) -> str:
    return name.upper() if name.upper() in _SERVICES else f"TOXMARK_{name.upper()}"


def _matching(pattern: str) -> msgspec.Meta:
    return msgspec.Meta(pattern=pattern)


class Environment(msgspec.Struct, frozen=True, rename=_variable):
    database_url: Annotated[str, _matching("^(postgres|postgresql|psql|pgsql|sqlite)://")] = ""
    redis_url: str = ""
    secret_key: str = ""
    url: Annotated[str, _matching("^https?://[^/]+/?$")] = ""
    proxies: Count | None = None
    allowed_hosts: str = ""
    first_model: str = ""
    scoring_threads: Positive | None = None
    scorer_address: str = ""
    calls_per_minute: Positive = 30_000
    webhook_networks: str = ""
    s3_bucket: str = ""
    oidc_issuer: Annotated[str, _matching("^https?://")] = ""
    oidc_client_id: str = ""
    oidc_client_secret: str = ""
    retention_days: Count = 0
    log_format: Literal["text", "json"] = "text"

    def __post_init__(self) -> None:
        if self.oidc_issuer and not self.oidc_client_id:
            raise ValueError("TOXMARK_OIDC_ISSUER needs TOXMARK_OIDC_CLIENT_ID")
        for network in listed(self.webhook_networks):
            ip_network(network, strict=False)


def read_environment() -> Environment:
    given = {name: value for name, value in os.environ.items() if value}
    try:
        return msgspec.convert(given, Environment, strict=False)
    except msgspec.ValidationError as error:
        cause = re.sub(r"(.*) - at `\$\.(\w+)`", r"\2: \1", str(error))
        raise ImproperlyConfigured(f"A setting is wrong. {cause}") from None


def listed(setting: str) -> list[str]:
    return setting.replace(",", " ").split()


def stored_secret_key(data_folder: Path) -> str:
    """This site's secret key, generated on first use and readable by its owner only."""

    def generate(folder: Path) -> None:
        folder.chmod(0o700)
        (folder / "key").write_text(secrets.token_urlsafe(50))

    return (build_once(data_folder / "secret", generate) / "key").read_text()
