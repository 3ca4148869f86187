import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command, get_commands

from moderation.cli import USAGE


@pytest.fixture
def run(tmp_path):
    def run(command, content, *arguments):
        (file := tmp_path / "comments.csv").write_text(content, encoding="utf-8")
        call_command(command, file, *arguments, stdout=(out := StringIO()), stderr=StringIO())
        return out.getvalue()

    return run


def test_predict_prints_a_line_per_row(run, tagger):
    lines = run("predict", "id,text\n1,You absolute idiot.\n2,\n3,NA\n").splitlines()
    texts = ["You absolute idiot.", "", "NA"]
    assert [json.loads(line) for line in lines] == [
        {"text": text, **prediction.as_dict()}
        for text, prediction in zip(texts, tagger.predict(texts), strict=True)
    ]


def test_evaluate_reports_what_the_labels_allow(run):
    content = (
        "spans,text,toxic\n"
        '"[13, 14, 15, 16, 17]",You absolute idiot.,1\n'
        "[],Thank you very much.,0\n"
        "[0],Good morning.,\n"
    )
    figures = json.loads(run("evaluate", content))
    assert (figures["f1"], figures["f1_toxic"], figures["auc"]) == (0.6667, 0.5, 1)
    assert (figures["precision"], figures["recall"]) == (0.6667, 0.6667)
    assert figures["f1_by_span_length"]["1-9"] == {"comments": 2, "f1": 0.5}
    assert figures["worst_errors"] == [
        {"line": 4, "text": "Good morning.", "predicted": [], "gold": ["G"]}
    ]
    assert "clean_highlighted" not in figures


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("predict", ""), "empty"),
        (("predict", "id,blurb\n1,hi\n"), "id, blurb.*--text-column"),
        (("predict", "id,text\n1,a,b\n"), "not scored: 1"),
        (("predict", "text\nhi\n", "--model", "quick"), "no model 'quick'"),
        (("evaluate", "text\nhi\n"), "no labels"),
        (("evaluate", "spans,text\n[2],hi\n"), "Line 2: spans must be"),
    ],
)
def test_errors_name_the_cause(run, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(*arguments)


def test_train_names_a_missing_recipe_or_file(tmp_path):
    with pytest.raises(CommandError, match="no recipe 'quick'"):
        call_command("train", "quick", "--data", tmp_path)
    with pytest.raises(CommandError, match=r"tsd_test\.csv is missing"):
        call_command("train", "fast", "--data", tmp_path)


def test_the_usage_lists_every_command_that_is_for_people():
    own = {name for name, app in get_commands().items() if app in ("moderation", "workers")}
    listed = {line.split()[0] for line in USAGE.splitlines() if line.startswith("  ")}
    assert listed == own - {"perform_run", "scorer"}
