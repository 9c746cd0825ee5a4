//! Decides whether a fault that follows from the database's tables is established, or only likely.

use super::request;
use crate::assess::advice::Action;
use crate::assess::finding::Finding;
use crate::assess::grades::Severity;
use crate::assess::problem::Problem;
use crate::assess::subject::Subject;
use crate::assess::symptoms::Circumstances;
use crate::db::{Cause, Signature, Weight};
use crate::machine::{Account, HintTopic, Kind, Os};

/// A fault that is only likely keeps its fix, but the user is first asked a question that confirms the fault.
pub fn weigh<'c>(finding: Finding<'c>, circumstances: Circumstances<'_, 'c>) -> Finding<'c> {
    let subject = circumstances.subject;
    let Some(account) = subject.cx.machine.account.as_ref() else { return finding };
    if !finding.stops_it() || !finding.problem.is_deduced() || is_established(&finding, subject, account) {
        return finding;
    }
    let is_only_prose = finding.severity == Severity::Fault && !has_failed(&finding, subject);
    let question = match account.rivals().next() {
        Some(rivals) => Action::SayWhich(rivals),
        None => request::settling(&finding, circumstances),
    };
    let severity = if is_only_prose { Severity::Doubt } else { finding.severity };
    finding.open().severity(severity).confirmed_by(question)
}

fn is_established(finding: &Finding<'_>, subject: Subject<'_>, account: &Account) -> bool {
    let hints_at = |topics: &[HintTopic]| topics.iter().any(|&topic| account.hints_at(topic));
    let is_proof = |message: &Signature| message.weight == Weight::Proves && shares_a_cause(finding, message);
    let is_proven = finding.messages().any(|printed| is_proof(&printed.signature));
    if !account.tells_of_trouble {
        // The writer reports no trouble and only asks what works, so a limit of the hardware is the answer.
        return finding.severity == Severity::Blocker
            || has_failed(finding, subject)
            || !hints_at(&[HintTopic::Release, HintTopic::Version]);
    }
    if account.rivals().next().is_some() {
        return false;
    }
    // Linux is assumed by default. A finding for another system is uncertain if only the writer's prose names
    // that system, and no tool's output does.
    let rests_on_hinted_system = subject.cx.os != Os::Linux && account.hints_at(HintTopic::System);
    if is_proven || rests_on_hinted_system || has_another_explanation(finding) {
        return is_proven;
    }
    let has_other_error =
        || subject.cx.db.own_signatures(subject.cx.machine).iter().any(|it| it.weight != Weight::Harmless);
    has_failed(finding, subject)
        || (!has_other_error()
            && !hints_at(&[HintTopic::Cpu, HintTopic::Device, HintTopic::Release, HintTopic::Version]))
}

/// These problems count only if an error proves them, because each may be a false alarm. pip may have
/// installed the right version of a library in a folder that the text does not show. A variable that the text
/// does not show may be set. A ROCm build of PyTorch also says that CUDA is not available.
fn has_another_explanation(finding: &Finding<'_>) -> bool {
    match finding.problem {
        Problem::WrongLibraryVersion { .. } | Problem::RuntimeNeedsVariable { was_seen: false, .. } => true,
        // The text may come from an older release of the application, which had lower requirements.
        Problem::ApplicationNeedsCapability { .. } | Problem::ApplicationRefuses { .. } => true,
        Problem::LookedForCuda { .. } => {
            finding.messages().all(|printed| printed.signature.causes.contains(&Cause::PluginMissing))
        }
        _ => false,
    }
}

/// Whether an error or a tool shows a failure that this finding would explain.
fn has_failed(finding: &Finding<'_>, Subject { cx, device }: Subject<'_>) -> bool {
    let is_left_out = |(api, _)| {
        cx.machine.listing(api).is_some_and(|listing| listing.is_complete()) && !device.is_listed_by(api)
    };
    finding.messages().any(|printed| !printed.signature.is_vague())
        || matches!(finding.problem, Problem::KernelTooOld { .. } | Problem::NotPassedByWsl)
        || (device.kind != Kind::Cpu && cx.machine.listings.iter().any(is_left_out))
}

fn shares_a_cause(finding: &Finding<'_>, message: &Signature) -> bool {
    finding.causes.iter().any(|cause| message.causes.contains(cause))
}
