//! The three states of an observation.

use serde::{Deserialize, Serialize};

/// Keeps "nothing there" apart from "could not look".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact<T> {
    Known(T),
    /// Looked for, and not there.
    Absent,
    /// Not looked for, or the look failed; holds the reason.
    NotSeen(String),
}

impl<T> Default for Fact<T> {
    fn default() -> Self {
        Self::not_seen("not recorded")
    }
}

impl<T> Fact<T> {
    pub fn not_seen(reason: impl Into<String>) -> Self {
        Self::NotSeen(reason.into())
    }

    /// The result of a search that was completed, so `None` means that the thing is absent.
    pub fn seen(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Self::Known)
    }

    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Known(value) => Some(value),
            Self::Absent | Self::NotSeen(_) => None,
        }
    }

    /// Takes `found`, unless something was seen already.
    pub fn fill(&mut self, found: Self) {
        if !self.is_seen() {
            *self = found;
        }
    }

    /// Changes the value, starting from a blank one if nothing was seen yet.
    pub fn update(&mut self, change: impl FnOnce(&mut T))
    where
        T: Default,
    {
        self.fill(Self::Known(T::default()));
        if let Self::Known(value) = self {
            change(value);
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub fn is_seen(&self) -> bool {
        !matches!(self, Self::NotSeen(_))
    }
}

/// True unless both are known and differ.
pub fn agree<T: PartialEq>(ours: &Option<T>, theirs: &Option<T>) -> bool {
    ours.as_ref().zip(theirs.as_ref()).is_none_or(|(ours, theirs)| ours == theirs)
}
