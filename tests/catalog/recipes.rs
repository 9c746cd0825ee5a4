//! When a look-up says that a runtime works, it lists everything that is needed for that, and its commands
//! can be typed as they stand.

use itertools::Itertools;
use serde_json::Value;

use crate::{items, support};

/// `parts` are separated by a plus sign.
fn lookup(parts: &str, goal: &str, os: &str) -> Value {
    support::report(
        support::infercheck().arg("lookup").args(parts.split(" + ")).args(["--for", goal, "--os", os]),
    )
}

fn verdict(parts: &str, goal: &str, os: &str) -> Value {
    lookup(parts, goal, os)["verdicts"][0].clone()
}

/// Each as `name min..max`.
fn requires(verdict: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let words =
        |need: &Value| format!("{} {}..{}", text(&need["name"]), text(&need["min"]), text(&need["max"]));
    items(verdict, "requires").map(words).join("; ")
}

#[test]
fn a_yes_names_what_it_rests_on() {
    for (part, goal, os, expected) in [
        ("Tesla M40", "ollama:gpu", "linux", "NVIDIA's driver 570..580"),
        ("Tesla M40", "ollama:gpu", "windows", "NVIDIA's driver 570..580"),
        ("GTX 1080 Ti", "llama-cpp:gpu", "linux", "NVIDIA's driver 570.26..580"),
        ("RTX 4060 Ti", "llama-cpp:gpu", "linux", "NVIDIA's driver 550.."),
        ("RTX 4060 Ti", "opencl:gpu", "linux", "NVIDIA's driver 525.125.06.."),
        ("RTX 5060 Ti", "opencl:gpu", "linux", "open kernel module"),
        ("RTX 5070", "pytorch:gpu", "linux", "NVIDIA's driver 580"),
        ("RTX 5070", "pytorch:gpu", "linux", "glibc 2.28.."),
        ("RTX 5070", "pytorch:gpu", "windows", "Windows 10.."),
        ("Tesla T4", "onnxruntime:gpu", "linux", "Python 3.11.."),
        ("Tesla T4", "onnxruntime@1.19.2:gpu", "linux", "CUDA toolkit and cuDNN"),
        ("Core Ultra 7 155H", "llama-cpp:gpu", "linux", "oneAPI"),
        ("Arc B580", "openvino:gpu", "linux", "Linux 6.12.."),
        ("Arc B580", "openvino:gpu", "linux", "Resizable BAR"),
        ("RX 9070 XT", "pytorch:gpu", "linux", "amdgpu kernel driver"),
        ("Core Ultra 7 155H", "onnxruntime:npu", "linux", "Linux 6.6.."),
        ("Ryzen 7 8700G", "pytorch:gpu", "windows", "Python 3.11..3.14"),
        ("Core Ultra 7 255H", "openvino:npu", "windows", "Windows 11.."),
        ("i7-8700K", "onnxruntime@1.16:cpu", "linux", "glibc 2.17..2.40"),
        ("i7-8700K", "tensorflow@2.13:cpu", "windows", "Python 3.9..3.11"),
        ("GTX 970", "tensorflow@2.13:gpu", "linux", "NVIDIA's driver 450.80.02..580"),
        ("GTX 750 Ti", "onnxruntime:gpu", "windows", "NVIDIA's driver"),
        ("RTX 3090", "onnxruntime:gpu", "windows", "cuDNN 9..9"),
        ("RTX 5060 Ti", "tensorrt@10.8:gpu", "windows", "NVIDIA's driver 570.."),
        ("RTX 4070", "llama-cpp:gpu", "linux", "glibc 2.38.."),
        ("RX 6800", "tensorflow@2.15:gpu", "linux", "Python 3.10..3.10"),
        ("Xeon X5670", "llama-cpp:cpu", "linux", "libgomp1"),
        ("RX 7900 XT", "llama-cpp:gpu", "windows", "Windows 11.."),
        ("GTX 1060", "tensorrt:gpu", "windows", "cuDNN 8 (not 9)"),
        ("Core Ultra 7 258V", "openvino:npu", "linux", "as new as this release"),
        ("i7-1260P", "llama-cpp:gpu", "linux", "glibc 2.38.."),
    ] {
        let named = requires(&verdict(part, goal, os));
        assert!(named.contains(expected), "{part} for {goal} on {os}: {named}");
    }
    let on_windows = requires(&verdict("Arc A770", "llama-cpp:gpu", "windows"));
    assert!(!on_windows.contains("oneAPI") && !on_windows.contains("Linux"), "{on_windows}");
}

