//! The layers below an application that comes as a container's image.
//!
//! The image has its own OpenCL, Level Zero and ROCm, and runs as root. So the host's packages, variables and
//! groups make no difference. What counts is the kernel's driver, its nodes and, for NVIDIA, the toolkit that
//! lends the host's driver to the container.

use super::climb::up_to_the_nodes;
use super::route::ApiRoute;
use super::walk::Walk;
use super::{compute, installed};
use crate::assess::advice::Action;
use crate::assess::diagnosis::Detail;
use crate::assess::drivers::InstalledDriver;
use crate::assess::entry::Entry;
use crate::assess::finding::Finding;
use crate::assess::fit::{Fit, fit};
use crate::assess::grades::LayerState;
use crate::assess::problem::Problem;
use crate::assess::subject::Subject;
use crate::db::{Cause, ContainerAccess, ContainerToolkit, Layer};
use crate::machine::{Api, Kind, Os};

pub fn container_access<'c>(Subject { cx, device }: Subject<'c>) -> Option<&'c ContainerAccess> {
    cx.db.container_access.iter().map(|it| &**it).find(|it| fit(cx, &it.devices, device) == Fit::Yes)
}

pub fn walk_into_image(route @ ApiRoute { subject, api, .. }: ApiRoute<'_>) -> Walk<'_> {
    let mut walk = up_to_the_nodes(route);
    if api == Api::BuiltIn || subject.device.kind == Kind::Cpu {
        return walk;
    }
    if let Some((access, toolkit)) = container_access(subject).and_then(|it| Some((it, it.toolkit.as_ref()?)))
    {
        compute::check(route, &mut walk);
        walk.findings
            .extend(toolkit_missing(subject, toolkit).map(|finding| finding.sources(&access.sources)));
    } else {
        walk.record(Layer::ComputeDriver, LayerState::Skipped, Detail::InImage);
        // Some bugs depend only on the board or the kernel, so they affect the image's driver too.
        let drivers = subject.covering_drivers(api).into_iter().take(1).filter(|_| !route.is_listed());
        let drivers = drivers.map(|matched| InstalledDriver { matched, version: None, entry: None });
        walk.findings.extend(drivers.flat_map(|driver| installed::bugs(subject, &driver, false)));
    }
    walk.findings
        .retain(|it| !it.problem.is_about_a_variable() && !matches!(it.problem, Problem::NodeDenied { .. }));
    walk
}

/// Docker Desktop brings the toolkit along, and a scan inside a container does not see the host's.
fn toolkit_missing<'c>(subject: Subject<'c>, toolkit: &'c ContainerToolkit) -> Option<Finding<'c>> {
    let cx = subject.cx;
    let is_the_host = cx.os == Os::Linux && !cx.machine.system.wsl2 && !cx.in_container();
    (is_the_host && cx.machine.library(&toolkit.library).is_absent()).then(|| {
        let finding =
            subject.fault(Cause::ContainerNoDevice, Problem::ContainerToolkitMissing(&toolkit.name));
        finding.advise(Action::InstallContainerToolkit(Entry(&toolkit.install))).machine_wide()
    })
}
