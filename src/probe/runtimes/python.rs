//! Runtimes that are Python packages, from the records that their installer left.

use super::record::installed;
use crate::db::{BuildFiles, Database, PythonPackage, Runtime};
use crate::machine::{Api, BuildId, InstalledRuntime, Machine, Version};
use crate::probe::Root;

/// A Python package takes precedence over a native installation of the same runtime.
pub fn observe(root: &Root, folders: &[String], db: &Database, machine: &mut Machine) {
    machine.software.runtimes.splice(..0, in_folders(root, folders, db));
    let packaged = db.runtimes.iter().filter(|runtime| !runtime.detect.python.is_empty());
    let searched = machine.looked_for.runtimes.patterns().chain(packaged.map(|runtime| &*runtime.id));
    machine.looked_for.runtimes = searched.collect();
}

/// If several folders have a runtime, the first counts, as it would for `import`.
pub fn in_folders(root: &Root, folders: &[String], db: &Database) -> Vec<InstalledRuntime> {
    let mut found: Vec<InstalledRuntime> = Vec::new();
    for folder in folders {
        let names = root.names(folder).unwrap_or_default();
        let records: Vec<_> = names.iter().filter_map(|name| package_and_version(name)).collect();
        for runtime in &db.runtimes {
            if found.iter().all(|known| known.runtime != runtime.id) {
                found.extend(in_folder(root, folder, &records, runtime));
            }
        }
    }
    found
}

/// A package's record is named like `onnxruntime_gpu-1.20.1.dist-info`.
fn package_and_version(record: &str) -> Option<(&str, &str)> {
    record.strip_suffix(".dist-info").or_else(|| record.strip_suffix(".egg-info"))?.split_once('-')
}

fn in_folder(
    root: &Root,
    folder: &str,
    records: &[(&str, &str)],
    runtime: &Runtime,
) -> Option<InstalledRuntime> {
    let read = |file: &str| root.text(&format!("{folder}/{file}")).unwrap_or_default();
    runtime.detect.python.iter().find_map(|PythonPackage { package, build, build_from, .. }| {
        let (_, version) = records.iter().find(|(name, _)| PythonPackage::same_name(name, package))?;
        let told = match build_from {
            None => None,
            Some(BuildFiles::Torch) => {
                let mut gpu_libraries =
                    runtime.detect.binaries.iter().filter(|it| it.api == Api::Cuda).flat_map(|it| &it.files);
                let has_binaries = gpu_libraries.any(|file| root.exists(&format!("{folder}/{file}")));
                let is_known = |label: &str| runtime.builds.iter().any(|build| *build.id == *label);
                torch_build(version, &read("torch/version.py"), has_binaries, is_known)
            }
            Some(BuildFiles::Onnxruntime) => {
                let files = ["build_and_package_info.py", "version_info.py"];
                let info = files.map(|file| read(&format!("onnxruntime/capi/{file}"))).join("\n");
                // ONNX Runtime's packages overwrite each other's files, so only the files show which package
                // is really there.
                if assigned(&info, "package_name")
                    .is_some_and(|name| !PythonPackage::same_name(name, package))
                {
                    return None;
                }
                assigned(&info, "cuda_version")
                    .and_then(Version::find)
                    .map(|cuda| format!("cuda{}", cuda.major()))
            }
        };
        Some(installed(runtime, Some(version), build.clone().or(told.map(BuildId::from)), folder))
    })
}

/// The record of a wheel from PyPI does not name its build; `torch/version.py` does.
fn torch_build(
    version: &str,
    version_file: &str,
    has_binaries: bool,
    is_known: impl Fn(&str) -> bool,
) -> Option<String> {
    let versions = [Some(version), assigned(version_file, "__version__")];
    let label = versions.into_iter().flatten().find_map(|version| Some(version.split_once('+')?.1));
    let line = |text: &str| Version::find(text).map(|version| (version.major(), version.minor()));
    match label {
        // On Windows these wheels are AMD's own.
        Some(label) if label.starts_with("rocm") && cfg!(windows) => Some("amd".to_owned()),
        // PyTorch's own wheels usually give ROCm's release as two numbers, as in `rocm6.4`. AMD's wheels give
        // three, as in `rocm7.0.2.lw.git245bf6ed`.
        Some(label) if label.starts_with("rocm") && !is_known(label) && label.matches('.').count() > 1 => {
            Some("amd-linux".to_owned())
        }
        Some(label) if label.starts_with("rocm") => Some(label.to_owned()),
        Some(label) if ["cu", "cpu", "xpu"].iter().any(|start| label.starts_with(start)) => {
            label.split('.').next().map(str::to_owned)
        }
        // This is somebody's own build. Only its GPU libraries could show which cards it supports, and they
        // were not found.
        Some(_) if !has_binaries => None,
        _ => match assigned(version_file, "cuda").and_then(line) {
            Some((major, minor)) => Some(format!("cu{major}{minor}")),
            None => (!version_file.is_empty() && assigned(version_file, "hip").is_none())
                .then(|| "cpu".to_owned()),
        },
    }
}

/// The string in a line such as `cuda: Optional[str] = '12.8'`.
fn assigned<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    source.lines().find_map(|line| {
        let (target, value) = line.split_once('=')?;
        (target.split(':').next()?.trim() == name).then(|| value.split(['\'', '"']).nth(1))?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_each_kind_of_torch_build() {
        for (record, file, build) in [
            ("2.8.0", "__version__ = '2.8.0+cu128'\ncuda: Optional[str] = '12.8'", Some("cu128")),
            ("2.6.0+rocm6.2.4", "", Some("rocm6.2.4")),
            ("2.8.0+rocm6.4", "", Some("rocm6.4")),
            ("2.8.0+rocm7.0.2.lw.git245bf6ed", "", Some("amd-linux")),
            ("2.12.0+rocm7.13.0", "", Some("amd-linux")),
            ("2.6.0+cpu.cxx11.abi", "", Some("cpu")),
            ("2.9.0+xpu", "", Some("xpu")),
            ("1.12.1", "__version__ = '1.12.1'\ncuda = '11.3'", Some("cu113")),
            ("2.5.1", "__version__ = '2.5.1'\ncuda: Optional[str] = None", Some("cpu")),
            ("2.7.0a0+7c8ec84dab.nv25.3", "cuda = '12.8'", None),
            ("2.8.0", "", None),
        ] {
            assert_eq!(
                torch_build(record, file, false, |label| label == "rocm6.2.4").as_deref(),
                build,
                "{record}"
            );
        }
    }
}
