//! A scan of whatever machine the tests run on.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{fs, process};

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{self, BINARY, write};
use crate::{check, column, items, report_of_tree, trees, verdicts};

fn error_of(command: &mut Command) -> String {
    String::from_utf8(command.assert().code(2).get_output().stderr.clone()).unwrap()
}

#[test]
fn cpuid_and_the_kernel_agree() {
    let (live, read) = (support::report(check().arg("--quick")), report_of_tree(Path::new("/")));
    for key in ["vendor", "architecture", "family", "model", "features", "x86_64_level"] {
        assert_eq!(live["machine"]["cpu"]["known"][key], read["machine"]["cpu"]["known"][key], "{key}");
    }
    assert_eq!(live["machine"]["cpu"]["known"]["architecture"], std::env::consts::ARCH);
}

#[test]
fn records_the_variables_that_hide_devices_and_no_others() {
    let variables = [("CUDA_VISIBLE_DEVICES", ""), ("SLURM_JOB_ID", "7"), ("OLLAMA_API_KEY", "private")];
    let report = support::report(check().arg("--quick").env_clear().envs(variables));
    let system = &report["machine"]["system"];
    assert_eq!(system["environment"], json!({"known": {"CUDA_VISIBLE_DEVICES": ""}}));
    assert_eq!(system["batch_job"], "slurm");
}

#[test]
fn a_library_that_will_not_load_is_broken_and_not_absent() {
    let folder = tempdir().unwrap();
    for name in ["libOpenCL.so.1", "libcuda.so.1", "libvulkan.so.1"] {
        write(folder.path(), name, "half a download");
    }
    let machine = &support::report(check().env("LD_LIBRARY_PATH", folder.path()))["machine"];
    for answer in [&machine["opencl"]["program_view"], &machine["cuda"], &machine["vulkan"]] {
        assert_eq!(answer["known"]["failure"]["kind"], "load", "{answer}");
    }
}

#[test]
fn bad_arguments_are_named() {
    let folder = tempdir().unwrap();
    assert!(error_of(check().arg("--root").arg(folder.path())).contains("not a machine's root"));
    assert!(error_of(check().args(["--root", "/no/such/folder"])).contains("/no/such/folder"));
    assert!(error_of(check().args(["--quick", "--python", "/no/python"])).contains("/no/python"));
    assert!(error_of(check().args(["--quick", "--python", "true"])).contains("Python does not run"));
    assert!(error_of(check().env("INFERCHECK_DRIVER_TIMEOUT", "soon")).contains("number of seconds"));
}

#[test]
#[ignore = "needs qemu-user"]
fn sees_the_processor_that_an_emulator_gives_it() {
    for (model, expected) in
        [("Penryn", [true, false, false]), ("Nehalem", [true, true, false]), ("Haswell", [true; 3])]
    {
        let report =
            support::report(Command::new("qemu-x86_64").args(["-cpu", model, BINARY, "check", "--quick"]));
        let features = items(&report["devices"][0]["features"]);
        assert_eq!(
            ["sse4.1", "sse4.2", "avx2"].map(|name| features.contains(&json!(name))),
            expected,
            "{model}"
        );
    }
}

#[test]
#[ignore = "needs root, to run as another user"]
fn names_the_group_of_a_node_that_this_user_may_not_open() {
    const RENDER: u32 = 4242;
    let tree = trees::intel_laptop();
    let (binary, node) = (tree.path().join("infercheck"), tree.path().join("dev/dri/renderD128"));
    // Copy with `cp`. If this process wrote the file, another test's child could inherit it while it is open
    // for writing, and Linux would then refuse to run it.
    assert!(process::Command::new("cp").arg(BINARY).arg(&binary).status().unwrap().success());
    write(tree.path(), "etc/group", format!("render:x:{RENDER}:\n"));
    fs::set_permissions(tree.path(), PermissionsExt::from_mode(0o755)).unwrap();
    fs::set_permissions(&node, PermissionsExt::from_mode(0o660)).unwrap();
    std::os::unix::fs::chown(&node, Some(0), Some(RENDER)).unwrap();
    let report_in_group = |group: u32| -> Value {
        let mut command = process::Command::new(&binary);
        std::os::unix::process::CommandExt::uid(&mut command, 65534);
        std::os::unix::process::CommandExt::gid(&mut command, group);
        support::report(
            Command::from_std(command).args(["check", "--for", "opencl:gpu", "--root"]).arg(tree.path()),
        )
    };

    let denied = report_in_group(65534);
    let expected = json!([{"path": "/dev/dri/renderD128", "group": "render", "group_id": RENDER, "mode": 0o660, "accessible": false}]);
    assert_eq!(denied["machine"]["nodes"]["present"], expected);
    assert_eq!(column(&verdicts(&denied, "opencl", "gpu"), "causes"), json!([["permission-denied"]]));
    assert!(denied["findings"][0]["fix"].to_string().contains("render"));
    assert_eq!(column(&verdicts(&report_in_group(RENDER), "opencl", "gpu"), "status"), json!(["works"]));
}

#[test]
fn without_a_python_no_python_package_counts_as_looked_for() {
    let nowhere = tempfile::tempdir().unwrap();
    let report = support::report(check().arg("--quick").env("PATH", nowhere.path()));
    let looked_for = items(&report["machine"]["looked_for"]["runtimes"]);
    assert!(
        looked_for.contains(&json!("ollama")) && !looked_for.contains(&json!("pytorch")),
        "{looked_for:?}"
    );
}

#[test]
fn a_variable_is_recorded_only_under_its_exact_name() {
    let report =
        support::report(check().arg("--quick").env("RUSTICL_DEBUG", "x").env("rusticl_token", "secret"));
    let recorded = &report["machine"]["system"]["environment"]["known"];
    assert_eq!((&recorded["RUSTICL_DEBUG"], &recorded["rusticl_token"]), (&json!("x"), &json!(null)));
}
