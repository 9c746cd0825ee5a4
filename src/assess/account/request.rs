//! Chooses the one thing to ask the user for when the cause is not yet known.

use crate::assess::advice::Action;
use crate::assess::entry::Entry;
use crate::assess::finding::Finding;
use crate::assess::subject::Subject;
use crate::assess::symptoms::Circumstances;
use crate::db::{Cause, Request, admits};
use crate::machine::{HintTopic, Kind, Os};

/// The request that would confirm or rule out the likeliest cause. If the text already answers that request,
/// this is the one for the next cause.
pub fn settling<'c>(finding: &Finding<'c>, circumstances: Circumstances<'_, 'c>) -> Action<'c> {
    let Circumstances { subject: subject @ Subject { cx, device }, goal, .. } = circumstances;
    let account = cx.machine.account.as_ref();
    let answered = || account.into_iter().flat_map(|account| &account.answered);
    let mut rivals = account.into_iter().flat_map(|account| account.rivals());
    if finding.cause().is_some_and(Cause::lies_in_the_hardware) {
        if let Some(rivals) = rivals.find(|hint| matches!(hint.topic, HintTopic::Device | HintTopic::Release))
        {
            return Action::SayWhich(rivals);
        } else if device.kind == Kind::Gpu && device.is_nameless() {
            return Action::NameTheCard;
        }
    }
    if let Some(command) = own_check(finding, subject).filter(|it| !answered().any(|tool| it.contains(tool)))
    {
        return Action::Confirm { command };
    }
    let vendor = device.vendor.as_ref().or(finding.messages().find_map(|it| it.signature.0.vendor.as_ref()));
    let fits = |request: &&Request| {
        request.runtime.as_ref().is_none_or(|id| goal.is_subject && *id == goal.runtime.id)
            && request.vendor.as_ref().is_none_or(|wanted| Some(wanted) == vendor)
            && request.kind.is_none_or(|kind| kind == device.kind)
            && admits(&request.os, &cx.os)
            && answered().all(|id| *id != request.id)
    };
    let fitting = || cx.db.requests.iter().map(|request| &**request).filter(fits);
    let for_a_cause = finding.causes.iter().find_map(|cause| {
        fitting().find(|it| it.causes.contains(cause) || (it.causes.is_empty() && it.runtime.is_some()))
    });
    let general = || fitting().find(|request| request.causes.is_empty());
    for_a_cause.or_else(general).map_or(Action::ProveByRunning, |request| Action::Ask(Entry(request)))
}

/// The command that the database gives for checking this error, unless this is Windows and the command does
/// not run there.
fn own_check<'c>(finding: &Finding<'c>, subject: Subject<'c>) -> Option<&'c str> {
    let signature = finding.messages().next()?.signature.0;
    signature.check.as_deref().filter(|_| subject.cx.os != Os::Windows || signature.check_runs_on_windows)
}
