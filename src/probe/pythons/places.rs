//! Where people keep their Pythons.

use std::env;

use super::environment::PythonEnvironment;
use crate::machine::PythonKind;
use crate::probe::root::folder_of;
use crate::probe::{Environment, Root};

/// conda's `base` does not count. conda activates it in every new terminal, so the user has not chosen it.
pub fn active(variables: &Environment) -> Option<PythonEnvironment> {
    let conda = variables.get("CONDA_PREFIX").filter(|_| variables.get("CONDA_DEFAULT_ENV") != Some("base"));
    Some(PythonEnvironment {
        folder: variables.get("VIRTUAL_ENV").or(conda)?.to_owned(),
        kind: PythonKind::Active,
    })
}

/// An environment that belongs to another account is skipped, because anybody can leave one in a folder such
/// as /tmp.
pub fn in_current_folder(root: &Root, variables: &Environment) -> Option<PythonEnvironment> {
    let here = env::current_dir().ok()?;
    let names = variables.get("UV_PROJECT_ENVIRONMENT").into_iter().chain([".venv", "venv"]);
    let mut folders = names.map(|name| here.join(name).to_string_lossy().into_owned());
    let folder =
        folders.find(|folder| root.metadata(&format!("{folder}/pyvenv.cfg")).is_some_and(is_the_users))?;
    Some(PythonEnvironment { folder, kind: PythonKind::InFolder })
}

#[cfg(unix)]
fn is_the_users(file: std::fs::Metadata) -> bool {
    // SAFETY: a plain system call.
    std::os::unix::fs::MetadataExt::uid(&file) == unsafe { libc::geteuid() }
}

#[cfg(not(unix))]
fn is_the_users(_: std::fs::Metadata) -> bool {
    true
}

/// Every Python that a tool keeps a record of, or that is on the search path.
pub fn all(root: &Root, variables: &Environment) -> Vec<PythonEnvironment> {
    let home = variables.get(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).unwrap_or_default();
    let recorded = root.text(&format!("{home}/.conda/environments.txt")).unwrap_or_default();
    let conda = recorded.lines().map(str::trim).chain(variables.get("CONDA_PREFIX")).map(str::to_owned);

    let data = variables.get(if cfg!(windows) { "APPDATA" } else { "XDG_DATA_HOME" });
    let uv_data = data.map_or_else(|| format!("{home}/.local/share/uv"), |data| format!("{data}/uv"));
    let uv = [("UV_TOOL_DIR", "tools"), ("UV_PYTHON_INSTALL_DIR", "python")].map(|(variable, usual)| {
        root.glob(&format!(
            "{}/*",
            variables.get(variable).map_or(format!("{uv_data}/{usual}"), str::to_owned)
        ))
    });

    let on_path = variables.paths("PATH").into_iter();
    let on_path = on_path.map(|folder| if cfg!(windows) { folder } else { folder_of(&folder).to_owned() });
    let places = [
        (PythonKind::Conda, conda.collect()),
        (PythonKind::Uv, uv.concat()),
        #[cfg(windows)]
        (PythonKind::Launcher, crate::probe::windows::registered_pythons()),
        (PythonKind::OnSearchPath, on_path.collect()),
    ];
    let of_tools = places.into_iter().flat_map(|(kind, folders): (_, Vec<String>)| {
        folders
            .into_iter()
            .filter(|folder| !folder.is_empty())
            .map(move |folder| PythonEnvironment { folder, kind })
    });
    active(variables).into_iter().chain(in_current_folder(root, variables)).chain(of_tools).collect()
}
