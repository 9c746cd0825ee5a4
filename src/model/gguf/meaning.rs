//! Works out a model's anatomy from its GGUF header, as llama.cpp does when it loads the file.

use std::collections::HashSet;

use super::header::{Entry, Header, Value};
use crate::model::anatomy::{Anatomy, Caveat, LayerCache, MOST_LAYERS, Model};
use crate::model::architecture::{self, Architecture};
use crate::model::quant::Quant;
use crate::model::shape::is_last_of;
use crate::model::tensor::{Place, Role, Tensor};

/// Larger values are ignored. No dimension of a real model comes near this.
const LARGEST_SETTING: f64 = 1e9;

/// The settings of the header's own architecture: `block_count` stands for `llama.block_count`.
struct Settings<'h> {
    header: &'h Header,
    architecture: &'h str,
}

impl Settings<'_> {
    fn value(&self, key: &str) -> Option<&Value> {
        self.header.metadata.get(&format!("{}.{key}", self.architecture))
    }

    /// A setting is one number, or a list with one for each layer.
    fn of_layer(&self, key: &str, layer: usize) -> Option<f64> {
        let number = match self.value(key)? {
            Value::Number(number) => number,
            Value::Numbers(numbers) => numbers.get(layer)?,
            Value::Text(_) | Value::Skipped => return None,
        };
        Some(*number).filter(|number| (0.0..=LARGEST_SETTING).contains(number))
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.of_layer(key, 0)
    }

    fn or_zero(&self, key: &str) -> f64 {
        self.get(key).unwrap_or(0.0)
    }

    fn required(&self, key: &str) -> Result<f64, String> {
        self.get(key).filter(|number| *number >= 1.0).ok_or_else(|| {
            let name = format!("{}.{key}", self.architecture);
            format!("the GGUF file is damaged, or holds no language model (it has no usable {name:?})")
        })
    }
}

/// The name of the model is left empty, for the caller to fill in.
pub fn model(header: &Header, architectures: &[Architecture]) -> Result<Model, String> {
    let name = header.text("general.architecture").ok_or("the GGUF file names no architecture")?;
    let settings = Settings { header, architecture: name };
    if name == "clip" {
        return Err("this is only a model's encoder for images; give the model's own file instead".into());
    } else if settings.get("attention.causal") == Some(0.0) {
        return Err("this is an embedding model, and only models that write text are estimated".into());
    }
    let blocks = settings.required("block_count")? as usize;
    if blocks > MOST_LAYERS {
        return Err(format!("the model has more than the limit of {MOST_LAYERS} layers"));
    }
    // In GLM and some other models, the last blocks serve only to predict several tokens at once. They are
    // not loaded in ordinary use.
    let layers = blocks.saturating_sub(settings.or_zero("nextn_predict_layers") as usize);
    let tensors: Vec<_> = header.tensors.iter().map(tensor).filter(|it| it.layer() < Some(layers)).collect();
    let with_weights: HashSet<_> = tensors.iter().filter_map(Tensor::layer).collect();
    if let Some(layer) = (0..layers.max(1)).find(|layer| !with_weights.contains(layer)) {
        return Err(format!(
            "the GGUF file is damaged, or holds no language model (layer {layer} has no tensors)"
        ));
    }
    let width = settings.required("embedding_length")?;
    if tensors.iter().any(|tensor| tensor.role == Role::AttentionOutput)
        && settings.value("attention.head_count").is_none_or(|it| matches!(it, Value::Number(..1.0)))
    {
        settings.required("attention.head_count")?;
    }
    let embedding = tensors.iter().find(|tensor| tensor.role == Role::Embedding);
    let (used, experts) = (settings.or_zero("expert_used_count"), settings.or_zero("expert_count"));
    let dense_width = settings.or_zero("feed_forward_length");
    let architecture = architecture::named(architectures, name);
    let file_type = header.number("general.file_type").and_then(|number| Quant::of_file_type(number as u64));
    Ok(Model {
        quant: file_type.map_or_else(|| commonest_format(header), |quant| quant.name.to_owned()),
        is_from_disk: true,
        trained_context: settings
            .get("context_length")
            .map(|tokens| tokens as u32)
            .filter(|&tokens| tokens > 0),
        caveats: architecture
            .is_none()
            .then(|| Caveat::UnknownArchitecture(name.to_owned()))
            .into_iter()
            .collect(),
        anatomy: Anatomy {
            width,
            vocabulary: embedding.map_or(0.0, |table| table.values / width),
            feed_forward: dense_width
                .max(used * settings.get("expert_feed_forward_length").unwrap_or(dense_width)),
            share_of_experts_used: if used > 0.0 && used < experts { used / experts } else { 1.0 },
            copies_embedding: architecture.is_some_and(|it| it.copies_embedding),
            caches: caches(&settings, architecture, layers, width),
            tensors,
        },
        ..Model::default()
    })
}

/// The format that holds the most values, for a file that does not name its quantisation.
fn commonest_format(header: &Header) -> String {
    let values_in = |entry: &&Entry| {
        header.tensors.iter().filter(|it| it.element == entry.element).map(Entry::values).sum::<f64>() as u64
    };
    let mut formats = HashSet::new();
    let examples = header.tensors.iter().filter(|entry| formats.insert(entry.element as u32));
    examples
        .max_by_key(values_in)
        .map(|entry| format!("{:?}", entry.element).to_uppercase())
        .unwrap_or_default()
}

