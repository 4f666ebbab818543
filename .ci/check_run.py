"""Checks the packaged jar: its relocations, a run that is killed and resumed, and what TensorBoard reads."""

import json
import os
import re
import subprocess
import tempfile
import zipfile
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

ITERATIONS = 300
RELOCATED = r"(com.fasterxml.jackson|org.yaml.snakeyaml|com.google.protobuf)"


def check_relocation() -> None:
    """Nothing in the jar can meet Spark's own Jackson or protobuf, and no user's code needs ours."""
    unmoved = re.compile(r"(?<!shaded.)" + RELOCATED)
    with zipfile.ZipFile("maml.jar") as jar:
        names = [name for name in jar.namelist() if not name.endswith("/")]
        services = [name for name in names if name.startswith("META-INF/services/")]
        classes = [name for name in names if name.endswith(".class")]
        assert not [name for name in classes + services if unmoved.search(name)]
        assert not [name for name in services if unmoved.search(jar.read(name).decode())]
    assert not [name for name in classes if name.startswith("META-INF/") and re.search(RELOCATED, name)]
    assert len({found[0] for name in classes if (found := re.search(RELOCATED, name))}) == 3
    public = [name.removesuffix(".class") for name in classes if re.match(r"org/maml4j/(?!shaded/|.*internal/)", name)]
    members = subprocess.check_output(["javap", "-protected", "-cp", "maml.jar", *public], text=True)
    assert "org.maml4j.Maml" in members
    assert not [line for line in members.splitlines() if "org.maml4j.shaded" in line]


def train(scratch: Path) -> dict:
    command = ["java", "-jar", "maml.jar", "--ways", "5", "--shots", "5", "--json"]
    command += ["--iterations", str(ITERATIONS), "--log-every", "10", "--checkpoint-every", "100"]
    command += ["--data-dir", str(scratch / "none"), "--runs-dir", str(scratch / "runs")]
    environment = {**os.environ, "MAML_CACHE_DIR": str(scratch / "cache")}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as first:
        assert first.stderr is not None
        # Steps 110 to 130 are logged after the checkpoint, so the second process takes them again.
        assert any(line.startswith(f"130/{ITERATIONS}") for line in first.stderr), "the run ended early"
        first.kill()
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def check_events(run: Path) -> None:
    history = [json.loads(line) for line in (run / "history.jsonl").read_text().splitlines()]
    # Without purging, a doubled step would show.
    events = EventAccumulator(str(run / "tensorboard"), purge_orphaned_data=False).Reload()
    for name in ("loss", "accuracy", "top3", "lr", "grad_norm", "data_ms", "step_ms"):
        scalars = events.Scalars(f"train/{name}")
        assert [s.step for s in scalars] == list(range(10, ITERATIONS + 1, 10)), name
        for scalar, line in zip(scalars, history, strict=True):
            assert abs(scalar.value - line["train"][name]) <= 1e-6 * abs(scalar.value), (name, scalar, line)
    assert [s.step for s in events.Scalars("validation/accuracy")] == [250, ITERATIONS]


def main() -> None:
    check_relocation()
    with tempfile.TemporaryDirectory() as folder:
        result = train(Path(folder))
        assert result["dataset"] == "glyphs" and result["test"]["accuracy"] > 0.8, result
        assert 0 < result["steps_trained"] < ITERATIONS, result
        check_events(Path(result["dir"]))
    print("The jar resumed after SIGKILL, and TensorBoard read each step once.")


if __name__ == "__main__":
    main()
