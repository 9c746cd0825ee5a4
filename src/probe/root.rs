//! Reads files below `/`, or below a `--root` folder that stands for it. Such a folder is called a tree.
//!
//! Paths are absolute as the scanned machine sees them. Nothing here leaves the folder, waits on a
//! pipe or a device, or reads without limit.

use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::ScanError;

/// Room for the `/proc/cpuinfo` of 2,000 processors and for any dpkg database.
const MAX_FILE_BYTES: u64 = 16 << 20;
/// The kernel's own limit on links in one path.
const MAX_LINKS: usize = 40;

pub struct Root {
    /// `None` for this machine.
    folder: Option<PathBuf>,
}

impl Root {
    pub fn live() -> Self {
        Self { folder: None }
    }

    pub fn tree(folder: &Path) -> Result<Self, ScanError> {
        fs::read_dir(folder).map_err(|cause| ScanError::Root { path: folder.to_owned(), cause })?;
        let root = Self { folder: Some(folder.to_owned()) };
        let is_root = ["/proc", "/sys", "/dev", "/etc", "/usr"].iter().any(|top| root.is_folder(top));
        if is_root { Ok(root) } else { Err(ScanError::NotARoot(folder.to_owned())) }
    }

    pub fn is_live(&self) -> bool {
        self.folder.is_none()
    }

    /// A folder always stands for a Linux machine.
    pub fn is_windows(&self) -> bool {
        cfg!(windows) && self.is_live()
    }

    /// In a hand-made folder, an empty file stands for a usable library.
    pub fn is_stand_in(&self, path: &str) -> bool {
        !self.is_live() && self.metadata(path).is_some_and(|metadata| metadata.len() == 0)
    }

    /// The path with every link followed, or `None` if it leads nowhere.
    pub fn real_path(&self, path: &str) -> Option<String> {
        let Some(folder) = &self.folder else {
            // The standard library gives Windows' `\\?\` form, to which no `/` or `..` can be added.
            return Some(dunce::canonicalize(path).ok()?.to_string_lossy().into_owned());
        };
        let parts = |path: &str| path.rsplit(['/', '\\']).map(str::to_owned).collect::<Vec<_>>();
        let (mut pending, mut real, mut links) = (parts(path), Vec::new(), 0);
        while let Some(part) = pending.pop() {
            match part.as_str() {
                "" | "." => {}
                ".." => drop(real.pop()),
                _ => {
                    let here = folder.join(real.join("/")).join(&part);
                    if !fs::symlink_metadata(&here).ok()?.is_symlink() {
                        real.push(part);
                        continue;
                    }
                    links += 1;
                    let target = fs::read_link(here).ok().filter(|_| links <= MAX_LINKS)?;
                    if target.has_root() {
                        real.clear();
                    }
                    pending.extend(parts(&target.to_string_lossy()));
                }
            }
        }
        Some(format!("/{}", real.join("/")))
    }

    /// Where this process finds the file.
    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        match &self.folder {
            Some(folder) => Some(folder.join(self.real_path(path)?.trim_start_matches('/'))),
            None => Some(path.into()),
        }
    }

    pub fn metadata(&self, path: &str) -> Option<Metadata> {
        fs::metadata(self.locate(path)?).ok()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.metadata(path).is_some()
    }

    /// False also for a file in a folder that this user may not enter.
    pub fn is_known_absent(&self, path: &str) -> bool {
        self.locate(path).is_none_or(|path| matches!(path.try_exists(), Ok(false)))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.metadata(path).is_some_and(|metadata| metadata.is_dir())
    }

    /// The last part of a link's target, which need not exist.
    pub fn link_name(&self, folder: &str, link: &str) -> Option<String> {
        let target = fs::read_link(self.locate(folder)?.join(link)).ok()?;
        Some(target.file_name()?.to_string_lossy().into_owned())
    }

    /// The first `count` bytes of a plain file.
    pub fn head(&self, path: &str, count: u64) -> Option<Vec<u8>> {
        let path = self.locate(path).filter(|path| path.is_file())?;
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(count).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// A whole plain file. One that is too large is not seen, since a part of it could mislead.
    pub fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        self.metadata(path).filter(|metadata| metadata.len() <= MAX_FILE_BYTES)?;
        self.head(path, MAX_FILE_BYTES)
    }

    /// A file's text, without blanks at either end.
    pub fn text(&self, path: &str) -> Option<String> {
        Some(encoding_rs::UTF_8.decode(&self.bytes(path)?).0.trim().to_owned())
    }

    /// The sorted names in a folder, or `None` if it could not be listed.
    pub fn names(&self, folder: &str) -> Option<Vec<String>> {
        let entries = fs::read_dir(self.locate(folder)?).ok()?.flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        Some(names)
    }

    /// The existing paths that fit a pattern, each of whose parts may hold one `*`.
    pub fn glob(&self, pattern: &str) -> Vec<String> {
        let Some((before, after)) = pattern.split_once('*') else {
            return self.exists(pattern).then(|| pattern.to_owned()).into_iter().collect();
        };
        let (folder, prefix) = before.rsplit_once('/').unwrap_or_default();
        let (suffix, rest) = after.split_at(after.find('/').unwrap_or(after.len()));
        let fits = |name: &String| name.starts_with(prefix) && name.ends_with(suffix) && !name.contains('*');
        let names = self.names(folder).unwrap_or_default();
        names.into_iter().filter(fits).flat_map(|name| self.glob(&format!("{folder}/{name}{rest}"))).collect()
    }
}

/// Whether a file's name fits a pattern that may hold one `*`.
pub fn fits(pattern: &str, name: &str) -> bool {
    pattern
        .split_once('*')
        .map_or(name == pattern, |(start, end)| name.starts_with(start) && name.ends_with(end))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The path without its last part.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
}
