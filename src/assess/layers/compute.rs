//! Whether a compute driver offers the device.

use super::route::ApiRoute;
use super::walk::Walk;
use super::{installed, nvidia, opencl, registration, unlisted};
use crate::assess::advice::{Action, Aside};
use crate::assess::diagnosis::Detail;
use crate::assess::drivers::{DriverMatch, InstalledDriver};
use crate::assess::entry::{DriverRelease, Entry};
use crate::assess::finding::Finding;
use crate::assess::grades::{LayerState, Severity};
use crate::assess::problem::{Lister, Problem};
use crate::db::{Cause, Layer};
use crate::machine::{Api, Inquiry, ListingSource, Os, Version};

pub fn check<'c>(route: ApiRoute<'c>, walk: &mut Walk<'c>) {
    let is_opencl = route.api == Api::Opencl;
    if !(is_opencl && opencl::judge_listings(route, walk)) {
        judge_drivers(route, walk);
    }
    if is_opencl {
        walk.findings.extend(registration::broken_bystanders(route.subject, walk));
    }
}

fn judge_drivers<'c>(route: ApiRoute<'c>, walk: &mut Walk<'c>) {
    let (subject, machine) = (route.subject, route.subject.cx.machine);
    let obtainable = subject.obtainable(route.api, route.needs);
    let mut drivers = subject.installed(route.api);
    drivers.retain(|driver| driver.matched.meets(route.needs));
    // A listing by an unsuitable OpenCL driver proves nothing of a suitable one.
    let is_listed = if route.api == Api::Opencl { route.is_listed_by_runtime() } else { route.is_listed() };
    if is_listed {
        serve(route, walk, drivers.first(), obtainable.first().copied(), LayerState::Ok);
        // nvidia-smi still lists a card that a variable hides from programs.
        let source = machine.listing(route.api).map(|listing| listing.source);
        if source == Some(ListingSource::ManagementTool) && !route.is_listed_by_runtime() {
            walk.findings.extend(unlisted::hiding_variable(route));
        } else {
            walk.findings.extend(unlisted::hiding_from_runtime(route));
        }
        walk.findings.extend(vulkan_shortfall(route));
        walk.findings.extend(drivers.first().and_then(|driver| part_missing(route, driver)));
        return;
    }
    if obtainable.is_empty() && drivers.is_empty() {
        walk.findings.push(no_driver(route));
        return;
    }

    let faults: Vec<_> = drivers.iter().map(|driver| installed::fault(route, driver, &obtainable)).collect();
    let healthy = faults.iter().position(Option::is_none).map(|position| &drivers[position]);
    // A scan does not ask ROCm or Level Zero for devices, so for those the driver's files are all there is to
    // see.
    let is_never_asked = matches!(machine.listings.get(route.api), Inquiry::NotMade(_));
    let is_seen = healthy.is_some() && machine.listings.were_probed() && is_never_asked;
    let state = if is_seen { LayerState::Ok } else { LayerState::Assumed };
    serve(route, walk, healthy, obtainable.first().copied(), state);
    // If Level Zero's driver is missing too, only that is reported. The loader is reported once there is a
    // driver.
    walk.findings
        .extend(loader_missing(route).filter(|_| route.api != Api::LevelZero || !drivers.is_empty()));
    walk.findings.extend(healthy.and_then(|driver| part_missing(route, driver)));

    let finding = match (healthy, faults.into_iter().flatten().next()) {
        (None, Some(fault)) => Some(fault),
        (None, None) if drivers_were_seen(route) => Some(not_installed(route, &obtainable)),
        (_, fault) => {
            // Another driver's fault stops nothing while a healthy one is there.
            let caveat = fault.filter(|fault| !fault.problem.is_about_a_variable());
            walk.findings.extend(caveat.map(|fault| fault.severity(Severity::Caveat)));
            unlisted::explain(route, walk, healthy, &obtainable)
        }
    };
    // A missing driver that has its own kernel module shows up in the kernel's layer too. Report it only
    // once.
    let is_repeat = |finding: &Finding<'c>| {
        walk.findings.iter().any(|known| (known.cause(), &known.advice) == (finding.cause(), &finding.advice))
    };
    let finding = finding.filter(|finding| !is_repeat(finding));
    walk.findings.extend(finding);
    walk.findings.extend(unlisted::also_hiding(route, walk));
}

/// Records the driver that serves the device, or that would once it is installed, and checks it against the
/// minimum version that the runtime needs.
fn serve<'c>(
    route: ApiRoute<'c>,
    walk: &mut Walk<'c>,
    installed: Option<&InstalledDriver<'c>>,
    next: Option<DriverMatch<'c>>,
    state: LayerState,
) {
    walk.driver = installed.map(|installed| installed.matched).or(next);
    let version = installed.and_then(|installed| installed.version.as_ref());
    let detail = walk.driver.map_or(Detail::Nothing, |matched| {
        Detail::Driver(Lister::Driver(DriverRelease {
            driver: Entry(matched.driver),
            version: version.cloned(),
        }))
    });
    walk.record(Layer::ComputeDriver, state, detail);
    walk.findings.extend(walk.driver.and_then(|matched| nvidia::below_floor(route, matched, version)));
}

