//! Judges an application on a device, by trying each of its variants with the runtime beneath it.

use super::advice::Action;
use super::diagnosis::{Note, Verdict};
use super::entry::{Entry, RuntimeRelease};
use super::finding::{Evidence, Finding};
use super::fit::{Fit, fit};
use super::grades::{Severity, Status};
use super::layers::Walk;
use super::problem::Problem;
use super::resolved_goal::ResolvedGoal;
use super::subject::Subject;
use super::verdict::{self, Judgement};
use super::{account, refusal};
use crate::db::{Answer, Application, Cause, Layer, Variant, admits};
use crate::machine::Kind;

/// None only for a database that names a runtime which it does not have.
pub fn judge<'c>(
    subject: Subject<'c>,
    application: &'c Application,
    position: Option<usize>,
) -> Option<Judgement<'c>> {
    let Subject { cx, device } = subject;
    let mut candidates = Vec::new();
    let mut last_word = None;
    for variant in application.variants.iter().filter(|it| admits(&it.os, &cx.os) && !device.display_only) {
        match (fit(cx, &variant.devices, device), &variant.runtime) {
            (Fit::No, _) => {}
            (Fit::Yes, Some(_)) => candidates.push(variant),
            (Fit::Yes, None) => {
                last_word = Some(variant);
                break;
            }
            // Too little is known of the device to say whether this variant is for it. The later variants
            // apply only if it is not, so they cannot be tried either.
            (Fit::Maybe, _) => break,
        }
    }
    // If the text reports trouble with one runtime, it is no help to say that another would work.
    let in_trouble =
        cx.machine.account.as_ref().filter(|it| it.tells_of_trouble).and_then(|it| it.runtime.as_ref());
    if candidates.iter().any(|variant| variant.runtime.as_ref() == in_trouble) {
        candidates.retain(|variant| variant.runtime.as_ref() == in_trouble);
    }
    let goal = |variant| ResolvedGoal::of_application(cx, application, variant, position);
    let tried = candidates
        .into_iter()
        .filter_map(|variant| Some(with_variant(subject, &goal(Some(variant))?, variant)));
    let Judgement { verdict, findings } = match tried.min_by_key(|it| it.verdict.status) {
        Some(best) => best,
        None => without_variant(subject, &goal(last_word)?, application),
    };
    let findings = findings.into_iter().map(|finding| in_its_terms(finding, application)).collect();
    Some(Judgement { verdict, findings })
}

/// Where the advice is to use another device, this names the machine's best GPU or accelerator, so that
/// nobody is told to buy hardware that they do not need.
pub fn point_to_the_best(judgements: &mut [Judgement<'_>]) {
    let usable = judgements
        .iter()
        .map(|it| &it.verdict)
        .filter(|it| it.kind != Kind::Cpu && it.status <= Status::Fixable);
    let best = usable.min_by_key(|verdict| verdict.status).and_then(|verdict| verdict.device);
    for action in judgements.iter_mut().flat_map(|it| &mut it.findings).flat_map(|it| &mut it.advice.actions)
    {
        if let Action::UseOtherDevice { device, .. } = action {
            *device = best;
        }
    }
}

fn with_variant<'c>(subject: Subject<'c>, goal: &ResolvedGoal<'c>, variant: &'c Variant) -> Judgement<'c> {
    let mut judgement = verdict::judge(subject, goal);
    // Whoever asks for ComfyUI does not mind which release of PyTorch it takes.
    if let Some(last) = judgement.verdict.up_to.as_ref().and_then(|last| last.version.clone()) {
        judgement = verdict::judge(subject, &goal.at(&last));
    }
    let verdict = &mut judgement.verdict;
    if verdict.status <= Status::Fixable {
        verdict.notes.splice(..0, variant.note.as_deref().map(Note::Rule));
    }
    if goal.is_bundled {
        (verdict.release.version, verdict.release.build) = (variant.release.clone(), variant.build.clone());
    }
    verdict.sources = &variant.sources;
    judgement
}

/// Judges a device that no variant has a runtime for. If the goal has a variant at all, it is one that only
/// records the answer `no` or `unknown`.
fn without_variant<'c>(
    subject: Subject<'c>,
    goal: &ResolvedGoal<'c>,
    application: &'c Application,
) -> Judgement<'c> {
    let unknown = subject.unproven(Problem::ApplicationSupportUnknown(Entry(application)));
    let finding = match goal.variant {
        _ if subject.device.display_only => refusal::display_only(subject),
        Some(variant @ Variant { answer: Answer::No, causes, .. }) if !causes.is_empty() => {
            let problem =
                Problem::ApplicationRefuses { application: Entry(application), variant: Entry(variant) };
            subject.blocker(causes[0], problem).causes(causes).sources(&variant.sources)
        }
        Some(variant) => {
            unknown.evidence(variant.note.as_deref().map(Evidence::Note)).sources(&variant.sources)
        }
        None if subject.device.is_nameless() => {
            subject.doubt(Layer::Hardware, Problem::ModelUnknown).advise(Action::IdentifyDevice)
        }
        None => unknown,
    };
    let mut walk = Walk::of_hardware(subject);
    walk.findings.push(account::weigh_alone(finding, subject, goal));
    let status =
        if walk.findings[0].severity == Severity::Blocker { Status::Unsupported } else { Status::Unknown };
    let blank = verdict::blank(subject, goal, status);
    let verdict = Verdict {
        release: RuntimeRelease { version: None, build: None, ..blank.release.clone() },
        vendor: subject.device.vendor.as_deref(),
        causes: walk.findings[0].causes.clone(),
        layers: walk.checks(),
        sources: goal.variant.map_or(&application.sources, |variant| &variant.sources),
        ..blank
    };
    Judgement { verdict, findings: walk.findings }
}

/// Replaces advice that is meant for people who choose and run a runtime themselves with advice that an
/// application's user can follow.
fn in_its_terms<'c>(mut finding: Finding<'c>, application: &'c Application) -> Finding<'c> {
    match &mut finding.advice.actions[..] {
        [general @ Action::GeneralFix(Cause::OsUnsupported)] if finding.severity == Severity::Blocker => {
            *general = Action::UseOtherSystem(Entry(application));
        }
        [general @ Action::GeneralFix(_)] if finding.severity == Severity::Blocker => {
            *general = Action::UseOtherDevice { application: Entry(application), device: None };
        }
        [prove @ Action::ProveByRunning] => *prove = Action::TryApplication(Entry(application)),
        _ => return finding,
    }
    finding.advice.runtime_fix = None;
    finding
}
