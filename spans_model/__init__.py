"""Text in, toxic spans out."""

from typing import TYPE_CHECKING, Any

from spans_model.errors import ModelError
from spans_model.spans import Prediction, Span

if TYPE_CHECKING:
    from spans_model.tagger import Tagger

__all__ = ["ModelError", "Prediction", "Span", "Tagger"]


def __getattr__(name: str) -> Any:
    # The web process uses the span types, and must not pay for the model's libraries.
    if name == "Tagger":
        from spans_model.tagger import Tagger

        return Tagger
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
