from itertools import product

import numpy as np
import pytest
import torch
from torchcrf import CRF

from spans_model.crf import Chain

LENGTHS = [6, 1, 3, 5]


def random_chain(seed, tags):
    torch.manual_seed(seed)
    crf = CRF(tags, batch_first=True).requires_grad_(False)
    for parameter in crf.parameters():
        parameter.normal_(0, 2)
    weights = {f"crf.{name}": value.numpy() for name, value in crf.named_parameters()}
    return crf, Chain(weights), 3 * torch.randn(4, 6, tags)


@pytest.mark.parametrize("tags", [2, 3, 4])
@pytest.mark.parametrize("seed", range(5))
def test_viterbi_equals_pytorch_crf(seed, tags):
    crf, chain, emissions = random_chain(seed, tags)
    found = chain.viterbi(emissions.numpy(), np.array(LENGTHS))
    expected = crf.decode(emissions, torch.arange(6) < torch.tensor(LENGTHS)[:, None])
    assert [row[:length].tolist() for row, length in zip(found, LENGTHS, strict=True)] == expected


@pytest.mark.parametrize("tags", [2, 3])
@pytest.mark.parametrize("seed", range(5))
def test_marginals_equal_pytorch_crf_summed_over_every_tagging(seed, tags):
    crf, chain, emissions = random_chain(seed, tags)

    found = chain.marginals(emissions.numpy(), np.array(LENGTHS))

    for row, length in enumerate(LENGTHS):
        taggings = torch.tensor(list(product(range(tags), repeat=length)))
        repeated = emissions[row, :length].expand(len(taggings), -1, -1)
        mask = torch.ones_like(taggings, dtype=torch.bool)
        expected = crf(repeated, taggings, mask, reduction="none").exp() @ (taggings == 1).float()
        np.testing.assert_allclose(found[row, :length, 1], expected, atol=1e-5)
