//! The ways in which a board's name is written.

use std::sync::Arc;

/// One way to write a board's name.
#[derive(Debug)]
pub(super) struct BoardName {
    /// Its position among the catalog's models.
    pub model: usize,
    pub tokens: Vec<String>,
    /// The name must be written without a space, so that `10 GB 200 times` is not read as a GB200.
    pub is_one_word: bool,
    pub family: Arc<FamilyWords>,
}

#[derive(Debug)]
pub(super) struct FamilyWords {
    /// One of these must stand nearby: `M4` is a Mac's chip beside `MacBook`, and a card beside `Tesla`.
    pub needed: Vec<String>,
    pub excluded: Vec<String>,
    /// Words such as `Pro` and `Ultra` that tell the family's models apart. A name does not match if one of
    /// them follows it, so an `M4 Ultra` that is not listed is not mistaken for an `M4`.
    pub grades: Vec<String>,
}
