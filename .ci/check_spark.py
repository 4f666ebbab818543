"""Submits the packaged jar to a real Spark cluster, and holds each result against that of threads."""

import json
import os
import random
import shutil
import signal
import struct
import subprocess
import tempfile
import zipfile
import zlib
from pathlib import Path

from spark_cluster import HOST, JAR, WORKERS, Cluster, Process, history

STEPS = 20
META_BATCH = 7
# Paths are relative to the driver's working directory, which is not the executors'.
TINY = f"""--dataset folder --data-dir images --image-size 8 --channels 1 --model omniglot-fc --ways 3 --shots 1
    --meta-batch-size {META_BATCH} --micro-batch 1 --intra-op-threads 1 --iterations {STEPS} --log-every 5
    --checkpoint-every 5 --valid-every 10 --valid-tasks 5 --test-tasks 9""".split()
PLUGIN = [*TINY, "--plugin", "trapped.jar", "--algorithm", "trapped", "--set", "scale=0.5"]


def write_images(folder: Path, seed: int) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    generator = random.Random(seed)
    head = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 8, 8, 8, 0, 0, 0, 0))
    for number in range(90):
        rows = b"".join(b"\0" + generator.randbytes(8) for _ in range(8))
        file = folder / f"class-{number // 3}" / f"{number}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(head + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def write_plugin(scratch: Path) -> None:
    classes = scratch / "classes"
    subprocess.run(["javac", "-cp", JAR, "-d", classes, Path(__file__).with_name("Trapped.java")], check=True)
    with zipfile.ZipFile(scratch / "trapped.jar", "w") as jar:
        jar.writestr("META-INF/services/org.maml4j.experiments.plugin.Plugin", "Trapped")
        for file in classes.iterdir():
            jar.write(file, file.name)


def tensors(run: Path) -> dict[str, bytes]:
    """Reads the last checkpoint's weights and optimizer state, as bytes."""
    file = (run / "checkpoints" / "last.safetensors").read_bytes()
    start = 8 + int.from_bytes(file[:8], "little")
    header = json.loads(file[8:start])
    del header["__metadata__"]
    return {name: file[start:][slice(*entry["data_offsets"])] for name, entry in header.items()}


def metrics(run: Path) -> list[tuple]:
    return [
        (line["iteration"], {k: v for k, v in line["train"].items() if not k.endswith("_ms")}, line.get("validation"))
        for line in history(run)
    ]


