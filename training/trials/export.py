"""Write a network as the two ONNX graphs that extraction runs, with 8-bit weights."""

import gzip
import logging
import tempfile
import warnings
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from training.trials.examples import Example
from training.trials.network import Network

_LINKER_OUTPUTS = ["bonds", "groups", "spans", "definition", "traits", "aliases", "names"]


class _OneAbstract(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.reader = network.reader

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(output[0] for output in self.reader(*(values[None] for values in inputs)))


class _FlatLinker(nn.Module):
    def __init__(self, network: Network, names: list[str]) -> None:
        super().__init__()
        self.linker, self.names = network.linker, names

    def forward(self, states: Tensor, vectors: Tensor, *inputs: Tensor) -> tuple[Tensor, ...]:
        scores = self.linker(states, vectors, dict(zip(self.names, inputs, strict=True)))
        return tuple(scores[name] for name in _LINKER_OUTPUTS)


def export(network: Network, sample: Example, folder: Path, number: int) -> None:
    tokens = {name: torch.from_numpy(array) for name, array in vars(sample.features).items()}
    assert sample.links
    links = {name: torch.from_numpy(a) for name, a in sample.links.lesson(sample.links.labelled_mentions)[0].items()}
    reader = _OneAbstract(network).eval()
    _write(reader, tokens, ["states", "tags", "trial"], folder / f"trial_reader_{number}.onnx.gz")
    inputs = {"states": reader(*tokens.values())[0].detach(), "vectors": tokens["vectors"], **links}
    _write(_FlatLinker(network, list(links)).eval(), inputs, _LINKER_OUTPUTS, folder / f"trial_linker_{number}.onnx.gz")


def _write(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    fixed_last = {"vectors", "states", "lexical", "categories"}
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(values.ndim - (values.ndim == 3 or name in fixed_last))}
        for name, values in inputs.items()
    }
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact, small = Path(folder, "exact.onnx"), Path(folder, "small.onnx")
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            exact,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            dynamo=False,
        )
        # 7 bits of range, since 8-bit products saturate on processors without VNNI and would give other results there.
        quantize_dynamic(
            exact, small, ["LSTM", "MatMul", "Gather"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )
        path.write_bytes(gzip.compress(small.read_bytes(), mtime=0))
    logging.disable(logging.NOTSET)
