"""Make a model's comment score a probability, by Platt scaling."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from spans_model.artefact import Artefact
from spans_model.tagger import Tagger
from spans_model.training.public_files import CivilComment


def calibrate(model: Artefact, tagger: Tagger, comments: Sequence[CivilComment]) -> Artefact:
    """Calibrated for traffic of which half is toxic, whatever the share in `comments`."""
    predictions = tagger.predict(comment.text for comment in comments)
    logits = torch.tensor([prediction.score for prediction in predictions]).logit(1e-4)
    toxic = torch.tensor([float(bool(comment.toxic)) for comment in comments])
    counts = Counter(toxic.tolist())
    weights = torch.tensor([1 / counts[label] for label in toxic.tolist()])

    line = torch.tensor([1.0, 0.0], requires_grad=True)
    optimizer = torch.optim.LBFGS([line], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        scaled = line[0] * logits + line[1]
        total = functional.binary_cross_entropy_with_logits(scaled, toxic, weights, reduction="sum")
        total.backward()
        return total

    optimizer.step(loss)
    slope, shift = line.tolist()

    # The score is a weighted mean of the head's second output, so the line folds into that row.
    weight, bias = (model.weights[f"score_head.{name}"].copy() for name in ("weight", "bias"))
    weight[1] *= slope
    bias[1] = slope * bias[1] + shift
    scaled_head = {"score_head.weight": weight, "score_head.bias": bias}
    return Artefact(model.config, model.weights | scaled_head)
