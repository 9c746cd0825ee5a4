//! What is particular to NVIDIA's driver: a kernel module that must match its libraries, and the minimum
//! driver version (the "floor") that each CUDA toolkit needs.

use super::installed;
use super::route::ApiRoute;
use crate::assess::advice::Action;
use crate::assess::context::Context;
use crate::assess::drivers::DriverMatch;
use crate::assess::entry::{DriverRelease, Entry};
use crate::assess::finding::{Evidence, Finding};
use crate::assess::problem::{DriverAge, Problem};
use crate::assess::target::Code;
use crate::db::{Cause, Layer, ModuleFlavour, Needs};
use crate::machine::{Api, Os, Version};

/// NVIDIA's driver, if it covers the device. The route's API may be another, such as OpenCL, so the driver is
/// recognised by being the only one that offers CUDA.
fn nvidia_driver(route: ApiRoute<'_>) -> Option<DriverMatch<'_>> {
    let mut drivers = route.subject.covering_drivers(route.api).into_iter();
    drivers.find(|it| it.driver.brings_kernel_module && it.driver.apis.contains(&Api::Cuda))
}

pub fn module_is_unloaded(route: ApiRoute<'_>) -> bool {
    route.subject.cx.machine.software.nvidia_module.is_absent() && nvidia_driver(route).is_some()
}

/// A loaded module that cannot serve this card.
pub fn wrong_module(route: ApiRoute<'_>) -> Option<Finding<'_>> {
    let (subject, matched) = (route.subject, nvidia_driver(route)?);
    let loaded = subject.cx.machine.software.nvidia_module.known()?;
    let (module, libraries) = (Version::find(&loaded.version)?, subject.version_of(matched.driver)?);
    if matched.is_sure && !matched.coverage.versions.contains(&module) {
        return Some(installed::wrong_version(route, matched, &module)?.layer(Layer::KernelDriver));
    }
    // A text may give only the libraries' branch, such as 550, which matches a module of 550.90.07.
    if !module.is_in(&libraries) {
        let problem = Problem::ModuleAndLibrariesDiffer { module, libraries };
        return Some(subject.fault(Cause::DriverMismatch, problem).machine_wide());
    }
    let has = if loaded.open? { ModuleFlavour::Open } else { ModuleFlavour::Proprietary };
    let needs = subject.device.silicon?.architecture.nvidia_module.filter(|needs| *needs != has)?;
    let finding = subject.fault(Cause::DriverMismatch, Problem::WrongModuleFlavour { has, needs });
    Some(finding.advise(Action::SwapNvidiaModule(needs)))
}

/// The oldest driver that meets a rule's needs. Native code runs on any driver for the toolkit's major
/// version, but PTX needs the driver that came with the toolkit, or a later one.
pub fn driver_floor(cx: &Context<'_>, needs: &Needs, code: Code) -> Option<Version> {
    let toolkit = needs.cuda.as_ref().and_then(|version| cx.db.cuda_toolkit(version));
    let of_toolkit = toolkit.map(|toolkit| match (code, cx.os) {
        (Code::Ptx, _) => &toolkit.paired_driver,
        (Code::Native, Os::Windows) => &toolkit.min_windows_driver,
        (Code::Native, _) => &toolkit.min_driver,
    });
    of_toolkit.max(needs.driver.as_ref()).map(|floor| in_this_systems_numbers(cx, floor))
}

/// A number such as 570.148.08 is that of NVIDIA's driver for Linux. Windows' drivers share only its branch.
pub fn in_this_systems_numbers(cx: &Context<'_>, version: &Version) -> Version {
    let is_of_linux = cx.os == Os::Windows && version.to_string().matches('.').count() > 1;
    version.major().to_string().parse().ok().filter(|_| is_of_linux).unwrap_or_else(|| version.clone())
}

/// Reports a driver that is too old for the build. That is a fault if it is only the installed one, and a
/// blocker if even the last driver that supports the device is too old.
pub fn below_floor<'c>(
    ApiRoute { subject, needs, code, .. }: ApiRoute<'c>,
    matched: DriverMatch<'c>,
    installed: Option<&Version>,
) -> Option<Finding<'c>> {
    let floor = driver_floor(subject.cx, needs, code)?;
    let release = |version| DriverRelease { driver: Entry(matched.driver), version: Some(version) };
    let made_with = needs.cuda.as_ref().map(Evidence::MadeWithCuda);
    if let Some(last) = matched.last_version().filter(|_| matched.coverage.versions.ends_before(&floor)) {
        let problem = Problem::LastDriverTooOld { last: release(last.clone()), needs: floor };
        return Some(
            subject.blocker(Cause::GpuTooOld, problem).evidence(made_with).sources(&matched.driver.sources),
        );
    }
    let has = match installed {
        // A branch alone, such as 525, is not below 525.60.13.
        Some(version) => {
            (*version < floor && !floor.is_in(version)).then(|| DriverAge::Version(version.clone()))?
        }
        None => {
            let driver = subject.cx.machine.listings.cuda_driver()?;
            let ceiling = Version::find(driver.version.as_deref()?)?;
            (ceiling.major() < needs.cuda.as_ref()?.major()).then_some(DriverAge::UpToCuda(ceiling))?
        }
    };
    let finding =
        subject.fault(Cause::DriverTooOld, Problem::DriverBelowFloor { needs: release(floor), has });
    Some(finding.advise_upgrading(matched).evidence(made_with))
}
