//! Reads an installed runtime's own binaries, without loading them: which GPU back ends it has, which GPUs they
//! hold code for, and which libraries they need and would not find.

mod elf;
mod gpu_code;
mod headers;
mod library;
mod needs;
mod pe;
mod system;

use std::cell::LazyCell;
use std::iter::successors;
use std::time::{Duration, Instant};

use itertools::Itertools;
use library::Library;
use needs::Follower;
use system::SystemLibraries;

use super::root::{file_name, fits, folder_of};
use super::{Environment, Root};
use crate::db::{Binary, Database};
use crate::machine::{self, Api, BackEnd, BackEndFile, Names, Software, library_stem};

/// The time for all the files of one scan. PyTorch's largest library takes a third of this if it is not in
/// the disk cache.
const TIME_LIMIT: Duration = Duration::from_millis(900);

/// `python_folders` are those in which the Python that was asked looks for modules.
pub fn observe(
    root: &Root,
    environment: &Environment,
    python_folders: &[String],
    db: &Database,
    Software { runtimes, libraries, .. }: &mut Software,
) {
    let deadline = Instant::now() + TIME_LIMIT;
    let system = LazyCell::new(|| SystemLibraries::new(root, environment, python_folders));
    let watched = db.watched_libraries();
    for installed in runtimes {
        let Some((runtime, location)) = db.runtime(&installed.runtime).zip(installed.location.as_deref())
        else {
            continue;
        };
        let base = if root.is_folder(location) { location } else { folder_of(location) };
        let binaries = &runtime.detect.binaries;
        if !binaries.is_empty() {
            let reader = Reader {
                root,
                system: &system,
                libraries,
                watched: &watched,
                binaries,
                location,
                base,
                deadline,
            };
            installed.back_ends = reader.back_ends();
        }
    }
}

/// Reads one installation.
struct Reader<'a> {
    root: &'a Root,
    system: &'a SystemLibraries<'a>,
    /// The compute libraries that the scan has found, also in makers' own folders such as `/opt/rocm/lib`.
    libraries: &'a [machine::Library],
    watched: &'a Names,
    binaries: &'a [Binary],
    location: &'a str,
    /// The folder that holds the Python package or the program.
    base: &'a str,
    deadline: Instant,
}

