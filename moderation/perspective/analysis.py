"""A prediction as Perspective's attribute scores."""

from collections.abc import Mapping, Sequence
from typing import Any

from moderation.perspective.errors import Invalid, unsupported_languages
from spans_model.spans import to_utf16

# Each attribute's kind of span. The model has no notion of severity, so none for SEVERE_TOXICITY.
ATTRIBUTES = {
    "TOXICITY": None,
    "INSULT": "insult",
    "PROFANITY": "profanity",
    "THREAT": "threat",
    "IDENTITY_ATTACK": "identity_attack",
}
SCORE_TYPES = ("PROBABILITY", "SCORE_TYPE_UNSPECIFIED")
# The code for a language that could not be determined.
UNDETERMINED = "und"

Json = Mapping[str, Any]


def analyse(request: Json, result: Json, model_languages: Sequence[str]) -> dict[str, Any]:
    scores = {}
    for name, parameters in request["requestedAttributes"].items():
        if refusal := _why_not(name, request, result, model_languages):
            if request["dropUnsupportedAttributes"]:
                continue
            raise refusal
        if parameters and parameters["scoreType"] not in SCORE_TYPES:
            raise Invalid(
                f"Requested score type {parameters['scoreType']} "
                f"is not supported by attribute {name}"
            )
        kind = ATTRIBUTES[name]
        value = result["kinds"].get(kind, 0.0) if kind else result["score"]
        if not parameters or value >= parameters["scoreThreshold"]:
            spans = [span for span in result["spans"] if kind in (None, span["kind"])]
            spans = spans if request["spanAnnotations"] else []
            scores[name] = _attribute_score(request["comment"], value, spans)

    is_known = result["readable"] and len(model_languages) == 1
    languages = request["languages"] or (model_languages if is_known else [UNDETERMINED])
    reply = {"attributeScores": scores, "languages": languages}
    return reply | ({"clientToken": request["clientToken"]} if request["clientToken"] else {})


def unknown_attribute(name: str) -> Invalid | None:
    return None if name in ATTRIBUTES else Invalid(f"Unknown requested attribute: {name}")


def _why_not(name: str, request: Json, result: Json, known: Sequence[str]) -> Invalid | None:
    if refusal := unknown_attribute(name):
        return refusal
    if others := [code for code in request["languages"] if code.split("-")[0].lower() not in known]:
        return unsupported_languages(name, others, "requestedLanguages")
    # Whatever language the caller names, the score of a text with no span would be a placeholder.
    if not (result["readable"] or (request["languages"] and result["spans"])):
        return unsupported_languages(name, [UNDETERMINED], "detectedLanguages")
    # A text with no token to read scores 0 and has no kinds.
    if ATTRIBUTES[name] and result["score"] and not result["kinds"]:
        return Invalid(f"The live model gives no score for {name}.")
    return None


def _attribute_score(text: str, value: float, spans: Sequence[Json]) -> Json:
    units = to_utf16(text)
    return {
        "summaryScore": _score(value),
        "spanScores": [
            {"begin": units(s["start"]), "end": units(s["end"]), "score": _score(s["score"])}
            for s in spans or [{"start": 0, "end": len(text), "score": value}]
        ],
    }


def _score(value: float) -> Json:
    return {"value": value, "type": "PROBABILITY"}
