"""How a model reads text, what its network is made of, and how its output becomes spans."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from spans_model.base_encoder import BaseEncoder

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(gt=0)]
Share = Annotated[float, Meta(ge=0, le=1)]
SchemeName = Literal["IO", "BIO", "BIOS"]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of a recipe or of `model.json`. Stored models rely on the defaults."""


class TextConfig(Section, frozen=True):
    window_tokens: Annotated[int, Meta(ge=16, le=512)] = 256
    undo_disguises: bool = False
    # Lower case, no punctuation, single spaces.
    simplify: bool = False
    split_sentences: bool = False
    # One tag per word instead of one per token.
    tag_words: bool = False
    languages: tuple[str, ...] = ("en",)


class NetworkConfig(Section, frozen=True):
    # 0 trains and stores the whole encoder.
    adapter_rank: Count = 0
    bilstm: Count = 0
    dense: tuple[Positive, ...] = ()
    crf: bool = True
    scheme: SchemeName = "IO"
    # Without these two heads spans have no kind, and the score is the most toxic token's.
    score_and_kind: bool = False


class DecodingConfig(Section, frozen=True):
    # Viterbi marks the likeliest tagging, and has no use for the next two entries.
    viterbi: bool = False
    # A window gets spans if the mean of its score and its likeliest token's probability is this.
    threshold: Share = 0.5
    # Tokens are marked down to this share of the likeliest one's probability.
    share_of_peak: Share = 0.7
    # Join spans across this many non-letters. Unset, spans stop at the end of a clause.
    merge_gap: Count | None = None


class ModelConfig(Section, frozen=True):
    base: BaseEncoder
    text: TextConfig
    network: NetworkConfig
    decoding: DecodingConfig
    training: dict[str, Any] = {}