class Checks:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.scratch = cluster.scratch

    def same(self, result: dict, expected: dict, steps: int) -> None:
        run, other = self.scratch / result["dir"], self.scratch / expected["dir"]
        assert run != other and result["run"] == expected["run"], (result, expected)
        assert result["steps_trained"] == steps and expected["steps_trained"] == STEPS, (result, expected)
        assert tensors(run) and tensors(run) == tensors(other), "the weights differ"
        assert metrics(run) == metrics(other), (metrics(run), metrics(other))
        assert sum(line["train"]["tasks"] for line in history(run)) == STEPS * META_BATCH
        assert result["test"] == expected["test"], (result, expected)

    def set_trap(self, iteration: int) -> None:
        (self.scratch / f"trap-{iteration}").touch()

    def caught(self, driver: Process, iteration: int) -> Path:
        """Waits until an executor is held in a step. The file's suffix is its process id."""
        driver.wait_until(lambda: any(self.scratch.glob(f"caught-{iteration}.*")))
        return next(self.scratch.glob(f"caught-{iteration}.*"))

    def without_spark(self) -> None:
        process = self.cluster.local([*TINY, "--runs-dir", "none", "--backend", "spark"])
        process.ends_with(2)
        assert f"spark-submit --master spark://HOST:7077 {JAR} --dataset folder" in process.log(), process.log()
        print("Without Spark, the jar prints the command to use.")

    def tree(self) -> None:
        options = [*TINY, "--algorithm", "maml++", "--adaptation-steps", "2"]
        conf = ["spark.default.parallelism=7", "spark.maml4j.fanIn=4"]
        result = self.cluster.submit([*options, "--runs-dir", "tree"], conf=conf).result()
        self.same(result, self.cluster.local([*options, "--runs-dir", "threads"]).result(), STEPS)
        assert self.cluster.local(["eval", result["dir"], "--test-tasks", "3"]).result()["test"]["tasks"] == 3
        print("MAML++, summed in a tree on the executors, has the bits of threads; eval then needs no Spark.")

    def kernels(self) -> None:
        flags = ["-XX:+UseSerialGC", "--add-modules=jdk.incubator.vector"]
        result = self.cluster.submit([*TINY, "--runs-dir", "simd"], flags).result()
        assert result["kernels"] == "simd", result
        self.same(result, self.cluster.local([*TINY, "--runs-dir", "simd-threads"], flags=()).result(), STEPS)
        taped = [*TINY, "--algorithm", "maml++", "--model", "omniglot-cnn", "--width", "8", "--adaptation-steps", "2"]
        result = self.cluster.submit([*taped, "--runs-dir", "tape"], flags).result()
        assert result["inner_loop"] == "tape", result
        self.same(result, self.cluster.local([*taped, "--runs-dir", "tape-threads"], flags=()).result(), STEPS)
        print("Our own kernels give the bits of threads, in the fused loop and on the tape.")

    def killed_executor(self, expected: dict) -> None:
        self.set_trap(7)
        jar, hidden = self.scratch / "trapped.jar", self.scratch / "hidden.jar"
        with self.cluster.before_executors([*PLUGIN, "--runs-dir", "executor"]) as driver:
            jar.rename(hidden)
        victim, executors = int(self.caught(driver, 7).suffix[1:]), self.cluster.executors()
        assert sum((self.scratch / f"seen.{pid}").exists() for pid in executors) == WORKERS, "an executor was idle"
        assert victim in executors
        os.kill(victim, signal.SIGKILL)
        self.same(driver.result(), expected, STEPS)
        hidden.rename(jar)
        print("A plugin that only the driver has gives the bits of threads, though an executor was killed in a step.")

    def killed_driver(self, expected: dict) -> None:
        self.set_trap(12)
        driver = self.cluster.submit([*PLUGIN, "--runs-dir", "driver"])
        trap = self.caught(driver, 12)
        driver.stop()
        trap.unlink()
        shutil.copytree(self.scratch / "driver", self.scratch / "copy")
        self.same(self.cluster.local([*PLUGIN, "--runs-dir", "copy"]).result(), expected, STEPS - 10)

        self.set_trap(16)
        driver = self.cluster.submit([*PLUGIN, "--runs-dir", "driver"])
        trap = self.caught(driver, 16)
        driver.popen.terminate()
        driver.wait_until(lambda: "SIGTERM" in driver.log())
        trap.unlink()
        driver.ends_with(128 + signal.SIGTERM)
        assert "Resumed at iteration 10" in driver.log(), driver.log()
        self.same(self.cluster.local([*PLUGIN, "--runs-dir", "driver"]).result(), expected, STEPS - 17)
        print("A killed driver resumes on threads and on Spark, and SIGTERM saves the step.")

    def sweep(self, expected: dict) -> None:
        options = ["sweep", *PLUGIN, "--runs-dir", "sweep", "--grid", "meta-lr=1e30,0.003"]
        driver = self.cluster.submit(options)
        driver.result()
        runs = sorted((self.scratch / "sweep").iterdir(), key=lambda run: run.name == expected["run"])
        assert [json.loads((run / "status.json").read_text())["state"] for run in runs] == ["diverged", "finished"]
        assert tensors(runs[1]) == tensors(self.scratch / expected["dir"])
        assert "diverged, and the sweep goes on" in driver.log(), driver.log()
        assert not (self.scratch / f"seen.{driver.popen.pid}").exists(), "the driver trained"
        print("A sweep trains on the executors, and goes on after a run diverges.")

    def bad_data(self) -> None:
        images = self.scratch / "images"
        for fault in ("differs", "missing"):
            with self.cluster.before_executors([*TINY, "--runs-dir", "none"]) as driver:
                shutil.rmtree(images)
                if fault == "differs":
                    write_images(images, seed=2)
            driver.ends_with(2)
            log = driver.log()
            assert f"host {HOST}" in log and str(images) in log and "Lost task" not in log, log
            assert ("fingerprint" in log) == (fault == "differs") and not (self.scratch / "none").exists(), log
        print("Other data on an executor, or none, ends the run at once with the host and the path.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder).resolve(), TRAPS=folder) as cluster:
        write_images(cluster.scratch / "images", seed=1)
        write_plugin(cluster.scratch)
        checks = Checks(cluster)
        checks.without_spark()
        expected = cluster.local([*PLUGIN, "--runs-dir", "threads"]).result()
        cluster.start()
        checks.tree()
        checks.kernels()
        checks.killed_executor(expected)
        checks.killed_driver(expected)
        checks.sweep(expected)
        checks.bad_data()


if __name__ == "__main__":
    main()
