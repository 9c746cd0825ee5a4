//! PyTorch, ONNX Runtime, TensorFlow, TensorRT and ROCm.

use crate::support::{infercheck, report};
use crate::table::check;

#[test]
fn pytorch_picks_the_cuda_build_that_covers_the_card() {
    check(
        "linux",
        "
        # GTX 1080
        10de:1b80 | pytorch@2.7:gpu         | official +cu126
        10de:1b80 | pytorch@2.8.0+cu128:gpu | fixable gpu-too-old
        10de:1b80 | pytorch@2.14:gpu        | official +cu126
        10de:1b80 | pytorch@2.15:gpu        | unsupported gpu-too-old
        # V100
        10de:1db4 | pytorch@2.7+cu128:gpu   | fixable gpu-too-old
        10de:1db4 | pytorch@2.10:gpu        | official +cu128
        10de:1db4 | pytorch@2.11+cu128:gpu  | fixable gpu-too-old
        # GTX 1650 is Turing, and the RTX 4090 runs the code for 8.6.
        10de:1f82 | pytorch@2.16:gpu        | official +cu132
        10de:2684 | pytorch@2.0:gpu         | official +cu117
        # RTX 5090
        10de:2b85 | pytorch@2.6:gpu         | unsupported gpu-too-new
        10de:2b85 | pytorch@2.7:gpu         | official +cu128
        10de:2b85 | pytorch@2.8+cu126:gpu   | fixable gpu-too-new
        # Of Kepler, only the Tesla K80.
        10de:102d | pytorch@2.3:gpu         | official +cu118
        10de:102d | pytorch@2.7:gpu         | expected +cu118
        10de:1287 | pytorch@2.7:gpu         | unsupported gpu-too-old
        ",
    );
}

#[test]
fn pytorch_on_amd_and_intel() {
    check(
        "linux",
        "
        1002:744c | pytorch@2.8:gpu       | official +rocm6.4
        1002:744c | pytorch@2.8+cu128:gpu | fixable plugin-missing
        1002:73df | pytorch@2.8:gpu       | fixable env-setting
        1002:731f | pytorch@2.8:gpu       | unsupported
        # The graphics of a Ryzen 5700G and of a 2400G
        1002:1638 | pytorch@2.5:gpu       | fixable env-setting
        1002:1638 | pytorch@2.12:gpu      | unknown
        1002:15dd | pytorch@2.5:gpu       | unsupported gpu-too-old
        1002:67df | pytorch@2.8:gpu       | unsupported gpu-too-old
        1002:7550 | pytorch@2.5:gpu       | unsupported gpu-too-new
        8086:56a0 | pytorch@2.8:gpu       | official +xpu
        8086:e211 | pytorch@2.8:gpu       | official +xpu
        8086:e223 | pytorch@2.11:gpu      | official +xpu
        # Iris Xe is warned of, not refused.
        8086:9a49 | pytorch@2.8:gpu       | unknown +xpu
        8086:3e92 | pytorch@2.8:gpu       | unsupported gpu-too-old
        8086:7d1d | pytorch:npu           | unsupported
        ",
    );
}

#[test]
fn pytorch_has_amds_packages_beside_its_own() {
    check(
        "linux",
        "
        1002:744c | pytorch@2.15:gpu          | expected +rocm7.14
        1002:744c | pytorch@2.15+rocm10.0:gpu | expected
        1002:744c | pytorch@2.16:gpu          | expected +rocm10.0
        10de:2504 | pytorch@2.15+cu134:gpu    | expected
        # The Radeon 780M and 860M need no override with AMD's packages.
        1002:15bf | pytorch@2.12:gpu          | expected +amd-linux
        1002:1114 | pytorch@2.15:gpu          | expected +amd-linux
        1002:1114 | pytorch@2.16:gpu          | unknown
        # RX 5700 XT
        1002:731f | pytorch@2.12:gpu          | unknown
        ",
    );
    check(
        "windows",
        "
        # RX 7600, RX 6800 and Radeon 780M
        1002:7480 | pytorch@2.12:gpu | expected +amd
        1002:73bf | pytorch@2.12:gpu | expected +amd
        1002:15bf | pytorch@2.12:gpu | expected +amd
        ",
    );
}

