"""Loads maml.jar's exports strictly into PyTorch modules with learn2learn's structure, and compares the logits."""

import json
import subprocess
import tempfile
from collections import OrderedDict
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

WAYS = 5


class SpatialMean(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x.mean((2, 3))


def named(**parts: nn.Module) -> nn.Sequential:
    return nn.Sequential(OrderedDict(parts))


def convolutions(width: int, pooled: bool) -> list[nn.Module]:
    return [
        named(
            conv=nn.Conv2d(inputs, width, 3, stride=1 if pooled else 2, padding=1),
            normalize=nn.BatchNorm2d(width),
            relu=nn.ReLU(),
            pool=nn.MaxPool2d(2) if pooled else nn.Identity(),
        )
        for inputs in (1, width, width, width)
    ]


def omniglot_fc() -> nn.Module:
    sizes = [28 * 28, 256, 128, 64, 64]
    blocks = [
        named(linear=nn.Linear(a, b), normalize=nn.BatchNorm1d(b, eps=1e-3, track_running_stats=False), relu=nn.ReLU())
        for a, b in zip(sizes, sizes[1:])
    ]
    return named(features=nn.Sequential(nn.Flatten(), nn.Sequential(*blocks)), classifier=nn.Linear(64, WAYS))


class OmniglotCnn(nn.Module):
    """Lists its body twice, as base and as features.1."""

    def __init__(self) -> None:
        super().__init__()
        self.base = nn.Sequential(*convolutions(64, pooled=False))
        self.features = nn.Sequential(nn.Identity(), self.base, SpatialMean())
        self.classifier = nn.Linear(64, WAYS)

    def forward(self, x: Tensor) -> Tensor:
        return self.classifier(self.features(x))


def cnn4() -> nn.Module:
    return named(features=nn.Sequential(*convolutions(32, pooled=True), nn.Flatten()), classifier=nn.Linear(32, WAYS))


def main() -> None:
    jar = Path(__file__).resolve().parents[1] / "target" / "benchmarks.jar"
    modules = {"omniglot-fc": omniglot_fc(), "omniglot-cnn": OmniglotCnn(), "cnn4": cnn4()}
    with tempfile.TemporaryDirectory() as folder:
        command = ["java", "-cp", str(jar), "org.maml4j.benchmarks.Exported", folder, *modules]
        lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
        queries = load_file(f"{folder}/task.safetensors")["query_x"][0]
        for (name, module), line in zip(modules.items(), lines, strict=True):
            module.load_state_dict(load_file(f"{folder}/{name}.safetensors"), strict=True)
            logits = module.train()(queries).flatten()
            error = (logits - torch.tensor(json.loads(line))).abs().max() / logits.abs().max()
            print(f"{name}: the logits differ by {error:.1e} of the largest")
            assert error < 1e-5


if __name__ == "__main__":
    main()
