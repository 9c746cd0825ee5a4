//! The OpenCL loader, and the drivers that are registered with it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fact, Listing};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpenCl {
    /// Absent: no loader is installed, so no OpenCL program starts.
    pub loader: Fact<Loader>,
    /// Every driver that is registered anywhere, or that is installed without being registered.
    pub drivers: Fact<Vec<OpenClDriver>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loader {
    pub path: Option<String>,
    /// Null if it could not be told.
    pub kind: Option<LoaderKind>,
}

/// The two loaders read different environment variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LoaderKind {
    OclIcd,
    Khronos,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpenClDriver {
    /// The library as its registration names it: a path or a bare name.
    pub library: String,
    pub registration: Registration,
    /// Null if that could not be checked.
    pub library_exists: Option<bool>,
    /// What this driver lists when it is the only one loaded.
    pub listing: Fact<Listing>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Registration {
    /// The path of its `.icd` file.
    File(String),
    /// The path of an `.icd` file that loaders misread, because of a CRLF line end, a BOM or blanks.
    MalformedFile(String),
    /// The name of the environment variable that names the library or its `.icd` file's folder.
    Variable(String),
    /// The Windows registry key.
    Registry(String),
    /// A Windows registry key that only 32-bit programs read.
    Registry32(String),
    /// Installed, and registered nowhere.
    Unregistered,
}
