"""Prints what PyTorch computes for PyTorchValues.java: python pytorch_values.py > pytorch.properties"""

import math
from collections.abc import Callable

import torch
from torch.nn import functional, utils
from torch.optim import SGD, Adam, AdamW, Optimizer

torch.set_default_dtype(torch.float64)


def show(name: str, values: torch.Tensor) -> None:
    print(f"{name}={' '.join(map(repr, values.flatten().tolist()))}")


def descend(name: str, make: Callable[[list[torch.Tensor]], Optimizer], value: float = 0, norm: float = 0) -> None:
    """Takes 20 steps on the squared error of (a, b) * x, with other x and targets at each."""
    weights = [torch.tensor(w, requires_grad=True) for w in ([0.5, -1.0], [2.0, 0.0, -0.25])]
    optimizer = make(weights)
    for step in range(20):
        x = torch.tensor([1 + math.cos(3 * step + i) for i in range(5)])
        y = torch.tensor([math.sin(step + 2 * i) for i in range(5)])
        optimizer.zero_grad()
        functional.mse_loss(torch.cat(weights) * x, y).backward()
        if value:
            utils.clip_grad_value_(weights, value)
        if norm:
            utils.clip_grad_norm_(weights, norm)
        optimizer.step()
    show(name, torch.cat(weights))


def cross_entropy(name: str, smoothing: float) -> None:
    """Prints the loss, followed by its gradient with respect to the logits."""
    logits = torch.tensor([[0.5, -1.0, 2.0], [0.0, 30.0, -0.25]], requires_grad=True)
    loss = functional.cross_entropy(logits, torch.tensor([2, 0]), label_smoothing=smoothing)
    loss.backward()
    show(name, torch.cat([loss.reshape(1), logits.grad.flatten()]))


def composed() -> None:
    """Prints the query outputs of LayersTest's network after two steps, and its meta-gradient."""

    def wave(phase: float, *shape: int) -> torch.Tensor:
        return torch.arange(math.prod(shape)).double().square().mul(0.37).add(phase).sin().view(shape)

    def network(w: list[torch.Tensor], x: torch.Tensor) -> torch.Tensor:
        x = functional.conv2d(x, w[0], w[1], stride=2, padding=2)
        inner = functional.batch_norm(functional.conv2d(x, w[2], padding=1), None, None, w[3], w[4], True, eps=0.01)
        x = functional.max_pool2d(functional.leaky_relu(inner, 0.2) + x, 2)
        x = functional.relu(x) + functional.conv2d(x, w[5], w[6])
        return functional.linear(x.mean([2, 3]), w[7], w[8])

    shapes = [(2, 1, 5, 5), (2,), (2, 2, 3, 3), (2,), (2,), (2, 2, 1, 1), (2,), (3, 2), (3,)]
    start = [wave(i, *shape).mul(0.5).requires_grad_() for i, shape in enumerate(shapes)]
    w = start
    for _ in range(2):
        loss = functional.cross_entropy(network(w, wave(10, 3, 1, 9, 8)), torch.tensor([0, 1, 2]))
        w = [p - 0.1 * g for p, g in zip(w, torch.autograd.grad(loss, w, create_graph=True), strict=True)]
    outputs = network(w, wave(11, 2, 1, 9, 8))
    gradient = torch.autograd.grad(functional.cross_entropy(outputs, torch.tensor([2, 0])), start)
    show("composed-outputs", outputs)
    show("composed-meta-gradient", torch.cat([g.flatten() for g in gradient]))


Weights = dict[str, torch.Tensor]


def waves(phase: int, *shape: int) -> torch.Tensor:
    return torch.tensor([math.sin(phase + 0.7 * i * i) for i in range(math.prod(shape))]).reshape(shape)


def body(w: Weights, x: torch.Tensor) -> torch.Tensor:
    return torch.tanh(functional.linear(x, w["body"])) * (1 + w.get("context", 0))


def forward(w: Weights, x: torch.Tensor) -> torch.Tensor:
    return functional.linear(body(w, x), w["head.weight"], w["head.bias"])


def variant(name: str, ways: int = 3) -> None:
    """Prints the query logits and the meta-gradient of a variant of MAML, after two steps with momentum."""
    theta = {"body": waves(0, 4, 2), "head.weight": waves(1, 3, 4), "head.bias": waves(2, 3)}
    if name == "proto-maml":
        theta = {"body": theta["body"]}
    w = {key: value.requires_grad_().clone() for key, value in theta.items()}
    x, queries, labels = waves(3, 2 * ways, 2), waves(4, 2 * ways, 2), torch.arange(2 * ways) % ways
    if name == "proto-maml":
        means = torch.stack([body(theta, x)[labels == way].mean(0) for way in range(ways)])
        w |= {"head.weight": 2 * means, "head.bias": -means.square().sum(1)}
    elif name == "cavia":
        w["context"] = torch.zeros(4, requires_grad=True)
    adapted = ["context"] if name == "cavia" else list(w)
    velocity = dict.fromkeys(adapted, 0)
    for _ in range(2):
        loss = functional.cross_entropy(forward(w, x), labels)
        gradient = torch.autograd.grad(loss, [w[key] for key in adapted], create_graph=True)
        if name == "clipped":
            norm = torch.cat([g.flatten() for g in gradient]).norm()
            assert norm > 0.1
            gradient = [g * 0.1 / norm for g in gradient]
        for key, g in zip(adapted, gradient, strict=True):
            velocity[key] = 0.9 * velocity[key] + g
            w[key] = w[key] - 0.5 * velocity[key]
    logits = forward(w, queries)
    meta = torch.autograd.grad(functional.cross_entropy(logits, labels), list(theta.values()))
    show(f"{name}-{ways}-logits", logits)
    show(f"{name}-{ways}-gradient", torch.cat([g.flatten() for g in meta]))


print(f"# Written by pytorch_values.py with PyTorch {torch.__version__}.")
descend("sgd", lambda w: SGD(w, 0.1))
descend("sgd-momentum", lambda w: SGD(w, 0.1, momentum=0.9))
descend("sgd-decay", lambda w: SGD(w, 0.1, weight_decay=0.2))
descend("sgd-momentum-decay", lambda w: SGD(w, 0.1, momentum=0.9, weight_decay=0.2))
descend("adam", lambda w: Adam(w, 0.1))
descend("adam-tuned", lambda w: Adam(w, 0.1, betas=(0.0, 0.9), eps=0.01, weight_decay=0.2))
descend("adamw", lambda w: AdamW(w, 0.1, weight_decay=0.2))
descend("clip-value", lambda w: SGD(w, 0.1), value=0.5)
descend("clip-norm", lambda w: SGD(w, 0.1), norm=0.8)
descend("clip-both", lambda w: SGD(w, 0.1), value=0.5, norm=0.8)
cross_entropy("cross-entropy", 0.0)
cross_entropy("cross-entropy-smoothed", 0.1)
composed()
variant("cavia")
variant("clipped")
variant("proto-maml")
variant("proto-maml", ways=2)
