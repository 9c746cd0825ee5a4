//! Reads the list of tensors at the start of a `.safetensors` file.

use std::collections::BTreeMap;
use std::io::Read;

use serde::Deserialize;
use serde_json::Value;

use crate::model::tensor::{Place, Role, Tensor};

/// The format's own limit.
const MOST_HEADER_MB: u64 = 100;

#[derive(Deserialize)]
struct Entry {
    dtype: String,
    /// The length of a row last.
    shape: Vec<u64>,
    data_offsets: (u64, u64),
}

/// Each tensor with the name of its number format.
pub fn tensors(mut file: impl Read) -> Result<Vec<(Tensor, String)>, String> {
    let damaged = |how: &dyn std::fmt::Display| format!("the safetensors file is damaged ({how})");
    let mut length = [0; 8];
    file.read_exact(&mut length).map_err(|_| damaged(&"it ends within its header"))?;
    let length = u64::from_le_bytes(length);
    if length > MOST_HEADER_MB * 1_000_000 {
        return Err(damaged(&format_args!(
            "its header is longer than the limit of {MOST_HEADER_MB} MB; a clone that was made without Git LFS \
             has only a short placeholder instead of the file"
        )));
    }
    let header = std::io::BufReader::new(file.take(length));
    let mut entries: BTreeMap<String, Value> =
        serde_json::from_reader(header).map_err(|error| damaged(&error))?;
    entries.remove("__metadata__");
    let tensor = |(name, entry): (String, Value)| {
        let Entry { dtype, shape, data_offsets: (start, end) } =
            Entry::deserialize(entry).map_err(|error| damaged(&format_args!("{name:?}: {error}")))?;
        let values = shape.iter().try_fold(1_u64, |values, &length| values.checked_mul(length));
        let (values, bytes) = values
            .zip(end.checked_sub(start))
            .ok_or_else(|| damaged(&format_args!("{name:?} has an impossible size")))?;
        let (place, role) = purpose(&name, shape.len() > 1);
        // These tensors serve only to unpack packed weights. They count as having no values, so that they
        // take no space once the model is converted to another format.
        let is_for_unpacking =
            ["scales", "qzeros", "g_idx", "biases"].iter().any(|ending| name.ends_with(ending));
        let (role, values) = if is_for_unpacking { (Role::OtherMatrix, 0) } else { (role, values) };
        let row = shape.last().copied().unwrap_or(1);
        Ok((Tensor { place, role, row, values: values as f64, bytes: bytes as f64 }, dtype))
    };
    entries.into_iter().map(tensor).collect()
}

/// A tensor's place and role, from the name that Transformers gives it, such as
/// `model.layers.3.mlp.experts.0.down_proj.weight`.
fn purpose(name: &str, is_a_matrix: bool) -> (Place, Role) {
    let has = |words: &str| name.split('.').any(|word| words.split(' ').any(|wanted| wanted == word));
    let layer = name.split('.').find_map(|word| word.parse().ok());
    let place = match layer {
        _ if ["vision", "visual", "audio", "multi_modal"].iter().any(|word| name.contains(word)) => {
            Place::Encoder
        }
        Some(layer) if has("experts") => Place::Experts(layer),
        Some(layer) => Place::Layer(layer),
        None if has("embed_tokens embed_tokens_per_layer wte wpe") => Place::Input,
        None => Place::Output,
    };
    let role = match place {
        _ if !is_a_matrix || has("gate router") => Role::NeverQuantised,
        Place::Input if has("embed_tokens wte") => Role::Embedding,
        Place::Output if has("lm_head") => Role::OutputMatrix,
        _ if has("v_proj") => Role::Value,
        _ if has("qkv_proj in_proj_qkv") => Role::Fused,
        _ if has("o_proj") => Role::AttentionOutput,
        _ if has("down_proj w2") => Role::Down,
        _ => Role::OtherMatrix,
    };
    (place, role)
}
