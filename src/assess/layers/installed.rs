//! What keeps an installed driver from listing a device that it should cover.

use super::registration;
use super::route::ApiRoute;
use crate::assess::advice::Action;
use crate::assess::drivers::{DriverMatch, InstalledDriver};
use crate::assess::entry::{DriverRelease, Entry};
use crate::assess::finding::Finding;
use crate::assess::fit::{Fit, fit};
use crate::assess::grades::Severity;
use crate::assess::problem::Problem;
use crate::assess::subject::Subject;
use crate::db::{Bug, Cause, Layer, Range, admits};
use crate::machine::{Api, Version};

/// A PCI memory window (BAR) this small means that Resizable BAR is off.
const SMALL_BAR_MIB: u64 = 256;

/// The first thing that is wrong with `driver`, if anything is.
pub fn fault<'c>(
    route: ApiRoute<'c>,
    driver: &InstalledDriver<'c>,
    obtainable: &[DriverMatch<'c>],
) -> Option<Finding<'c>> {
    let entry = || driver.entry.filter(|_| route.api == Api::Opencl);
    instructions_lacking(route.subject, driver, obtainable)
        .or_else(|| wrong_version(route, driver.matched, driver.version.as_ref()?))
        .or_else(|| registration::entry_fault(route.subject, entry()?))
        .or_else(|| registration::unregistered(route, driver))
        .or_else(|| switched_off(route, driver))
        .or_else(|| bugs(route.subject, driver, route.has_complete_listing()).find(Finding::stops_it))
}

pub fn instructions_lacking<'c>(
    subject: Subject<'c>,
    installed: &InstalledDriver<'c>,
    obtainable: &[DriverMatch<'c>],
) -> Option<Finding<'c>> {
    let driver = installed.matched.driver;
    let lacking = Some(subject.cx.lacks(&driver.cpu_features)).filter(|lacking| !lacking.is_empty())?;
    let problem = Problem::DriverNeedsInstructions { driver: installed.release(), lacking };
    let finding = subject.fault(Cause::CpuIsaMissing, problem).layer(Layer::ComputeDriver);
    let finding = subject.advise_installing(finding, obtainable);
    Some(finding.and_then([Action::RemoveDriver(Entry(driver))]).sources(&driver.sources))
}

pub fn wrong_version<'c>(
    route: ApiRoute<'c>,
    matched: DriverMatch<'c>,
    version: &Version,
) -> Option<Finding<'c>> {
    let (subject, covered) = (route.subject, &matched.coverage.versions);
    if !matched.is_sure {
        return None;
    }
    let driver = DriverRelease { driver: Entry(matched.driver), version: Some(version.clone()) };
    if let Some(needs) =
        covered.from.as_ref().filter(|first| covered.starts_after(version) && !first.is_in(version))
    {
        let finding = subject.fault(Cause::DriverTooOld, Problem::DriverPredatesDevice { driver, needs });
        return Some(finding.advise_upgrading(matched));
    }
    let last = matched.last_version().filter(|_| covered.ends_before(version))?;
    let mut others = subject.obtainable(route.api, route.needs);
    others.retain(|other| other.driver.id != matched.driver.id || other.coverage.install.is_some());
    let finding = subject.fault(Cause::DriverDroppedDevice, Problem::DriverDroppedDevice { driver, last });
    Some(subject.advise_installing(finding, &others))
}

/// A driver that lists nothing until a variable switches it on.
fn switched_off<'c>(route: ApiRoute<'c>, driver: &InstalledDriver<'c>) -> Option<Finding<'c>> {
    let setting = driver.matched.coverage.variable.as_ref()?;
    let value = route.variable(&setting.name);
    if value.known().is_some_and(|set| set.split([',', ':']).any(|item| item == setting.value)) {
        return None;
    }
    let problem = Problem::DriverNeedsVariable { driver: driver.release(), setting };
    let finding =
        route.subject.fault(Cause::EnvSetting, problem).advise(Action::SetVariable(setting.clone()));
    // A distribution may have switched it on at build time, which only its listing shows.
    let severity = if route.has_complete_listing() { Severity::Fault } else { Severity::Doubt };
    Some(finding.severity(severity).sources(&driver.matched.driver.sources))
}

/// The driver's known bugs that apply to this machine. One that hides the device is a fault, and any other is
/// a caveat. Some bugs affect only some builds, so they are blamed only if the device `is_hidden`.
pub fn bugs<'c>(
    subject: Subject<'c>,
    driver: &InstalledDriver<'c>,
    is_hidden: bool,
) -> impl Iterator<Item = Finding<'c>> + use<'c> {
    let version = driver.version.clone();
    let strikes = move |bug: &&Bug| strikes(bug, subject, version.as_ref(), is_hidden);
    let striking = driver.matched.driver.bugs.iter().filter(strikes);
    striking.map(move |bug| {
        let finding = subject.fault(bug.cause, Problem::DriverBug(Entry(bug))).layer(Layer::ComputeDriver);
        let severity = if bug.hides_device { Severity::Fault } else { Severity::Caveat };
        finding.severity(severity).advise(Action::AvoidBug(Entry(bug))).sources(&bug.sources)
    })
}

fn strikes(
    bug: &Bug,
    Subject { cx, device }: Subject<'_>,
    version: Option<&Version>,
    is_hidden: bool,
) -> bool {
    let within = |ranges: &[Range], version: Option<&Version>| {
        ranges.is_empty() || version.is_some_and(|version| ranges.iter().any(|range| range.contains(version)))
    };
    let usual_module = device.silicon.and_then(|silicon| silicon.kernel_modules().first());
    let module = device.hardware.kernel_driver.known().or(usual_module);
    let has_small_bar = match device.hardware.largest_bar_mib {
        Some(mib) => mib <= SMALL_BAR_MIB,
        None => is_hidden && !bug.versions.is_empty(),
    };
    fit(cx, &bug.devices, device) == Fit::Yes
        && within(&bug.versions, version)
        && within(&bug.kernels, cx.kernel().as_ref())
        && module.is_none_or(|module| admits(&bug.kernel_modules, module))
        && (!bug.small_bar || has_small_bar)
        && (!bug.suspect || is_hidden)
}