fn loader_missing(route @ ApiRoute { subject, api, .. }: ApiRoute<'_>) -> Option<Finding<'_>> {
    let (is_missing, action) = match api {
        Api::Opencl => return registration::loader_missing(subject),
        Api::Vulkan => {
            (*subject.cx.machine.listings.get(api) == Inquiry::NoLibrary, Action::InstallVulkanLoader)
        }
        Api::LevelZero => (lacks_level_zero_loader(route), Action::InstallLevelZeroLoader),
        // Programs open these drivers' libraries directly.
        Api::BuiltIn
        | Api::Cuda
        | Api::Rocm
        | Api::Directml
        | Api::Metal
        | Api::CoreMl
        | Api::Hailort
        | Api::EdgeTpu => return None,
    };
    is_missing.then(|| {
        subject.fault(Cause::DriverMissing, Problem::LoaderMissing(api)).advise(action).machine_wide()
    })
}

/// On Windows the graphics driver brings the loader.
fn lacks_level_zero_loader(route @ ApiRoute { subject, api, .. }: ApiRoute<'_>) -> bool {
    let loader = subject.cx.db.shared_libraries.iter().find(|library| library.api == Some(api));
    let mut reached = subject.cx.machine.runs.iter().filter_map(|run| run.device.as_ref());
    subject.cx.os == Os::Linux
        && loader.and_then(|loader| loader.names.first()).is_some_and(|name| route.lacks_library(name))
        && !reached.any(|device| device.api == api)
}

fn part_missing<'c>(route: ApiRoute<'c>, installed: &InstalledDriver<'c>) -> Option<Finding<'c>> {
    let mut parts = installed.matched.driver.parts.iter();
    let part = parts.find(|part| part.libraries.iter().all(|name| route.lacks_library(name)))?;
    let problem = Problem::DriverPartMissing { driver: installed.release(), part: &part.name };
    Some(
        route
            .subject
            .advise_installing(route.subject.fault(Cause::DriverMissing, problem), &[installed.matched]),
    )
}

fn vulkan_shortfall(ApiRoute { subject, api, needs, .. }: ApiRoute<'_>) -> Option<Finding<'_>> {
    let listed = subject.device.listed_by(Api::Vulkan).next().filter(|_| api == Api::Vulkan)?.device;
    let versions = listed.version.as_deref().zip(needs.api_version.as_ref());
    let problem = match versions.filter(|(has, needs)| Version::find(has).is_some_and(|has| has < **needs)) {
        Some((has, needs)) => Problem::VulkanTooOld { has, needs },
        None if listed.storage_buffer_16bit == Some(false) => Problem::NoVulkanStorage16,
        None => return None,
    };
    Some(subject.fault(Cause::FeatureMissing, problem).layer(Layer::ComputeDriver).severity(Severity::Doubt))
}

/// No driver in the database would do.
fn no_driver(ApiRoute { subject, api, needs, .. }: ApiRoute<'_>) -> Finding<'_> {
    let covering = subject.covering_drivers(api);
    let is_ruled_out = |it: &DriverMatch<'_>| it.is_sure && !it.coverage.unverified && !it.meets(needs);
    match (covering.first(), subject.refusals(api).first()) {
        (None, Some(refusal)) if subject.device.is_verified() => {
            let cause = refusal.coverage.cause.unwrap_or(Cause::GpuTooOld);
            subject.blocker(cause, Problem::NoDriverCovers(api)).sources(&refusal.driver.sources)
        }
        (Some(first), _) if covering.iter().all(is_ruled_out) => {
            subject.blocker(Cause::FeatureMissing, Problem::NoDriverSuits(api)).sources(&first.driver.sources)
        }
        _ => {
            let is_known = subject.device.silicon.is_some();
            let action = if is_known { Action::ProveByRunning } else { Action::IdentifyDevice };
            subject.doubt(Layer::Hardware, Problem::NoDriverKnown(api)).advise(action)
        }
    }
}

fn not_installed<'c>(
    ApiRoute { subject, api, .. }: ApiRoute<'c>,
    obtainable: &[DriverMatch<'c>],
) -> Finding<'c> {
    let is_unsearched = api == Api::Opencl && subject.cx.machine.looked_for.libraries.is_empty();
    let problem = if is_unsearched { Problem::NoDriverRegistered } else { Problem::DriverNotInstalled(api) };
    let finding = subject.advise_installing(subject.fault(Cause::DriverMissing, problem), obtainable);
    if obtainable.first().is_some_and(|matched| matched.is_sure) || subject.device.is_nameless() {
        return finding;
    }
    finding.severity(Severity::Doubt).layer(Layer::Hardware).asides([Aside::DriverMayNotCover])
}

fn drivers_were_seen(ApiRoute { subject, api, .. }: ApiRoute<'_>) -> bool {
    let machine = subject.cx.machine;
    if api == Api::Opencl {
        return machine.opencl.drivers.is_seen();
    }
    let inquiry = machine.listings.get(api);
    *inquiry == Inquiry::NoLibrary
        || (api == Api::Vulkan && inquiry.is_seen())
        || subject.covering_drivers(api).iter().all(|matched| subject.looked_for(matched.driver, api))
}
