//! Finds the user's Pythons, chooses the one whose packages are judged, and notes what the others have.

mod environment;
mod interpreter;
mod places;

use std::path::{Path, PathBuf};

use environment::PythonEnvironment;
use itertools::Itertools;

use super::asker::Asker;
use super::root::folder_of;
use super::{Environment, Root, ScanError, runtimes};
use crate::db::Database;
use crate::machine::{Python, PythonKind};

/// Each Python means reading a folder, which may be on a slow network disk.
const MAX_OTHERS: usize = 50;

pub struct Chosen {
    pub python: Python,
    /// Where it looks for modules.
    pub folders: Vec<String>,
}

/// Chooses the Python that the user named, else that of the active environment, else that of the current
/// folder, else the system's. Finding none is not an error.
pub fn choose(
    named: Option<&Path>,
    root: &Root,
    variables: &Environment,
    asker: &Asker,
) -> Result<Option<Chosen>, ScanError> {
    let chosen = |path, kind, folders| Chosen { python: described(root, path, kind), folders };
    if let Some(path) = named {
        let answer = interpreter::ask(path, asker)
            .map_err(|cause| ScanError::Python { path: path.to_owned(), cause })?;
        // The named program may be a wrapper script that sets things up for the real interpreter, so keep the
        // path that the user gave.
        let real = described(root, answer.executable, PythonKind::Named);
        let python = Python { path: path.to_string_lossy().into_owned(), ..real };
        return Ok(Some(Chosen { python, folders: answer.folders }));
    }
    let asked = |program: PathBuf, kind| {
        let answer = interpreter::ask(&program, asker).ok()?;
        Some(chosen(answer.executable, kind, answer.folders))
    };
    let active = || asked(places::active(variables)?.interpreter(root)?.into(), PythonKind::Active);
    // A plain scan must not run a program just because it is in the current folder, so only the files are
    // read.
    let in_folder = || {
        let found = places::in_current_folder(root, variables)?;
        let folders = [variables.paths("PYTHONPATH"), found.package_folders(root, variables)].concat();
        let path = found.interpreter(root)?;
        // Prefer the relative path. It is printed in commands, where it does not reveal the names of the
        // user's folders.
        let short =
            std::env::current_dir().ok().and_then(|here| Path::new(&path).strip_prefix(here).ok()?.to_str());
        Some(chosen(short.unwrap_or(&path).to_owned(), found.kind, folders))
    };
    let usual = || {
        if cfg!(windows) {
            // python.org's installer does not add Python to the search path, so `python` may only open
            // Microsoft's store. `py` then still works.
            asked("python".into(), PythonKind::OnSearchPath)
                .or_else(|| asked("py".into(), PythonKind::Launcher))
        } else {
            asked(interpreter::behind_pyenv_shim().unwrap_or("python3".into()), PythonKind::OnSearchPath)
        }
    };
    Ok(active().or_else(in_folder).or_else(usual))
}

/// The other Pythons that have a runtime outside the `judged` folders. None of them is run.
pub fn others(root: &Root, variables: &Environment, judged: &[String], db: &Database) -> Vec<Python> {
    let judged = judged.iter().filter_map(|folder| root.real_path(folder)).collect_vec();
    let found = places::all(root, variables).into_iter().filter_map(|it| Some((it.interpreter(root)?, it)));
    let describe = |(path, found): (String, PythonEnvironment)| {
        let mut folders = found.package_folders(root, variables);
        folders.retain(|folder| root.real_path(folder).is_some_and(|real| !judged.contains(&real)));
        let runtimes = runtimes::in_python_folders(root, &folders, db);
        (!runtimes.is_empty()).then(|| Python { runtimes, ..described(root, path, found.kind) })
    };
    found.unique_by(|(_, it)| root.real_path(&it.folder)).take(MAX_OTHERS).filter_map(describe).collect()
}

fn described(root: &Root, path: String, kind: PythonKind) -> Python {
    let settings = root.text(&format!("{}/../pyvenv.cfg", folder_of(&path))).unwrap_or_default();
    Python {
        path,
        kind,
        made_by_uv: settings.lines().any(|line| line.starts_with("uv =")),
        runtimes: Vec::new(),
    }
}

/// The usual folders for packages in a `--root` folder, whose interpreter cannot be run to ask it.
pub fn usual_package_folders(root: &Root, variables: &Environment) -> Vec<String> {
    let active =
        places::active(variables).map(|it| it.package_folders(root, variables)).filter(|it| !it.is_empty());
    active.unwrap_or_else(|| {
        let prefixes = ["/home/*/.local", "/root/.local", "/opt/*", "/usr/local", "/usr"];
        prefixes.iter().flat_map(|prefix| root.glob(&format!("{prefix}/lib*/python3*/*-packages"))).collect()
    })
}
