"""The tagger's network: a transformer with a LoRA adapter, three heads and a CRF."""

from typing import Self

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from torchcrf import CRF
from transformers import AutoModel
from transformers.utils import logging as transformers_logging

from spans_model.artefact import Artefact, ModelConfig
from spans_model.spans import KINDS

TAGS = ("outside", "toxic")

# Loading reports the base's unused pooler and draws a progress bar; neither helps a user.
transformers_logging.set_verbosity_error()
transformers_logging.disable_progress_bar()


class Network(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        encoder = AutoModel.from_pretrained(
            config.base.fetch(),
            add_pooling_layer=False,
            # Attention dropout would rule out the fused attention kernel on a CPU.
            attention_probs_dropout_prob=0.0,
            dtype=torch.float32,
        )
        adapter = LoraConfig(
            r=config.adapter_rank, lora_alpha=config.adapter_rank, target_modules="all-linear"
        )
        width = encoder.config.hidden_size
        self.encoder: nn.Module = get_peft_model(encoder, adapter)
        self.tag_head = nn.Linear(width, len(TAGS))
        self.kind_head = nn.Linear(width, len(KINDS))
        self.score_head = nn.Linear(width, 2)
        self.crf = CRF(len(TAGS), batch_first=True)

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        network = cls(artefact.config)
        with torch.no_grad():
            for name, parameter in network.trained_parameters().items():
                parameter.copy_(torch.tensor(artefact.weights[name]))
        return network

    def to_artefact(self, config: ModelConfig) -> Artefact:
        trained = self.trained_parameters().items()
        return Artefact(config, {name: p.detach().cpu().half().numpy() for name, p in trained})

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        """Everything but the base encoder, under names that do not depend on peft's wrappers."""
        return {
            name.replace(".base_model.model", "").replace(".default", ""): parameter
            for name, parameter in self.named_parameters()
            if parameter.requires_grad
        }

    def for_inference(self) -> Self:
        """Fold the adapter into the encoder. The network cannot be trained or saved after."""
        self.encoder = self.encoder.merge_and_unload()  # type: ignore[operator]
        return self.eval().requires_grad_(False)

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's tag emissions and kind logits, and each row's toxicity logit."""
        hidden = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        # Attention pooling, so that one insult is not averaged away by a long calm comment.
        relevance, toxicity = self.score_head(hidden).float().unbind(-1)
        if mask is not None:
            relevance = relevance.masked_fill(mask == 0, -torch.inf)
        score = (relevance.softmax(-1) * toxicity).sum(-1)
        return self.tag_head(hidden).float(), self.kind_head(hidden).float(), score
