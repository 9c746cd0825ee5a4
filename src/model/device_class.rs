//! How each kind of device runs language models: how fast, and with how much of the memory.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::db::Selector;
use crate::machine::Os;

/// The constants of the speed formula for one kind of device. The first entry that selects a device counts.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpeedClass {
    pub id: String,
    pub devices: Selector,
    /// The share of the theoretical bandwidth at which the weights are read.
    pub efficiency: f64,
    /// The share of the theoretical bandwidth that infercheck's own benchmark usually measures.
    pub benchmark_share: f64,
    /// The microseconds that a layer takes besides its reading.
    pub layer_us: f64,
    /// The same for a layer with experts.
    pub expert_layer_us: f64,
    /// The most GB/s that one core or compute unit can process. It is set for devices where this, rather than
    /// the memory, can limit the speed.
    pub gb_s_per_unit: Option<f64>,
    /// Its computing speed when it reads a prompt, as a ratio: operations a second divided by its bandwidth
    /// in bytes a second.
    pub prompt_ops_per_byte: f64,
    /// The same ratio for attending to the context while it generates text.
    pub attention_ops_per_byte: f64,
    /// The lowest and the highest likely speed, as multiples of the typical one.
    pub range: (f64, f64),
    /// A note that is shown with the estimated speed.
    pub note: Option<String>,
    pub sources: Vec<String>,
}

/// How much memory a kind of GPU can give to a model. The first entry that selects a device counts.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemoryRule {
    pub id: String,
    pub devices: Selector,
    /// Empty for every system.
    #[serde(default)]
    pub os: Vec<Os>,
    /// For a card, the share of its nominal memory that programs see. For built-in graphics, the share of the
    /// system's memory that they may use.
    pub share: f64,
    /// Shares for machines with more memory. `{ 36 = 0.75 }` replaces `share` with 0.75 from 36 GiB of system
    /// memory on.
    #[serde(default)]
    pub share_from_gib: BTreeMap<String, f64>,
    /// A scan reads this system's real limit, which then replaces the share.
    #[serde(default)]
    pub limit_can_be_seen: bool,
    pub raise: Option<Raise>,
    pub sources: Vec<String>,
}

/// How to let built-in graphics use more. `{mib}`, `{gib}` and `{pages}` stand for the new limit.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Raise {
    /// The largest share of the system's memory that this method can give.
    pub share: f64,
    pub text: String,
    #[serde(default)]
    pub commands: Vec<String>,
}

impl MemoryRule {
    pub fn share_of(&self, gib: f64) -> f64 {
        let steps =
            self.share_from_gib.iter().filter_map(|(from, share)| Some((from.parse::<u32>().ok()?, *share)));
        steps
            .filter(|&(from, _)| f64::from(from) <= gib)
            .max_by_key(|step| step.0)
            .map_or(self.share, |step| step.1)
    }
}
