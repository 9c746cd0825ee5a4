//! Error messages, which are evidence and never a verdict.

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symptom {
    /// The id of the database's signature that matched.
    pub signature: String,
    /// The line that it matched or, of a long line, the part around the match.
    pub text: String,
    /// It may have been printed in the container while the facts are the host's, or the other way round. So
    /// it may not be about this machine at all.
    pub secondhand: bool,
}
