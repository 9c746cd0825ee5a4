//! What the words in a report mean, for someone who meets them for the first time.

use itertools::Itertools;

use super::{labels, words};
use crate::assess::{Basis, Qualifier, Status};

pub type Term = (String, &'static str);

pub const EXTRAPOLATED: &str =
    "The database has not checked this release or part, so the answer is estimated from a similar one.";

/// By the features' ids.
const FEATURES: [(&[&str], &str); 8] = [
    (
        &["sse4.2", "avx", "avx2"],
        "CPU instructions that work on several numbers at once. Some runtimes require them.",
    ),
    (&["avx512f"], "CPU instructions that work on twice as many numbers at once as AVX2 does."),
    (&["avxvnni", "avx512vnni", "dp4a", "int8"], "Fast arithmetic on 8-bit integers, for quantised models."),
    (&["fp16", "bf16", "avx512bf16"], "Arithmetic on 16-bit numbers, which halve a model's size."),
    (&["fp8", "fp4"], "Arithmetic on 8-bit and 4-bit floating-point numbers, for large models."),
    (&["fp64"], "Arithmetic on 64-bit numbers. Inference almost never uses it."),
    (
        &["tensor-cores", "matrix-cores", "xmx", "amx-int8"],
        "Units that multiply matrices, the bulk of a model's work.",
    ),
    (&["wmma"], "Instructions that multiply small matrices."),
];

/// The labels of these answers, the best first, where they do not explain themselves.
pub fn answers(answers: &[(Status, Qualifier)]) -> Vec<Term> {
    let term = |&(status, qualifier): &(Status, Qualifier)| {
        let meaning = match status {
            Status::Works if qualifier.basis == Basis::Ran => "A checked result was computed on this device.",
            Status::Works if qualifier.official => {
                "The runtime's makers list the device. It runs once the runtime is installed."
            }
            Status::Works => "It should run, but the runtime's makers do not list the device.",
            Status::Fixable => {
                "The hardware can do it, after a change of driver, permission, setting or build."
            }
            Status::Unknown | Status::Unsupported | Status::Absent => return None,
        };
        Some((labels::plain_label(status, qualifier).to_owned(), meaning))
    };
    let best_first =
        answers.iter().sorted_by_key(|(status, it)| (*status, it.basis != Basis::Ran, !it.official));
    let mut terms = best_first.filter_map(term).unique().collect_vec();
    if answers.iter().any(|(status, qualifier)| qualifier.warns_of_extrapolation(*status)) {
        terms.push((labels::EXTRAPOLATED_MARK.trim_start().to_owned(), EXTRAPOLATED));
    }
    terms
}

/// The features among `present`, by their ids.
pub fn features(present: &[&str]) -> Vec<Term> {
    let term = |(ids, meaning): (&[&str], &'static str)| {
        let names = words::list(ids.iter().filter(|id| present.contains(id)).map(|id| words::feature(id)));
        (!names.is_empty()).then_some((names, meaning))
    };
    FEATURES.into_iter().filter_map(term).collect()
}

#[cfg(feature = "gui")]
pub fn feature(id: &str) -> Option<&'static str> {
    FEATURES.into_iter().find(|(ids, _)| ids.contains(&id)).map(|(_, meaning)| meaning)
}

#[cfg(feature = "gui")]
pub fn layer(layer: crate::db::Layer) -> &'static str {
    use crate::db::Layer;
    match layer {
        Layer::Hardware => "The chip itself, and whether it has what the runtime needs.",
        Layer::KernelDriver => "The part of the operating system that controls the device.",
        Layer::DeviceAccess => "Whether your programs are allowed to open the device.",
        Layer::ComputeDriver => "The library through which programs compute on it, such as CUDA or OpenCL.",
        Layer::Runtime => "The software that runs your model.",
    }
}
