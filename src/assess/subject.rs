//! The device that is being judged, and the constructors for findings about it.

use super::advice::Action;
use super::context::Context;
use super::finding::{Finding, Scope};
use super::grades::Severity;
use super::inventory::IdentifiedDevice;
use super::problem::Problem;
use crate::db::{Cause, Layer};

#[derive(Clone, Copy)]
pub struct Subject<'c> {
    pub cx: &'c Context<'c>,
    pub device: &'c IdentifiedDevice<'c>,
}

impl<'c> Subject<'c> {
    pub fn scope(self) -> Scope {
        self.device.key.map_or(Scope::AnyOf(self.device.kind), Scope::Device)
    }

    pub fn blocker(self, cause: Cause, problem: Problem<'c>) -> Finding<'c> {
        self.fault(cause, problem).severity(Severity::Blocker)
    }

    /// Starts with the cause's own layer, fix and sources.
    pub fn fault(self, cause: Cause, problem: Problem<'c>) -> Finding<'c> {
        let finding = self.doubt(Layer::Hardware, problem).severity(Severity::Fault).causes(&[cause]);
        match self.cx.db.cause(cause) {
            Some(entry) => {
                finding.layer(entry.layer).advise(Action::GeneralFix(cause)).sources(&entry.sources)
            }
            None => finding,
        }
    }

    pub fn doubt(self, layer: Layer, problem: Problem<'c>) -> Finding<'c> {
        Finding::new(problem, self.scope(), layer)
    }

    /// A doubt about the runtime that only running a model can settle.
    pub fn unproven(self, problem: Problem<'c>) -> Finding<'c> {
        self.doubt(Layer::Runtime, problem).advise(Action::ProveByRunning)
    }

    pub fn caveat(self, layer: Layer, problem: Problem<'c>) -> Finding<'c> {
        self.doubt(layer, problem).severity(Severity::Caveat)
    }

    /// Something is wrong, for one of `causes`, which `command` tells apart.
    pub fn one_of(self, causes: &[Cause], problem: Problem<'c>, command: Option<&'c str>) -> Finding<'c> {
        match *causes {
            [] => self.unproven(problem),
            [only] => self.fault(only, problem),
            [likeliest, ..] => {
                let finding = self.fault(likeliest, problem).causes(causes).open();
                let confirm = Action::Confirm { command: command.unwrap_or("infercheck check") };
                finding.advise(Action::TellCausesApart(causes.to_vec())).and_then([confirm])
            }
        }
    }
}
