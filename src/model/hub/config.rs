//! Reads a model's shape from its `config.json`.

use serde_json::{Map, Value};

use crate::model::architecture::{self, Architecture};
use crate::model::shape::{Experts, Latent, Recurrent, Shape, Window};

pub struct Config<'a> {
    /// Where a key is looked for, in order: the text model's settings, the whole file, and the defaults.
    tables: Vec<&'a Map<String, Value>>,
    pub model_type: &'a str,
    pub architecture: Option<&'a Architecture>,
}

impl<'a> Config<'a> {
    pub fn new(json: &'a Value, architectures: &'a [Architecture]) -> Self {
        let tables = [&json["text_config"], json].into_iter().filter_map(Value::as_object).collect();
        let mut config = Self { tables, model_type: "", architecture: None };
        config.model_type = config.value("model_type").and_then(Value::as_str).unwrap_or("not named");
        config.architecture = architecture::named(architectures, config.model_type);
        config.tables.extend(config.architecture.map(|known| &known.config_defaults));
        config
    }

    pub fn value(&self, key: &str) -> Option<&'a Value> {
        self.tables.iter().find_map(|table| table.get(key).filter(|value| !value.is_null()))
    }

    /// Families of models have different names for one setting, so `keys` lists them with spaces between.
    pub fn number(&self, keys: &str) -> Option<u32> {
        let number = |key| u32::try_from(self.value(key)?.as_u64()?).ok().filter(|&number| number > 0);
        keys.split(' ').find_map(number)
    }

    fn required(&self, keys: &str) -> Result<u32, String> {
        let usual = keys.split(' ').next().unwrap_or(keys);
        self.number(keys).ok_or_else(|| format!("it gives no {usual}"))
    }

    pub fn shape(&self) -> Result<Shape, String> {
        let is_an_encoder = |name: &Value| name.as_str().is_some_and(|name| name.contains("Bert"));
        let mut classes = self.value("architectures").and_then(Value::as_array).into_iter().flatten();
        if classes.any(is_an_encoder) || self.value("is_encoder_decoder") == Some(&Value::Bool(true)) {
            return Err("it is an encoder or an encoder-decoder model".to_owned());
        }
        let (width, heads) =
            (self.required("hidden_size n_embd")?, self.required("num_attention_heads n_head")?);
        let latent = self.latent();
        let latent_length =
            latent.zip(self.number("qk_nope_head_dim")).map(|(it, rest)| it.rope_length.saturating_add(rest));
        let recurrent = self.recurrent();
        let shape = Shape {
            layers: self.required("num_hidden_layers n_layer")?,
            width,
            vocabulary: self.required("vocab_size")?,
            feed_forward: self.number("intermediate_size_mlp intermediate_size n_inner").unwrap_or(0),
            heads,
            kv_heads: self.number("num_key_value_heads").unwrap_or(heads),
            head_length: latent_length.or(self.number("head_dim")).unwrap_or(width / heads),
            tied: self.value("tie_word_embeddings") == Some(&Value::Bool(true)),
            copies_embedding: self.architecture.is_some_and(|it| it.copies_embedding),
            gated_attention: recurrent.is_some(),
            encoder_millions: 0.0,
            window: self.window(),
            experts: self.experts(),
            latent,
            recurrent,
        };
        shape.check().map(|()| shape)
    }

    /// How often a layer attends to the whole text: 6 means every sixth layer.
    fn full_every(&self) -> Option<u32> {
        let listed = self.value("layer_types").and_then(Value::as_array);
        let first_full = listed.and_then(|kinds| kinds.iter().position(|kind| kind == "full_attention"));
        first_full
            .map(|layer| layer as u32 + 1)
            .or(self.number("sliding_window_pattern full_attention_interval"))
    }

    fn window(&self) -> Option<Window> {
        let known = self.architecture?;
        let usual_period = known.full_every?;
        Some(Window {
            tokens: self.number("sliding_window attention_chunk_size").or(known.window)?,
            full_every: self.full_every().unwrap_or(usual_period),
            full_kv_heads: self.number("num_global_key_value_heads"),
            full_head_length: self.number("global_head_dim"),
        })
    }

    fn experts(&self) -> Option<Experts> {
        let feed_forward = self.number("moe_intermediate_size intermediate_size")?;
        let shared = self.number("n_shared_experts").map(|count| count.saturating_mul(feed_forward));
        Some(Experts {
            count: self.number("num_local_experts num_experts n_routed_experts")?,
            used: self.number("num_experts_per_tok experts_per_token top_k_experts")?,
            feed_forward,
            shared_feed_forward: self.number("shared_expert_intermediate_size").or(shared).unwrap_or(0),
            dense_layers: self.number("first_k_dense_replace").unwrap_or(0),
            every: self.number("interleave_moe_layer_step decoder_sparse_step"),
        })
    }

    fn latent(&self) -> Option<Latent> {
        Some(Latent {
            query_rank: self.number("q_lora_rank"),
            kv_rank: self.number("kv_lora_rank")?,
            rope_length: self.number("qk_rope_head_dim")?,
            value_length: self.number("v_head_dim")?,
        })
    }

    fn recurrent(&self) -> Option<Recurrent> {
        Some(Recurrent {
            full_every: self.full_every()?,
            conv: self.number("linear_conv_kernel_dim")?,
            inner: self
                .number("linear_num_value_heads")?
                .checked_mul(self.number("linear_value_head_dim")?)?,
            state: self.number("linear_key_head_dim")?,
            groups: self.number("linear_num_key_heads")?,
        })
    }
}
