//! What to say of a device that no driver lists, when no fault has been found.

use super::access;
use super::route::ApiRoute;
use super::walk::Walk;
use crate::assess::advice::{Action, Aside};
use crate::assess::drivers::{DriverMatch, InstalledDriver};
use crate::assess::entry::Entry;
use crate::assess::finding::{Evidence, Finding};
use crate::assess::problem::Problem;
use crate::assess::subject::Subject;
use crate::db::{Cause, Layer, admits};
use crate::machine::{Api, Bus, Inquiry, Kind, Listing};

/// None if no complete list of devices was seen and nothing else is in doubt, so that the device is assumed
/// to be healthy. Also None if something else already explains its absence.
pub fn explain<'c>(
    route: ApiRoute<'c>,
    walk: &Walk<'c>,
    healthy: Option<&InstalledDriver<'c>>,
    obtainable: &[DriverMatch<'c>],
) -> Option<Finding<'c>> {
    let (subject, api) = (route.subject, route.api);
    if walk.has_explanation() {
        return None;
    }
    hiding_variable(route).or_else(|| match subject.cx.machine.listings.get(api) {
        // The driver's own error says why, and is weighed with the other messages.
        Inquiry::Answered(listing) if is_explained_by_a_message(subject, listing) => None,
        Inquiry::Answered(listing) if listing.is_complete() => {
            let failure = listing.failure.as_ref().map(|failure| Evidence::Reported(&failure.detail));
            Some(left_out(route, walk, healthy, obtainable).evidence(failure))
        }
        Inquiry::Prevented(reason) => {
            let finding = subject.doubt(Layer::ComputeDriver, Problem::ApiNotAsked { api, reason });
            Some(finding.advise(Action::IdentifyDevice))
        }
        _ if walk.driver.is_some_and(|matched| !matched.is_sure) && !subject.device.is_nameless() => {
            Some(subject.doubt(Layer::Hardware, Problem::CoverageUnknown(api)).advise(Action::IdentifyDevice))
        }
        Inquiry::Answered(_) | Inquiry::NoLibrary | Inquiry::NotMade(_) => None,
    })
}

fn is_explained_by_a_message(Subject { cx, .. }: Subject<'_>, listing: &Listing) -> bool {
    let is_its_failure =
        |text: &String| listing.failure.as_ref().is_some_and(|failure| failure.detail == *text);
    cx.machine.listings.were_probed()
        && cx.db.own_messages(cx.machine).any(|(symptom, _)| is_its_failure(&symptom.text))
}

/// A variable that is sure to hide the device, or that may have kept it off the list that was seen.
pub fn hiding_variable(route: ApiRoute<'_>) -> Option<Finding<'_>> {
    hidden_by_variable(route, route.has_complete_listing())
}

/// A driver may list a device that a variable still hides from the runtime. That happens if only the runtime
/// reads the variable, or if it is set only for the runtime's service.
pub fn hiding_from_runtime(route: ApiRoute<'_>) -> Option<Finding<'_>> {
    let is_the_runtimes = |finding: &Finding<'_>| {
        let mut own = route.subject.cx.db.hiding_variables.iter().filter(|it| !it.runtimes.is_empty());
        route.service().is_some()
            || own.any(
                |it| matches!(finding.problem, Problem::HiddenByVariable { name, .. } if name == it.name),
            )
    };
    hidden_by_variable(route, false).filter(is_the_runtimes)
}

/// A variable that would still hide the device after its other faults are fixed.
pub fn also_hiding<'c>(route: ApiRoute<'c>, walk: &Walk<'c>) -> Option<Finding<'c>> {
    let is_news = !walk.findings.iter().any(|finding| finding.problem.is_about_a_variable());
    let is_in_job = route.subject.cx.machine.system.batch_job.is_some();
    hidden_by_variable(route, false).filter(|_| walk.has_explanation() && is_news && !is_in_job)
}

fn hidden_by_variable(
    route @ ApiRoute { subject, api, .. }: ApiRoute<'_>,
    any_value_counts: bool,
) -> Option<Finding<'_>> {
    let Subject { cx, device } = subject;
    let cards = cx
        .devices
        .iter()
        .filter(|other| (other.kind, &other.vendor) == (device.kind, &device.vendor))
        .count();
    // The driver stops reading the list at the first number that matches no device. So on a machine with one
    // card, `CUDA_VISIBLE_DEVICES=1` hides everything.
    let starts_past_the_end = |value: &str| {
        let first = value.split(',').next().and_then(|first| first.trim().parse::<usize>().ok());
        matches!(cx.machine.pci_bus, Bus::Read(_) | Bus::LooksWhole)
            && first.is_some_and(|first| first >= cards)
    };
    let (variable, name, value) = cx.db.hiding_variables.iter().find_map(|variable| {
        let mut names = [&variable.name].into_iter().chain(&variable.falls_back_on);
        let (name, value) = names.find_map(|name| Some((name, *route.variable(name).known()?)))?;
        let is_heeded =
            variable.runtimes.is_empty() || route.runtime.is_some_and(|id| variable.runtimes.contains(id));
        let is_its_vendor = variable.vendor.is_none() || variable.vendor == device.vendor;
        let applies = is_heeded && device.kind == Kind::Gpu && is_its_vendor && admits(&variable.apis, &api);
        let may_hide = variable.runtimes.is_empty() && (any_value_counts || starts_past_the_end(value));
        (applies && (may_hide || variable.hides_all.iter().any(|all| all == value.trim())))
            .then_some((variable, name, value))
    })?;
    if let Some(job) = &cx.machine.system.batch_job {
        return Some(access::unallocated(subject, job));
    }
    let finding = subject.fault(Cause::EnvSetting, Problem::HiddenByVariable { name, value, api });
    Some(finding.advise(route.unsetting(name)).sources(&variable.sources))
}

