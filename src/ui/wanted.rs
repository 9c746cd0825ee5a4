//! The answer to "What do you want to run?".

use super::model_choice::ModelChoice;
use crate::assess::Goal;
use crate::estimate::{Workload, runs_models};
use crate::parts::Knowledge;
use crate::report::Report;

/// What the user wants to run. With neither a goal nor a model, every runtime is judged.
#[derive(Clone, Default, PartialEq)]
pub struct Wanted {
    pub goal: Option<Goal>,
    pub model: ModelChoice,
}

impl Wanted {
    pub fn goal(goal: Option<Goal>) -> Self {
        Self { goal, model: ModelChoice::default() }
    }

    /// Whether the picker shows the model. A goal such as Ollama is then the program that runs it.
    pub fn is_a_model(&self) -> bool {
        self.model.model.is_some() && self.goal.as_ref().is_none_or(runs_models)
    }

    /// `report` with the estimate for the model. If the library of models is damaged, the Models screen says so.
    pub fn estimated_in(&self, report: Report, db: &Knowledge) -> Report {
        match &self.workloads()[..] {
            [] => report,
            workloads => report.clone().with_estimates(db, workloads).unwrap_or(report),
        }
    }

    /// The model, if the picker shows it.
    pub fn workloads(&self) -> Vec<Workload> {
        if self.is_a_model() { self.model.workloads() } else { Vec::new() }
    }
}
