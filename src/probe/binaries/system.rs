//! Where the system looks for a library that a program does not bring along.

use crate::probe::linux::{Linker, Search};
use crate::probe::root::fits;
use crate::probe::{Environment, Root};

pub enum SystemLibraries<'a> {
    Linux(Linker<'a>),
    Windows { root: &'a Root, own_folder: String, folders: Vec<String> },
}

impl<'a> SystemLibraries<'a> {
    /// On Windows, `python_folders` count too, because Python's own DLLs lie there and are loaded already.
    pub fn new(root: &'a Root, environment: &Environment, python_folders: &[String]) -> Self {
        if !root.is_windows() {
            return Self::Linux(Linker::new(root, environment));
        }
        let own_folder = environment.get("SystemRoot").unwrap_or(r"C:\Windows").to_owned();
        let of_windows = [format!(r"{own_folder}\System32"), own_folder.clone()];
        Self::Windows {
            root,
            own_folder,
            folders: [python_folders, &of_windows, &environment.paths("PATH")].concat(),
        }
    }

    pub fn find(&self, name: &str) -> Search {
        match self {
            Self::Linux(linker) => linker.find(name),
            // These names stand for parts of Windows, and have no files.
            Self::Windows { .. } if name.starts_with("api-ms-") || name.starts_with("ext-ms-") => {
                Search::NotSeen
            }
            // Python has already loaded its own DLL, even if that is in none of these folders, as with the
            // Python from Microsoft's store.
            Self::Windows { .. } if fits("python3*.dll", name) => Search::NotSeen,
            Self::Windows { root, folders, .. } => {
                let mut paths = folders.iter().map(|folder| format!(r"{folder}\{name}"));
                paths.find(|path| root.exists(path)).map_or(Search::Missing, Search::Found)
            }
        }
    }

    /// Whether no library has a name that fits `pattern`.
    pub fn lacks(&self, pattern: &str) -> bool {
        match self {
            Self::Linux(linker) => linker.lacks(pattern),
            Self::Windows { root, folders, .. } => !folders
                .iter()
                .flat_map(|folder| root.names(folder))
                .flatten()
                .any(|name| fits(pattern, &name)),
        }
    }

    /// Windows' own DLLs are not followed. They need hundreds of others, which are all there.
    pub fn is_part_of_windows(&self, path: &str) -> bool {
        matches!(self, Self::Windows { own_folder, .. } if path.starts_with(own_folder))
    }
}
