"""Prints src/test/resources/pytorch-schedules.csv: options of ours, and the rates that PyTorch gives."""

import math

import torch
from torch.optim import lr_scheduler as lr


def warm(optimizer, steps, then):
    rise = lr.LinearLR(optimizer, start_factor=1 / steps, total_iters=steps - 1)
    return lr.SequentialLR(optimizer, [rise, then], [steps])


CASES = {
    "schedule=constant": lambda o: lr.ConstantLR(o, factor=1),
    "schedule=constant warmup-steps=4": lambda o: warm(o, 4, lr.ConstantLR(o, factor=1)),
    "schedule=cosine": lambda o: lr.CosineAnnealingLR(o, 20),
    "schedule=cosine min-lr=0.001 schedule-horizon=50": lambda o: lr.CosineAnnealingLR(o, 50, 0.001),
    "schedule=cosine warmup-steps=5": lambda o: warm(o, 5, lr.CosineAnnealingLR(o, 15)),
    "schedule=linear schedule-horizon=12 min-lr=0.01": lambda o: lr.LinearLR(o, 1, 0.1, 12),
    "schedule=step": lambda o: lr.StepLR(o, 7),
    "schedule=step decay-every=3 lr-decay=0.5": lambda o: lr.StepLR(o, 3, 0.5),
    "schedule=exponential warmup-steps=4": lambda o: warm(o, 4, lr.ExponentialLR(o, 0.01 ** (1 / 16))),
    # PyTorch has no class for this one, so it is the formula of Vaswani et al. (2017), scaled to its peak.
    "schedule=inverse-sqrt warmup-steps=4": lambda o: lr.LambdaLR(
        o, lambda t: math.sqrt(4) * min((t + 1) ** -0.5, (t + 1) * 4**-1.5)
    ),
}

for options, make in CASES.items():
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.1)
    scheduler = make(optimizer)
    rates = []
    for _ in range(20):
        rates.append(repr(optimizer.param_groups[0]["lr"]))
        optimizer.step()
        scheduler.step()
    print(f"{options},{' '.join(rates)}")
