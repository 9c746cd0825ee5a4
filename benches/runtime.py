#!/usr/bin/env python3
"""Sets the benchmark's vision model beside OpenVINO's benchmark_app and a plain PyTorch loop, on the same network.

Run it with the Python that has the runtimes. benchmark_app comes with the openvino package. The loop uses
torchvision's ResNet-18, on each CUDA device. Like infercheck's, each of its rounds is a new process.

Usage: PYTHON benches/runtime.py INFERCHECK [OPTION...]    (such as --device gpu0)
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Any

ROUNDS = 9
SECONDS = 2
SOURCE = Path(__file__).parent.parent / "src"


def printed(*command: object) -> str:
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, check=True).stdout


def benchmark_app() -> float:
    sys.path[:0] = [str(SOURCE / "verify"), str(SOURCE / "bench" / "runtime")]
    sys.dont_write_bytecode = True
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "network.onnx")
        model.write_bytes(import_module("network").Network().onnx())
        options = ["-m", model, "-d", "CPU", "-hint", "latency", "-api", "sync", "-ip", "f32", "-t", SECONDS]
        log = printed(Path(sys.executable).with_name("benchmark_app"), *options)
    return float(re.findall(r"Throughput: +([\d.]+) FPS", log)[0])


def plain_loop(device: str) -> float:
    torch = import_module("torch")
    model = import_module("torchvision.models").resnet18().eval().to(device)
    image = torch.rand(1, 3, 224, 224, device=device)
    with torch.no_grad():
        for seconds in (SECONDS / 4, SECONDS):
            start, count = time.perf_counter(), 0
            while time.perf_counter() - start < seconds:
                model(image).cpu()
                count += 1
    return count / (time.perf_counter() - start)


def peer_of(row: Any) -> float | None:
    if (row["driver"], row["device"]) == ("OpenVINO", "cpu0"):
        return benchmark_app()
    if row["driver"] == "PyTorch" and row["device"].startswith("gpu"):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            return fresh.submit(plain_loop, "cuda:" + row["device"].removeprefix("gpu")).result()
    return None


def main(infercheck: str, *options: str) -> None:
    command = [infercheck, "bench", "--backend", "runtime", "--python", sys.executable, "--format", "json"]
    pairs: dict[str, list[tuple[float, float]]] = {}
    # The two take turns, so that a change in load falls on both.
    for _ in range(ROUNDS):
        for row in json.loads(printed(*command, *options))["benchmarks"]:
            name = f"{row['driver']} on {row['device']} ({row.get('precision')})"
            if row["median"] is None:
                print(f"{name}: {row['reason']}")
            elif peer := peer_of(row):
                pairs.setdefault(name, []).append((row["median"], peer))
    for name, rates in pairs.items():
        ours, theirs = (statistics.median(column) for column in zip(*rates))
        print(f"{name}: {ours:.1f} inferences a second against {theirs:.1f}, {ours / theirs:.3f} times")
        print("  by round:", ", ".join(f"{ours:.0f} against {theirs:.0f}" for ours, theirs in rates))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