/// The API gave its list, and the device is not on it.
fn left_out<'c>(
    route: ApiRoute<'c>,
    walk: &Walk<'c>,
    healthy: Option<&InstalledDriver<'c>>,
    obtainable: &[DriverMatch<'c>],
) -> Finding<'c> {
    let (subject, api, machine) = (route.subject, route.api, route.subject.cx.machine);
    if let Some(job) = machine.system.batch_job.as_deref().filter(|_| subject.device.kind == Kind::Gpu) {
        return access::unallocated(subject, job);
    }
    if let Some(installed) = healthy.filter(|_| machine.listings.were_probed()) {
        let driver = installed.matched.driver;
        let finding =
            subject.doubt(Layer::ComputeDriver, Problem::DriverSilent { driver: installed.release(), api });
        return match &driver.when_silent {
            Some(remedy) => finding.advise(Action::CheckDriver(Entry(remedy))).sources(&driver.sources),
            None => finding.advise(Action::ReadKernelLog),
        };
    }
    let needed = obtainable.first().filter(|_| healthy.is_none());
    subject
        .one_of(&likely_causes(route, walk, healthy), Problem::NotListed(api), None)
        .asides(needed.map(|matched| Aside::DriverNeeded(Entry(matched.driver))))
}

/// The faults that cannot be ruled out by what was seen, with the likeliest first.
fn likely_causes(route: ApiRoute<'_>, walk: &Walk<'_>, healthy: Option<&InstalledDriver<'_>>) -> Vec<Cause> {
    let (cx, is_opencl) = (route.subject.cx, route.api == Api::Opencl);
    let access_is_unseen = walk.is_assumed(Layer::DeviceAccess);
    // A container is given the driver's libraries more often than its registration.
    let was_passed_in = healthy.is_some() && cx.in_container();
    let version_is_unseen = healthy.is_none_or(|driver| driver.version.is_none());
    let ranked = [
        (Cause::DriverMissing, healthy.is_none()),
        (Cause::IcdMissing, is_opencl && was_passed_in),
        (Cause::ContainerNoDevice, access_is_unseen && cx.in_container()),
        (Cause::PermissionDenied, access_is_unseen && !cx.is_root()),
        (Cause::IcdMissing, is_opencl && !was_passed_in),
        (Cause::DeviceNodeMissing, access_is_unseen && !cx.in_container()),
        (Cause::DriverTooOld, version_is_unseen && route.subject.device.kind != Kind::Cpu),
    ];
    ranked.into_iter().filter_map(|(cause, is_possible)| is_possible.then_some(cause)).collect()
}
