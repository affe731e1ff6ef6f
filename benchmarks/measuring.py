"""Time whole processes and calls."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ACRES = Path(sys.executable).with_name("acres")
REPEATS = 3
_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int  # resident, summed over the process and its workers
    output: str


def run(*command: object) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([str(part) for part in command], stdout=output, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            # Short waits at first, so that a quick command is timed closely.
            time.sleep(min(_SAMPLE_SECONDS, 0.01 * (time.perf_counter() - start)))
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{errors.read()}")
        return Run(seconds, peak, output.read())


def run_quickly(*command: object) -> None:
    """With no sampling of memory, which would take a core from a short command."""
    done = subprocess.run([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")


def median_seconds(call: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def markdown(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
