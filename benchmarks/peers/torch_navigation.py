"""Times an iteration of paper-navigation in PyTorch and in maml.jar, in turn.

    python benchmarks/peers/torch_navigation.py maml.jar

The peer steps all 800 environments at once, and has two forms: all tasks in batched products, or task by task. Both
use every core, keep the graph of the divergence's gradient for all Fisher products, and the faster one counts.
"""

import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import torch

TASKS, ROLLOUTS, HORIZON, WIDTH = 40, 20, 100, 100
RATE, DISCOUNT, LIMIT = 0.5, 0.99, 0.01
SHAPES = [(2, WIDTH), (1, WIDTH), (WIDTH, WIDTH), (1, WIDTH), (WIDTH, 2), (1, 2), (1, 2)]
WARM_UP, TIMED, ROUNDS = 1, 2, 3


class Batch(NamedTuple):
    """Each part is [task, step, …]. Steps after an episode's end have the weight 0."""

    observations: torch.Tensor
    actions: torch.Tensor
    weights: torch.Tensor
    advantages: torch.Tensor
    mean: torch.Tensor
    log_deviation: torch.Tensor

    def of(self, tasks: slice) -> "Batch":
        return Batch(*(part[tasks] for part in self))


def spread(theta: torch.Tensor, tasks: int) -> list[torch.Tensor]:
    parts = theta.split([math.prod(shape) for shape in SHAPES])
    return [part.view(shape).expand(tasks, *shape) for part, shape in zip(parts, SHAPES, strict=True)]


def mean_of(w: list[torch.Tensor], x: torch.Tensor) -> torch.Tensor:
    return torch.baddbmm(w[5], torch.baddbmm(w[3], torch.baddbmm(w[1], x, w[0]).relu_(), w[2]).relu_(), w[4])


def log_p(mean: torch.Tensor, log_deviation: torch.Tensor, actions: torch.Tensor) -> torch.Tensor:
    return -(0.5 * ((actions - mean) * (-log_deviation).exp()) ** 2 + log_deviation).sum(2)


@torch.no_grad()
def play(w: list[torch.Tensor], goals: torch.Tensor) -> tuple[Batch, float]:
    position, alive, steps = torch.zeros(TASKS, ROLLOUTS, 2), torch.ones(TASKS, ROLLOUTS), []
    for _ in range(HORIZON):
        mean = mean_of(w, position)
        action = mean + w[6].exp() * torch.randn_like(mean)
        moved = position + 0.1 * action.clamp(-1, 1)
        steps.append((position, action, mean, alive, -(moved - goals).norm(dim=2) * alive))
        position, alive = moved, alive * ((moved - goals).abs().amax(2) >= 0.01)
    seen, actions, means, mask, rewards = (torch.stack(part, 2) for part in zip(*steps, strict=True))
    times = torch.arange(HORIZON)
    returns = (rewards @ (DISCOUNT ** (times[:, None] - times)).tril()).flatten(1).double()
    seen, mask = seen.flatten(1, 2), mask.flatten(1)
    u = (times / 100).repeat(ROLLOUTS).expand(TASKS, -1)[..., None]
    x = (torch.cat([seen, seen**2, u, u**2, u**3, u**0], 2) * mask[..., None]).double()
    gaps = (
        returns - (x @ torch.linalg.solve(x.mT @ x + 1e-5 * torch.eye(8), x.mT @ returns[..., None]))[..., 0]
    ).float()
    weights = mask / mask.sum(1, True)
    gaps = gaps - (gaps * weights).sum(1, True)
    advantages = gaps / ((gaps**2 * weights).sum(1, True).sqrt() + 1e-8)
    batch = Batch(seen, actions.flatten(1, 2), weights, advantages, means.flatten(1, 2), w[6].clone())
    return batch, rewards.sum(2).mean().item()


def adapt(theta: torch.Tensor, batch: Batch, second_order: bool) -> list[torch.Tensor]:
    w = spread(theta, len(batch.actions))
    loss = -(log_p(mean_of(w, batch.observations), w[6], batch.actions) * batch.advantages * batch.weights).sum()
    return [p - RATE * g for p, g in zip(w, torch.autograd.grad(loss, w, create_graph=second_order), strict=True)]


