//! Runtimes that are installed as folders, libraries or programs.

use super::record::installed;
use super::service;
use crate::db::{BuildMark, Database, Detect, InstallFolder, Runtime};
use crate::machine::{BuildId, InstalledRuntime, Machine, Version};
use crate::probe::root::{file_name, folder_of};
use crate::probe::{Environment, Root};

pub fn observe(root: &Root, environment: &Environment, db: &Database, machine: &mut Machine) {
    for runtime in &db.runtimes {
        let found = as_folder(root, environment, runtime)
            .or_else(|| as_library(runtime, machine))
            .or_else(|| as_program(root, environment, runtime, machine));
        let service = || service::observe(root, runtime.detect.service.as_deref()?, &db.watched_variables());
        machine.software.runtimes.extend(found.map(|found| InstalledRuntime { service: service(), ..found }));
    }
    // The search for a runtime that can also be a Python package is not complete until Python has been asked.
    let is_settled = |detect: &Detect| *detect != Detect::default() && detect.python.is_empty();
    let settled = db.runtimes.iter().filter(|runtime| is_settled(&runtime.detect));
    machine.looked_for.runtimes = settled.map(|runtime| &*runtime.id).collect();
}

/// The installation that the runtime's variable names, such as `ROCM_PATH`. Otherwise, the newest one under
/// the first of its usual paths that has any.
fn as_folder(root: &Root, environment: &Environment, runtime: &Runtime) -> Option<InstalledRuntime> {
    let marks =
        if root.is_windows() { &runtime.detect.windows_folder } else { &runtime.detect.folder }.as_ref()?;
    let chosen =
        marks.variable.as_ref().and_then(|name| in_folder(root, runtime, marks, environment.get(name)?));
    let newest = |path: &String| {
        let found = root.glob(path).into_iter().filter_map(|folder| in_folder(root, runtime, marks, &folder));
        found.max_by_key(|installed| installed.version.as_deref().and_then(Version::find))
    };
    chosen.or_else(|| marks.paths.iter().find_map(newest))
}

fn in_folder(root: &Root, runtime: &Runtime, marks: &InstallFolder, path: &str) -> Option<InstalledRuntime> {
    let folder = root.real_path(path).filter(|folder| root.is_folder(folder))?;
    let (name, written) = (file_name(&folder), root.text(&format!("{folder}/{}", marks.version_file)));
    let version = written.as_deref().or(marks.version_in_name.then_some(name))?;
    let build = marks.builds_in_name.iter().find(|build| name.contains(&***build)).or(marks.build.as_ref());
    Some(installed(runtime, Some(version), build.cloned(), &folder))
}

fn as_library(runtime: &Runtime, machine: &Machine) -> Option<InstalledRuntime> {
    runtime.detect.libraries.iter().find_map(|name| {
        let library = *machine.library(&format!("{name}.so")).known()?;
        Some(installed(runtime, library.version.as_deref(), None, library.path.as_deref()?))
    })
}

fn as_program(
    root: &Root,
    environment: &Environment,
    runtime: &Runtime,
    machine: &Machine,
) -> Option<InstalledRuntime> {
    let mut folders = environment.paths("PATH");
    folders.extend(["/usr/local/bin", "/usr/bin"].map(str::to_owned));
    let suffix = if root.is_live() { std::env::consts::EXE_SUFFIX } else { "" };
    let find = |name: &String| {
        let mut paths = folders.iter().map(|folder| format!("{folder}/{name}{suffix}"));
        let (found, real) = paths.find_map(|path| root.real_path(&path).map(|real| (path, real)))?;
        // A link to /usr/bin/snap, for example, starts the right program only under the link's own name.
        Some(if file_name(&real).contains(name) { real } else { found })
    };
    let program = runtime.detect.programs.iter().find_map(find)?;
    let mut packages = machine.software.packages.iter();
    let package = packages.find(|package| Some(&package.name) == runtime.detect.system_package.as_ref());
    let build = build_beside(root, &program, &runtime.detect.back_ends, machine);
    Some(installed(runtime, package.map(|package| &*package.version), build, &program))
}

fn build_beside(root: &Root, program: &str, back_ends: &[BuildMark], machine: &Machine) -> Option<BuildId> {
    back_ends.first()?;
    let folder = folder_of(program);
    let folders = [folder.to_owned(), format!("{folder}/../lib")];
    let files = folders.map(|folder| root.names(&folder).unwrap_or_default()).concat();
    let back_end =
        back_ends.iter().find(|back_end| files.iter().any(|file| file.contains(&back_end.file)))?;
    if back_end.numbered_by.is_empty() {
        return Some(back_end.build.clone());
    }
    // The toolkit's library, whose version is part of the build's name, is either beside the program or
    // installed on the system.
    let mut libraries = files.iter().chain(machine.software.libraries.iter().map(|library| &library.name));
    let version_of = |library: &String| {
        Version::find(back_end.numbered_by.iter().find_map(|start| library.strip_prefix(start))?)
    };
    Some(format!("{}{}", back_end.build, libraries.find_map(version_of)?.major()).into())
}
