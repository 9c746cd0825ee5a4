//! The steps that an estimate for a model leads to.

use super::step::StepKind;
use crate::assess::DeviceKey;
use crate::estimate::{Estimate, HigherLimit};
use crate::machine::Kind;

/// With more models than this, a report is a list of what fits, and gives no advice on single models.
pub const MOST_MODELS_IN_DETAIL: usize = 4;

pub enum ModelStep<'e> {
    RaiseLimit(&'e HigherLimit<'e>),
    Shrink,
}

impl ModelStep<'_> {
    /// Raising a memory limit comes before shrinking the model, because it costs no quality.
    pub fn all_of<'e>(estimate: &'e Estimate<'e>) -> impl Iterator<Item = ModelStep<'e>> {
        let shrink = (!estimate.nearest.is_empty()).then_some(ModelStep::Shrink);
        estimate.higher_limit.iter().map(ModelStep::RaiseLimit).chain(shrink)
    }

    pub fn kind(&self) -> StepKind {
        match self {
            Self::RaiseLimit(_) => StepKind::Fix,
            Self::Shrink => StepKind::Program,
        }
    }

    pub fn id(&self) -> &'static str {
        match self {
            Self::RaiseLimit(_) => "raise-memory-limit",
            Self::Shrink => "shrink-model",
        }
    }
}

/// Where a step for a model goes among steps of these kinds: after those of its own kind and of more pressing ones.
pub fn place_among(kinds: impl Iterator<Item = StepKind>, kind: StepKind) -> usize {
    kinds.take_while(|other| *other <= kind).count()
}

/// Whether a step for the runtime on this device does nothing for the models. That llama.cpp cannot use a
/// Mac's Neural Engine, for example, does not matter to somebody whose model runs on its GPU.
pub fn is_beside_the_models(kind: StepKind, device: DeviceKey, estimates: &[&Estimate<'_>]) -> bool {
    let outcomes = || {
        estimates
            .iter()
            .flat_map(|it| [&it.outcome].into_iter().chain(&it.after_a_fix).chain(&it.if_gpus_work))
    };
    match kind {
        StepKind::Instead => {
            !matches!(device.kind, Kind::Gpu | Kind::Cpu)
                || outcomes().any(|outcome| outcome.gpus().next().is_some())
        }
        _ => !outcomes().flat_map(|outcome| &outcome.shares).any(|share| share.device == device),
    }
}
