//! Scans under bad conditions, such as an empty search path, a full disk or no more threads, and a scan that
//! is killed.

use std::path::Path;
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::tempdir;

use crate::check;
use crate::support::{self, BINARY, write_program};

/// In the script, `$0` is the program.
fn in_shell(script: &str, folder: &Path) -> Output {
    Command::new("bash").args(["-c", script, BINARY]).current_dir(folder).output().unwrap()
}

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let give_up = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < give_up, "it never happened that {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
#[ignore = "needs PoCL"]
fn pocl_is_not_blamed_for_an_empty_search_path_and_the_printed_command_shows_that() {
    let cache = tempdir().unwrap();
    let report =
        support::report(check().env_clear().env("POCL_CACHE_DIR", cache.path()).args(["--for", "opencl"]));
    let step = &report["steps"][0];
    assert_eq!((&step["kind"], &step["cause"]), (&"check".into(), &"env-setting".into()), "{step}");
    let mut shell = Command::new("/bin/sh");
    shell.env_clear().env("PATH", Path::new(BINARY).parent().unwrap());
    assert!(shell.args(["-c", step["commands"][0].as_str().unwrap()]).output().unwrap().status.success());
}

#[test]
fn output_to_a_full_disk_gives_an_error_and_no_panic() {
    assert_eq!(in_shell("$0 db check > /dev/full", tempdir().unwrap().path()).status.code(), Some(2));
}

#[test]
fn a_system_that_starts_no_thread_gives_an_error_and_no_panic() {
    // No thread can be given a stack of this size.
    let output = check().env("RUST_MIN_STACK", (1_u64 << 60).to_string()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no more threads"));
}

#[test]
fn a_scan_that_is_killed_takes_its_grandchildren_along() {
    let folder = tempdir().unwrap();
    let record = folder.path().join("pid");
    write_program(
        folder.path(),
        "python",
        &format!("#!/bin/sh\nsleep 600 &\necho $! > {}\nwait", record.display()),
    );
    let mut scan = Command::new(BINARY);
    scan.env("INFERCHECK_DRIVER_TIMEOUT", "600")
        .args(["check", "--quick", "--python"])
        .arg(folder.path().join("python"));
    let mut scan = scan.spawn().unwrap();
    wait_until("the script started", || fs::read_to_string(&record).is_ok_and(|pid| pid.ends_with('\n')));
    scan.kill().unwrap();
    scan.wait().unwrap();
    let status = format!("/proc/{}/status", fs::read_to_string(&record).unwrap().trim());
    wait_until("the sleeper ended", || {
        !fs::read_to_string(&status).is_ok_and(|text| !text.contains("zombie"))
    });
}

#[test]
fn a_program_whose_file_is_gone_still_starts_its_children() {
    let folder = tempdir().unwrap();
    let output =
        in_shell("cp $0 copy; exec 3< copy; rm copy; /dev/fd/3 check --quick --format json", folder.path());
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(
        report.contains("program_view") && !report.contains("no child process could be started"),
        "{report}"
    );
}