impl Reader<'_> {
    fn back_ends(&self) -> Vec<BackEnd> {
        let found = self.binaries.iter().map(|binary| (binary, self.files(binary))).collect_vec();
        // A static build, or one that is laid out in another way, has none of these files. That does not mean
        // that its back ends are missing.
        let is_known_layout = found.iter().any(|(_, paths)| !paths.is_empty());
        let back_end = |(binary, mut paths): (&Binary, Vec<String>)| {
            if binary.api == Api::BuiltIn {
                // llama.cpp has one library for each generation of CPUs. They all need the same libraries, so
                // one is enough to read.
                paths = vec![paths.into_iter().next()?];
            } else if let Some(closed) = self.closed_folder(binary).filter(|_| paths.is_empty()) {
                let unread = BackEndFile { path: closed, ..BackEndFile::default() };
                return Some(BackEnd { api: binary.api, files: vec![unread] });
            } else if !is_known_layout {
                paths = vec![self.usual_file(binary)?];
            }
            Some(BackEnd {
                api: binary.api,
                files: paths.into_iter().map(|it| self.read(binary, it)).collect(),
            })
        };
        found.into_iter().filter_map(back_end).collect()
    }

    fn files(&self, binary: &Binary) -> Vec<String> {
        let is_for_the_cpu_alone =
            |path: &String| Library::open(self.root, path).is_some_and(|library| !library.has_gpu_code());
        let mut paths = self.existing(binary.files.iter().filter(|name| self.suits_system(name)));
        paths.retain(|path| !(binary.also_in_cpu_builds && is_for_the_cpu_alone(path)));
        paths
    }

    /// A folder that may hold the back end, and that this user may not look into.
    fn closed_folder(&self, binary: &Binary) -> Option<String> {
        let above = |pattern| successors(Some(folder_of(pattern)), |folder| Some(folder_of(folder)));
        let patterns = binary.files.iter().flat_map(|it| above(it).take_while(|folder| !folder.is_empty()));
        let mut folders = patterns.flat_map(|pattern| self.root.glob(&format!("{}/{pattern}", self.base)));
        folders.find(|folder| self.root.is_folder(folder) && self.root.names(folder).is_none())
    }

    /// The usual path of a back end whose file was not found. It is given only if the database lists
    /// libraries that the back end needs, since those can be checked without the file.
    fn usual_file(&self, binary: &Binary) -> Option<String> {
        binary.also_needs.iter().find(|name| self.suits_system(name))?;
        let usual =
            binary.files.iter().find(|name| self.suits_system(name)).filter(|name| !name.contains('*'))?;
        Some(format!("{}/{usual}", self.base))
    }

    fn suits_system(&self, name: &str) -> bool {
        (name.ends_with(".dll") || name.ends_with(".pyd")) == self.root.is_windows()
    }

    /// Each path once, however many links lead to it.
    fn existing<'p>(&self, patterns: impl IntoIterator<Item = &'p String>) -> Vec<String> {
        let paths =
            patterns.into_iter().flat_map(|pattern| self.root.glob(&format!("{}/{pattern}", self.base)));
        paths.filter_map(|path| self.root.real_path(&path)).sorted().dedup().collect()
    }

    fn read(&self, binary: &Binary, path: String) -> BackEndFile {
        // The library for the CPU may be linked to those of any back end, as PyTorch's is to CUDA's.
        let sharing =
            self.binaries.iter().filter(|other| other.api == binary.api || binary.api == Api::BuiltIn);
        let mut folders = self.existing(sharing.flat_map(|it| &it.library_folders));
        let own_names = folders.iter().flat_map(|folder| self.root.names(folder)).flatten();
        let bundled = own_names.filter(|name| self.watched.covers(library_stem(name))).collect();
        folders.push(folder_of(&path).to_owned());

        let mut file = BackEndFile::default();
        let follower =
            Follower { root: self.root, system: self.system, folders: &folders, deadline: self.deadline };
        let contents = Library::open(self.root, &path).and_then(|mut library| {
            // Add what the program itself needs. For example, llama-server needs libllama, but its library
            // for the CPU does not.
            if let Some(program) =
                Library::open(self.root, self.location).filter(|_| binary.api == Api::BuiltIn)
            {
                library.headers.needed.extend(program.headers.needed);
                library.headers.folders.extend(program.headers.folders);
            }
            let code = if binary.api == Api::BuiltIn {
                Vec::new()
            } else {
                gpu_code::targets(&library, self.deadline)?
            };
            Some((code, follower.follow(&library.headers)?, library.headers.folders))
        });
        if let Some((code, unmet, run_path)) = contents {
            (file.was_read, file.code, file.unread) = (true, code, unmet.unread);
            file.missing = unmet.missing.iter().map(|name| file_name(name).to_owned()).collect();
            folders.extend(run_path);
        } else if self.root.exists(&path) && !self.root.is_stand_in(&path) {
            // The unreadable file may name further folders to search. Without those, a library could wrongly
            // be reported as missing.
            return BackEndFile { path, bundled, ..file };
        }
        let is_named = |pattern: &&String| file.missing.iter().any(|name| fits(pattern, name));
        let also_needed = binary.also_needs.iter().filter(|name| self.suits_system(name) && !is_named(name));
        let also_missing =
            also_needed.filter(|pattern| self.is_nowhere(pattern, &folders)).cloned().collect_vec();
        file.missing.extend(also_missing);
        BackEndFile { path, bundled, ..file }
    }

    fn is_nowhere(&self, pattern: &str, folders: &[String]) -> bool {
        folders.iter().all(|folder| self.root.glob(&format!("{folder}/{pattern}")).is_empty())
            && !self.libraries.iter().any(|library| fits(pattern, &library.name))
            && self.system.lacks(pattern)
    }
}
