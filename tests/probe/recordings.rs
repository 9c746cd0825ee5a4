//! Scans file trees that were recorded on 23 real machines, and compares the result with what the tool of the
//! people who collected them found.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::shared_path;
use crate::{is_not_seen, items, report_of_tree};

/// The address and id of every display controller and accelerator.
fn expected_devices(expected: &Value) -> BTreeSet<(String, String)> {
    let devices =
        expected["devices"].as_array().into_iter().flatten().filter(|device| device["bus"] == "pci");
    let computing = devices.filter_map(|device| {
        let hex = |key: &str| u32::from_str_radix(&device[key].as_str().unwrap()[2..], 16).unwrap();
        let id = format!("{:04x}:{:04x}", hex("vendor-id"), hex("device-id"));
        let computes =
            matches!(hex("device-class") >> 8, 0x03 | 0x12) || ["1e60:2864", "1022:17f0"].contains(&&*id);
        computes.then(|| (device["slot"].as_str().unwrap().to_owned(), id))
    });
    computing.collect()
}

fn assert_cpu(name: &str, cpu: &Value, expected: &Value) {
    let (architecture, flags, pairs): (_, _, &[_]) = match expected["architecture"].as_str().unwrap() {
        "amd64" => (
            "x86_64",
            "flags",
            &[
                ("sse4_2", "sse4.2"),
                ("avx", "avx"),
                ("avx2", "avx2"),
                ("fma", "fma"),
                ("f16c", "f16c"),
                ("avx512f", "avx512f"),
                ("avx512_vnni", "avx512vnni"),
                ("avx512_bf16", "avx512bf16"),
                ("avx_vnni", "avxvnni"),
            ],
        ),
        "arm64" => ("aarch64", "features", &[("asimd", "neon"), ("asimddp", "dotprod"), ("i8mm", "i8mm")]),
        other => (other, "", &[]),
    };
    assert_eq!(cpu["architecture"], architecture, "{name}");
    for (theirs, ours) in pairs {
        let has = items(&cpu["features"]["known"]).contains(&json!(ours));
        assert_eq!(has, items(&expected[flags]).contains(&json!(theirs)), "{ours} on {name}");
    }
}

/// These trees hold no driver, node or library, and the database knows little about CPUs other than x86, so
/// the report must not claim much.
fn assert_honest(name: &str, report: &Value) {
    let machine = &report["machine"];
    assert!(items(&machine["hardware"]).iter().all(|device| is_not_seen(&device["kernel_driver"])), "{name}");
    assert!(is_not_seen(&machine["opencl"]["loader"]) && is_not_seen(&machine["software"]["nvidia_module"]));
    for verdict in items(&report["verdicts"]) {
        assert_eq!(verdict["basis"], "predicted", "{name}: {verdict}");
        for cause in ["cpu-isa-missing", "no-igpu"] {
            let blames = items(&verdict["causes"]).contains(&json!(cause));
            assert!(!blames || machine["cpu"]["known"]["architecture"] == "x86_64", "{name}: {verdict}");
        }
        assert!(!items(&verdict["causes"]).contains(&json!("driver-missing")), "{name}: {verdict}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_machines_give_their_devices_and_flags() {
    let folder = tempdir().unwrap();
    let archive = shared_path("data/machines/lscompute-machines.tar.gz");
    assert!(Command::new("tar").arg("xf").arg(archive).current_dir(&folder).status().unwrap().success());
    let (mut checked, mut targets) = (0, BTreeSet::new());
    for entry in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
        let Ok(expected) = fs::read(entry.path().join("lscompute.json")) else { continue };
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        let (name, report) =
            (entry.file_name().into_string().unwrap(), report_of_tree(&entry.path().join("machine-root")));
        let (machine, text) = (&report["machine"], |value: &Value| value.as_str().unwrap().to_owned());

        let hardware = items(&machine["hardware"]);
        let found: BTreeSet<_> =
            hardware.iter().map(|device| (text(&device["address"]), text(&device["pci_id"]))).collect();
        assert_eq!(found, expected_devices(&expected), "{name}");
        for (_, id) in found {
            assert!(items(&report["devices"]).iter().any(|device| device["pci_id"] == id), "{id} on {name}");
        }
        assert_cpu(&name, &machine["cpu"]["known"], &expected["cpus"][0]);
        assert_eq!(machine["system"]["memory_mib"], expected["memory"]["total-ram"].as_u64().unwrap() >> 20);
        assert_honest(&name, &report);
        // One has an Arc B580 and switched-off built-in graphics, and the other two GPUs whose drivers are not seen.
        if ["mustang", "system76-addw4"].contains(&name.as_str()) {
            assert!(items(&report["steps"]).iter().all(|step| step["kind"] == "optional"), "{name}");
            let headline = text(&report["headline"]);
            assert!(!headline.contains("needs a fix") && !headline.contains("ready"), "{headline}");
        }
        let is_a_pi = items(&report["devices"]).iter().any(|device| device["name"] == "VideoCore VII");
        assert_eq!(is_a_pi, name.starts_with("raspberry-pi-5"), "{name}");
        let judges_hailo = items(&report["verdicts"]).iter().any(|verdict| verdict["runtime"] == "hailort");
        assert_eq!(judges_hailo, name.contains("hailo"), "{name}");
        targets.extend(hardware.iter().filter_map(|device| device["target"].as_str().map(str::to_owned)));
        checked += 1;
    }
    assert_eq!(checked, 23);
    assert_eq!(json!(targets), json!(["gfx1032", "gfx1152"]));
}