/// `blk.3.attn_v.weight` gives 3 and `attn_v.weight`.
fn in_layer(name: &str) -> Option<(usize, &str)> {
    let (layer, rest) = name.strip_prefix("blk.")?.split_once('.')?;
    Some((layer.parse().ok()?, rest))
}

pub fn tensor(entry: &Entry) -> Tensor {
    let (layer, name) =
        in_layer(&entry.name).map_or((None, &*entry.name), |(layer, rest)| (Some(layer), rest));
    let stem = name.split('.').next().unwrap_or(name);
    let place = match (layer, stem) {
        (Some(layer), _) if stem.ends_with("_exps") => Place::Experts(layer),
        (Some(layer), _) => Place::Layer(layer),
        (None, "token_embd" | "per_layer_token_embd" | "position_embd") => Place::Input,
        // Ollama keeps the vision and audio encoders in the model's own file.
        (None, "v" | "a" | "mm") => Place::Encoder,
        (None, _) => Place::Output,
    };
    let is_a_matrix = entry.dimensions.len() > 1 && name.ends_with(".weight");
    let role = match stem {
        _ if !is_a_matrix || stem.ends_with("norm") => Role::NeverQuantised,
        "ffn_gate_inp" | "ssm_conv1d" | "position_embd" => Role::NeverQuantised,
        "token_embd" => Role::Embedding,
        "output" => Role::OutputMatrix,
        "attn_v" => Role::Value,
        "attn_qkv" => Role::Fused,
        "attn_output" => Role::AttentionOutput,
        _ if stem.starts_with("ffn_down") => Role::Down,
        _ => Role::OtherMatrix,
    };
    Tensor::new(place, role, entry.dimensions[0], entry.values(), entry.element)
}

fn caches(
    settings: &Settings<'_>,
    architecture: Option<&Architecture>,
    layers: usize,
    width: f64,
) -> Vec<LayerCache> {
    let layers_with = |starts: &[&str]| -> HashSet<usize> {
        let named = settings.header.tensors.iter().filter_map(|entry| in_layer(&entry.name));
        named.filter(|(_, name)| starts.iter().any(|start| name.starts_with(start))).map(|it| it.0).collect()
    };
    let (recurrent, attending) =
        (layers_with(&["ssm_", "shortconv.", "time_mix"]), layers_with(&["attn_output."]));
    // The last layers of Gemma 3n and of the small Gemma 4 reuse the caches of earlier ones.
    let with_own_cache = layers.saturating_sub(settings.or_zero("attention.shared_kv_layers") as usize);
    let cache = |layer: usize| {
        let is_recurrent = recurrent.contains(&layer);
        let attends = layer < with_own_cache && (!is_recurrent || attending.contains(&layer));
        let kept =
            if attends { attention(settings, architecture, layer, width) } else { LayerCache::default() };
        LayerCache { state_bytes: if is_recurrent { state_bytes(settings, width) } else { 0.0 }, ..kept }
    };
    (0..layers).map(cache).collect()
}

fn attention(
    settings: &Settings<'_>,
    architecture: Option<&Architecture>,
    layer: usize,
    width: f64,
) -> LayerCache {
    let heads = settings.of_layer("attention.head_count", layer).unwrap_or(0.0);
    let kv_heads = settings.of_layer("attention.head_count_kv", layer).unwrap_or(heads);
    if heads < 1.0 || kv_heads < 1.0 {
        return LayerCache::default();
    }
    let window = window(settings, architecture, layer);
    let length = |of: &str| {
        let in_window = window.and_then(|_| settings.get(&format!("attention.{of}_length_swa")));
        in_window.or_else(|| settings.get(&format!("attention.{of}_length"))).unwrap_or(width / heads)
    };
    let cache = match (settings.get("attention.key_length_mla"), settings.get("attention.kv_lora_rank")) {
        (Some(_), Some(rank)) => LayerCache::latent(heads, rank, settings.or_zero("rope.dimension_count")),
        _ => LayerCache::attention(heads, kv_heads, length("key"), length("value")),
    };
    LayerCache { window, ..cache }
}

fn window(settings: &Settings<'_>, architecture: Option<&Architecture>, layer: usize) -> Option<u32> {
    const PATTERN: &str = "attention.sliding_window_pattern";
    let tokens = settings.get("attention.sliding_window").map(|tokens| tokens as u32);
    let tokens = tokens.or_else(|| architecture?.window).filter(|&tokens| tokens > 0)?;
    let built_in = architecture.map(|it| it.full_every);
    let slides = match settings.value(PATTERN) {
        _ if built_in == Some(None) => false,
        Some(Value::Numbers(slides)) => *slides.get(layer)? != 0.0,
        _ => !is_last_of(settings.get(PATTERN).map(|period| period as u32).or(built_in.flatten())?, layer),
    };
    slides.then_some(tokens)
}

fn state_bytes(settings: &Settings<'_>, width: f64) -> f64 {
    if let Some(head_size) = settings.get("wkv.head_size") {
        return 4.0 * width * (head_size + settings.get("token_shift_count").unwrap_or(2.0));
    } else if let Some(length) = settings.get("shortconv.l_cache") {
        return 4.0 * width * (length - 1.0).max(0.0);
    }
    let [convolution, inner, state, groups] = ["conv_kernel", "inner_size", "state_size", "group_count"]
        .map(|key| settings.or_zero(&format!("ssm.{key}")));
    LayerCache::state_bytes(convolution, inner, state, groups)
}
