//! What a scan is asked to do, and why it may refuse.

use std::io;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct ScanOptions {
    /// Reads only files, below this folder.
    pub root: Option<PathBuf>,
    /// Lists devices without running anything on them.
    pub quick: bool,
    /// The interpreter whose packages are listed, instead of the one on the search path.
    pub python: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum ScanError {
    #[error("the root folder cannot be read: {cause}: {}", path.display())]
    Root { path: PathBuf, cause: io::Error },
    #[error("this folder is not a machine's root, since it has no proc, sys, dev, etc or usr: {}", .0.display())]
    NotARoot(PathBuf),
    #[error("this Python does not run: {cause}: {}", path.display())]
    Python { path: PathBuf, cause: String },
    #[error("{name} must be a number of seconds from 1 to 3600, not {0:?}", name = TIMEOUT_VARIABLE)]
    Timeout(String),
    #[error("the scan cannot start, because the system allows no more threads; see `ulimit -u`: {0}")]
    NoThread(io::Error),
    #[error("the scan was cancelled")]
    Cancelled,
}

pub const TIMEOUT_VARIABLE: &str = "INFERCHECK_DRIVER_TIMEOUT";
