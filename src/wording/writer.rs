//! What is needed to write any sentence about one assessment.

use crate::assess::{Context, Diagnosis};

/// The other files of this folder give it a method for each kind of value.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub cx: &'a Context<'a>,
    pub diagnosis: &'a Diagnosis<'a>,
}

/// A problem in words.
pub struct ProblemText {
    /// What is wrong, in one sentence.
    pub title: String,
    /// Why, in further sentences; often empty.
    pub reason: String,
}

impl ProblemText {
    pub fn in_full(&self) -> String {
        format!("{} {}", self.title, self.reason).trim_end().to_owned()
    }
}

impl From<String> for ProblemText {
    fn from(title: String) -> Self {
        Self { title, reason: String::new() }
    }
}
