//! Which findings can wait, where the reader has not said what they want to run.

use std::collections::HashMap;

use itertools::Itertools;

use super::outline::{FindingOutline, Outline};
use crate::assess::{Severity, Status};
use crate::db::OptionalFix;
use crate::machine::Kind;

/// Decides whether a finding can wait, from how much already works on its device.
pub struct Leeway<'a> {
    outline: &'a Outline<'a>,
    /// The database's list of faults whose fix only adds to what already works.
    rules: &'a [OptionalFix],
    /// How many verdicts of each status a device has.
    counts: HashMap<(Option<usize>, Status), usize>,
    an_accelerator_works: bool,
}

impl<'a> Leeway<'a> {
    pub fn new(outline: &'a Outline<'a>, rules: &'a [OptionalFix]) -> Self {
        let verdicts = || outline.verdicts.iter();
        Self {
            outline,
            rules,
            counts: verdicts().map(|verdict| (verdict.device, verdict.status)).counts(),
            an_accelerator_works: verdicts().any(|it| it.kind != Kind::Cpu && it.status == Status::Works),
        }
    }

    pub fn can_wait(&self, finding: &FindingOutline) -> bool {
        match finding.severity {
            Severity::Blocker | Severity::Caveat => true,
            // A card that runs PyTorch is not in trouble because TensorFlow is untested on it.
            Severity::Doubt => self.works(finding.device) || self.can_do_without(finding.device),
            // A fix on the list is still needed if at least as many runtimes on the device are waiting for a
            // fix as already work.
            Severity::Fault => {
                let mostly_works =
                    self.count(finding.device, Status::Works) > self.count(finding.device, Status::Fixable);
                self.rules
                    .iter()
                    .any(|rule| self.fits(rule, finding) && (mostly_works || rule.even_if_nothing_runs))
            }
        }
    }

    /// Whether any runtime works on the device.
    pub fn works(&self, device: Option<usize>) -> bool {
        self.count(device, Status::Works) > 0
    }

    /// Whether the device has a fault that may be left unfixed even though nothing runs on the device, such
    /// as built-in graphics that are switched off beside a working card.
    fn can_do_without(&self, device: Option<usize>) -> bool {
        let mut rules = self.rules.iter().filter(|rule| rule.even_if_nothing_runs);
        rules.any(|rule| self.outline.findings.iter().any(|it| it.device == device && self.fits(rule, it)))
    }

    fn fits(&self, rule: &OptionalFix, finding: &FindingOutline) -> bool {
        finding.cause.is_some_and(|cause| rule.causes.contains(&cause))
            && rule.layer == finding.layer
            && rule.kind.is_none_or(|kind| self.outline.kind_of(finding) == Some(kind))
            && (!rule.beside_an_accelerator || self.an_accelerator_works)
    }

    fn count(&self, device: Option<usize>, status: Status) -> usize {
        self.counts.get(&(device, status)).copied().unwrap_or(0)
    }
}
