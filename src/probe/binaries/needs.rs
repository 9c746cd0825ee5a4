//! Follows a library's dependencies as the dynamic linker would, to find those that are missing.

use std::collections::{BTreeSet, VecDeque};
use std::time::Instant;

use super::headers::Headers;
use super::library::Library;
use super::system::SystemLibraries;
use crate::probe::Root;
use crate::probe::linux::Search;

pub struct Follower<'a> {
    pub root: &'a Root,
    pub system: &'a SystemLibraries<'a>,
    /// Folders that the runtime itself loads libraries from, or puts on the library path.
    pub folders: &'a [String],
    pub deadline: Instant,
}

#[derive(Default)]
pub struct Unmet {
    /// The names of the libraries that are not there.
    pub missing: Vec<String>,
    /// The paths of those that are there and could not be read, so that their own needs are not known.
    pub unread: Vec<String>,
}

impl Follower<'_> {
    /// None if the time ran out.
    pub fn follow(&self, first: &Headers) -> Option<Unmet> {
        let (mut seen, mut unmet) = (BTreeSet::new(), Unmet::default());
        // The linker loads breadth first, and never looks for a name that it has loaded already.
        let mut pending = VecDeque::from([(first.needed.clone(), first.folders.clone())]);
        while let Some((needed, folders)) = pending.pop_front() {
            for name in needed.into_iter().filter(|name| seen.insert(name.to_ascii_lowercase())) {
                if Instant::now() > self.deadline {
                    return None;
                }
                match self.find(&name, &folders) {
                    Search::Found(path) if self.system.is_part_of_windows(&path) => {}
                    Search::Found(path) => match Library::open(self.root, &path) {
                        // The linker also searches a library's RPATH for the dependencies of its
                        // dependencies. It does not do that for a RUNPATH, but treating both alike can only
                        // miss a fault, never invent one.
                        Some(Library { headers, .. }) => {
                            pending.push_back((headers.needed, [headers.folders, folders.clone()].concat()));
                        }
                        None if self.root.is_stand_in(&path) => {}
                        None => unmet.unread.push(path),
                    },
                    Search::Missing | Search::Only32Bit => unmet.missing.push(name),
                    Search::NotSeen => {}
                }
            }
        }
        Some(unmet)
    }

    fn find(&self, name: &str, own_folders: &[String]) -> Search {
        let mut paths = own_folders.iter().chain(self.folders).map(|folder| format!("{folder}/{name}"));
        match paths.find(|path| self.root.exists(path)) {
            Some(path) => Search::Found(path),
            // Only the linker knows what `$LIB` and `$PLATFORM` stand for.
            None if own_folders.iter().any(|folder| folder.contains('$')) => Search::NotSeen,
            None => self.system.find(name),
        }
    }
}
