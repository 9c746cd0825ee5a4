//! A model's dimensions, as the database and a `config.json` give them, and the tensors that follow from them.

use serde::Deserialize;

use super::anatomy::{Anatomy, LayerCache, MOST_LAYERS};
use super::element::Element;
use super::tensor::{Place, Role, Tensor};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub layers: u32,
    pub width: u32,
    pub vocabulary: u32,
    /// The width of a feed-forward network that has no experts.
    #[serde(default)]
    pub feed_forward: u32,
    pub heads: u32,
    pub kv_heads: u32,
    pub head_length: u32,
    /// The token embeddings serve as the output matrix too.
    #[serde(default)]
    pub tied: bool,
    /// This is not a key of the entry. It is copied from the model's architecture.
    #[serde(skip)]
    pub copies_embedding: bool,
    /// The query matrix is twice as wide, because it also makes a gate.
    #[serde(default)]
    pub gated_attention: bool,
    /// The parameters of its vision encoder, in millions.
    #[serde(default)]
    pub encoder_millions: f64,
    pub window: Option<Window>,
    pub experts: Option<Experts>,
    pub latent: Option<Latent>,
    pub recurrent: Option<Recurrent>,
}

/// Most layers attend only to the latest tokens.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Window {
    pub tokens: u32,
    /// With 6, every sixth layer attends to the whole text.
    pub full_every: u32,
    /// These two are given where the full layers differ from the others.
    pub full_kv_heads: Option<u32>,
    pub full_head_length: Option<u32>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experts {
    pub count: u32,
    /// How many of them one token passes through.
    pub used: u32,
    pub feed_forward: u32,
    /// The total width of the shared experts, which every token passes through.
    #[serde(default)]
    pub shared_feed_forward: u32,
    /// The number of layers at the start that have no experts.
    #[serde(default)]
    pub dense_layers: u32,
    /// With 2, only every second layer has experts.
    pub every: Option<u32>,
}

/// Multi-head latent attention, as DeepSeek has it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Latent {
    pub query_rank: Option<u32>,
    pub kv_rank: u32,
    pub rope_length: u32,
    pub value_length: u32,
}

/// Most layers are gated delta nets, which keep a state in place of keys and values.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recurrent {
    pub full_every: u32,
    pub conv: u32,
    pub inner: u32,
    pub state: u32,
    pub groups: u32,
}

/// A matrix's role, the length of a row, and the number of rows.
type Matrix = (Role, f64, f64);

/// Whether a layer is the last in its group of `period` layers. With 6, that is every sixth layer.
pub(super) fn is_last_of(period: u32, layer: usize) -> bool {
    (layer + 1).is_multiple_of(period as usize)
}

