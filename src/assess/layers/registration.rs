//! What stands between an OpenCL driver and an ordinary program: the loader, the driver's registration, and
//! other drivers that crash or hang the program.

use super::loader_variables::{self, Unheeded};
use super::route::ApiRoute;
use super::walk::Walk;
use crate::assess::advice::{Action, Aside};
use crate::assess::drivers::InstalledDriver;
use crate::assess::finding::{Evidence, Finding};
use crate::assess::grades::Severity;
use crate::assess::inventory::Listed;
use crate::assess::problem::{IcdFault, Problem};
use crate::assess::subject::Subject;
use crate::db::{Cause, Layer};
use crate::machine::{Api, FailureKind, OpenClDriver, Registration};

/// Why a device that its driver lists is out of an ordinary program's reach.
pub fn out_of_reach<'c>(subject: Subject<'c>, listed: &Listed<'c>) -> Vec<Finding<'c>> {
    let Some((_, entry)) = listed.driver else { return Vec::new() };
    let Some(view) = subject.cx.machine.listing(Api::Opencl) else {
        return loader_missing(subject).into_iter().chain(not_found_by_loader(subject, entry)).collect();
    };
    let Some(failure) = &view.failure else {
        let mut platforms = view.platforms.iter().filter(|platform| platform.name == listed.platform.name);
        if platforms.any(|platform| platform.devices.iter().any(|it| it.name == listed.device.name)) {
            return Vec::new();
        }
        let problem = Problem::Icd { library: &entry.library, fault: IcdFault::ListsOnlyAlone };
        let unexplained = || subject.doubt(Layer::ComputeDriver, problem).advise(Action::ReadKernelLog);
        return vec![not_found_by_loader(subject, entry).unwrap_or_else(unexplained)];
    };
    let is_fatal = |entry: &&OpenClDriver| {
        let failure = entry.listing.known().and_then(|listing| listing.failure.as_ref());
        failure.is_some_and(|failure| matches!(failure.kind, FailureKind::Crash | FailureKind::Hang))
    };
    let culprits = entries(subject).filter(is_fatal).filter_map(|entry| entry_fault(subject, entry));
    let mut findings: Vec<_> =
        culprits.map(|it| it.evidence([Evidence::EveryProgramFails { error: &failure.detail }])).collect();
    if findings.is_empty() {
        let clash = subject.fault(Cause::IcdBroken, Problem::IcdsClash);
        findings.push(clash.evidence([Evidence::Reported(&failure.detail)]).machine_wide());
    }
    findings
}

pub fn loader_missing(subject: Subject<'_>) -> Option<Finding<'_>> {
    let is_missing = subject.cx.machine.opencl.loader.is_absent();
    is_missing.then(|| {
        subject.fault(Cause::OpenclLoaderMissing, Problem::LoaderMissing(Api::Opencl)).machine_wide()
    })
}

/// What is wrong with one registered driver, whichever device is asked about.
pub fn entry_fault<'c>(subject: Subject<'c>, entry: &'c OpenClDriver) -> Option<Finding<'c>> {
    if let Some(finding) = entries(subject).find_map(|installed| misnamed(subject, entry, installed)) {
        return Some(finding);
    }
    let failure = entry.listing.known().and_then(|listing| listing.failure.as_ref());
    let fault = match (entry.library_exists, failure.map(|failure| failure.kind)) {
        // The loader never reaches these, so what loading them does is beside the point.
        _ if matches!(entry.registration, Registration::MalformedFile(_) | Registration::Registry32(_)) => {
            return not_found_by_loader(subject, entry);
        }
        (Some(false), _) if entry.library.contains(['/', '\\']) => IcdFault::NoSuchFile,
        (Some(false), _) => IcdFault::NotOnLibraryPath,
        (_, Some(FailureKind::Load)) => IcdFault::CannotLoad,
        (_, Some(FailureKind::Crash)) => IcdFault::Crashes,
        (_, Some(FailureKind::Hang)) => IcdFault::Hangs,
        (_, Some(FailureKind::Error) | None) => return not_found_by_loader(subject, entry),
    };
    let mut finding = subject.fault(Cause::IcdBroken, Problem::Icd { library: &entry.library, fault });
    if let Registration::File(file) = &entry.registration {
        finding = finding.advise(Action::RemoveIcd { file }).evidence([Evidence::RegisteredBy { file }]);
    }
    let driver = subject.cx.db.opencl_driver_of(&entry.library);
    let lacking = driver.map(|driver| subject.cx.lacks(&driver.cpu_features)).unwrap_or_default();
    if !lacking.is_empty() {
        let causes = [Cause::CpuIsaMissing, Cause::IcdBroken];
        finding = finding.causes(&causes).evidence([Evidence::InstructionsLacking(lacking)]);
    } else if failure.is_some_and(|failure| failure.kind == FailureKind::Crash) {
        finding = finding.suspecting_the_surroundings(driver);
    }
    Some(finding.evidence(failure.map(|failure| Evidence::Reported(&failure.detail))).machine_wide())
}

fn not_found_by_loader<'c>(subject: Subject<'c>, entry: &'c OpenClDriver) -> Option<Finding<'c>> {
    let (machine, library) = (subject.cx.machine, entry.library.as_str());
    let finding = match &entry.registration {
        Registration::Unregistered => entries(subject)
            .find_map(|named| misnamed(subject, named, entry))
            .unwrap_or_else(|| needs_registering(subject, library, IcdFault::NotRegistered)),
        Registration::Registry32(key) => needs_registering(subject, library, IcdFault::RegisteredFor32Bits)
            .evidence([Evidence::Reported(key)]),
        Registration::MalformedFile(file) => subject
            .fault(Cause::IcdBroken, Problem::Icd { library, fault: IcdFault::MalformedFile(file) })
            .advise(Action::RewriteIcd { file, library }),
        Registration::Variable(name) => match loader_variables::unheeded(machine, name, library)? {
            Unheeded::Overruled { variable, value } => diverted(subject, variable, value, library),
            Unheeded::NotRead { fault, loader, left_over } => needs_registering(subject, library, fault)
                .causes(&[Cause::IcdMissing, Cause::EnvSetting])
                .evidence(loader)
                .and_then(left_over.map(Action::DropLoaderVariable)),
        },
        Registration::File(file) => {
            let (variable, value) = loader_variables::diversion(machine, file, library)?;
            diverted(subject, variable, value, file)
        }
        Registration::Registry(_) => return None,
    };
    Some(finding.machine_wide())
}

fn diverted<'c>(
    subject: Subject<'c>,
    variable: &'c str,
    value: &'c str,
    passed_over: &'c str,
) -> Finding<'c> {
    let finding = subject.fault(Cause::EnvSetting, Problem::LoaderDiverted { variable, value, passed_over });
    finding.advise(Action::UnsetLoaderFolder(variable))
}

