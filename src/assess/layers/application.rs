//! The minimum requirements that an application adds to those of its runtime.

use super::route::ApiRoute;
use super::walk::Walk;
use super::{cpu, nvidia};
use crate::assess::advice::Action;
use crate::assess::diagnosis::Note;
use crate::assess::entry::Entry;
use crate::assess::finding::Finding;
use crate::assess::problem::Problem;
use crate::assess::resolved_goal::ResolvedGoal;
use crate::assess::subject::Subject;
use crate::db::{Application, Cause, Layer};
use crate::machine::Version;

pub fn check_application<'c>(
    route @ ApiRoute { subject, .. }: ApiRoute<'c>,
    goal: &ResolvedGoal<'c>,
    walk: &mut Walk<'c>,
) {
    let Some((application, variant)) = goal.application.zip(goal.variant) else { return };
    walk.findings.extend(application_floor(subject, application));
    walk.findings.extend(too_little_memory(subject, application));

    let has = subject.device.target().and_then(|target| target.compute_capability());
    let lacks = |needs: &Version| has.filter(|&has| u64::from(has) < needs.major() * 10 + needs.minor());
    if let Some((needs, has)) =
        variant.compute_capability.as_ref().and_then(|needs| Some((needs, lacks(needs)?)))
    {
        let problem = Problem::ApplicationNeedsCapability { application: Entry(application), needs, has };
        walk.findings.push(subject.blocker(Cause::GpuTooOld, problem).sources(&variant.sources));
    }
    let lacking = variant.extras.iter().filter(|extra| lacks(&extra.compute_capability).is_some());
    walk.notes.extend(lacking.map(Note::ExtraLacking));

    // The application and its runtime may each need a minimum driver version. Only the higher is reported.
    let floor_of = |needs| nvidia::driver_floor(subject.cx, needs, route.code);
    if let Some(matched) = walk.driver.filter(|_| floor_of(&variant.needs) > floor_of(route.needs)) {
        let own = ApiRoute { needs: &variant.needs, ..route };
        if let Some(finding) = nvidia::below_floor(own, matched, subject.version_of(matched.driver).as_ref())
        {
            walk.findings.retain(|it| !matches!(it.problem, Problem::DriverBelowFloor { .. }));
            walk.findings.push(finding);
        }
    }
}

/// The application may still start, so this is only a doubt. Firmware reserves some of the memory, so 90% of
/// the required amount counts as enough.
fn too_little_memory<'c>(subject: Subject<'c>, application: &'c Application) -> Option<Finding<'c>> {
    let (needs_gib, has_mib) = application.memory_gib.zip(subject.cx.machine.system.memory_mib)?;
    let problem = Problem::ApplicationNeedsMemory { application: Entry(application), needs_gib, has_mib };
    let finding =
        subject.doubt(Layer::Hardware, problem).advise(Action::AddMemory).sources(&application.sources);
    (has_mib < needs_gib.saturating_mul(1024 * 9 / 10)).then(|| finding.machine_wide())
}

/// Instructions that the application needs whichever device it computes on, and that the CPU lacks.
pub fn application_floor<'c>(subject: Subject<'c>, application: &'c Application) -> Option<Finding<'c>> {
    let floor = application.cpu_floor.as_ref()?;
    let lacking = Some(subject.cx.lacks(&floor.features)).filter(|lacking| !lacking.is_empty())?;
    let problem =
        Problem::ApplicationNeedsInstructions { application: Entry(application), lacking: lacking.clone() };
    let refusal =
        subject.blocker(Cause::CpuIsaMissing, problem).advise(Action::ChangeApplication(Entry(&floor.fix)));
    let finding = cpu::if_hidden(&refusal, subject, &lacking).unwrap_or(refusal);
    Some(finding.sources(&application.sources).machine_wide())
}
