//! The saved form of an estimate for a language model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::open::Open;
use crate::estimate::{Fit, Speed, SpeedBasis};
use crate::model::CacheType;

/// Whether one model fits this machine, and how fast it runs there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    /// A built-in model's name, or the name of a file or a folder without its path.
    pub model: String,
    /// Whether it was read from a file or a folder.
    pub from_disk: bool,
    /// The name by which it is usually known in Ollama.
    pub ollama_tag: Option<String>,
    /// The number of its parameters in billions, not counting those of an encoder.
    pub billions: f64,
    pub quant: String,
    /// In tokens.
    pub context: u32,
    pub cache_type: Open<CacheType>,
    /// The id of the runtime or application whose verdicts decided which devices are used.
    pub runtime: String,
    pub fit: Open<Fit>,
    /// The model's architecture is not in the database, so its cache may be smaller than this says.
    pub guess: bool,
    /// The longest context at which it fits wholly on GPUs or, where none can be used, in system memory.
    /// Null if there is none.
    pub max_context: Option<u32>,
    /// The longest context that the model was made for, which `max_context` never exceeds.
    pub trained_context: Option<u32>,
    /// The GPUs that are used, and then the CPU. Where the model does not fit, the sizes in the CPU's entry
    /// add up to more than its `available_mib`.
    pub memory: Vec<MemoryUse>,
    /// Tokens generated per second, with the context full. Null if it does not run, or if a bandwidth is not
    /// known.
    pub generate: Option<Speed>,
    /// Prompt tokens read per second. This is a much rougher estimate than `generate`.
    pub prompt: Option<Speed>,
    pub speed_basis: Option<Open<SpeedBasis>>,
    /// The smallest changes of settings that make it fit, or fit better. They are alternatives: any one of
    /// them is enough.
    pub nearest: Vec<Nearest>,
    /// Set if it would run better once a step of kind `fix` is done.
    pub after_a_fix: Option<Prospect>,
    /// The answer, in a sentence or two.
    pub summary: String,
    /// What the answer assumes, and other caveats.
    pub notes: Vec<String>,
    pub sources: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MemoryUse {
    /// The id of an entry of `devices`. System memory is `cpu0`, even if no CPU was named.
    pub device: String,
    pub weights_mib: u64,
    pub cache_mib: u64,
    pub working_mib: u64,
    /// The device's memory, less what its driver and the system take.
    pub available_mib: u64,
    /// The layers whose attention it computes.
    pub layers: usize,
    /// The layers whose experts it holds.
    pub expert_layers: usize,
}

/// The settings that were asked for with one of them changed, and how the model fits then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Nearest {
    pub quant: String,
    pub context: u32,
    pub cache_type: Open<CacheType>,
    pub fit: Open<Fit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Prospect {
    pub fit: Open<Fit>,
    pub generate: Option<Speed>,
}

impl MemoryUse {
    /// The sizes of several devices together.
    pub fn sum(entries: &[Self]) -> Self {
        let sum = |of: fn(&Self) -> u64| entries.iter().map(of).fold(0, u64::saturating_add);
        Self {
            weights_mib: sum(|it| it.weights_mib),
            cache_mib: sum(|it| it.cache_mib),
            working_mib: sum(|it| it.working_mib),
            available_mib: sum(|it| it.available_mib),
            ..Self::default()
        }
    }

    pub fn total_mib(&self) -> u64 {
        self.weights_mib.saturating_add(self.cache_mib).saturating_add(self.working_mib)
    }
}
