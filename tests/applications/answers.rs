//! For each application: hardware on which it works, hardware on which it cannot, and a fault that can be
//! fixed.

use serde_json::Value;

use crate::{gist, items, lookup, support};

/// Each case also names the source that its verdict must cite.
#[test]
fn each_application_has_a_yes_and_a_no() {
    let frigate = "https://github.com/blakeblackshear/frigate/";
    let (immich, comfyui, vllm) = ("immich", "/ComfyUI/", "vllm");
    for (parts, goal, os, expected, source) in [
        ("N100", "frigate:gpu", "linux", "works", frigate),
        ("Raspberry Pi 5 + Hailo-8L", "frigate:other", "linux", "works", frigate),
        ("Jetson Orin Nano", "frigate:gpu", "linux", "works", frigate),
        ("Mac mini M4", "frigate:npu", "macos", "works", frigate),
        ("i5-4590", "frigate:gpu", "linux", "unsupported gpu-too-old", frigate),
        ("GTX 680", "frigate:gpu", "linux", "unsupported gpu-too-old", frigate),
        ("Celeron J4125", "frigate:gpu", "linux", "unknown cpu-isa-missing", frigate),
        ("RTX 3060", "immich:gpu", "windows", "works", immich),
        // The image contains the Linux build, so it does not matter which cards the Windows build supports.
        ("Tesla P100", "immich:gpu", "windows", "works", immich),
        ("Raspberry Pi 4 2GB", "immich:cpu", "linux", "unknown", immich),
        ("Coral USB", "immich:other", "linux", "unsupported vendor-unsupported", immich),
        ("RTX 3060", "comfyui:gpu", "linux", "works cuda", comfyui),
        ("GTX 1080 Ti", "comfyui:gpu", "windows", "works older-cuda", comfyui),
        ("RX 580", "comfyui:gpu", "linux", "unsupported gpu-too-old", comfyui),
        ("RX 6700 XT", "comfyui:gpu", "linux", "fixable env-setting", comfyui),
        ("Tesla T4", "vllm:gpu", "linux", "works cuda", vllm),
        ("RX 7900 XTX", "vllm:gpu", "linux", "works rocm", vllm),
        ("Tesla V100", "vllm:gpu", "linux", "unsupported gpu-too-old", vllm),
        ("RTX 3060", "vllm:gpu", "windows", "unsupported os-unsupported", vllm),
        ("Mac mini M4", "lm-studio:gpu", "macos", "works metal", "lmstudio"),
        ("Celeron J4125", "lm-studio:cpu", "windows", "unsupported cpu-isa-missing", "lmstudio"),
        ("RTX 3060", "faster-whisper:gpu", "linux", "works cuda", "faster-whisper"),
        ("Raspberry Pi 5", "faster-whisper:cpu", "linux", "works cpu", "faster-whisper"),
        ("GTX 750 Ti", "faster-whisper:gpu", "linux", "unsupported gpu-too-old", "faster-whisper"),
    ] {
        let report = lookup(parts, &["--for", goal, "--os", os]);
        let verdict = &report["verdicts"][0];
        assert!(gist(verdict).starts_with(expected), "{parts} for {goal}: {}", gist(verdict));
        assert!(
            verdict["sources"].to_string().contains(source),
            "{parts} for {goal}: {}",
            verdict["sources"]
        );
        assert_eq!(report["about"]["application"], goal.split(':').next().unwrap());
        assert_eq!(verdict["application"], report["about"]["application"]);
    }
}

fn on_driver(version: &str, goal: &str) -> Value {
    let text = format!(
        "| NVIDIA-SMI {version}   Driver Version: {version} |\n|   0  NVIDIA GeForce RTX 3060   Off | 00000000:01:00.0 Off |   N/A |\n"
    );
    support::report(support::infercheck().args(["explain", "-", "--for", goal]).write_stdin(text))
}

#[test]
fn each_application_asks_for_the_driver_that_it_needs() {
    for application in ["frigate", "immich", "comfyui", "vllm", "faster-whisper"] {
        let goal = format!("{application}:gpu");
        let old = on_driver("470.256.02", &goal);
        assert_eq!(gist(&old["verdicts"][0]), "fixable driver-too-old", "{application}");
        assert_eq!(old["steps"][0]["action"], "upgrade-driver", "{application}");
        assert_eq!(on_driver("590.48.01", &goal)["verdicts"][0]["status"], "works", "{application}");
    }
    // Frigate itself asks for driver 545, although CUDA 12 needs only 525.
    assert!(on_driver("535.183.01", "frigate:gpu")["steps"][0]["title"].as_str().unwrap().contains("545"));
}

#[test]
fn a_variant_that_works_as_the_machine_is_comes_before_one_that_needs_a_fix() {
    assert_eq!(gist(&on_driver("590.48.01", "lm-studio:gpu")["verdicts"][0]), "works cuda12");
    assert_eq!(gist(&on_driver("535.183.01", "lm-studio:gpu")["verdicts"][0]), "works vulkan");
}

#[test]
fn what_a_card_lacks_is_said_with_what_to_do_without_it() {
    let notes = |card| lookup(card, &["--for", "vllm"])["verdicts"][0]["notes"].to_string();
    assert!(notes("Tesla T4").contains("BF16 needs compute capability 8.0"), "{}", notes("Tesla T4"));
    assert!(!notes("RTX 3090").contains("BF16 needs") && notes("RTX 3090").contains("FP8"));
    assert!(!notes("RTX 4090").contains("needs compute capability"));
}

#[test]
fn a_published_time_is_shown_for_the_hardware_that_it_was_taken_on() {
    let time = |part| {
        let report = lookup(part, &["--for", "frigate:gpu"]);
        let mut times = items(&report["verdicts"][0]["variant"], "times");
        times
            .find(|time| time["model"] == "YOLO-NAS 320")
            .map(|time| (time["lowest_ms"].as_f64().unwrap(), time["sources"].to_string()))
    };
    assert_eq!(["N100", "Ryzen 7 8845HS", "i5-8500"].map(|part| time(part).unwrap().0), [25.0, 25.0, 30.0]);
    assert!(time("N100").unwrap().1.contains("hardware.md"));
    assert_eq!(time("RTX 5090"), None);
}