#[test]
fn the_commands_bring_what_belongs_to_the_release() {
    for (part, goal, os, expected) in [
        ("i5-1235U", "tensorflow@2.10.1:cpu", "linux", r#"tensorflow==2.10.1 "numpy<2""#),
        ("RX 7900 XT", "llama-cpp:gpu", "linux", "LD_LIBRARY_PATH=/opt/rocm/lib"),
        ("Celeron J4125", "tensorflow@1.5.0:cpu", "windows", r#"==1.5.0 "protobuf<3.20""#),
        ("Core Ultra 7 265K", "pytorch@2.6:gpu", "linux", "whl/xpu"),
        ("i5-1235U", "onnxruntime@1.17.1:cpu", "linux", r#""numpy<2""#),
        ("RTX 5070", "pytorch@2.8:gpu", "linux", r#"torchvision "torchaudio<2.11" --index-url"#),
        ("RTX 5070", "onnxruntime@1.22.0:gpu", "linux", "[cuda,cudnn]"),
        ("Arc A770", "pytorch@2.5.1:gpu", "linux", "whl/test/xpu"),
        ("RTX 4060 Ti", "llama-cpp:gpu", "linux", "/cudart-llama-"),
        ("RTX 4060 Ti", "llama-cpp:gpu", "windows", "Expand-Archive cudart-llama-"),
        ("RX 7900 XTX", "ollama@0.20.7:gpu", "linux", "OLLAMA_VERSION=0.20.7 sh"),
        ("RX 580", "opencl:gpu", "linux", "RUSTICL_ENABLE=radeonsi"),
        ("Tesla P100", "tensorrt:gpu", "linux", r#""nvidia-cudnn-cu12<9""#),
        ("i5-8250U", "ollama@0.5:gpu", "linux", "OLLAMA_VERSION=0.13"),
        ("RTX 3090", "onnxruntime@1.18:gpu", "windows", "onnxruntime-cuda-12/pypi"),
        ("RX 7900 XT", "tensorflow:gpu", "linux", "tensorflow-rocm==2.20.0.dev0 -f"),
    ] {
        let verdict = verdict(part, goal, os);
        let commands = items(&verdict, "commands").filter_map(Value::as_str).join("\n");
        assert!(commands.contains(expected), "{part} for {goal} on {os}: {commands}");
    }
}

#[test]
fn a_runtime_is_installed_before_it_is_set_up() {
    let verdict = verdict("i5-6500T", "ollama:gpu", "linux");
    let at = |words| items(&verdict, "commands").position(|it| it.as_str().unwrap().contains(words)).unwrap();
    assert!(at("install.sh") < at("OLLAMA_IGPU_ENABLE"));
}

#[test]
fn a_card_is_judged_together_with_its_board() {
    for (parts, status, is_warned) in [
        ("i5-4590 + Arc B580", "unknown", true),
        ("i7-8700K + Arc B580", "unknown", true),
        ("i5-4590 + Arc A380", "works", true),
        ("i5-12400 + Arc B580", "works", false),
        ("i5-4590 + RTX 3060", "works", false),
    ] {
        let report = lookup(parts, "opencl:gpu", "linux");
        let card =
            items(&report, "devices").find(|it| it["kind"] == "gpu" && it["integrated"] == false).unwrap();
        let verdict = items(&report, "verdicts").find(|it| it["device"] == card["id"]).unwrap();
        assert_eq!(verdict["status"], status, "{parts}");
        assert_eq!(report["findings"].to_string().contains("without Resizable BAR"), is_warned, "{parts}");
    }
}

#[test]
fn directml_is_not_promised_on_a_data_centre_card() {
    for part in ["Tesla P100", "Tesla V100"] {
        let report = lookup(part, "onnxruntime:gpu", "windows");
        assert_eq!(report["verdicts"][0]["status"], "unknown");
        assert!(report["findings"].to_string().contains("TCC"));
    }
    assert_eq!(verdict("RX 580", "onnxruntime:gpu", "windows")["status"], "works");
}

#[test]
fn a_dropped_card_is_told_its_last_release_unless_one_was_asked_for() {
    let report = lookup("GTX 1080 Ti", "pytorch:gpu", "linux");
    assert_eq!(report["verdicts"][0]["label"], "Up to 2.14.1");
    assert!(report["headline"].as_str().unwrap().contains("up to release 2.14.1"));
    assert_eq!(verdict("GTX 1080 Ti", "pytorch@2.16:gpu", "linux")["label"], "Not supported");
}

#[test]
fn no_answer_names_a_package_that_does_not_exist() {
    assert_eq!(verdict("RX 7900 XTX", "onnxruntime:gpu", "windows")["version"], "1.24.4");
}

#[test]
fn rocm_is_not_said_to_cover_a_gpu_that_amd_does_not_list() {
    for (part, goal) in
        [("Ryzen 5 5600G", "ollama@0.20.7:gpu"), ("Instinct MI50", "rocm:gpu"), ("RX Vega 56", "pytorch:gpu")]
    {
        assert!(!lookup(part, goal, "linux").to_string().contains("ROCm covers it"), "{part}");
    }
}

#[test]
fn what_a_maker_has_ruled_out_is_no_unknown() {
    for (part, goal, os) in [
        ("GTX 970", "tensorrt@8.6.1:gpu", "linux"),
        ("RX 9060 XT", "rocm@6.2.4:gpu", "windows"),
        ("RX Vega 56", "tensorflow@2.19.1:gpu", "linux"),
        ("Instinct MI300X", "onnxruntime:gpu", "windows"),
        ("Instinct MI100", "llama-cpp:gpu", "windows"),
    ] {
        assert_eq!(verdict(part, goal, os)["status"], "unsupported", "{part}");
    }
}

#[test]
fn parts_that_differ_from_their_neighbours_have_their_own_facts() {
    for (part, expected) in [
        ("Pentium Gold 4425Y", "8086:591e"),
        ("Xeon E-2278GE", "UHD Graphics 630"),
        ("i5-8600K", r#""year":2017"#),
        ("RTX 5070 Laptop 12GB", "12288"),
    ] {
        assert!(lookup(part, "opencl", "linux")["devices"].to_string().contains(expected), "{part}");
    }
}

#[test]
fn pytorch_is_official_only_on_a_radeon_that_amd_lists_for_its_version_of_rocm() {
    for part in ["RX 6800", "RX 7600", "RX 7700 XT", "RX 7900 XTX", "RX 9070", "Ryzen AI Max+ 395"] {
        for release in ["2.2", "2.6", "2.7", "2.8", "2.10"] {
            let pytorch = verdict(part, &format!("pytorch@{release}:gpu"), "linux");
            if pytorch["official"] == true {
                let rocm = pytorch["build"].as_str().unwrap().replace("rocm", "rocm@");
                assert_eq!(verdict(part, &format!("{rocm}:gpu"), "linux")["official"], true, "{part} {rocm}");
            }
        }
    }
}

#[test]
fn a_release_that_was_not_checked_is_not_called_official_among_the_releases() {
    let verdict = verdict("RTX 3060", "ollama:gpu", "linux");
    let newest = items(&verdict, "timeline").last().unwrap();
    assert_eq!(newest["support"] == "official", verdict["official"] == true);
}

#[test]
fn a_refusal_on_windows_gives_a_reason_that_holds_on_windows() {
    for (part, goal) in [("RX Vega 56", "tensorflow:gpu"), ("Instinct MI210", "onnxruntime:gpu")] {
        let verdict = verdict(part, goal, "windows");
        assert_eq!(verdict["causes"][0], "os-unsupported", "{part}");
        assert!(items(&verdict, "timeline").all(|span| span["support"] != "official"), "{part}");
    }
    assert_eq!(verdict("RX 570", "tensorflow@2.10:gpu", "windows")["status"], "unknown");
    assert!(verdict("GTX 970", "opencl:gpu", "windows")["notes"].to_string().contains("from 580 to 589"));
}

#[test]
fn an_old_build_of_llama_cpp_is_not_given_the_download_of_todays() {
    let old = verdict("RX 7600", "llama-cpp@b4500:gpu", "linux");
    assert!(old["install"].is_null() && old["build"].is_null() && requires(&old).is_empty(), "{old}");
    assert!(old["notes"].to_string().contains("only the current release"));
}

#[test]
fn advice_to_use_another_release_says_what_that_one_needs() {
    let advice = |part, goal, os| lookup(part, goal, os)["steps"][0]["text"].to_string();
    assert!(advice("RTX 5060 Ti", "tensorrt@10.4:gpu", "windows").contains("Python 3.8 to 3.12"));
    assert!(advice("Tesla K80", "pytorch:gpu", "linux").contains("cudnn.enabled = False"));
}

#[test]
fn a_setting_that_only_makes_a_card_faster_is_said_to_be_that() {
    let is_for_speed =
        |card| requires(&verdict(card, "opencl:gpu", "linux")).contains("Resizable BAR, for full speed");
    assert!(is_for_speed("Arc A380") && !is_for_speed("Arc B580"));
}

#[test]
fn a_release_that_is_older_than_a_part_does_not_support_it_officially() {
    let is_official = |cpu| verdict(cpu, "openvino@2022.3:cpu", "windows")["official"] == true;
    assert!(is_official("i7-8700K") && !is_official("Core Ultra 9 285K"));
}

#[test]
fn ollama_on_windows_is_held_to_the_rocblas_that_it_brings() {
    for (card, expected) in
        [("RX 5700 XT", "unsupported"), ("RX 9070 XT", "unsupported"), ("RX 7600", "works")]
    {
        assert_eq!(verdict(card, "ollama@0.9:gpu", "windows")["status"], expected, "{card}");
    }
}

#[test]
fn a_package_that_has_ended_does_not_pass_for_todays() {
    assert!(!lookup("GTX 970", "pytorch:gpu", "windows")["steps"][0]["text"].to_string().contains("ONNX"));
    assert!(
        verdict("GTX 970", "onnxruntime@1.32:gpu", "windows")["notes"]
            .to_string()
            .contains("no package of ONNX Runtime 1.32.0")
    );
}

/// The packages of 1.5.1 were built with AVX, like those of 1.6.
#[test]
fn the_last_tensorflow_for_a_cpu_without_avx_is_1_5_0() {
    assert_eq!(verdict("Xeon X5670", "tensorflow:cpu", "linux")["up_to"], "1.5.0");
}

#[test]
fn pytorch_2_8_on_windows_lacks_code_that_its_neighbours_have() {
    let status = |goal| verdict("Tesla P100", goal, "windows")["status"].clone();
    assert_eq!(["pytorch@2.7", "pytorch@2.8", "pytorch@2.10"].map(status), ["works", "unsupported", "works"]);
}
