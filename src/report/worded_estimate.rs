//! Puts one estimate and its steps in the form that a report holds.

use super::format1::{Estimate, MemoryUse, Nearest, Open, Prospect, Step};
use crate::assess::{Certainty, Goal, Severity, Status};
use crate::estimate::{self, Change, Fit, MIB, Outcome, Share, Speed, Workload};
use crate::model::Library;
use crate::steps::ModelStep;
use crate::wording::{Writer, models};

pub(super) fn step(
    writer: Writer<'_>,
    estimate: &estimate::Estimate<'_>,
    step: &ModelStep<'_>,
    position: usize,
) -> Step {
    let ((title, text, commands), device) = match step {
        ModelStep::RaiseLimit(higher) => {
            (writer.on_higher_limit(&estimate.workload.model.name, higher), Some(higher.device.to_string()))
        }
        ModelStep::Shrink => {
            let (title, text) = writer.on_changes(estimate);
            ((title, text, Vec::new()), None)
        }
    };
    Step {
        kind: step.kind().into(),
        action: Some(step.id().to_owned()),
        cause: None,
        severity: Severity::Fault.into(),
        devices: device.iter().cloned().collect(),
        device,
        runtimes: Vec::new(),
        applications: Vec::new(),
        title,
        text,
        commands,
        if_confirmed: String::new(),
        findings: Vec::new(),
        estimate: Some(position),
    }
}

fn rounded(speed: Speed) -> Speed {
    let round = |rate: f64| (rate * 100.0).round() / 100.0;
    Speed { low: round(speed.low), typical: round(speed.typical), high: round(speed.high) }
}

impl From<&Share> for MemoryUse {
    fn from(Share { device, load, room }: &Share) -> Self {
        let mib = |bytes: f64| (bytes / MIB) as u64;
        Self {
            device: device.to_string(),
            weights_mib: mib(load.weights),
            cache_mib: mib(load.cache),
            working_mib: mib(load.working),
            available_mib: mib(*room),
            layers: load.layers,
            expert_layers: load.expert_layers,
        }
    }
}

impl Estimate {
    pub(super) fn of(estimate: &estimate::Estimate<'_>, writer: Writer<'_>, runner: &Goal) -> Self {
        let (Workload { model, context, cache_type }, outcome) = (estimate.workload, &estimate.outcome);
        let generate = |outcome: &Outcome| outcome.speeds.map(|speeds| rounded(speeds.generate));
        let nearest = |&(change, fit): &(Change, Fit)| Nearest {
            quant: if let Change::Quant(quant) = change { quant.name } else { &model.quant }.to_owned(),
            context: if let Change::Context(tokens) = change { tokens } else { *context },
            cache_type: if let Change::CacheType(kind) = change { kind } else { *cache_type }.into(),
            fit: fit.into(),
        };
        let fixed = estimate.after_a_fix.as_ref().or(estimate.higher_limit.as_ref().map(|it| &it.outcome));
        Self {
            model: model.name.clone(),
            from_disk: model.is_from_disk,
            ollama_tag: model.ollama_tag.clone(),
            billions: (model.anatomy.parameters() / 1e7).round() / 100.0,
            quant: model.quant.clone(),
            context: *context,
            cache_type: (*cache_type).into(),
            runtime: runner.runtime.to_string(),
            fit: outcome.fit.into(),
            guess: model.is_a_guess(),
            max_context: estimate.max_context,
            trained_context: model.trained_context,
            memory: outcome.shares.iter().map(MemoryUse::from).collect(),
            generate: generate(outcome),
            prompt: outcome.speeds.map(|speeds| rounded(speeds.prompt)),
            speed_basis: outcome.speeds.map(|speeds| Open::from(speeds.basis)),
            nearest: estimate.nearest.iter().map(nearest).collect(),
            after_a_fix: fixed.map(|it| Prospect { fit: it.fit.into(), generate: generate(it) }),
            summary: writer.on_estimate(estimate),
            notes: writer.notes_on_estimate(estimate),
            sources: writer.cx.db.urls(&model.sources),
        }
    }

    /// None unless the library has the model.
    pub(super) fn workload(&self, library: &Library) -> Option<Workload> {
        let model =
            library.find(&self.model).ok().filter(|_| !self.from_disk)?.quantised(self.quant.parse().ok()?);
        Some(Workload { model, context: self.context, cache_type: *self.cache_type.known()? })
    }

    /// The status whose icon it gets.
    pub fn status(&self) -> Status {
        match *self.fit {
            Fit::Gpu => Status::Works,
            Fit::Cpu if self.nearest.is_empty() && self.after_a_fix.is_none() => Status::Works,
            Fit::Split | Fit::Cpu => Status::Fixable,
            Fit::Unknown => Status::Unknown,
            Fit::No => Status::Unsupported,
        }
    }

    /// A model's fit is worked out, and never proven by a run.
    pub fn certainty(&self) -> Option<Certainty> {
        (self.status() == Status::Works).then_some(Certainty::Estimated)
    }

    /// All that it needs, against the memory of its GPUs or, where it uses none, against the system's.
    #[cfg(feature = "gui")]
    pub fn whole_memory(&self) -> MemoryUse {
        let gpus = &self.memory[..self.memory.len().saturating_sub(1).max(self.memory.len().min(1))];
        let needing = if self.fit == Fit::Gpu { gpus } else { &self.memory };
        MemoryUse { available_mib: MemoryUse::sum(gpus).available_mib, ..MemoryUse::sum(needing) }
    }

    /// `Q4_K_M, 4,096 tokens of context, cache in f16`.
    pub fn settings(&self) -> String {
        format!(
            "{}, {} tokens of context, cache in {}",
            self.quant,
            models::thousands(self.context),
            self.cache_type
        )
    }

    pub fn label(&self) -> &'static str {
        models::label(*self.fit)
    }

    pub fn merit(&self) -> f64 {
        self.fit.merit(self.generate)
    }
}
