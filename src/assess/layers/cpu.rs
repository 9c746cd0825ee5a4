//! Instructions that a runtime needs and the CPU lacks. They stop it on every device.

use crate::assess::advice::Action;
use crate::assess::entry::RuntimeRelease;
use crate::assess::finding::{Evidence, Finding};
use crate::assess::grades::Severity;
use crate::assess::problem::Problem;
use crate::assess::subject::Subject;
use crate::db::{Cause, CpuFloor, Layer};

pub fn cpu_below_floor<'c>(
    subject: Subject<'c>,
    release: RuntimeRelease<'c>,
    floor: &'c CpuFloor,
    lacking: Vec<&'c str>,
) -> Finding<'c> {
    let problem = Problem::CpuLacksInstructions { release, lacking: lacking.clone(), is_fatal: floor.fatal };
    let finding = if floor.fatal {
        let refusal = subject.blocker(Cause::CpuIsaMissing, problem);
        match if_hidden(&refusal, subject, &lacking) {
            Some(finding) => finding,
            None if floor.unverified => refusal.severity(Severity::Doubt).advise(Action::ProveByRunning),
            None => refusal,
        }
    } else {
        subject.caveat(Layer::Hardware, problem).advise(Action::ProveByRunning).machine_wide()
    };
    finding.evidence(floor.note.as_deref().map(Evidence::Note)).sources(&floor.sources)
}

/// A virtual machine's CPU type can hide instructions that the real CPU has, which can be fixed. That is
/// ruled out if the CPU's model is known and itself lacks them.
pub(super) fn if_hidden<'c>(
    refusal: &Finding<'c>,
    subject: Subject<'c>,
    lacking: &[&str],
) -> Option<Finding<'c>> {
    let model = subject.cx.cpu_part.as_ref().and_then(|part| part.cpu.features.known());
    model.is_none_or(|has| lacking.iter().all(|feature| has.contains(*feature))).then_some(())?;
    match subject.cx.is_virtual() {
        Some(true) => Some(refusal.clone().severity(Severity::Fault).advise(Action::UnmaskCpu)),
        None => Some(refusal.clone().severity(Severity::Doubt).advise(Action::CheckForHypervisor)),
        Some(false) => None,
    }
}
