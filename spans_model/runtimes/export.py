"""`python -m spans_model.runtimes.export MODEL GRAPH` writes a model's int8 ONNX graph."""

import sys
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic

from spans_model.artefact import Artefact
from spans_model.network import Network


def export(artefact: Artefact, graph: Path) -> None:
    network = Network.from_artefact(artefact).for_inference()
    tokens = torch.export.Dim("tokens", min=2, max=artefact.config.text.window_tokens)
    program = torch.onnx.export(
        network,
        (torch.full((1, 8), 100),),
        input_names=["ids"],
        dynamic_shapes={"ids": {1: tokens}},
    )
    assert program is not None
    model = program.model_proto
    if network.bilstm:
        # The exporter records the example's length as the fixed length of an LSTM's output.
        del model.graph.value_info[:]
        for output in model.graph.output:
            output.type.tensor_type.ClearField("shape")
    quantize_dynamic(
        model,
        graph,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
    )


if __name__ == "__main__":
    export(Artefact.read(sys.argv[1]), Path(sys.argv[2]))
