//! Quantisations such as Q4_K_M. Each is a mix of formats, in which the tensors that matter most get more bits.
//!
//! The mixes are those of `llama-quantize`, without its exceptions for single models.

use std::str::FromStr;

use itertools::Itertools;

use super::element::Element::{self, *};
use super::tensor::{Place, Role, Tensor};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quant {
    pub name: &'static str,
    /// Its number in a GGUF file's `general.file_type`.
    file_type: u32,
    usual: Element,
    /// The first entry that covers a tensor gives its format.
    finer: &'static [(Role, Layers, Element)],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layers {
    All,
    /// A fraction of the layers, from the start: `FirstOf(8)` is the first eighth.
    FirstOf(usize),
    /// The first eighth, the last eighth, and every third layer between them.
    Spread,
}

const fn mix(
    name: &'static str,
    file_type: u32,
    usual: Element,
    finer: &'static [(Role, Layers, Element)],
) -> Quant {
    Quant { name, file_type, usual, finer }
}

const FINE_OUTPUT: (Role, Layers, Element) = (Role::OutputMatrix, Layers::All, Q6_K);
const COARSE_OUTPUT: (Role, Layers, Element) = (Role::OutputMatrix, Layers::All, Q5_K);

/// From the most bits to the fewest.
#[rustfmt::skip]
const MIXES: [Quant; 26] = {
    use Layers::{All, FirstOf, Spread};
    use Role::{AttentionOutput, Down, Embedding, Fused, Value};
    const SMALLEST: &[(Role, Layers, Element)] =
        &[COARSE_OUTPUT, (Embedding, All, Q2_K), (Value, All, Q4_K), (Down, FirstOf(8), Q2_K)];
    [
        mix("F32", 0, F32, &[]),
        mix("F16", 1, F16, &[]),
        mix("BF16", 32, Bf16, &[]),
        mix("Q8_0", 7, Q8_0, &[]),
        mix("Q6_K", 18, Q6_K, &[]),
        mix("Q5_1", 9, Q5_1, &[FINE_OUTPUT]),
        mix("Q5_K_M", 17, Q5_K, &[FINE_OUTPUT, (Value, Spread, Q6_K), (Down, Spread, Q6_K), (Fused, All, Q6_K)]),
        mix("Q5_K_S", 16, Q5_K, &[FINE_OUTPUT]),
        mix("Q5_0", 8, Q5_0, &[FINE_OUTPUT]),
        mix("Q4_1", 3, Q4_1, &[FINE_OUTPUT]),
        mix("Q4_K_M", 15, Q4_K, &[FINE_OUTPUT, (Value, Spread, Q6_K), (Down, Spread, Q6_K), (Fused, All, Q5_K)]),
        mix("Q4_K_S", 14, Q4_K, &[FINE_OUTPUT, (Value, FirstOf(8), Q5_K), (Down, FirstOf(8), Q5_K)]),
        mix("Q4_0", 2, Q4_0, &[FINE_OUTPUT]),
        mix("IQ4_NL", 25, IQ4_NL, &[FINE_OUTPUT, (Value, All, Q5_K)]),
        mix("IQ4_XS", 30, IQ4_XS, &[FINE_OUTPUT, (Value, All, Q5_K)]),
        mix("MXFP4", 38, Mxfp4, &[]),
        mix("Q3_K_L", 13, Q3_K, &[FINE_OUTPUT, (Value, All, Q5_K), (Down, All, Q5_K), (AttentionOutput, All, Q5_K), (Fused, All, Q4_K)]),
        mix("Q3_K_M", 12, Q3_K, &[FINE_OUTPUT, (Value, All, Q4_K), (Down, FirstOf(16), Q5_K), (Down, All, Q4_K), (AttentionOutput, All, Q4_K), (Fused, All, Q4_K)]),
        mix("IQ3_M", 27, IQ3_S, &[FINE_OUTPUT, (Value, All, Q4_K), (Down, FirstOf(8), Q4_K), (AttentionOutput, All, Q4_K), (Fused, All, Q4_K)]),
        mix("Q3_K_S", 11, Q3_K, &[FINE_OUTPUT]),
        mix("IQ3_XXS", 23, IQ3_XXS, &[COARSE_OUTPUT, (Embedding, All, IQ3_S), (Value, All, Q4_K), (AttentionOutput, All, IQ3_S)]),
        mix("Q2_K", 10, Q2_K, &[FINE_OUTPUT, (Value, All, Q4_K), (Down, All, Q3_K), (AttentionOutput, All, Q3_K)]),
        mix("IQ2_M", 29, IQ2_S, &[COARSE_OUTPUT, (Embedding, All, IQ3_S), (Value, All, Q4_K), (Down, FirstOf(8), IQ3_S), (AttentionOutput, All, IQ3_S)]),
        mix("IQ2_XXS", 19, IQ2_XXS, SMALLEST),
        mix("IQ1_M", 31, IQ1_M, SMALLEST),
        mix("IQ1_S", 24, IQ1_S, SMALLEST),
    ]
};

/// Those that nearly every model is published in, from the most bits to the fewest.
const COMMON: [&str; 7] = ["Q8_0", "Q6_K", "Q5_K_M", "Q4_K_M", "IQ4_XS", "Q3_K_M", "Q2_K"];

impl Quant {
    pub fn common() -> impl Iterator<Item = Self> {
        MIXES.into_iter().filter(|mix| COMMON.contains(&mix.name))
    }

    pub(super) fn of_file_type(number: u64) -> Option<Self> {
        MIXES.into_iter().find(|mix| u64::from(mix.file_type) == number)
    }

    /// Whether it keeps fewer than four bits of a weight, at which a model's answers get noticeably worse.
    pub fn is_coarse(self) -> bool {
        self.usual.bytes_per_value() < 0.5
    }

    /// The tensor as this quantisation stores it, in a model of `layers` layers.
    pub(super) fn applied_to(self, tensor: Tensor, layers: usize) -> Tensor {
        if tensor.role == Role::NeverQuantised || tensor.place == Place::Encoder {
            return tensor;
        }
        let layer = tensor.layer().unwrap_or(0);
        let covers = |which: Layers| match which {
            Layers::All => true,
            Layers::FirstOf(parts) => layer < layers / parts,
            Layers::Spread => layer < layers / 8 || layer >= 7 * layers / 8 || (layer - layers / 8) % 3 == 2,
        };
        let finer = self.finer.iter().find(|&&(role, which, _)| role == tensor.role && covers(which));
        let element = match finer.map_or(self.usual, |&(.., element)| element) {
            Mxfp4 if !matches!(tensor.place, Place::Experts(_)) => Q8_0,
            element => element,
        };
        Tensor { bytes: tensor.values * element.for_rows_of(tensor.row).bytes_per_value(), ..tensor }
    }
}

impl FromStr for Quant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let upper = text.trim().to_uppercase().replace('-', "_");
        // Ollama writes `fp16`, and llama-quantize reads `Q4_K` as its medium mix.
        let name = match upper.as_str() {
            "FP16" | "FP32" => upper.replace('P', ""),
            "Q3_K" | "Q4_K" | "Q5_K" => upper + "_M",
            "MXFP4_MOE" => "MXFP4".to_owned(),
            _ => upper,
        };
        MIXES.into_iter().find(|mix| mix.name == name).ok_or_else(|| {
            format!(
                "{text:?} is not one of llama.cpp's quantisations that infercheck knows: {}. For another, such \
                 as Q4_K_XL, give the GGUF file as the model",
                MIXES.iter().map(|mix| mix.name).join(", ")
            )
        })
    }
}
