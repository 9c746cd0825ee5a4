//! How a finding refers to the database: to an entry, or to one release of a driver or a runtime.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use crate::db::{Application, Driver, Runtime, Signature};
use crate::machine::{BuildId, Version};

/// An entry of the database. Two are equal if they are the same entry, whatever their text.
pub struct Entry<'db, T>(pub &'db T);

impl<T> Clone for Entry<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Entry<'_, T> {}

impl<T> Deref for Entry<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> PartialEq for Entry<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Entry<'_, T> {}

impl<T> Hash for Entry<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// An entry can be a whole file of rules, which would bury the finding that a failed test prints.
impl<T> fmt::Debug for Entry<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(std::any::type_name::<T>())
    }
}

/// A driver, with its version if that is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DriverRelease<'db> {
    pub driver: Entry<'db, Driver>,
    pub version: Option<Version>,
}

/// A runtime, with as much of its release and build as matters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RuntimeRelease<'db> {
    pub runtime: Entry<'db, Runtime>,
    pub version: Option<Version>,
    /// Its makers' name for the release, where that is to be used in place of the number: `2018 R3`.
    pub label: Option<&'db str>,
    pub build: Option<BuildId>,
    /// The application that brings this copy. Its users know it by that name, and cannot change it.
    pub within: Option<Entry<'db, Application>>,
}

/// An error message as the machine printed it. The line is kept because the signature's explanation may refer
/// to names in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Printed<'a> {
    pub signature: Entry<'a, Signature>,
    pub line: &'a str,
}
