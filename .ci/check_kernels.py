"""Checks the packaged jar's own kernels: when a run takes them, and that nothing else changes their bits."""

import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

JAR = str(Path("maml.jar").resolve())
MAIN = ("-cp", JAR, "org.maml4j.cli.Main")
SMALL = "--dataset glyphs --shots 2 --meta-batch-size 4 --micro-batch 1 --valid-every 0 --test-tasks 4".split()
CASES = {
    "maml": "--model cnn4 --width 40 --adaptation-steps 2".split(),
    "fomaml": "--model omniglot-fc --width 24".split(),
    "anil": "--model omniglot-cnn --width 20".split(),
}


def run(*words: str, start: tuple[str, ...] = ("-jar", JAR), java: str = "java") -> tuple[dict, str]:
    """Returns a command's JSON and its standard error."""
    environment = {**os.environ, "ATEN_CPU_CAPABILITY": "default"} if len(start) > 2 else None
    done = subprocess.run([java, *start, *words, "--json"], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


def tensors(result: dict) -> bytes:
    file = (Path(result["dir"]) / "checkpoints" / "last.safetensors").read_bytes()
    return file[8 + int.from_bytes(file[:8], "little") :]


def check_bits(scratch: Path, algorithm: str) -> None:
    def options(folder: str, iterations: int) -> list[str]:
        places = ["--runs-dir", str(scratch / algorithm / folder), "--iterations", str(iterations)]
        return [*SMALL, "--algorithm", algorithm, *CASES[algorithm], *places]

    expected, log = run(*options("whole", 6))
    assert expected["kernels"] == "simd" and "simd kernels" in log and "warning" not in log.lower(), log
    # Half on the narrowest vectors, and half on another Java where OTHER_JAVA names one.
    run(*options("halves", 3), "--workers", "1", start=("-XX:MaxVectorSize=16", "-jar", JAR))
    result, log = run(*options("halves", 6), java=os.environ.get("OTHER_JAVA", "java"))
    assert result["steps_trained"] == 3 and "WARNING" not in log, log
    assert tensors(result) == tensors(expected) and result["test"] == expected["test"], algorithm


def check_policy(scratch: Path) -> None:
    def train(folder: str, iterations: int, *more: str) -> dict:
        options = "--env navigation --width 20 --shots 3 --meta-batch-size 4 --micro-batch 1 --valid-every 0".split()
        places = ["--runs-dir", str(scratch / folder), "--iterations", str(iterations)]
        return run(*options, "--test-tasks", "2", *places, *more)[0]

    expected = train("policy", 2)
    train("policy-halves", 1, "--workers", "1")
    result = train("policy-halves", 2, "--workers", "3")
    assert result["kernels"] == "simd" and tensors(result) == tensors(expected), result
    plain = train("policy-libtorch", 2, "--kernels", "libtorch")
    assert abs(plain["test"]["return"] / expected["test"]["return"] - 1) < 0.02, (plain, expected)


def check_without_the_module(scratch: Path) -> None:
    options = [*SMALL, "--width", "8", "--runs-dir", str(scratch / "plain")]
    result, log = run(*options, "--iterations", "1", start=MAIN)
    assert result["kernels"] == "libtorch" and log.count("--add-modules jdk.incubator.vector") == 1, log
    result, log = run(*options, "--iterations", "2")
    assert result["kernels"] == "libtorch" and "Warning" not in log, log

    trained, _ = run(*options, "--seed", "1", "--iterations", "2")
    tested, log = run("eval", trained["dir"], start=MAIN)
    assert (trained["kernels"], tested["kernels"]) == ("simd", "libtorch") and "tested on libtorch" in log, log
    assert abs(tested["test"]["loss"] - trained["test"]["loss"]) < 1e-4, (tested, trained)
    result, log = run(*options, "--seed", "1", "--iterations", "3", start=MAIN)
    assert result["steps_trained"] == 1 and "It goes on with libtorch" in log, log


def check_small_heap(scratch: Path) -> None:
    options = "--dataset glyphs --model cnn4 --width 128 --ways 10 --test-queries 15".split()
    options += "--iterations 0 --valid-every 0 --test-tasks 1".split()
    result, log = run(*options, "--runs-dir", str(scratch / "small"), start=("-Xmx300m", "-jar", JAR))
    assert result["kernels"] == "libtorch" and "Start a new run with -Xmx" in log, log


def check_the_tape(scratch: Path) -> None:
    program = Path(__file__).with_name("EveryAlgorithm.java")
    command = ["java", "--add-modules=jdk.incubator.vector", "-cp", JAR, str(program), str(scratch / "tape")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        os.environ["MAML_CACHE_DIR"] = str(Path(folder) / "cache")
        checks = (check_the_tape, check_policy, check_without_the_module, check_small_heap)
        jobs = [pool.submit(check, Path(folder)) for check in checks]
        jobs += [pool.submit(check_bits, Path(folder), algorithm) for algorithm in CASES]
        for job in jobs:
            job.result()
    print("The kernels give the same bits at any vector width, and give way where they cannot run.")


if __name__ == "__main__":
    main()
