//! How far a yes can be trusted.

use super::diagnosis::Qualifier;
use super::grades::{Basis, Status};

/// Ordered from the surest to the least sure. Every view gives each of them a look of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Certainty {
    /// A checked result was computed on the device.
    Proven,
    /// The runtime's makers list the device.
    Supported,
    /// It is expected without the makers' word, or inferred from a similar release or part.
    Estimated,
}

impl Qualifier {
    /// None unless the answer is yes.
    pub fn certainty(self, status: Status) -> Option<Certainty> {
        (status == Status::Works).then_some(if self.basis == Basis::Ran {
            Certainty::Proven
        } else if self.official && !self.is_extrapolated() {
            Certainty::Supported
        } else {
            Certainty::Estimated
        })
    }
}
