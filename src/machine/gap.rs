//! What was left out when the facts were gathered.

use super::keys::RuntimeId;

/// A gap is saved with the facts, so the reader is still told of it when a report is assessed again.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    /// A pasted text describes these machines, and the facts are those of one, counted from 0.
    OtherMachines { titles: Vec<String>, chosen: usize },
    /// A pasted text has several OpenCL listings, and the one with the fewest devices was kept.
    OtherListings,
    /// A pasted text gave more facts than infercheck keeps, so the later ones were left out.
    RestOfText,
    /// Part of a pasted text is in an encoding other than that of the rest.
    OtherEncoding,
    /// A verification ran no model through these runtimes.
    NotRun(Vec<RuntimeId>),
    /// A later release of infercheck saved facts that this one cannot read, such as a run through a new API.
    NewerFacts,
}
