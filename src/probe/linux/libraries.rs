//! Finds libraries as the dynamic linker would, without loading any.

use std::collections::BTreeSet;

use super::{Environment, Root};
use crate::db::Database;
use crate::machine::{Library, Machine, Software, Version, library_stem};
use crate::probe::root::{file_name, fits};

/// The last is where NixOS's programs look for drivers.
const DEFAULT_FOLDERS: [&str; 7] = [
    "/usr/lib/*-linux-gnu",
    "/lib/*-linux-gnu",
    "/usr/lib64",
    "/lib64",
    "/usr/lib",
    "/lib",
    "/run/opengl-driver/lib",
];
/// Folders that the linker's cache usually covers. They are searched if there is no cache, as in a hand-made
/// tree.
const USUAL_FOLDERS: [&str; 4] =
    ["/usr/local/lib", "/usr/local/lib64", "/usr/local/lib/*-linux-gnu", "/usr/lib/wsl/lib"];

/// What would happen if a program loaded a library by some name.
pub enum Search {
    /// The file that would be opened.
    Found(String),
    /// It is there for 32-bit programs alone.
    Only32Bit,
    Missing,
    NotSeen,
}

pub struct Linker<'a> {
    root: &'a Root,
    /// The path of every library that a bare name can stand for, in the linker's order.
    paths: Vec<String>,
    /// Whether `paths` is complete, so that a library which is not in it is known not to be installed.
    is_complete: bool,
}

impl<'a> Linker<'a> {
    pub fn new(root: &'a Root, environment: &Environment) -> Self {
        let mut paths = libraries_in(root, environment.paths("LD_LIBRARY_PATH"));
        match root.bytes("/etc/ld.so.cache").and_then(|cache| cached_paths(&cache)) {
            Some(cached) => paths.extend(cached),
            None => paths.extend(libraries_in(root, configured_folders(root))),
        }
        let default_folders = expand(root, &DEFAULT_FOLDERS);
        // A tree that has /usr only for some data file says nothing about libraries.
        let is_complete = !default_folders.is_empty() || (root.is_folder("/usr") && root.is_folder("/etc"));
        paths.extend(libraries_in(root, default_folders));
        Self { root, paths, is_complete }
    }

    /// `library` is a bare name or a path, as `dlopen` takes it.
    pub fn find(&self, library: &str) -> Search {
        let (mut paths, is_seen) = if library.contains('/') {
            let top = library.split('/').find(|part| !part.is_empty()).unwrap_or_default();
            let is_seen = self.root.is_live() || self.root.is_folder(&format!("/{top}"));
            // Only the linker knows what `$LIB` and `$PLATFORM` stand for.
            (vec![library], is_seen && !library.contains('$'))
        } else {
            let named = self.paths.iter().map(String::as_str).filter(|path| file_name(path) == library);
            (named.collect(), self.is_complete)
        };
        paths.retain(|path| self.root.exists(path));
        match paths.iter().find(|path| !is_32_bit(self.root, path)) {
            Some(path) => Search::Found((*path).to_owned()),
            None if !paths.is_empty() => Search::Only32Bit,
            None if is_seen => Search::Missing,
            None => Search::NotSeen,
        }
    }

    /// Whether it is known that no library has a name that fits `pattern`.
    pub fn lacks(&self, pattern: &str) -> bool {
        self.is_complete && !self.paths.iter().any(|path| fits(pattern, file_name(path)))
    }

    pub fn observe(&self, db: &Database, machine: &mut Machine) {
        let watched = db.watched_libraries();
        let mut private = libraries_in(self.root, expand(self.root, &db.watch.library_folders));
        // A copy of the OpenCL loader or of libcuda in a vendor's own folder does not count, because ordinary
        // programs would not find it there.
        private.retain(|path| !["libOpenCL", "libcuda"].contains(&library_stem(path)));
        for path in self.paths.iter().chain(&private) {
            if watched.covers(library_stem(path)) && self.root.exists(path) && !is_32_bit(self.root, path) {
                add(self.root, path, &mut machine.software);
            }
        }
        if self.is_complete {
            machine.looked_for.libraries = watched;
        }
    }
}

