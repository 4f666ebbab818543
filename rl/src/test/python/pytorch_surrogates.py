"""Writes what plain PyTorch gives on fixed trajectories, in float64, for SurrogatesTest.

Run it from the repository's root.
"""

import torch
import torch.nn.functional as F
from safetensors.torch import save_file
from torch.distributions import Categorical, Independent, Normal, kl_divergence

torch.set_default_dtype(torch.float64)
torch.manual_seed(3)

LENGTHS, STEPS, TASKS = [40, 25, 33, 50], 2, 2
RATE, DISCOUNT, LAMBDA = 0.1, 0.95, 0.9
SHAPES = [(5, 2), (5,), (5, 5), (5,), (3, 5), (3,)]


def policy(theta, observations):
    parts = theta.split([*(torch.Size(shape).numel() for shape in SHAPES), len(theta) - 63])
    x = observations
    for layer in range(3):
        x = F.linear(x.relu() if layer else x, parts[2 * layer].view(SHAPES[2 * layer]), parts[2 * layer + 1])
    return Independent(Normal(x, parts[6].exp()), 1) if len(parts[6]) else Categorical(logits=x)


def advantages(observations, rewards):
    episodes = rewards.split(LENGTHS)
    returns = torch.stack(
        [(r[t:] * DISCOUNT ** torch.arange(len(r) - t)).sum() for r in episodes for t in range(len(r))]
    )
    o, u = observations.clamp(-10, 10), torch.cat([torch.arange(n) / 100 for n in LENGTHS])[:, None]
    x = torch.cat([o, o**2, u, u**2, u**3, torch.ones_like(u)], 1)
    values = x @ torch.linalg.solve(x.T @ x + 1e-5 * torch.eye(8), x.T @ returns)
    each = []
    for r, v in zip(episodes, values.split(LENGTHS), strict=True):
        deltas = r + DISCOUNT * F.pad(v[1:], (0, 1)) - v
        each += [(deltas[t:] * (DISCOUNT * LAMBDA) ** torch.arange(len(r) - t)).sum() for t in range(len(r))]
    a = torch.stack(each)
    return (a - a.mean()) / (a.std(correction=0) + 1e-8)


def plain(log_p, batch):
    return -(log_p * batch["advantages"]).mean()


def ratio(log_p, batch):
    return -((log_p - batch["old"].log_prob(batch["actions"])).exp() * batch["advantages"]).mean()


def lvc(log_p, batch):
    return -((log_p - log_p.detach()).exp() * batch["advantages"]).mean()


def dice(log_p, batch):
    """Foerster's own form, with the rewards whose sums to the end are the advantages."""
    total = 0
    for own, a in zip(log_p.split(LENGTHS), batch["advantages"].split(LENGTHS), strict=True):
        total += ((own.cumsum(0) - own.cumsum(0).detach()).exp() * (a - F.pad(a[1:], (0, 1)))).sum()
    return -total / len(log_p)


def step(theta, batch, inner):
    loss = inner(policy(theta, batch["observations"]).log_prob(batch["actions"]), batch)
    return theta - RATE * torch.autograd.grad(loss, theta, create_graph=True)[0]


def play(theta):
    batches = []
    for _ in range(STEPS + 1):
        observations, rewards = 5 * torch.randn(sum(LENGTHS), 2), torch.randn(sum(LENGTHS))
        old = policy(theta.detach(), observations)
        batches.append({"observations": observations, "rewards": rewards, "old": old, "actions": old.sample()})
        batches[-1]["advantages"] = advantages(observations, rewards)
        theta = step(theta, batches[-1], plain)
    return batches


def judge(theta, tasks, inner, clipped=False):
    losses, divergences = [], []
    for batches in tasks:
        adapted, penalty = theta, 0
        for batch in batches[:-1]:
            penalty += kl_divergence(batch["old"], policy(adapted, batch["observations"])).mean() / STEPS
            adapted = step(adapted, batch, inner)
        last = batches[-1]
        new = policy(adapted, last["observations"])
        rho, a = (new.log_prob(last["actions"]) - last["old"].log_prob(last["actions"])).exp(), last["advantages"]
        assert not clipped or 0 < ((rho - 1).abs() > 0.3).sum() < len(rho)
        losses.append(
            0.5 * penalty - torch.min(rho * a, rho.clamp(0.7, 1.3) * a).mean() if clipped else -(rho * a).mean()
        )
        divergences.append(kl_divergence(last["old"], new).mean())
    return torch.stack(losses).mean(), torch.stack(divergences).mean()


def trpo(theta, tasks):
    """Takes the Hessian of the divergence whole, through the inner steps."""
    loss, _ = judge(theta, tasks, plain)
    g = torch.autograd.grad(loss, theta)[0]
    hessian = torch.autograd.functional.hessian(lambda t: judge(t, tasks, plain)[1], theta)
    damped = hessian + 1e-5 * torch.eye(len(g))
    x, r, p = torch.zeros_like(g), g, g
    for _ in range(10):
        alpha = r @ r / (p @ damped @ p)
        x, rest = x + alpha * p, r - alpha * damped @ p
        r, p = rest, rest + (rest @ rest) / (r @ r) * p
    x = x * (0.02 / (x @ damped @ x + 1e-8)).sqrt()
    for shrunk in range(15):
        candidate = theta - 0.8**shrunk * x
        new_loss, divergence = judge(candidate, tasks, plain)
        if new_loss < loss and divergence <= 0.01:
            return hessian @ g, candidate
    raise AssertionError("No step was taken.")


def main():
    out = {}
    for kind, size in [("categorical", 63), ("gaussian", 66)]:
        theta = (0.25 * torch.randn(size)).requires_grad_()
        moved = (theta + 0.07 * torch.randn(size)).detach().requires_grad_()
        tasks = [play(theta) for _ in range(TASKS)]
        own = {"weights": theta, "moved": moved}
        for t, batches in enumerate(tasks):
            for s, batch in enumerate(batches):
                old = batch.pop("old")
                gaussian = kind == "gaussian"
                drawn = torch.cat([old.base_dist.loc, old.base_dist.scale.log()], 1) if gaussian else old.logits
                own |= {f"{t}.{s}.{name}": value for name, value in (batch | {"distributions": drawn}).items()}
                batch["old"] = old
        for name, inner in [("maml-trpo", plain), ("lvc", lvc), ("dice", dice), ("promp", ratio)]:
            loss, divergence = judge(moved, tasks, inner, clipped=name == "promp")
            own[name] = torch.cat([torch.stack([loss, divergence]), torch.autograd.grad(loss, moved)[0]])
        own["fisher"], own["stepped"] = trpo(theta, tasks)
        out |= {f"{kind}.{name}": value.detach().double().clone().contiguous() for name, value in own.items()}
    save_file(out, "rl/src/test/resources/pytorch.safetensors")


if __name__ == "__main__":
    main()
