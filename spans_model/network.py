"""The tagger's network: a transformer, optional BiLSTM and dense layers, three heads and a CRF."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Self

import numpy as np
import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor, nn
from torch.nn.utils import rnn
from torchcrf import CRF
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.utils import logging as transformers_logging

from spans_model.artefact import Artefact
from spans_model.config import ModelConfig
from spans_model.errors import UnusableEncoder
from spans_model.schemes import TAGS
from spans_model.spans import KINDS

DENSE_DROPOUT = 0.1

# Loading reports the base's unused pooler and draws a progress bar; neither helps a user.
transformers_logging.set_verbosity_error()
transformers_logging.disable_progress_bar()


class Network(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        layers = config.network
        try:
            encoder = _load_encoder(config)
        except (ValueError, OSError) as error:
            raise UnusableEncoder(f"{config.base.name} is not a usable encoder: {error}") from error
        width = encoder.config.hidden_size
        self.encoder: nn.Module = encoder
        if rank := layers.adapter_rank:
            adapter = LoraConfig(r=rank, lora_alpha=rank, target_modules="all-linear")
            self.encoder = get_peft_model(encoder, adapter)

        self.bilstm = None
        if layers.bilstm:
            self.bilstm = nn.LSTM(width, layers.bilstm, batch_first=True, bidirectional=True)
            width = 2 * layers.bilstm
        self.dense = nn.Sequential()
        for inputs, width in pairwise((width, *layers.dense)):  # noqa: B020
            self.dense += nn.Sequential(
                nn.Linear(inputs, width), nn.ReLU(), nn.Dropout(DENSE_DROPOUT)
            )

        self.tag_head = nn.Linear(width, len(TAGS[layers.scheme]))
        self.kind_head = nn.Linear(width, len(KINDS))
        self.score_head = nn.Linear(width, 2)
        self.crf = CRF(len(TAGS[layers.scheme]), batch_first=True)
        if not layers.crf:
            # With no transitions, a CRF is a softmax over each token alone.
            for parameter in self.crf.requires_grad_(False).parameters():
                parameter.zero_()

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        network = cls(artefact.config)
        network.load_weights(artefact.weights)
        return network

    @torch.no_grad()
    def load_weights(self, weights: Mapping[str, np.ndarray]) -> None:
        parameters = self.own_parameters()
        for name, values in weights.items():
            parameters[name].copy_(torch.tensor(values))

    def to_artefact(self) -> Artefact:
        # Half precision would round away much of what a whole encoder learns at a low rate.
        dtype = torch.float16 if self.config.network.adapter_rank else torch.float32
        own = self.own_parameters().items()
        weights = {name: p.detach().to("cpu", dtype, copy=True).numpy() for name, p in own}
        return Artefact(self.config, weights)

    def own_parameters(self) -> dict[str, nn.Parameter]:
        """All but a frozen base encoder, under names that do not depend on peft's wrappers."""
        return {
            name.replace(".base_model.model", "").replace(".default", ""): parameter
            for name, parameter in self.named_parameters()
            if parameter.requires_grad or not name.startswith("encoder.")
        }

    def for_inference(self) -> Self:
        """Fold the adapter into the encoder. The network cannot be trained or saved after."""
        if isinstance(self.encoder, PeftModel):
            self.encoder = self.encoder.merge_and_unload()
        return self.eval().requires_grad_(False)

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's tag emissions and kind logits, and each row's toxicity logit."""
        hidden = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        hidden = self.dense(self._recur(hidden, mask))
        emissions = self.tag_head(hidden).float()
        return emissions, self.kind_head(hidden).float(), self._score(hidden, emissions, mask)

    def _recur(self, hidden: Tensor, mask: Tensor | None) -> Tensor:
        if self.bilstm is None:
            return hidden
        if mask is None:
            return self.bilstm(hidden)[0]
        lengths = mask.sum(-1).cpu()
        packed = rnn.pack_padded_sequence(hidden, lengths, batch_first=True, enforce_sorted=False)
        return rnn.pad_packed_sequence(self.bilstm(packed)[0], batch_first=True)[0]

    def _score(self, hidden: Tensor, emissions: Tensor, mask: Tensor | None) -> Tensor:
        def unpadded(values: Tensor) -> Tensor:
            return values if mask is None else values.masked_fill(mask == 0, -torch.inf)

        if not self.config.network.score_and_kind:
            return unpadded(emissions[..., 1:].logsumexp(-1) - emissions[..., 0]).amax(-1)
        # Attention pooling, so that one insult is not averaged away by a long calm comment.
        relevance, toxicity = self.score_head(hidden).float().unbind(-1)
        return (unpadded(relevance).softmax(-1) * toxicity).sum(-1)


def _load_encoder(config: ModelConfig) -> PreTrainedModel:
    folder = config.base.fetch()
    settings = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    # A mask for every pair of tokens is slow to draw on a CPU.
    settings.attention_probs_dropout_prob = 0.0
    if getattr(settings, "hidden_act", None) == "gelu_new":
        settings.hidden_act = "gelu_pytorch_tanh"  # The same function, as one kernel.
    encoder = AutoModel.from_pretrained(
        folder,
        config=settings,
        dtype=torch.float32,
        trust_remote_code=False,
        # On a CPU, fused attention trains slower and exports with needless guards.
        attn_implementation=None if torch.cuda.is_available() else "eager",
    )
    encoder.pooler = None
    return encoder