def judge(theta: torch.Tensor, parts: list[tuple[Batch, Batch]], second_order: bool) -> torch.Tensor:
    """Returns the surrogate loss and the divergence."""
    total = torch.zeros(2)
    for before, after in parts:
        w = adapt(theta, before, second_order)
        with torch.set_grad_enabled(second_order):
            mean = mean_of(w, after.observations)
            ratio = (log_p(mean, w[6], after.actions) - log_p(after.mean, after.log_deviation, after.actions)).exp()
            squares = ((2 * after.log_deviation).exp() + (after.mean - mean) ** 2) * (-2 * w[6]).exp()
            divergence = (w[6] - after.log_deviation + 0.5 * squares - 0.5).sum(2)
            total = total + (torch.stack([-ratio * after.advantages, divergence]) * after.weights).sum((1, 2))
    return total / TASKS


def iterate(theta: torch.Tensor, together: int) -> tuple[torch.Tensor, float]:
    goals = torch.rand(TASKS, 1, 2) - 0.5
    before, _ = play(spread(theta, TASKS), goals)
    after, earned = play(adapt(theta, before, False), goals)
    parts = [(before.of(slice(i, i + together)), after.of(slice(i, i + together))) for i in range(0, TASKS, together)]
    loss, divergence = judge(theta, parts, True)
    gradient = torch.autograd.grad(loss, theta, retain_graph=True)[0]
    slope = torch.autograd.grad(divergence, theta, create_graph=True)[0]
    x, rest, direction = torch.zeros_like(gradient), gradient, gradient
    for _ in range(10):
        curved = torch.autograd.grad(slope @ direction, theta, retain_graph=True)[0] + 1e-5 * direction
        length = rest @ rest / (direction @ curved)
        x, left = x + length * direction, rest - length * curved
        rest, direction = left, left + (left @ left) / (rest @ rest) * direction
    x = x * (2 * LIMIT / (x @ (gradient - rest) + 1e-8)).sqrt()
    for shrunk in range(15):
        candidate = (theta.detach() - 0.8**shrunk * x).requires_grad_()
        new_loss, new_divergence = judge(candidate, parts, False)
        if new_loss < loss and new_divergence <= LIMIT:
            return candidate, earned
    return theta, earned


def peer(together: int, iterations: int = WARM_UP + TIMED) -> float:
    """Returns the seconds of an iteration."""
    torch.manual_seed(0)
    starts = [torch.nn.init.xavier_uniform_(torch.empty(s)) if s[0] > 1 else torch.zeros(s) for s in SHAPES]
    theta, seconds = torch.cat([start.flatten() for start in starts]).requires_grad_(), []
    for _ in range(iterations):
        begin = time.perf_counter()
        theta, earned = iterate(theta, together)
        seconds.append(time.perf_counter() - begin)
        print(f"  PyTorch, {together} at a time: return {earned:.1f} in {seconds[-1]:.2f} s", flush=True)
    return statistics.mean(seconds[WARM_UP:])


def ours(jar: str) -> float:
    """Returns the same, after the iterations in which the JVM compiles."""
    with tempfile.TemporaryDirectory() as runs:
        options = "--preset paper-navigation --iterations 8 --log-every 4 --valid-every 0 --test-tasks 0".split()
        subprocess.run(["java", "-jar", jar, *options, "--runs-dir", runs], check=True, capture_output=True)
        last = next(Path(runs).glob("*/history.jsonl")).read_text().splitlines()[-1]
    return float(json.loads(last)["train"]["step_ms"]) / 1000


def main() -> None:
    times = {together: peer(together) for together in (1, TASKS)}
    fastest = min(times, key=lambda together: times[together])
    ratios = []
    for number in range(ROUNDS):
        theirs, own = peer(fastest) if number else times[fastest], ours(sys.argv[1])
        ratios.append(theirs / own)
        print(f"PyTorch {theirs:.2f} s, maml4j {own:.2f} s: {ratios[-1]:.2f} times as fast", flush=True)
    print(f"Median: {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
