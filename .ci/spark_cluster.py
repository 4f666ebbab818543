"""A standalone Spark cluster on loopback, made from Spark's Maven jars: a master and two one-core workers."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JAR = ROOT / "maml.jar"
SPARK_HOME = ROOT / "spark" / "distribution" / "target"
HOST = "127.0.0.1"
WORKERS = 2
PATIENCE_S = 600

# For JVMs that end, or idle, before the optimising compiler would pay.
LIGHT = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
# What Spark's own launch scripts add.
OPENS = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.lang.invoke", "java.nio", "sun.nio.ch")]


@dataclass
class Process:
    """A JVM in its own process group, whose output goes to files."""

    popen: subprocess.Popen[bytes]
    out: Path
    err: Path

    def log(self) -> str:
        return self.err.read_text(errors="replace")

    def wait_until(self, condition: Callable[[], object], patience_s: float = PATIENCE_S) -> None:
        deadline = time.monotonic() + patience_s
        while not condition():
            assert self.popen.poll() is None, f"it ended early:\n{self.log()}"
            assert time.monotonic() < deadline, f"it is stuck:\n{self.log()}"
            time.sleep(0.05)

    def ends_with(self, status: int, patience_s: float = PATIENCE_S) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.popen.wait(patience_s)
        assert self.popen.returncode == status, f"the status is {self.popen.returncode}, not {status}:\n{self.log()}"

    def result(self, patience_s: float = PATIENCE_S) -> dict:
        """Waits for success. Standard output must hold one JSON value and nothing else."""
        self.ends_with(0, patience_s)
        return json.loads(self.out.read_text())

    def children(self) -> list[int]:
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                if int(stat.read_text().rpartition(")")[2].split()[1]) == self.popen.pid:
                    found.append(int(stat.parent.name))
        return found

    def stop(self) -> None:
        """Ends it and what it started, such as a worker's executors."""
        if self.popen.returncode is None:
            os.killpg(self.popen.pid, signal.SIGKILL)
            self.popen.wait()


class Cluster(ExitStack):
    """Starts JVMs in a scratch folder, and stops them all on leaving the `with` block."""

    def __init__(self, scratch: Path, **environment: str) -> None:
        super().__init__()
        self.scratch = scratch
        self.started = 0
        self.workers: list[Process] = []
        self.environment = {
            **os.environ,
            **dict.fromkeys(("MAML_OFFLINE", "OPT_OUT_TRACKING", "DJL_OFFLINE"), "true"),
            **dict.fromkeys(("SPARK_LOCAL_IP", "SPARK_LOCAL_HOSTNAME"), HOST),
            "MAML_CACHE_DIR": str(scratch / "cache"),
            "SPARK_HOME": str(SPARK_HOME),
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_LOCAL_DIRS": str(scratch / "local"),
            **environment,
        }
        for stop in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, lambda number, frame: sys.exit(128 + number))

    def start(self) -> None:
        pom = SPARK_HOME.parent / "pom.xml"
        subprocess.run(["mvn", "-q", "-B", "-f", pom, "clean", "dependency:copy-dependencies"], check=True)
        (SPARK_HOME / "RELEASE").touch()
        with socket.create_server((HOST, 0)) as free:
            port = free.getsockname()[1]
        self.url = f"spark://{HOST}:{port}"
        flags, address = [*LIGHT, "-Dspark.master.rest.enabled=false"], ["--host", HOST, "--webui-port", "0"]
        self.master = self._spark(flags, "master.Master", [*address, "--port", str(port)])
        self.master.wait_until(lambda: "ALIVE" in self.master.log())
        for number in range(WORKERS):
            own = ["--cores", "1", "--memory", "4g", "--work-dir", str(self.scratch / f"worker-{number}")]
            self.workers.append(self._spark(flags, "worker.Worker", [*address, *own, self.url]))
        self.master.wait_until(lambda: self.master.log().count("Registering worker") >= WORKERS)

    def submit(self, options: Sequence[str], flags: Sequence[str] = LIGHT, conf: Sequence[str] = ()) -> Process:
        """Does what spark-submit does. The flags are for the driver's and the executors' JVMs."""
        for earlier in self.scratch.glob("worker-*/app-*/*/maml.jar"):
            earlier.unlink()
        executor_flags = " ".join([*flags, f"-Djava.io.tmpdir={self.scratch}"])
        settings = [f"spark.cores.max={WORKERS}", f"spark.executor.extraJavaOptions={executor_flags}", *conf]
        arguments = ["--master", self.url, *(word for setting in settings for word in ("--conf", setting))]
        return self._spark(flags, "SparkSubmit", [*arguments, str(JAR), *options, "--backend", "spark", "--json"])

    def local(self, options: Sequence[str], flags: Sequence[str] = LIGHT) -> Process:
        """Runs the jar with no Spark on its class path."""
        return self._java([*flags, "-jar", str(JAR), *options, "--json"])

    def executors(self) -> list[int]:
        return [pid for worker in self.workers for pid in worker.children()]

    @contextmanager
    def before_executors(self, options: Sequence[str]) -> Iterator[Process]:
        """Submits, and runs the block after the driver has read its files and before any executor starts."""
        earlier = self.master.log().count("Registered app")
        for worker in self.workers:
            worker.popen.send_signal(signal.SIGSTOP)
        driver = self.submit(options)
        driver.wait_until(lambda: self.master.log().count("Registered app") > earlier)
        yield driver
        for worker in self.workers:
            worker.popen.send_signal(signal.SIGCONT)

    def _spark(self, flags: Sequence[str], main: str, arguments: Sequence[str]) -> Process:
        return self._java(
            [*flags, *OPENS, "-cp", f"{SPARK_HOME}/jars/*", f"org.apache.spark.deploy.{main}", *arguments]
        )

    def _java(self, arguments: Sequence[str]) -> Process:
        self.started += 1
        out, err = (self.scratch / f"{self.started}.{name}" for name in ("out", "err"))
        command = ["java", f"-Djava.io.tmpdir={self.scratch}", *arguments]
        with out.open("w") as stdout, err.open("w") as stderr:
            popen = subprocess.Popen(
                command, cwd=self.scratch, env=self.environment, stdout=stdout, stderr=stderr, start_new_session=True
            )
        process = Process(popen, out, err)
        self.callback(process.stop)
        return process


def history(run: Path) -> list[dict]:
    """Reads the whole lines of a run's history."""
    return [json.loads(line) for line in (run / "history.jsonl").read_text().split("\n")[:-1]]
