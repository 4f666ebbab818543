"""Times second-order MAML on a small vision transformer: in PyTorch, and exported to maml4j.

Run it from the repository's root, after building the jar. Each side gets two cores. PyTorch takes
the faster of one process with two threads and two processes with one.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

sys.path[:0] = [".ci", "models/python"]
from maml4j_torch import export  # noqa: E402
from torch_networks import Transformer  # noqa: E402

TASKS, STEPS, SHOTS, ITERATIONS, ROUNDS = 4, 2, 5, 40, 3


def network() -> nn.Sequential:
    return nn.Sequential(Transformer(width=64, depth=4), nn.Linear(64, 5))


def in_pytorch(threads: int, tasks: int) -> float:
    """Returns the median milliseconds of an iteration. Processes exchange nothing, which favours them."""
    torch.set_num_threads(threads)
    model = network()
    optimizer = torch.optim.Adam(model.parameters(), 1e-3)
    x, y = torch.rand(5 * SHOTS, 3, 32, 32), torch.arange(5).repeat(SHOTS)

    def loss(at: dict[str, Tensor]) -> Tensor:
        return functional.cross_entropy(torch.func.functional_call(model, at, x), y)

    times = []
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
        for _ in range(ITERATIONS):
            start = time.perf_counter()
            optimizer.zero_grad()
            for _ in range(tasks):
                at = dict(model.named_parameters())
                for _ in range(STEPS):
                    gradient = torch.autograd.grad(loss(at), list(at.values()), create_graph=True)
                    at = {name: value - 0.01 * g for (name, value), g in zip(at.items(), gradient, strict=True)}
                loss(at).backward()
            optimizer.step()
            times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[ITERATIONS // 2 :])


def in_maml4j(folder: Path) -> float:
    words = f"""--dataset glyphs --channels 3 --image-size 32 --model {folder}/vit.pt --shots {SHOTS} --queries {SHOTS}
        --meta-batch-size {TASKS} --adaptation-steps {STEPS} --iterations {ITERATIONS} --log-every 1 --valid-tasks 0
        --test-tasks 0 --runs-dir {folder}/runs --fresh --json"""
    done = subprocess.run(["java", "-jar", "maml.jar", *words.split()], capture_output=True, check=True)
    lines = (Path(json.loads(done.stdout)["dir"]) / "history.jsonl").read_text().splitlines()
    times = [json.loads(line)["train"]["step_ms"] for line in lines]
    return statistics.median(times[ITERATIONS // 2 :])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2, get_context("spawn")) as pool:
        body, head = network()
        export(body, head, torch.rand(1, 3, 32, 32), Path(scratch) / "vit.pt")
        for _ in range(ROUNDS):
            threads = in_pytorch(2, TASKS)
            processes = max(pool.map(in_pytorch, [1, 1], [TASKS // 2] * 2))
            ours = in_maml4j(Path(scratch))
            ratio = min(threads, processes) / ours
            print(
                f"PyTorch {threads:.0f} ms by threads, {processes:.0f} by processes; maml4j {ours:.0f}: {ratio:.2f} x"
            )


if __name__ == "__main__":
    main()
