//! One TOML file of the database, and how to say where in it an entry or a mistake is.

use std::borrow::Cow;
use std::ops::Deref;

use serde::de::DeserializeOwned;

/// An entry, together with the file that declares it, so that an error message can name the file.
#[derive(Clone, Debug)]
pub struct Declared<T> {
    pub file: String,
    pub(super) entry: T,
}

impl<T> Deref for Declared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.entry
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {message}")]
pub struct DbError {
    pub file: String,
    pub message: String,
}

impl DbError {
    pub fn new(file: impl ToString, message: impl ToString) -> Self {
        Self { file: file.to_string(), message: message.to_string() }
    }
}

#[derive(Debug)]
pub struct TomlFile {
    /// Relative to the database's folder, with forward slashes.
    pub path: String,
    pub(super) text: Cow<'static, str>,
}

impl TomlFile {
    pub(super) fn is_in(&self, folder: &str) -> bool {
        self.path.split('/').next() == Some(folder)
    }

    /// A failure names the entry as well as the line.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, DbError> {
        toml::from_str(&self.text).map_err(|error| {
            let entry = error.span().and_then(|span| self.entry_at(span.start));
            let entry = entry.map(|entry| format!("{entry}: ")).unwrap_or_default();
            DbError::new(&self.path, format!("{entry}{}", error.to_string().trim_end()))
        })
    }

    /// Names the entry at `offset`, such as `rule "cu128"`, from the nearest table header above it and that
    /// table's id.
    fn entry_at(&self, offset: usize) -> Option<String> {
        let header =
            self.text.match_indices("\n[").map(|(at, _)| at + 1).take_while(|&at| at <= offset).last();
        let mut lines = self.text[header.unwrap_or(0)..].lines();
        let table = lines.next()?.strip_prefix('[')?.trim_matches(['[', ']', '\r']);
        let id = lines.take_while(|line| !line.starts_with('[')).find_map(|line| line.strip_prefix("id = "));
        Some(id.map_or_else(|| table.to_owned(), |id| format!("{table} {}", id.trim())))
    }

    pub(super) fn declare<T>(&self, entries: Vec<T>) -> impl Iterator<Item = Declared<T>> {
        entries.into_iter().map(|entry| Declared { file: self.path.clone(), entry })
    }
}
