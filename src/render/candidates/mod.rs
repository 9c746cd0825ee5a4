//! Candidates side by side.

mod document;
mod models;
mod order;
mod rows;

#[cfg(feature = "gui")]
pub use rows::{ABBREVIATIONS, PEAKS_CAVEAT, Row};
