//! Facts about an architecture that are built into llama.cpp, and are missing from a model's files.

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Architecture {
    /// What GGUF files call it in `general.architecture`, and `config.json` files in `model_type`.
    pub names: Vec<String>,
    /// Set if the architecture uses a sliding window. With 6, every sixth layer attends to the whole text,
    /// and the rest use the window. If this is not set, llama.cpp ignores a window that the file names, as it
    /// does for Phi-3.
    pub full_every: Option<u32>,
    /// The length of the window in tokens, if the file gives none.
    pub window: Option<u32>,
    /// llama.cpp loads the token embeddings a second time to serve as the output matrix, even on a CPU.
    #[serde(default)]
    pub copies_embedding: bool,
    /// The values to assume for keys that a `config.json` leaves out.
    #[serde(default)]
    pub config_defaults: serde_json::Map<String, serde_json::Value>,
    pub sources: Vec<String>,
}

pub fn named<'a>(architectures: &'a [Architecture], name: &str) -> Option<&'a Architecture> {
    architectures.iter().find(|it| it.names.iter().any(|known| known == name))
}
