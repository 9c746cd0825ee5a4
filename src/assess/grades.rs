//! The scales on which answers are given. Reports save these by name, so a name never changes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Ordered from the best news to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// It runs once that runtime is installed.
    Works,
    /// It can run after a change of driver, kernel, permission, setting or official build.
    Fixable,
    /// The evidence is too thin; a finding gives the command that settles it.
    Unknown,
    /// This hardware cannot run this version of the runtime.
    Unsupported,
    /// There is no such device.
    Absent,
}

/// Ordered from the weakest evidence to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Basis {
    /// From the database alone.
    Predicted,
    /// From what drivers reported.
    Probed,
    /// A checked result was computed here.
    Ran,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LayerState {
    /// Seen to be healthy.
    Ok,
    /// Not seen, with no sign of a fault.
    Assumed,
    /// Broken, and it can be fixed.
    Broken,
    /// No fix can help.
    Blocked,
    Unknown,
    /// Not needed, or of no importance because no fix can help another layer.
    Skipped,
}

/// What the database says of a device and a release, drivers aside. Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(PartialOrd, Ord)]
pub enum Support {
    Official,
    Expected,
    Unknown,
    Unsupported,
}

/// Ordered from the gravest to the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(Hash, PartialOrd, Ord)]
pub enum Severity {
    /// No fix can help; the fix names an alternative.
    Blocker,
    /// It stops the runtime until it is fixed.
    Fault,
    /// Too little was seen to decide; the fix gives the command that settles it.
    Doubt,
    /// It stops nothing.
    Caveat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LifeStage {
    Current,
    Legacy,
    Dropped,
}
