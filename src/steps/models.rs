//! The steps that an estimate for a model leads to.

use super::step::StepKind;
use crate::assess::{DeviceKey, Goal};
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

/// What was asked, beside the models themselves.
pub struct ModelQuestion<'a> {
    pub has_trouble: bool,
    pub goals: &'a [Goal],
    /// The program that would run the models.
    pub runner: &'a Goal,
    pub is_a_list: bool,
    pub would_gain_from_a_fix: bool,
}

/// What the headline of a report with models speaks of, in order.
pub enum ModelLead {
    TroubleThenModels,
    OnlyModels,
    ModelsThenGoals,
    /// The goals are other runtimes, so the headline has to say which program the estimates are for.
    ModelsThenOtherGoals,
}

impl ModelQuestion<'_> {
    pub fn lead(&self) -> ModelLead {
        let says_it_all = if self.is_a_list {
            !self.would_gain_from_a_fix
        } else {
            self.goals == std::slice::from_ref(self.runner)
        };
        if self.has_trouble {
            ModelLead::TroubleThenModels
        } else if says_it_all {
            ModelLead::OnlyModels
        } else if self.goals.contains(self.runner) {
            ModelLead::ModelsThenGoals
        } else {
            ModelLead::ModelsThenOtherGoals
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
