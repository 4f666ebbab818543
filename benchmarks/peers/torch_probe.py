"""Trains the linear probe of `maml.jar probe` in PyTorch, on a file that `maml.jar extract` wrote."""

import argparse
import json

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor


def top(k: int, logits: Tensor, labels: Tensor) -> float:
    first = logits.topk(min(k, logits.shape[1])).indices
    return (first == labels[:, None]).any(1).double().mean().item()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--epochs", type=int, default=100)
    parser.add_argument("--batch-size", type=int, default=256)
    parser.add_argument("--lr", type=float, default=0.3)
    parser.add_argument("--seed", type=int, default=42)
    args = parser.parse_args()

    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    data = load_file(args.file)
    x, y = data["train_x"].float(), data["train_y"]
    model = torch.nn.Linear(x.shape[1], int(y.max()) + 1)
    torch.nn.init.normal_(model.weight, std=0.01)
    torch.nn.init.zeros_(model.bias)
    sgd = torch.optim.SGD(model.parameters(), args.lr, momentum=0.9, weight_decay=1e-6)
    cosine = torch.optim.lr_scheduler.CosineAnnealingLR(sgd, args.epochs * len(y.split(args.batch_size)))

    best = 0.0
    for _ in range(args.epochs):
        for batch in torch.randperm(len(y)).split(args.batch_size):
            sgd.zero_grad()
            F.cross_entropy(model(x[batch]), y[batch]).backward()
            sgd.step()
            cosine.step()
        with torch.no_grad():
            logits = model(data["test_x"].float())
        top1, top5 = top(1, logits, data["test_y"]), top(5, logits, data["test_y"])
        best = max(best, top1)
    print(json.dumps({"top1": top1, "top5": top5, "best_top1": best}))


if __name__ == "__main__":
    main()
