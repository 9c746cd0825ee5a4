//! The database together with its catalog of parts.

use std::ops::Deref;
use std::path::Path;
use std::sync::OnceLock;

use super::catalog::Catalog;
use crate::db::{self, Database, DbError, TomlFile};
use crate::model::Library;

/// Everything in `compat-db/`. It can be used wherever a [`Database`] can, and adds the catalog and the
/// language models, each of which is parsed only when it is first needed.
#[derive(Debug, Default)]
pub struct Knowledge {
    database: Database,
    catalog: OnceLock<Result<Catalog, DbError>>,
    library: OnceLock<Result<Library, DbError>>,
    /// If the user has installed a database that could not be loaded, the error. This one is then the
    /// built-in database.
    pub passed_over: Option<DbError>,
}

impl Knowledge {
    /// Loads a database's folder or archive. Without a path, loads the built-in database.
    pub fn load(path: Option<&Path>) -> Result<Self, DbError> {
        path.map_or_else(
            || Database::embedded().map(Self::from),
            |path| Self::from_files(db::read_files(path)?),
        )
    }

    pub(super) fn from_files(files: Vec<TomlFile>) -> Result<Self, DbError> {
        Database::from_outside(files).map(Self::from)
    }

    pub fn catalog(&self) -> Result<&Catalog, DbError> {
        let parse = || Catalog::parse(&self.database.catalog_files, &self.database);
        self.catalog.get_or_init(parse).as_ref().map_err(Clone::clone)
    }

    pub fn library(&self) -> Result<&Library, DbError> {
        self.library.get_or_init(|| Library::parse(&self.database.model_files)).as_ref().map_err(Clone::clone)
    }

    /// Every mistake in the database, its catalog and its models.
    pub fn check(&self) -> Vec<DbError> {
        let mut mistakes = self.database.check();
        mistakes.extend(self.catalog().err());
        if !self.database.has_inherited_models {
            mistakes.extend(self.library().map_or_else(|error| vec![error], |it| it.check(&self.database)));
        }
        mistakes
    }
}

impl From<Database> for Knowledge {
    fn from(database: Database) -> Self {
        Self { database, ..Self::default() }
    }
}

impl Deref for Knowledge {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.database
    }
}
