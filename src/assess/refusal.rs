//! The findings for a device that a runtime's rules reject, or that they give no answer for.

use super::advice::Action;
use super::entry::Entry;
use super::finding::{Evidence, Finding};
use super::grades::{Severity, Support};
use super::problem::{Problem, Refusal};
use super::resolved_goal::{ReleaseCoverage, ResolvedGoal};
use super::ruling::Ruling;
use super::subject::Subject;
use super::timeline::Timeline;
use super::{alternative, names};
use crate::db::{Cause, Layer};
use crate::machine::{BuildId, Kind};

/// Why the rules do not say yes.
pub fn explain<'c>(
    subject: Subject<'c>,
    goal: &ResolvedGoal<'c>,
    ruling: &Ruling<'c>,
    timeline: &Timeline<'c>,
) -> Finding<'c> {
    let release = goal.release_as(ruling);
    let Some(rule) = ruling.rule.filter(|_| !ruling.unidentified) else {
        return unidentified(subject, goal);
    };
    let Some(&cause) = ruling.causes.first() else {
        let finding = subject.unproven(Problem::SupportUnknown(release)).causes(&rule.causes);
        return finding.evidence(rule.note.as_deref().map(Evidence::Note)).sources(&rule.sources);
    };
    let compiled_for = Some(&rule.compiled_for[..]).filter(|code| !code.is_empty());
    let reason = match (compiled_for, subject.device.target()) {
        (Some(_), Some(target)) => Refusal::NoCodeFor(target),
        (Some(_), None) => Refusal::NoCodeThisOld,
        (None, _) => Refusal::Rule(Entry(rule)),
    };
    let is_sure = ruling.support == Support::Unsupported;
    let mut finding = subject
        .blocker(cause, Problem::Refused { release, reason, is_sure })
        .causes(&ruling.causes)
        .evidence(identity(subject).into_iter().chain(compiled_for.map(Evidence::CompiledFor)));
    if !is_sure {
        finding = finding.severity(Severity::Doubt).advise(Action::ProveByRunning);
    }
    alternative::advise(finding.sources(&rule.sources), subject, goal, timeline)
}

fn identity(Subject { cx, device }: Subject<'_>) -> Option<Evidence<'_>> {
    let generation = names::generation(cx, device).filter(|_| device.kind != Kind::Cpu)?;
    Some(Evidence::Identity { id: device.bus_id(), generation })
}

fn unidentified<'c>(subject: Subject<'c>, goal: &ResolvedGoal<'c>) -> Finding<'c> {
    let device = subject.device;
    match device.bus_id() {
        Some(id) if device.silicon.is_none() => {
            subject.unproven(Problem::DeviceNotInDatabase(id)).layer(Layer::Hardware)
        }
        _ if device.is_nameless() => {
            subject.doubt(Layer::Hardware, Problem::ModelUnknown).advise(Action::IdentifyDevice)
        }
        _ => subject.unproven(Problem::NoRule(goal.release())),
    }
}

pub fn unlisted_build<'c>(
    subject: Subject<'c>,
    goal: &ResolvedGoal<'c>,
    build: &BuildId,
    rulings: &[Ruling<'c>],
) -> Finding<'c> {
    let known: Vec<_> = rulings.iter().filter_map(|ruling| Some(&ruling.build?.id)).collect();
    subject
        .unproven(Problem::BuildNotInDatabase { release: goal.release(), build: build.clone() })
        .evidence((!known.is_empty()).then_some(Evidence::KnownBuilds(known)))
        .machine_wide()
}

/// A release beyond the database gets neither a yes nor a no.
pub fn outside_database<'c>(
    subject: Subject<'c>,
    goal: &ResolvedGoal<'c>,
    Ruling { support, causes, .. }: &Ruling<'_>,
    timeline: &Timeline<'c>,
) -> Option<Finding<'c>> {
    let nearest = goal.ruled_version().filter(|_| goal.coverage == ReleaseCoverage::Outside)?.clone();
    let problem = Problem::ReleaseNotInDatabase { release: goal.release(), nearest, support: *support };
    let finding = subject.unproven(problem);
    // If somebody has trouble with such an old release, an update is better advice than a test run, unless no
    // later release supports the device.
    let can_be_updated = timeline.alternative(None).is_some() || subject.device.is_nameless();
    Some(match subject.cx.machine.has_trouble() && goal.is_older_than_database() && can_be_updated {
        true => finding.causes(causes).advise(alternative::update(goal, timeline)).sources(&[]),
        false => finding,
    })
}

/// The runtime is older than the application accepts. An update fixes that, unless the later releases have
/// dropped the device.
pub fn below_applications_release<'c>(
    subject: Subject<'c>,
    goal: &ResolvedGoal<'c>,
    timeline: &Timeline<'c>,
) -> Option<Finding<'c>> {
    let (application, variant) = goal.application.zip(goal.variant)?;
    let needs = variant
        .oldest_release
        .as_ref()
        .filter(|needs| goal.version.as_ref().is_some_and(|has| has < needs))?;
    let problem =
        Problem::ApplicationNeedsRelease { application: Entry(application), has: goal.release(), needs };
    let finding = match timeline.alternative(None).is_some() {
        true => subject.fault(Cause::LibraryMismatch, problem).advise(alternative::update(goal, timeline)),
        false => subject.blocker(Cause::GpuTooOld, problem),
    };
    Some(finding.sources(&variant.sources))
}

/// A console adapter is no compute device, whatever the runtime.
pub fn display_only(subject: Subject<'_>) -> Finding<'_> {
    let maker = subject.device.vendor.as_deref().and_then(|id| subject.cx.db.vendor(id));
    let finding = subject.blocker(Cause::VendorUnsupported, Problem::DisplayOnly);
    finding.sources(maker.map_or(&[], |maker| &maker.sources))
}
