"""Runs the requested model through one runtime on each of its devices, and reports the outputs.

The request comes as JSON on standard input. Like `runtimes.py`, this must work on Python 3.7.
"""

from __future__ import annotations

import json
import math
import os
import statistics
import struct
import sys
import time
from importlib import import_module
from typing import Any

import onnx_file
import runtimes

REQUEST = json.load(sys.stdin)
MODEL = REQUEST["model"]
TIMED_RUNS = 5


def reply(**message: Any) -> None:
    runtimes.send(REQUEST["mark"], message)


def image() -> Any:
    tensor = MODEL["image"]
    return import_module("numpy").array(tensor["values"], dtype="float32").reshape(tensor["shape"])


def onnx_model() -> bytes:
    def constant(name: str) -> bytes:
        shape, values = MODEL[name]["shape"], MODEL[name]["values"]
        return onnx_file.constant(name, shape, struct.pack(f"<{len(values)}f", *values))

    nodes = [
        onnx_file.node("Conv", ["image", "filters"], "convolved"),
        onnx_file.node("Relu", ["convolved"], "activated"),
        onnx_file.node("MatMul", ["activated", "matrix"], "output"),
    ]
    constants = [constant("filters"), constant("matrix")]
    return onnx_file.model(nodes, constants, MODEL["image"]["shape"], MODEL["output_shape"])


def torch_model(handle: str) -> runtimes.Infer:
    torch = import_module("torch")
    pixels, filters, matrix = (
        torch.tensor(MODEL[name]["values"], dtype=torch.float32, device=handle).reshape(MODEL[name]["shape"])
        for name in ("image", "filters", "matrix")
    )
    return lambda: torch.nn.functional.conv2d(pixels, filters).relu() @ matrix


def run(infer: runtimes.Infer) -> None:
    output = infer().flatten().tolist()
    seconds = []
    for _ in range(TIMED_RUNS):
        start = time.perf_counter()
        infer()
        seconds.append(time.perf_counter() - start)
    finite = [value if math.isfinite(value) else None for value in output]
    reply(ran={"output": finite, "inference_ms": round(statistics.median(seconds) * 1000, 4)})


def main() -> None:
    if not runtimes.is_installed(REQUEST["runtime"]):
        return
    reply(found={})
    try:
        targets = runtimes.targets(REQUEST["runtime"], REQUEST["cuda_devices"], lambda it: reply(version=it))
    except Exception as error:  # noqa: BLE001 (whatever a runtime raises is the finding)
        return reply(failed=runtimes.describe(error))
    reply(devices=[listed for listed, _ in targets])
    for listed, load in targets[REQUEST["skip"] :]:
        try:
            run(load(runtimes.Model(onnx_model, image, torch_model)).infer)
        except Exception as error:  # noqa: BLE001
            reply(failed=runtimes.describe(error))
            continue
        if REQUEST["follow_up"] is not None:
            reply(followed_up=import_module("follow_up").run(listed, load, REQUEST["follow_up"]))


main()
# Runtimes are slow to unload, and some crash in doing so.
os._exit(0)
