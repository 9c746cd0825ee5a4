//! The saved form of what a report is about, and of its steps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::open::Open;
use crate::assess::Severity;
use crate::db::Cause;
use crate::machine::{Kind, RuntimeId};
use crate::steps::StepKind;

/// What the report leads with. A field is null if neither a goal nor a pasted text names it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct About {
    /// The program on top of the runtime that was asked for, or that a pasted text is about: `comfyui`.
    pub application: Option<String>,
    pub runtime: Option<RuntimeId>,
    pub kind: Option<Open<Kind>>,
}

/// One thing to do. Findings that have the same fix share a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub kind: Open<StepKind>,
    /// What is done, which is more exact than the cause: `use-build`. Null if nothing can be advised, and in
    /// a report that was saved without steps.
    pub action: Option<String>,
    /// For a check, the likeliest cause or null.
    pub cause: Option<Open<Cause>>,
    pub severity: Open<Severity>,
    /// The device that the title speaks of; null for the whole machine.
    pub device: Option<String>,
    /// Every device that the step helps.
    pub devices: Vec<String>,
    /// The runtimes that are held back without it.
    pub runtimes: Vec<RuntimeId>,
    /// The applications that are held back without it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub applications: Vec<String>,
    /// What is wrong, in one sentence.
    pub title: String,
    /// What to do, in words.
    pub text: String,
    /// For the user to run; infercheck never does.
    pub commands: Vec<String>,
    /// For a check: the fix that follows if it confirms the likeliest cause. Otherwise empty.
    #[serde(default)]
    pub if_confirmed: String,
    /// Positions in `findings`. The title is that of the first.
    pub findings: Vec<usize>,
    /// Set if the step is for a model: its position in `estimates`. Such a step has no findings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimate: Option<usize>,
}
