"""What Spark costs: two one-core executors on loopback against two threads, and memory over a long run."""

import argparse
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

from spark_cluster import WORKERS, Cluster, history

COMMON = "--dataset glyphs --intra-op-threads 1 --valid-every 0 --test-tasks 0".split()
DENSE = [*COMMON, *"--model omniglot-fc --ways 5 --shots 5 --meta-batch-size 32 --micro-batch 16".split()]
CNN4 = [
    *COMMON,
    *"--model cnn4 --image-size 84 --channels 3 --ways 5 --shots 1 --queries 15".split(),
    *"--meta-batch-size 4 --micro-batch 2 --adaptation-steps 5 --fast-lr 0.01".split(),
]
PATIENCE_S = 3600


def step_ms(cluster: Cluster, options: list[str], steps: int) -> tuple[float, float]:
    """Returns the median step on threads and on Spark. The first half of the steps is the warm-up."""
    options = [*options, "--iterations", str(steps), "--log-every", "1", "--workers", str(WORKERS)]

    def median(result: dict) -> float:
        lines = history(cluster.scratch / result["dir"])[steps // 2 :]
        return statistics.median(line["train"]["step_ms"] for line in lines)

    threads = median(cluster.local([*options, "--runs-dir", "threads"], flags=[]).result(PATIENCE_S))
    # Glyphs at 84 x 84 do not fit Spark's default of 1 GB.
    driver = cluster.submit([*options, "--runs-dir", "spark"], flags=[], conf=["spark.executor.memory=3g"])
    return threads, median(driver.result(PATIENCE_S))


def overhead(cluster: Cluster, steps: int) -> None:
    threads, spark = step_ms(cluster, DENSE, steps)
    print(f"fc-5w5s: {threads:.0f} ms a step on threads, {spark:.0f} ms on Spark; overhead {spark - threads:.0f} ms")


def throughput(cluster: Cluster, steps: int) -> None:
    threads, spark = step_ms(cluster, CNN4, steps)
    print(f"cnn4-5w1s: {threads:.0f} ms a step on threads, {spark:.0f} ms on Spark; throughput {threads / spark:.0%}")


def megabytes(pid: int) -> str:
    resident = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    classes = subprocess.run(["jcmd", str(pid), "GC.class_histogram"], capture_output=True, check=True).stdout
    return f"{int(resident) / 2**10:.0f} MB resident, {int(classes.split()[-1]) / 2**20:.0f} MB live heap"


def memory(cluster: Cluster, steps: int) -> None:
    # Heaps of a fixed size, so that any growth of resident memory is native. Spark refuses -Xmx here.
    flags = ["-Xms1g", "-XX:MaxRAM=4g", "-XX:+AlwaysPreTouch"]
    driver = cluster.submit([*DENSE, "--iterations", "1000000", "--log-every", "5", "--runs-dir", "long"], flags)
    for step in (steps // 4, steps // 2, steps):
        driver.wait_until(lambda: steps_logged(cluster.scratch / "long") >= step, PATIENCE_S)
        print(f"step {step}: driver {megabytes(driver.popen.pid)}")
        for pid in sorted(cluster.executors()):
            print(f"step {step}: executor {megabytes(pid)}")
    driver.stop()


def steps_logged(runs: Path) -> int:
    return sum(5 * file.read_bytes().count(b"\n") for file in runs.glob("*/history.jsonl"))


PARTS = {"overhead": (overhead, 600), "throughput": (throughput, 24), "memory": (memory, 2000)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/spark", description=__doc__)
    usual = ", ".join(f"{name} ({steps} steps)" for name, (_, steps) in PARTS.items())
    parser.add_argument("parts", nargs="*", metavar="PART[=STEPS]", help=f"{usual}; by default the first two")
    asked = [part.partition("=") for part in parser.parse_args().parts or ["overhead", "throughput"]]
    if not all(name in PARTS and re.fullmatch(r"([1-9]\d*)?", steps) for name, _, steps in asked):
        parser.error(f"the parts are {usual}")
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        cluster.start()
        for name, _, steps in asked:
            measure, default = PARTS[name]
            measure(cluster, int(steps or default))


if __name__ == "__main__":
    main()
