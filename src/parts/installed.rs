//! A newer database that the user keeps in their data folder, so that new facts need no new program.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::knowledge::Knowledge;
use crate::db::{self, Database, DbError};

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error("the database was not installed, because it has mistakes:\n{}", .0.iter().join("\n"))]
    Mistakes(Vec<DbError>),
    #[error("the database of {offered} was not installed, because the built-in one, of {built_in}, is newer")]
    Older { offered: String, built_in: String },
    #[error("this account has no data folder to keep a database in")]
    NoDataFolder,
    #[error("the installed database cannot be changed ({cause}): {}", path.display())]
    Disk { path: PathBuf, cause: io::Error },
}

/// The place where an installed database is kept.
pub struct Shelf(Option<PathBuf>);

impl Shelf {
    pub fn of_user() -> Self {
        Self(dirs::data_dir().map(|folder| folder.join("infercheck").join("compat-db.tar.gz")))
    }

    pub fn is_filled(&self) -> bool {
        self.0.as_ref().is_some_and(|path| path.exists())
    }

    /// The installed database, unless it is damaged or the built-in one is newer.
    pub fn load(&self) -> Result<Knowledge, DbError> {
        match self.0.as_deref().filter(|_| self.is_filled()).map(|path| Knowledge::load(Some(path))) {
            Some(Ok(installed)) if Some(&installed.date) >= Database::built_in_date().as_ref() => {
                Ok(installed)
            }
            other => {
                let mut built_in = Knowledge::load(None)?;
                built_in.passed_over = other.and_then(Result::err);
                Ok(built_in)
            }
        }
    }

    /// Checks the folder or archive `source`, and only then replaces what was installed.
    pub fn install(&self, source: &Path) -> Result<Knowledge, InstallError> {
        let path = self.0.as_deref().ok_or(InstallError::NoDataFolder)?;
        let on_disk = |cause| InstallError::Disk { path: path.to_owned(), cause };
        let mistake = |error| InstallError::Mistakes(vec![error]);
        let files = db::read_files(source).map_err(mistake)?;
        let packed = db::archive::pack(&files).map_err(on_disk)?;
        let offered = Knowledge::from_files(files).map_err(mistake)?;
        let mistakes = offered.check();
        if !mistakes.is_empty() {
            return Err(InstallError::Mistakes(mistakes));
        }
        if let Some(built_in) = Database::built_in_date().filter(|built_in| *built_in > offered.date) {
            return Err(InstallError::Older { offered: offered.date.clone(), built_in });
        }
        replace(path, &packed).map_err(on_disk)?;
        Ok(offered)
    }

    pub fn reset(&self) -> Result<(), InstallError> {
        let Some(path) = self.0.as_deref().filter(|_| self.is_filled()) else { return Ok(()) };
        fs::remove_file(path).map_err(|cause| InstallError::Disk { path: path.to_owned(), cause })
    }
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}
