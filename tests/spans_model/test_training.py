import numpy as np
import pytest
import torch

from spans_model import Span, schemes
from spans_model.artefact import Artefact
from spans_model.config import DecodingConfig, NetworkConfig, TextConfig
from spans_model.decoding import Reading, decode
from spans_model.network import Network
from spans_model.text.windows import Windower
from spans_model.training import trainer
from spans_model.training.contrasts import fill_in_written, write_contrasts, write_rehearsal
from spans_model.training.examples import Example, build_targets
from spans_model.training.group_swaps import swap_in_groups
from spans_model.training.pretraining import Pretraining, pretrain
from spans_model.training.self_training import SelfTraining, label_silver
from spans_model.training.tagging import train_tagger

EXAMPLES = [Example(f"You are a moron, number {n}.", ((Span(0, 3),),), True) for n in range(12)]
SCHEDULE = trainer.Schedule(learning_rate=1e-3, batch_tokens=40)


@pytest.fixture(scope="module")
def model():
    return Artefact.read("fast")


@pytest.mark.parametrize(("scheme", "tags"), [("IO", "OIIOI"), ("BIO", "OBIOB"), ("BIOS", "OBIOS")])
def test_tagging_schemes(scheme, tags):
    found = schemes.tag([False, True, True, False, True], scheme)
    assert "".join(schemes.TAGS[scheme][tag][0].upper() for tag in found) == tags


@pytest.mark.parametrize(("gap", "spans"), [(" ... ", 1), (" .... ", 2), (" a ", 2)])
def test_the_paper_joins_spans_across_five_non_letters(model, gap, spans):
    text = f"fool{gap}liar"
    windower = Windower(model.config.base.fetch(), TextConfig())
    [window] = windower.split([windower.plain(text)])
    tags = np.zeros(len(window.ids) - 2)
    tags[[0, -1]] = 1
    reading = Reading(window, 1, tags, None, tags)
    assert len(decode(text, [reading], DecodingConfig(viterbi=True, merge_gap=5))) == spans


def test_each_opinion_is_a_share_of_the_target(model):
    idiot = (Span(4, 9, "insult"),)
    [target] = build_targets([Example("You idiot", (idiot, idiot, idiot, ()))], model.config)
    assert target.taggings == {(0, 0, 1, 0): 0.75, (0, 0, 0, 0): 0.25}


def test_calm_windows_of_a_toxic_comment_are_not_called_toxic(model):
    example = Example("idiot " + "cat " * 30, ((Span(0, 5),),), toxic=True)
    targets = build_targets([example], model.configured(text=TextConfig(16)).config)
    assert [target.toxic for target in targets] == [True, None, None]


def test_groups_are_swapped_into_clean_sentences_only():
    examples = [Example("Hi. Some people sing.", ((),), False), Example("Vile people.", (), True)]
    [swapped] = swap_in_groups(examples, count=5, seed=0)
    assert swapped.text.startswith("Some ")
    assert swapped.text.endswith(" sing.")
    assert swapped.text != "Some people sing."


@pytest.mark.parametrize("write", [write_contrasts, fill_in_written, write_rehearsal])
def test_contrasts_are_finished_sentences_with_spans_on_words(write):
    examples = write(5_000, seed=0)
    assert 0.4 < sum(example.toxic for example in examples) / len(examples) < 0.6
    for example in examples:
        assert not set(example.text) & set("{}[]|")
        for span in example.labellings[0]:
            words = example.text[span.start : span.end]
            assert span.kind and words == words.strip() != ""


def test_silver_needs_a_toxic_label_or_a_high_score(tagger):
    pool = [Example("Hello."), Example("You idiot."), Example("Hm.", toxic=True), Example("Moron!")]
    silver = label_silver(tagger, pool, SelfTraining(comments=2))
    assert [example.text for example in silver] == ["You idiot.", "Hm."]
    assert [(span.start, span.end) for span in silver[0].labellings[0]] == [(4, 9)]


def test_pretraining_lowers_its_loss_and_changes_only_the_encoder(model):
    network, losses = Network.from_artefact(model), []
    texts = [example.text for example in EXAMPLES]
    pretrain(network, texts, Pretraining(12, 12, 2e-3), 0, lambda *step: losses.append(step[2]))
    weights = network.to_artefact().weights
    changed = {n for n, values in weights.items() if not np.array_equal(values, model.weights[n])}
    assert {name.partition(".")[0] for name in changed} == {"encoder"}
    assert losses[-1] < losses[0] / 2


def test_without_a_crf_no_transition_is_learned(model):
    network = Network(model.configured(network=NetworkConfig(adapter_rank=2, crf=False)).config)
    train_tagger(network, EXAMPLES, SCHEDULE, lambda *_: None)
    assert not network.to_artefact().weights["crf.transitions"].any()


def test_a_resumed_run_ends_where_an_unbroken_one_does(model, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)

    def run(on_progress, checkpoint):
        network = Network.from_artefact(model)
        train_tagger(network, EXAMPLES, SCHEDULE, on_progress, checkpoint)
        return network.to_artefact().weights

    def interrupt(step, steps, loss):
        if step == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(interrupt, tmp_path / "checkpoint.pt")
    steps_taken = []
    resumed = run(lambda step, *_: steps_taken.append(step), tmp_path / "checkpoint.pt")
    unbroken = run(lambda *_: None, None)

    assert steps_taken[0] == 3
    assert not np.array_equal(unbroken["tag_head.weight"], model.weights["tag_head.weight"])
    torch.testing.assert_close(resumed, unbroken)
