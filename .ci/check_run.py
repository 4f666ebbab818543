"""Trains with the packaged jar, kills and resumes it, and reads the run back with the real TensorBoard."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

ITERATIONS = 300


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
    with tempfile.TemporaryDirectory() as folder:
        result = train(Path(folder))
        assert result["dataset"] == "glyphs" and result["test"]["accuracy"] > 0.8, result
        assert 0 < result["steps_trained"] < ITERATIONS, result
        check_events(Path(result["dir"]))
    print("The jar resumed after SIGKILL, and TensorBoard read each step once.")


if __name__ == "__main__":
    main()
