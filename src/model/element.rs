//! The number formats in which llama.cpp stores a tensor or a cache.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A format packs a block of values into a fixed number of bytes. Each variant's number is its id in a GGUF file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u32)]
#[expect(non_camel_case_types, reason = "these are the names that ggml and its users write")]
pub enum Element {
    F32 = 0,
    F16 = 1,
    Q4_0 = 2,
    Q4_1 = 3,
    Q5_0 = 6,
    Q5_1 = 7,
    Q8_0 = 8,
    Q2_K = 10,
    Q3_K = 11,
    Q4_K = 12,
    Q5_K = 13,
    Q6_K = 14,
    IQ2_XXS = 16,
    IQ2_XS = 17,
    IQ3_XXS = 18,
    IQ1_S = 19,
    IQ4_NL = 20,
    IQ3_S = 21,
    IQ2_S = 22,
    IQ4_XS = 23,
    I8 = 24,
    I16 = 25,
    I32 = 26,
    I64 = 27,
    F64 = 28,
    IQ1_M = 29,
    Bf16 = 30,
    TQ1_0 = 34,
    TQ2_0 = 35,
    Mxfp4 = 39,
    Nvfp4 = 40,
    Q1_0 = 41,
    Q2_0 = 42,
}

impl Element {
    /// The values in one block, and its bytes, as in `ggml-common.h`.
    fn block(self) -> (u32, u32) {
        match self {
            Self::I8 => (1, 1),
            Self::F16 | Self::Bf16 | Self::I16 => (1, 2),
            Self::F32 | Self::I32 => (1, 4),
            Self::F64 | Self::I64 => (1, 8),
            Self::Mxfp4 => (32, 17),
            Self::Q4_0 | Self::IQ4_NL => (32, 18),
            Self::Q4_1 => (32, 20),
            Self::Q5_0 => (32, 22),
            Self::Q5_1 => (32, 24),
            Self::Q8_0 => (32, 34),
            Self::Q2_0 => (64, 18),
            Self::Nvfp4 => (64, 36),
            Self::Q1_0 => (128, 18),
            Self::IQ1_S => (256, 50),
            Self::TQ1_0 => (256, 54),
            Self::IQ1_M => (256, 56),
            Self::IQ2_XXS | Self::TQ2_0 => (256, 66),
            Self::IQ2_XS => (256, 74),
            Self::IQ2_S => (256, 82),
            Self::Q2_K => (256, 84),
            Self::IQ3_XXS => (256, 98),
            Self::Q3_K | Self::IQ3_S => (256, 110),
            Self::IQ4_XS => (256, 136),
            Self::Q4_K => (256, 144),
            Self::Q5_K => (256, 176),
            Self::Q6_K => (256, 210),
        }
    }

    pub fn bytes_per_value(self) -> f64 {
        let (values, bytes) = self.block();
        f64::from(bytes) / f64::from(values)
    }

    /// This format, or the one that llama.cpp uses instead if a row does not divide into whole blocks. Gemma
    /// 3 1B's rows have 1,152 values, so its "Q4_K" tensors are really Q5_0.
    pub(super) fn for_rows_of(self, values: u64) -> Self {
        let with_smaller_blocks = match self {
            Self::Q2_K | Self::Q3_K => Self::Q4_0,
            Self::Q4_K => Self::Q5_0,
            Self::Q5_K => Self::Q5_1,
            Self::Q6_K => Self::Q8_0,
            _ => Self::IQ4_NL,
        };
        let fits = |format: &Self| values.is_multiple_of(format.block().0.into());
        [self, with_smaller_blocks].into_iter().find(fits).unwrap_or(Self::F16)
    }
}

/// The format of the keys and values that are kept for each token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[value(rename_all = "lower")]
pub enum CacheType {
    F32,
    #[default]
    #[value(alias = "fp16")]
    F16,
    Bf16,
    #[value(name = "q8_0")]
    Q8_0,
    #[value(name = "q5_1")]
    Q5_1,
    #[value(name = "q5_0")]
    Q5_0,
    #[value(name = "q4_1")]
    Q4_1,
    #[value(name = "q4_0")]
    Q4_0,
}

impl CacheType {
    pub fn bytes_per_value(self) -> f64 {
        let element = match self {
            Self::F32 => Element::F32,
            Self::F16 | Self::Bf16 => Element::F16,
            Self::Q8_0 => Element::Q8_0,
            Self::Q5_1 => Element::Q5_1,
            Self::Q5_0 => Element::Q5_0,
            Self::Q4_1 => Element::Q4_1,
            Self::Q4_0 => Element::Q4_0,
        };
        element.bytes_per_value()
    }
}

impl fmt::Display for CacheType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
