"""Checks the packaged jar against the real PyTorch, torchvision and ONNX Runtime, in both directions."""

import argparse
import copy
import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy
import onnx
import onnxruntime
import torch
import torchvision
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch_networks import FAULTS, CifarResNet, Faulty, Mixture, Transformer

sys.path.insert(0, "models/python")
from maml4j_torch import ExportError, export  # noqa: E402

JAR = str(Path("maml.jar").resolve())
DATA = "--dataset glyphs --channels 3 --image-size 32 --queries 2"
QUICK = "--valid-tasks 0 --test-tasks 2 --workers 1"
SMALL = "--model resnet20 --width 4"
# PyTorch's seed, tracer and choice of attention are global, so only Java runs beside other work.
PYTHON = threading.Lock()


def maml(folder: Path, words: str, status: int = 0) -> tuple[dict, str]:
    """Returns a command's JSON and its standard error."""
    PYTHON.release()
    command = ["java", "-jar", JAR, *words.split(), "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    PYTHON.acquire()
    assert done.returncode == status, f"{words}\n{done.stderr}"
    return json.loads(done.stdout or "{}"), done.stderr


def weights(folder: Path, result: dict) -> dict[str, Tensor]:
    return load_file(folder / result["dir"] / "checkpoints" / "last.safetensors")


def tasks(folder: Path, options: str) -> list[dict[str, Tensor]]:
    maml(folder, f"episodes {DATA} {options} --count 2 --out tasks.safetensors")
    both = load_file(folder / "tasks.safetensors")
    return [{name: values[i] for name, values in both.items()} for i in range(2)]


def seasoned(module: nn.Module) -> nn.Module:
    """Gives the norms statistics and scales that differ from those of a new module."""
    for norm in module.modules():
        if isinstance(norm, (nn.BatchNorm1d, nn.BatchNorm2d)):
            norm.running_mean.normal_(0, 0.1)
            norm.running_var.uniform_(0.5, 1.5)
            if norm.affine:
                norm.weight.data.uniform_(0.5, 1)
                norm.bias.data.normal_(0, 0.1)
    return module.eval()


def prototype_loss(body: Callable[[Tensor], Tensor], task: dict[str, Tensor]) -> float:
    with torch.no_grad():
        support, queries = body(task["support_x"].clone()), body(task["query_x"].clone())
    means = torch.stack([support[task["support_y"] == way].mean(0) for way in range(5)])
    return float(functional.cross_entropy(-(queries[:, None] - means).square().sum(-1), task["query_y"]))


def require_same_test(folder: Path, options: str, body: Callable[[Tensor], Tensor]) -> dict:
    result, _ = maml(folder, f"{DATA} {QUICK} {options} --algorithm protonet --iterations 0")
    expected = numpy.mean([prototype_loss(body, task) for task in tasks(folder, "--split test")])
    assert abs(expected - numpy.log(5)) > 1e-2, "the features are too alike to show a fault"
    assert abs(result["test"]["loss"] - expected) < 1e-4 * max(expected, 1), (options, result["test"], expected)
    return result


def scattered(state: dict[str, Tensor]) -> dict[str, Tensor]:
    """Returns equal tensors that share one storage, with gaps and their axes in reverse order."""
    real = {name: value for name, value in state.items() if value.is_floating_point()}
    storage = torch.zeros(1 + 2 * sum(value.numel() for value in real.values()))
    views, start = {}, 1
    for name, value in real.items():
        own = storage[start : start + 2 * value.numel() : 2].view(value.shape[::-1])
        views[name] = own.permute(*reversed(range(value.dim()))).copy_(value)
        start += 2 * value.numel()
    return views


def check_checkpoint(kind: str, folder: Path) -> None:
    """Whatever the wrapping, the weights come in and go out again as they were."""
    module = seasoned(CifarResNet(4, 5)).to({"half": torch.half, "bfloat16": torch.bfloat16}.get(kind, torch.float))
    state = module.state_dict()
    optimizer = torch.optim.SGD(module.parameters(), lr=0, momentum=0.9)
    module(torch.rand(2, 3, 8, 8).to(module.conv1.weight.dtype)).sum().backward()
    optimizer.step()
    lightning = {
        "state_dict": {f"model._orig_mod.{name}": value for name, value in state.items()},
        "ema": {name: value + 1 for name, value in state.items()},
        "optimizer": optimizer.state_dict(),
        "others": [argparse.Namespace(path=Path("a")), {1, 2}, numpy.arange(3), {(1, 2): 10**30}, "x" * 5000],
    }
    content = {
        "half": {"net": nn.DataParallel(module).state_dict()},
        "bfloat16": module.state_dict(keep_vars=True),
        "strided": scattered(state),
        "legacy strided": {"model": scattered(state)},
        "wrapped": lightning,
        "legacy module": module,
    }[kind]
    protocol = 4 if kind == "wrapped" else 2
    torch.save(
        content, folder / "in.tar", pickle_protocol=protocol, _use_new_zipfile_serialization="legacy" not in kind
    )
    result, log = maml(folder, f"{DATA} {QUICK} {SMALL} --init in.tar --iterations 0 --test-tasks 0")
    assert "loaded 59 parameters and 38 running statistics" in log, log
    maml(folder, f"export {result['dir']} --out out.pt")
    back = torch.load(folder / "out.pt", weights_only=True)
    assert back.keys() == state.keys(), kind
    assert all(torch.equal(back[name].float(), value.float()) for name, value in state.items()), kind
    CifarResNet(4, 5).load_state_dict(back, strict=True)


def check_torchvision(name: str, folder: Path) -> None:
    module = seasoned(getattr(torchvision.models, name)())
    for _ in range(20):
        module.train()(torch.rand(8, 3, 32, 32).round())
    torch.save(module.eval().state_dict(), folder / "in.pth")
    module.fc = nn.Identity()
    result = require_same_test(folder, f"--model {name} --init in.pth", module)
    maml(folder, f"export {result['dir']} --out out.pt")
    module.load_state_dict(torch.load(folder / "out.pt", weights_only=True), strict=True)


def check_meta_gradient(folder: Path) -> None:
    """One step of SGD at the rate 1 moves the weights by the meta-gradient."""
    model = nn.ModuleDict({"body": Transformer(), "head": nn.Linear(32, 5)}).double()
    export(model["body"], model["head"], torch.rand(1, 3, 32, 32), folder / "Mine.pt")
    rates = "--fast-lr 0.1 --adaptation-steps 2 --optimizer sgd --meta-lr 1 --meta-batch-size 2"
    result, _ = maml(folder, f"{DATA} {QUICK} {rates} --model Mine.pt --precision fp64 --iterations 1")
    whole = nn.Sequential(*model.values())
    start = dict(whole.named_parameters())

    def loss(at: dict[str, Tensor], task: dict[str, Tensor], part: str) -> Tensor:
        pixels = (task[f"{part}_x"].double() * 255).round() / 255
        return functional.cross_entropy(torch.func.functional_call(whole, at, pixels), task[f"{part}_y"])

    for task in tasks(folder, "--split train"):
        with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
            at = start
            for _ in range(2):
                gradient = torch.autograd.grad(loss(at, task, "support"), list(at.values()), create_graph=True)
                at = {name: value - 0.1 * g for (name, value), g in zip(at.items(), gradient, strict=True)}
            (loss(at, task, "query") / 2).backward()
    maml(folder, f"export {result['dir']} --out out.pt")
    trained = torch.load(folder / "out.pt", weights_only=True)
    found = torch.cat([(value - trained[name]).flatten() for name, value in model.named_parameters()])
    expected = torch.cat([value.grad.flatten() for value in model.parameters()])
    error = float((found - expected).abs().max() / expected.abs().max())
    print(f"The meta-gradient of a transformer is off by {error:.1e} of its largest value.")
    assert error < 1e-5, error


def check_repeats(kind: str, folder: Path) -> None:
    """Dropout and norms inside a module leave the bits alone, and the module loads what comes back."""
    body, size = (Transformer(dropout=0.1), 32) if kind == "transformer" else (Mixture(), 8)
    model = nn.ModuleDict({"body": body, "head": nn.Linear(size, 5)})
    export(model["body"], model["head"], torch.rand(1, 3, 32, 32), folder / "mine.pt")
    train = f"{DATA} {QUICK} --model mine.pt --meta-batch-size 4 --micro-batch 1 --intra-op-threads 1"
    train += " --norm running" if kind == "mixture" else ""
    whole, _ = maml(folder, f"{train} --iterations 4")
    maml(folder, f"{train} --iterations 2 --runs-dir halves")
    halves, _ = maml(folder, f"{train} --iterations 4 --runs-dir halves --workers 3")
    expected, found = weights(folder, whole), weights(folder, halves)
    assert halves["steps_trained"] == 2 and all(torch.equal(found[name], expected[name]) for name in expected)
    maml(folder, f"export {whole['dir']} --out out.pt")
    before = copy.deepcopy(model.state_dict())
    model.load_state_dict(torch.load(folder / "out.pt", weights_only=True), strict=True)
    changed = {name for name, value in model.state_dict().items() if not torch.equal(value, before[name])}
    assert {"head.weight", "body.token" if kind == "transformer" else "body.stem.1.running_var"} <= changed


def check_pretrained_module(folder: Path) -> None:
    body = seasoned(Mixture())
    body.last[1].weight.data *= 30
    export(body, None, torch.rand(1, 3, 32, 32), folder / "mine.pt")
    require_same_test(folder, "--model mine.pt", body)
    _, log = maml(folder, "--dataset glyphs --model mine.pt", status=2)
    assert "exported for examples of the shape (3, 32, 32)" in log, log


def check_refusals(folder: Path) -> None:
    for fault in FAULTS:
        body = nn.Sequential(nn.Linear(4, 4), Faulty(fault))
        try:
            export(body, nn.Linear(4, 2), torch.rand(2, 4), folder / "faulty.pt")
        except ExportError as error:
            assert fault in str(error) and str(error).startswith("body.1"), error
        else:
            raise AssertionError(f"not refused: {fault}")
    assert not (folder / "faulty.pt").exists()


def check_onnx(options: str, folder: Path) -> None:
    torch.save(seasoned(CifarResNet(4, 10)).state_dict(), folder / "in.pt")
    prepared = "--pixel-mean 0.1,0.2,0.3 --pixel-std 0.5,0.6,0.7"
    result, _ = maml(folder, f"{DATA} {QUICK} {prepared} --test-tasks 0 --meta-batch-size 2 --iterations 3 {options}")
    names = ["zebra", 'say "é"', "ant"]
    pixels = numpy.random.default_rng(0).integers(0, 256, (18, 4, 4, 3), numpy.uint8).repeat(8, 1).repeat(8, 2)
    for i, image in enumerate(pixels):
        place = folder / (f"support/{names[i % 3]}" if i < 6 else "queries")
        place.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(place / f"{i:02}.png")
    answers, _ = maml(folder, f"predict {result['dir']} --support support queries --export out.onnx")
    onnx.checker.check_model(folder / "out.onnx", full_check=True)
    session = onnxruntime.InferenceSession(folder / "out.onnx")
    classes = json.loads(session.get_modelmeta().custom_metadata_map["classes"])
    (found,) = session.run(None, {"pixels": pixels[6:].transpose(0, 3, 1, 2).astype(numpy.float32) / 255})
    rows = answers["predictions"] if isinstance(answers, dict) else answers
    assert [classes[i] for i in found.argmax(1)] == [row["label"] for row in rows], options
    error = numpy.abs(found.max(1) - [row["probability"] for row in rows]).max()
    print(f"ONNX Runtime is off by {error:.1e}, at probabilities from {found.max(1).min():.2f}: {options}")
    assert error < 1e-5 and found.max(1).std() > 1e-4, (options, error, found)


CHECKS: list[Callable[[Path], None]] = [
    check_refusals,
    check_pretrained_module,
    check_meta_gradient,
    *(partial(check_repeats, kind) for kind in ("transformer", "mixture")),
    *(
        partial(check_checkpoint, kind)
        for kind in ("half", "bfloat16", "strided", "legacy strided", "wrapped", "legacy module")
    ),
    *(partial(check_torchvision, name) for name in ("resnet18", "resnet50")),
    *(
        partial(check_onnx, options)
        for options in (
            f"{SMALL} --init in.pt --freeze conv1.*,bn1.*,layer* --fast-lr 1",
            "--model cnn4 --width 8 --algorithm maml++",
            "--model resnet12 --width 4 --flatten --dropblock 2 --algorithm protonet --norm inductive",
            "--model resnet18 --width 4 --algorithm pretrain",
            "--model omniglot-fc --width 8 --algorithm anil",
        )
    ),
]


def attempt(check: Callable[[Path], None]) -> None:
    with tempfile.TemporaryDirectory() as scratch, PYTHON:
        torch.manual_seed(0)
        check(Path(scratch))


if __name__ == "__main__":
    torch.set_num_threads(1)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(attempt, CHECKS))
    print(f"{len(CHECKS)} checks passed.")