#[test]
fn windows_has_other_builds() {
    check(
        "windows",
        "
        10de:2504 | pytorch@2.8:gpu             | official +cu128
        10de:2504 | pytorch@2.8+cpu:gpu         | fixable plugin-missing
        10de:1b80 | pytorch@2.7+cu128:gpu       | official
        10de:1b80 | pytorch@2.9+cu128:gpu       | fixable gpu-too-old
        10de:2b85 | pytorch@2.6:gpu             | unsupported gpu-too-new
        1002:744c | pytorch@2.5:gpu             | unsupported os-unsupported
        8086:7d45 | pytorch@2.8:gpu             | expected +xpu
        10de:2504 | tensorflow@2.10:gpu         | official
        # GeForce 920M
        10de:1299 | tensorflow@2.10:gpu         | unknown
        10de:2504 | tensorflow@2.11:gpu         | unsupported os-unsupported
        1002:67df | onnxruntime@1.24:gpu        | official +directml
        8086:0412 | onnxruntime@1.24:gpu        | official +directml
        8086:0162 | onnxruntime@1.24:gpu        | unsupported gpu-too-old
        1002:73df | onnxruntime@1.32:gpu        | expected +directml
        # The CUDA 12 build for Windows has no code for the A100.
        10de:20b0 | onnxruntime@1.24+cuda12:gpu | fixable
        1002:744c | rocm@7.2:gpu                | official
        1002:7550 | rocm@6.4.2:gpu              | official
        1002:1586 | rocm@7.14:gpu               | official
        ",
    );
}

#[test]
fn onnx_runtime_moves_to_cuda_13() {
    check(
        "linux",
        "
        10de:2504 | onnxruntime@1.18:gpu        | official
        10de:2504 | onnxruntime@1.26:gpu        | official +cuda12
        10de:2504 | onnxruntime@1.27:gpu        | official +cuda13
        10de:2504 | onnxruntime@1.27+cpu:gpu    | fixable plugin-missing
        10de:1b80 | onnxruntime@1.27+cuda13:gpu | fixable gpu-too-old
        # GTX 970
        10de:13c2 | onnxruntime@1.20:gpu        | official
        10de:13c2 | onnxruntime@1.21:gpu        | unsupported gpu-too-old
        # The WebGPU plugin may serve it, and the RX 580 too.
        10de:13c2 | onnxruntime@1.32:gpu        | unknown +webgpu
        1002:67df | onnxruntime@1.23:gpu        | unsupported gpu-too-old
        1002:67df | onnxruntime@1.32:gpu        | unknown +webgpu
        # B200
        10de:2901 | onnxruntime@1.28:gpu        | official +cuda13
        10de:2901 | onnxruntime@1.29:gpu        | unsupported plugin-missing
        8086:9a49 | onnxruntime:gpu             | expected +openvino
        1002:744c | onnxruntime:gpu             | expected +migraphx
        ",
    );
}

#[test]
fn tensorflow_has_a_cpu_floor() {
    check(
        "linux",
        "
        Celeron J4125 | tensorflow@1.5.0:cpu | official
        Celeron J4125 | tensorflow@1.5.1:cpu | unsupported cpu-isa-missing
        Celeron J4125 | tensorflow@2.21:cpu  | unsupported cpu-isa-missing
        i7-3770       | tensorflow@2.4.0:cpu | unsupported cpu-isa-missing
        i7-3770       | tensorflow@2.4.1:cpu | official
        Celeron J4125 | pytorch:cpu          | official
        Celeron J4125 | onnxruntime:cpu      | official
        ",
    );
}