impl Shape {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.layers as usize > MOST_LAYERS {
            return Err(format!("it has more than the limit of {MOST_LAYERS} layers"));
        }
        let sizes = [self.layers, self.width, self.vocabulary, self.heads, self.kv_heads, self.head_length];
        if sizes.contains(&0) {
            return Err(
                "its layers, width, vocabulary, heads and head length must all be more than 0".to_owned()
            );
        }
        match self.experts {
            Some(Experts { count, used, .. }) if used == 0 || used > count => {
                Err(format!("it uses {used} of {count} experts"))
            }
            _ => Ok(()),
        }
    }

    /// With every tensor in F16.
    pub(super) fn anatomy(&self) -> Anatomy {
        let (width, vocabulary) = (f64::from(self.width), f64::from(self.vocabulary));
        let tensor = |place, (role, row, rows): Matrix| {
            let element = if role == Role::NeverQuantised { Element::F32 } else { Element::F16 };
            Tensor::new(place, role, row as u64, row * rows, element)
        };
        let mut tensors = vec![
            tensor(Place::Input, (Role::Embedding, width, vocabulary)),
            tensor(Place::Encoder, (Role::OtherMatrix, self.encoder_millions, 1e6)),
        ];
        if !self.tied {
            tensors.push(tensor(Place::Output, (Role::OutputMatrix, width, vocabulary)));
        }
        let mut caches = Vec::new();
        for layer in 0..self.layers as usize {
            let (mut shared, cache) = self.attention(layer);
            let (network, experts) = self.feed_forward(layer);
            shared.extend(network);
            tensors.extend(shared.into_iter().map(|matrix| tensor(Place::Layer(layer), matrix)));
            tensors.extend(experts.into_iter().map(|matrix| tensor(Place::Experts(layer), matrix)));
            caches.push(cache);
        }
        let of_experts = self.experts.map_or(0.0, |it| f64::from(it.used) * f64::from(it.feed_forward));
        Anatomy {
            width,
            vocabulary,
            feed_forward: of_experts.max(self.feed_forward.into()),
            share_of_experts_used: self.experts.map_or(1.0, |it| f64::from(it.used) / f64::from(it.count)),
            copies_embedding: self.copies_embedding,
            tensors,
            caches,
        }
    }

    fn attention(&self, layer: usize) -> (Vec<Matrix>, LayerCache) {
        let (width, heads) = (f64::from(self.width), f64::from(self.heads));
        if let Some(recurrent) = self.recurrent.filter(|it| !is_last_of(it.full_every, layer)) {
            let Recurrent { conv, inner, state, groups, .. } = recurrent;
            let [conv, inner, state, groups] = [conv, inner, state, groups].map(f64::from);
            let matrices = vec![
                (Role::Fused, width, inner + 2.0 * groups * state),
                (Role::OtherMatrix, width, inner),
                (Role::OtherMatrix, inner, width),
            ];
            let state_bytes = LayerCache::state_bytes(conv, inner, state, groups);
            return (matrices, LayerCache { state_bytes, ..LayerCache::default() });
        }
        let full = self.window.filter(|window| is_last_of(window.full_every, layer));
        let kv_heads = f64::from(full.and_then(|it| it.full_kv_heads).unwrap_or(self.kv_heads));
        let length = f64::from(full.and_then(|it| it.full_head_length).unwrap_or(self.head_length));
        if let Some(Latent { query_rank, kv_rank, rope_length, value_length }) = self.latent {
            let [rank, rope, value] = [kv_rank, rope_length, value_length].map(f64::from);
            let mut matrices = vec![
                (Role::OtherMatrix, query_rank.map_or(width, f64::from), heads * length),
                (Role::OtherMatrix, width, rank + rope),
                (Role::OtherMatrix, (length - rope).max(0.0), heads * rank),
                (Role::OtherMatrix, rank, heads * value),
                (Role::AttentionOutput, heads * value, width),
            ];
            matrices.extend(query_rank.map(|rank| (Role::OtherMatrix, width, rank.into())));
            return (matrices, LayerCache::latent(heads, rank, rope));
        }
        let queries = heads * length * if self.gated_attention { 2.0 } else { 1.0 };
        let matrices = vec![
            (Role::OtherMatrix, width, queries + kv_heads * length),
            (Role::Value, width, kv_heads * length),
            (Role::AttentionOutput, heads * length, width),
        ];
        let window = self.window.filter(|_| full.is_none()).map(|window| window.tokens);
        (matrices, LayerCache { window, ..LayerCache::attention(heads, kv_heads, length, length) })
    }

    /// The matrices that every token passes through, and those of the experts.
    fn feed_forward(&self, layer: usize) -> (Vec<Matrix>, Vec<Matrix>) {
        let width = f64::from(self.width);
        let networks = |inner: u32, count: u32| {
            let (inner, count) = (f64::from(inner), f64::from(count));
            vec![(Role::OtherMatrix, width, 2.0 * inner * count), (Role::Down, inner, width * count)]
        };
        let is_in_layer =
            |it: &Experts| layer >= it.dense_layers as usize && is_last_of(it.every.unwrap_or(1), layer);
        let Some(experts) = self.experts.filter(is_in_layer) else {
            return (networks(self.feed_forward, 1), Vec::new());
        };
        let mut shared = networks(experts.shared_feed_forward, 1);
        shared.push((Role::NeverQuantised, width, experts.count.into()));
        (shared, networks(experts.feed_forward, experts.count))
    }
}
