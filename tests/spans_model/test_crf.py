from itertools import product

import numpy as np
import pytest
import torch
from torchcrf import CRF

from spans_model.crf import Marginals


@pytest.mark.parametrize("seed", range(5))
def test_marginals_equal_pytorch_crf_summed_over_every_tagging(seed):
    torch.manual_seed(seed)
    crf = CRF(2, batch_first=True).requires_grad_(False)
    for parameter in crf.parameters():
        parameter.normal_(0, 2)
    emissions, lengths = 3 * torch.randn(4, 6, 2), [6, 1, 3, 5]
    weights = {f"crf.{name}": value.numpy() for name, value in crf.named_parameters()}

    found = Marginals(weights)(emissions.numpy(), np.array(lengths))

    for row, length in enumerate(lengths):
        taggings = torch.tensor(list(product((0, 1), repeat=length)))
        repeated = emissions[row, :length].expand(len(taggings), -1, -1)
        mask = torch.ones_like(taggings, dtype=torch.bool)
        expected = crf(repeated, taggings, mask, reduction="none").exp() @ taggings.float()
        np.testing.assert_allclose(found[row, :length, 1], expected, atol=1e-5)