#[test]
fn tensorflow_and_tensorrt_drop_old_cards() {
    check(
        "linux",
        "
        10de:13c2 | tensorflow@2.16:gpu | official
        10de:13c2 | tensorflow@2.17:gpu | unsupported gpu-too-old
        10de:2b85 | tensorflow@2.19:gpu | unknown
        8086:56a0 | tensorflow@2.15:gpu | unknown
        8086:56a0 | tensorflow@2.16:gpu | unsupported
        10de:2504 | tensorflow@2.22:gpu | official +cuda
        10de:1b80 | tensorrt@8.6:gpu    | official
        10de:1b80 | tensorrt@10.0.1:gpu | unsupported gpu-too-old
        10de:1b80 | tensorrt@11.4:gpu   | unsupported gpu-too-old
        10de:1db4 | tensorrt@10.4:gpu   | official
        10de:1db4 | tensorrt@10.5:gpu   | unsupported gpu-too-old
        10de:2b85 | tensorrt@10.7:gpu   | unsupported gpu-too-new
        10de:2b85 | tensorrt@10.8:gpu   | official +cuda12
        1002:744c | tensorrt:gpu        | unsupported vendor-unsupported
        ",
    );
}

#[test]
fn rocm_supports_products_not_targets() {
    check(
        "linux",
        "
        # The PRO W6800 and the RX 6800 are one chip.
        1002:73a3 | rocm@6.4:gpu   | official
        1002:73bf | rocm@6.4:gpu   | expected
        1002:73df | rocm@6.4:gpu   | fixable env-setting
        1002:73df | rocm@7.14:gpu  | expected
        1002:7550 | rocm@6.4.0:gpu | unknown
        1002:7550 | rocm@6.4.1:gpu | official
        1002:66af | rocm@5.7:gpu   | official
        1002:66af | rocm@6.2:gpu   | expected
        1002:67df | rocm@3.10:gpu  | official
        1002:67df | rocm@6.4:gpu   | unsupported gpu-too-old
        1002:6811 | rocm:gpu       | unsupported gpu-too-old
        10de:2504 | rocm:gpu       | unsupported vendor-unsupported
        ",
    );
}

/// The catalog has no Intel Mac as a board, so this one is described in pasted text.
#[test]
fn intel_macs_lost_their_packages() {
    let text = "OS: macOS 14.5\nModel name: Intel(R) Core(TM) i7-9750H CPU @ 2.60GHz\n";
    let status = |goal: String| {
        let report = report(infercheck().args(["explain", "-", "--for", &goal]).write_stdin(text));
        report["verdicts"][0]["status"].clone()
    };
    for (runtime, last, next) in [
        ("pytorch", "2.2", "2.3"),
        ("onnxruntime", "1.23", "1.24"),
        ("tensorflow", "2.16", "2.17"),
        ("openvino", "2025.4", "2026.0"),
    ] {
        assert_eq!(status(format!("{runtime}@{last}:cpu")), "works", "{runtime}");
        assert_eq!(status(format!("{runtime}@{next}:cpu")), "unsupported", "{runtime}");
    }
}

#[test]
fn pytorch_says_how_to_get_the_build_that_it_names() {
    for os in ["linux", "windows"] {
        for part in ["RTX 3060", "RTX 5090", "RX 7600", "RX 7900 XTX", "RX 9070", "1002:15bf"] {
            let report = report(infercheck().args(["lookup", part, "--os", os, "--for", "pytorch:gpu"]));
            assert!(report["verdicts"][0]["install"].is_string(), "{part} on {os}");
        }
    }
}

#[test]
fn gpus_that_come_with_an_arm_cpu_are_not_judged_by_builds_for_x86() {
    check(
        "linux",
        "
        DGX Spark | pytorch@2.16:gpu     | official +cu132
        DGX Spark | pytorch@2.7:gpu      | unknown
        DGX Spark | llama-cpp:gpu        | official +cuda13
        DGX Spark | onnxruntime@1.32:gpu | expected +cuda13
        GB200     | onnxruntime@1.32:gpu | expected +cuda13
        GB300     | onnxruntime@1.32:gpu | expected +cuda13
        GH200     | onnxruntime@1.20:gpu | unknown
        GH200     | pytorch@2.0:gpu      | unknown
        GH200     | pytorch@2.16+cpu:gpu | fixable
        GH200     | onnxruntime@1.32+cpu:gpu | fixable
        GH200     | tensorflow@2.21:gpu  | unknown
        10de:2330 | tensorflow@2.21:gpu  | official
        ",
    );
}
