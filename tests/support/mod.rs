//! What every suite of the real binary shares.
#![allow(dead_code, reason = "each suite uses its own part of this")]

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_infercheck");

pub fn infercheck() -> Command {
    let mut command = Command::new(BINARY);
    // A database that the developer has installed must not answer in the place of the built-in one.
    command.env("XDG_DATA_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-data"));
    command
}

/// Runs a command that yields a report, and reads its JSON. Exit status 1 is accepted, because it means only
/// that a goal was not met.
pub fn report(command: &mut Command) -> Value {
    let output = command.args(["--format", "json"]).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}: {stderr}", output.status);
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Public test data that lies beside the checkout. Tests that need it are `#[ignore]`d; CI runs them.
pub fn shared_path(relative: &str) -> PathBuf {
    let path = project_path("../shared").join(relative);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// Writes a file, and the folders above it.
pub fn write(root: &Path, relative: &str, contents: impl AsRef<[u8]>) {
    let path = root.join(relative.trim_start_matches('/'));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

#[cfg(unix)]
pub fn write_program(root: &Path, relative: &str, script: &str) {
    write(root, relative, script);
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    fs::set_permissions(root.join(relative), permissions).unwrap();
}

pub fn copy_of_database() -> TempDir {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let target = to.join(entry.file_name());
            if entry.path().is_dir() {
                copy(&entry.path(), &target)
            } else {
                fs::copy(entry.path(), target).unwrap();
            }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    copy(&project_path("compat-db"), folder.path());
    folder
}
