"""What Spark costs: two one-core executors on loopback against two threads, and memory over a long run."""

import argparse
import re
import signal
import statistics
import subprocess
import tempfile
from pathlib import Path

from spark_cluster import WORKERS, Cluster, Process, history

COMMON = "--dataset glyphs --intra-op-threads 1 --valid-every 0 --test-tasks 0".split()
DENSE = [*COMMON, *"--model omniglot-fc --ways 5 --shots 5 --meta-batch-size 32 --micro-batch 16".split()]
CNN4 = [
    *COMMON,
    *"--model cnn4 --image-size 84 --channels 3 --ways 5 --shots 1 --queries 15".split(),
    *"--meta-batch-size 4 --micro-batch 2 --adaptation-steps 5 --fast-lr 0.01".split(),
]
PATIENCE_S = 3600
ROUNDS = 5


def turn(process: Process, runs: Path, steps: int) -> float:
    """Lets a run take some steps, returns their median time, and pauses it. The step that a pause cut is left out."""
    first = logged(runs) + 1
    process.popen.send_signal(signal.SIGCONT)
    process.wait_until(lambda: logged(runs) >= first + steps, PATIENCE_S)
    process.popen.send_signal(signal.SIGSTOP)
    return statistics.median(line["train"]["step_ms"] for line in history(next(runs.iterdir()))[first:])


def rounds(cluster: Cluster, options: list[str], steps: int) -> list[tuple[float, float]]:
    """Returns the step on threads and on Spark in each round. They take turns, as a shared machine's speed drifts."""
    options = [*options, "--iterations", "1000000", "--log-every", "1", "--workers", str(WORKERS)]
    folder = Path(tempfile.mkdtemp(dir=cluster.scratch))
    local = cluster.local([*options, "--runs-dir", str(folder / "threads")], flags=[])
    turn(local, folder / "threads", 2 * steps)
    # Glyphs at 84 x 84 do not fit Spark's default of 1 GB.
    driver = cluster.submit([*options, "--runs-dir", str(folder / "spark")], [], ["spark.executor.memory=3g"])
    turn(driver, folder / "spark", 3 * steps)
    times = [(turn(local, folder / "threads", steps), turn(driver, folder / "spark", steps)) for _ in range(ROUNDS)]
    local.stop()
    driver.stop()
    return times


def overhead(cluster: Cluster, steps: int) -> None:
    times = rounds(cluster, DENSE, steps)
    report("fc-5w5s", times, "overhead in ms", [spark - threads for threads, spark in times])


def throughput(cluster: Cluster, steps: int) -> None:
    times = rounds(cluster, CNN4, steps)
    report("cnn4-5w1s", times, "throughput in %", [100 * threads / spark for threads, spark in times])


def report(workload: str, times: list[tuple[float, float]], figure: str, values: list[float]) -> None:
    threads, spark = (statistics.median(side) for side in zip(*times))
    print(f"{workload}: {threads:.0f} ms a step on threads, {spark:.0f} ms on Spark")
    print(f"  {figure}: {statistics.median(values):.0f}, from {min(values):.0f} to {max(values):.0f}")


def megabytes(pid: int) -> str:
    resident = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    classes = subprocess.run(["jcmd", str(pid), "GC.class_histogram"], capture_output=True, check=True).stdout
    return f"{int(resident) / 2**10:.0f} MB resident, {int(classes.split()[-1]) / 2**20:.0f} MB live heap"


def memory(cluster: Cluster, steps: int) -> None:
    # Heaps of a fixed size, so that any growth of resident memory is native. Spark refuses -Xmx here.
    flags = ["-Xms1g", "-XX:MaxRAM=4g", "-XX:+AlwaysPreTouch"]
    driver = cluster.submit([*DENSE, "--iterations", "1000000", "--log-every", "5", "--runs-dir", "long"], flags)
    for step in (steps // 4, steps // 2, steps):
        driver.wait_until(lambda: 5 * logged(cluster.scratch / "long") >= step, PATIENCE_S)
        print(f"step {step}: driver {megabytes(driver.popen.pid)}")
        for pid in sorted(cluster.executors()):
            print(f"step {step}: executor {megabytes(pid)}")
    driver.stop()


def logged(runs: Path) -> int:
    return sum(file.read_bytes().count(b"\n") for file in runs.glob("*/history.jsonl"))


PARTS = {"overhead": (overhead, 60), "throughput": (throughput, 4), "memory": (memory, 2000)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/spark", description=__doc__)
    usual = ", ".join(f"{name} ({steps} steps)" for name, (_, steps) in PARTS.items())
    parser.add_argument(
        "parts", nargs="*", metavar="PART[=STEPS]", help=f"{usual}; by default the first two, in rounds"
    )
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