/// Detects a registration (`named`) whose library does not exist, while a library with the same name
/// (`installed`) is in a folder where the loader does not look.
fn misnamed<'c>(
    subject: Subject<'c>,
    named: &'c OpenClDriver,
    installed: &'c OpenClDriver,
) -> Option<Finding<'c>> {
    let (Registration::File(file) | Registration::MalformedFile(file)) = &named.registration else {
        return None;
    };
    let (library, path) = (named.library.as_str(), installed.library.as_str());
    let [our_stem, its_stem] = [library, path].map(|name| std::path::Path::new(name).file_prefix());
    let is_misnamed = named.library_exists == Some(false)
        && installed.registration == Registration::Unregistered
        && our_stem == its_stem;
    is_misnamed.then(|| {
        subject
            .fault(Cause::IcdBroken, Problem::Icd { library, fault: IcdFault::LiesElsewhere { path } })
            .advise(Action::RewriteIcd { file, library: path })
            .asides([Aside::FullPathNeeded])
            .evidence([Evidence::RegisteredBy { file }])
            .machine_wide()
    })
}

fn entries(subject: Subject<'_>) -> impl Iterator<Item = &OpenClDriver> {
    subject.cx.machine.opencl.drivers.known().into_iter().flatten()
}

/// A driver whose library was found by a search that found no registration.
pub fn unregistered<'c>(route: ApiRoute<'c>, driver: &InstalledDriver<'c>) -> Option<Finding<'c>> {
    let machine = route.subject.cx.machine;
    if route.api != Api::Opencl || driver.entry.is_some() || !machine.opencl.drivers.is_seen() {
        return None;
    }
    let mut libraries = machine.software.libraries.iter();
    let library = libraries.find(|library| driver.matched.driver.owns(Api::Opencl, &library.name))?;
    let library = library.path.as_ref().unwrap_or(&library.name);
    Some(needs_registering(route.subject, library, IcdFault::NotRegistered).machine_wide())
}

fn needs_registering<'c>(subject: Subject<'c>, library: &'c str, fault: IcdFault<'c>) -> Finding<'c> {
    let name = subject.cx.db.opencl_driver_of(library).map_or("local", |driver| &driver.id);
    subject
        .fault(Cause::IcdMissing, Problem::Icd { library, fault })
        .advise(Action::RegisterIcd { library, name })
}

/// Broken drivers that have not been blamed: they stop nothing here, and are still worth naming.
pub fn broken_bystanders<'c>(subject: Subject<'c>, walk: &Walk<'c>) -> Vec<Finding<'c>> {
    let mut bystanders: Vec<Finding<'c>> = Vec::new();
    for entry in entries(subject) {
        if walk.findings.iter().chain(&bystanders).any(|known| known.problem.blames(&entry.library)) {
            continue;
        }
        let is_damage =
            |it: &Finding<'_>| matches!(&it.problem, Problem::Icd { fault, .. } if fault.is_damage());
        bystanders
            .extend(entry_fault(subject, entry).filter(is_damage).map(|it| it.severity(Severity::Caveat)));
    }
    bystanders
}
