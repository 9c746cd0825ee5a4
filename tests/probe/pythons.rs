//! Which of the user's Pythons a scan looks at, and what it says of the others.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{self, write, write_program};
use crate::{check, column};

/// A folder laid out as an environment, whose Python leaves a mark if it is ever started.
fn environment_with(home: &Path, folder: &str, package: &str) {
    write_program(home, &format!("{folder}/bin/python"), "#!/bin/sh\n: > \"$HOME/started\"");
    write(home, &format!("{folder}/lib/python3.12/site-packages/{package}.dist-info/METADATA"), "");
}

fn scan(home: &Path, variables: &[(&str, &Path)]) -> Value {
    let mut command = check();
    command.env_clear().env("HOME", home).env("PATH", "/usr/bin").envs(variables.iter().copied());
    support::report(command.current_dir(home).args(["--quick", "--for", "pytorch:cpu"]))
}

#[test]
fn the_current_folders_environment_is_judged_and_the_others_are_named_without_being_run() {
    let home = tempdir().unwrap();
    let home = home.path();
    environment_with(home, ".venv", "torch-2.8.0+cpu");
    write(home, ".venv/pyvenv.cfg", "home = /usr/bin\n");
    environment_with(home, "conda/envs/vision", "openvino-2025.2.0");
    environment_with(home, "conda/envs/web", "flask-3.0.0");
    let recorded = format!("{0}/conda/envs/vision\r\n{0}/conda/envs/web\r\n{0}/deleted\r\n", home.display());
    write(home, ".conda/environments.txt", recorded);
    environment_with(home, ".local/share/uv/tools/speech", "onnxruntime-1.22.0");

    // conda's base environment is active in every terminal, so it does not show that the user chose it.
    let report =
        scan(home, &[("CONDA_PREFIX", &home.join("conda")), ("CONDA_DEFAULT_ENV", Path::new("base"))]);
    let software = &report["machine"]["software"];
    assert_eq!(software["python"], json!({"path": ".venv/bin/python", "kind": "in-folder"}));
    assert_eq!(report["verdicts"][0]["installed_version"], "2.8.0");
    assert_eq!(column(&software["other_pythons"], "kind"), json!(["conda", "uv"]));
    assert!(report["notes"].to_string().contains("~/conda/envs/vision/bin/python has OpenVINO 2025.2.0"));
    assert!(!home.join("started").exists());
}

#[test]
#[ignore = "needs python3"]
fn an_active_environment_goes_before_that_of_the_current_folder() {
    let home = tempdir().unwrap();
    let (home, active) = (home.path(), home.path().join("work"));
    environment_with(home, ".venv", "torch-2.8.0+cpu");
    write(home, ".venv/pyvenv.cfg", "home = /usr/bin\n");
    assert!(
        Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(&active)
            .status()
            .unwrap()
            .success()
    );

    let report = scan(home, &[("VIRTUAL_ENV", &active)]);
    let software = &report["machine"]["software"];
    assert_eq!(software["python"], json!({"path": "~/work/bin/python", "kind": "active"}));
    assert_eq!(report["verdicts"][0]["installed"], false);
    assert_eq!(column(&software["other_pythons"], "kind"), json!(["in-folder"]));
}

#[test]
fn a_command_installs_into_the_python_that_was_judged() {
    let home = tempdir().unwrap();
    environment_with(home.path(), ".venv", "flask-3.0.0");
    for (settings, start, end) in [
        ("", ".venv/bin/python -m pip install", "cpu"),
        ("uv = 0.9.0", "uv pip install", "--python .venv/bin/python"),
    ] {
        write(home.path(), ".venv/pyvenv.cfg", settings);
        let report = scan(home.path(), &[]);
        let command = report["verdicts"][0]["install"].as_str().unwrap();
        assert!(command.starts_with(start) && command.ends_with(end), "{command}");
    }
}

#[test]
fn an_environment_that_sees_the_systems_packages_sees_the_users_too() {
    let home = tempdir().unwrap();
    environment_with(home.path(), ".venv", "flask-3.0.0");
    write(home.path(), ".local/lib/python3.12/site-packages/torch-2.8.0+cpu.dist-info/METADATA", "");
    for sees_them in [true, false] {
        let settings = format!("home = /usr/bin\ninclude-system-site-packages = {sees_them}\n");
        write(home.path(), ".venv/pyvenv.cfg", settings);
        assert_eq!(scan(home.path(), &[])["verdicts"][0]["installed"], sees_them);
    }
}