/// Records a library, unless it is already recorded under another of its names, or an earlier library of the
/// same name hides it.
pub fn add(root: &Root, path: &str, software: &mut Software) {
    let (name, version) = (file_name(path), version(root, path));
    let is_major_version = name.split_once(".so.").is_some_and(|(_, numbers)| !numbers.contains('.'));
    let repeats = |known: &Library| {
        known.name == name || (library_stem(&known.name) == library_stem(name) && !is_major_version)
    };
    if !software.libraries.iter().any(repeats) {
        software.libraries.push(Library { name: name.to_owned(), path: Some(path.to_owned()), version });
    }
}

fn version(root: &Root, path: &str) -> Option<String> {
    let real = root.real_path(path)?;
    let version: Version = file_name(&real).split_once(".so.")?.1.parse().ok()?;
    // Under WSL2 NVIDIA's libraries are stand-ins numbered 1.1, which is no driver's version.
    let is_nvidia = library_stem(path) == "libcuda" || library_stem(path).contains("nvidia");
    (version.numbers().len() > 1 && (version.major() > 1 || !is_nvidia)).then(|| version.to_string())
}

/// This tests for 32 bits, not for 64, so that an empty file in a tree can stand for a usable library.
fn is_32_bit(root: &Root, path: &str) -> bool {
    root.head(path, 5).is_some_and(|head| head == b"\x7fELF\x01")
}

fn expand(root: &Root, patterns: &[impl AsRef<str>]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let folders = patterns.iter().flat_map(|pattern| root.glob(pattern.as_ref()));
    folders.filter(|folder| !folder.contains("i386") && seen.insert(root.real_path(folder))).collect()
}

fn libraries_in(root: &Root, folders: Vec<String>) -> Vec<String> {
    let mut paths = Vec::new();
    for folder in folders {
        let mut names = root.names(&folder).unwrap_or_default();
        names.retain(|name| name.contains(".so"));
        // The names that programs ask for come first: `libcuda.so.1`, not `.so` or `.so.550.90.07`.
        names.sort_by_key(|name| {
            name.split_once(".so.").map_or(usize::MAX, |(_, numbers)| numbers.matches('.').count())
        });
        paths.extend(names.iter().map(|name| format!("{}/{name}", folder.trim_end_matches('/'))));
    }
    paths
}

fn configured_folders(root: &Root) -> Vec<String> {
    let files = root.glob("/etc/ld.so.conf.d/*.conf").into_iter().chain(["/etc/ld.so.conf".to_owned()]);
    let text = files.filter_map(|file| root.text(&file)).collect::<Vec<_>>().join("\n");
    let folders = text.lines().map(str::trim).filter(|line| line.starts_with('/'));
    folders.map(str::to_owned).chain(expand(root, &USUAL_FOLDERS)).collect()
}

/// glibc's cache: a 48-byte header with the count at byte 20, then entries of 24 bytes, each with the
/// offset of its path at byte 8. Before glibc 2.32 an older table comes first.
fn cached_paths(cache: &[u8]) -> Option<Vec<String>> {
    const MAGIC: &[u8] = b"glibc-ld.so.cache1.1";
    let cache = &cache[cache.windows(MAGIC.len()).position(|bytes| bytes == MAGIC)?..];
    let number = |at: usize| Some(u32::from_ne_bytes(*cache.get(at..)?.first_chunk()?) as usize);
    let path = |entry: usize| {
        let bytes = cache.get(number(48 + entry * 24 + 8)?..)?;
        let longest_path = &bytes[..bytes.len().min(512)];
        Some(std::ffi::CStr::from_bytes_until_nul(longest_path).ok()?.to_string_lossy().into_owned())
    };
    (0..number(MAGIC.len())?).map(path).collect()
}
