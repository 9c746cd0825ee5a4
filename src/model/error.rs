//! The reasons why a model cannot be found or read.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::db::DbError;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error(transparent)]
    Database(#[from] DbError),
    /// The path comes last, so that people can cut it off before they share the message.
    #[error("{problem}: {}", path.display())]
    File { problem: String, path: PathBuf },
    #[error("cannot tell which model {name:?} is{}", advice(candidates))]
    Unknown { name: String, candidates: Vec<String> },
}

fn advice(candidates: &[String]) -> String {
    if candidates.is_empty() {
        "; `infercheck models` lists the built-in ones, and any other can be given as a .gguf file or as a folder \
         with its config.json"
            .to_owned()
    } else {
        format!(". Did you mean one of these?\n  {}", candidates.join("\n  "))
    }
}

impl ModelError {
    pub(super) fn in_file(path: &Path, problem: impl Into<String>) -> Self {
        Self::File { problem: problem.into(), path: path.to_owned() }
    }

    pub(super) fn unreadable(path: &Path, error: &io::Error) -> Self {
        let cause = if error.kind() == io::ErrorKind::NotFound {
            "it was not found".to_owned()
        } else {
            error.kind().to_string()
        };
        Self::in_file(path, format!("cannot read the model ({cause})"))
    }
}

/// The file with its length. Only a plain file is opened, because a pipe would keep the program waiting.
pub(super) fn open(path: &Path) -> Result<(File, u64), ModelError> {
    let unreadable = |error| ModelError::unreadable(path, &error);
    let about = path.metadata().map_err(unreadable)?;
    if !about.is_file() {
        return Err(ModelError::in_file(path, "a model must be a plain file, or a folder with config.json"));
    }
    Ok((File::open(path).map_err(unreadable)?, about.len()))
}
