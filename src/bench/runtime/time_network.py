"""Times the network on one device of a runtime, checks its output, and answers as `child.rs` does.

`run_model.py` calls `run` for each device. Like that script, this must work on Python 3.7.
"""

from __future__ import annotations

import time
from functools import lru_cache
from typing import Any

import runtimes
from network import HAS_NUMPY, Network

# Runtimes choose their kernels in the first runs, and a GPU's clock takes a moment to rise.
WARM_UP_SECONDS = 0.3
SAMPLES = 7
SAMPLE_SECONDS = 0.1
# As a share of the output's length. BF16, the coarsest format that a runtime chooses by itself, loses about 0.4%.
TOLERANCE = 0.05
NAME = "ResNet-18, one image at a time"


def rate(infer: runtimes.Infer, seconds: float) -> float:
    start, count = time.perf_counter(), 0
    while True:
        infer()
        count += 1
        taken = time.perf_counter() - start
        if taken >= seconds:
            return count / taken


@lru_cache(maxsize=1)
def shared_network() -> Network:
    return Network()


def measure(load: Any) -> Any:
    if not HAS_NUMPY:
        return {"Err": {"unsupported": "this Python has no NumPy, with which the output is checked"}}
    network = shared_network()
    infer, precision = load(runtimes.Model(network.onnx, lambda: network.image, network.torch))
    infer()
    rate(infer, WARM_UP_SECONDS)
    samples = sorted(rate(infer, SAMPLE_SECONDS) for _ in range(SAMPLES))
    # NumPy's threads stay busy for a while after its work, so the check comes after the timing.
    if not network.error_of(infer().flatten().tolist()) <= TOLERANCE:
        return {"Err": {"wrong_output": NAME}}
    return {"Ok": {"kernel": NAME, "samples": samples, "points": [], "precision": precision}}


def run(device: Any, load: Any, left_out: list[Any]) -> Any:
    if any(it["kind"] == device["kind"] and it["address"] in (None, device["address"]) for it in left_out):
        return {"Err": {"unsupported": "it was not asked for"}}
    try:
        return measure(load)
    except Exception as error:  # noqa: BLE001 (whatever a runtime raises is the reason)
        return {"Err": {"failed": runtimes.describe(error)}}
