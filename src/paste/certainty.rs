//! How firmly a text ties something to the machine that has the problem.

/// Where two clues disagree, the later variant wins. The first two are hints, and the others are evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It is only inferred from something else. For example, "an NVIDIA card" implies some NVIDIA GPU.
    Implied,
    /// Named in a sentence, whatever the sentence says of it.
    Hinted,
    /// Given under a label: `GPU: ...`.
    Stated,
    /// Printed by a tool.
    Shown,
    /// Given by the user as a correction.
    Corrected,
}

impl Certainty {
    pub fn is_evidence(self) -> bool {
        self >= Self::Stated
    }
}
