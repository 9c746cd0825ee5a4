//! Whether the device's nodes exist, and this user can open them.

use super::kernel;
use super::nodes::{Needed, WSL_NODE};
use super::route::ApiRoute;
use super::walk::Walk;
use crate::assess::advice::Action;
use crate::assess::diagnosis::Detail;
use crate::assess::finding::{Evidence, Finding};
use crate::assess::grades::LayerState;
use crate::assess::problem::Problem;
use crate::assess::subject::Subject;
use crate::db::{Cause, Layer};
use crate::machine::{Fact, HintTopic, Kind, Node, Os, Service};

pub fn check<'c>(route: ApiRoute<'c>, walk: &mut Walk<'c>) {
    let (subject, system) = (route.subject, &route.subject.cx.machine.system);
    walk.findings.extend(container_on_mac(subject));
    // Without a kernel driver there are no nodes. That is the same fault, and is not reported twice.
    if subject.cx.os != Os::Linux || walk.is_stopped() {
        return;
    }
    let needed = Needed::by(route);
    let nodes = needed.present();
    let is_open = !nodes.is_empty() && nodes.iter().all(|node| node.accessible == Some(true));
    let state = if is_open || route.is_listed() { LayerState::Ok } else { LayerState::Assumed };
    let own = needed.own.first().and_then(|(_, node)| node.known());
    walk.record(
        Layer::DeviceAccess,
        state,
        own.map_or(Detail::Nothing, |node| Detail::Name(node.path.clone())),
    );

    let denied = || match route.service() {
        Some(service) => denied_to_service(subject, &nodes, service),
        None => denied(subject, &nodes),
    };
    let finding = if route.is_listed() {
        // The scan ran as this user. A service runs under another account, which may still be denied access.
        made_by_root(subject, &needed).or_else(|| route.service().and_then(|_| denied()))
    } else if system.wsl2 {
        not_passed_by_wsl(subject)
    } else {
        let finding = missing(route, &needed).or_else(denied);
        finding.map(|finding| system.batch_job.as_deref().map_or(finding, |job| unallocated(subject, job)))
    };
    walk.findings.extend(finding);
}

/// A Mac runs its containers in a virtual machine that has no Metal.
fn container_on_mac(subject: Subject<'_>) -> Option<Finding<'_>> {
    let cx = subject.cx;
    let is_meant = cx.in_container() || cx.machine.is_hinted(HintTopic::Container);
    (cx.os == Os::Macos && is_meant).then(|| {
        subject.fault(Cause::ContainerNoDevice, Problem::ContainerOnMac).advise(Action::LeaveContainer)
    })
}

/// A batch system keeps a job from the GPUs that it did not ask for, which is no fault.
pub fn unallocated<'c>(subject: Subject<'c>, batch_system: &'c str) -> Finding<'c> {
    subject.doubt(Layer::DeviceAccess, Problem::NotAllocated { batch_system }).advise(Action::AllocateGpu)
}

/// Whether NVIDIA's libraries can make their nodes for any user, as they do through a setuid helper.
fn anyone_can_create(subject: Subject<'_>, needed: &Needed<'_>) -> bool {
    let has_helper = subject.cx.machine.software.nvidia_modprobe_setuid == Fact::Known(true);
    needed.on_demand && has_helper && !subject.cx.in_container()
}

/// The device works now only because this very scan had root's rights. Without the setuid helper, nothing
/// else can have made the nodes.
fn made_by_root<'c>(subject: Subject<'c>, needed: &Needed<'c>) -> Option<Finding<'c>> {
    let machine = subject.cx.machine;
    let mut created = machine.nodes.created_by_scan.clone()?;
    created.retain(|node| needed.includes(node));
    let was_ordinary_user = machine.system.user.known().is_some_and(|user| !user.is_root);
    if created.is_empty() || was_ordinary_user || anyone_can_create(subject, needed) {
        return None;
    }
    Some(needs_creating(subject, Problem::NodesMadeByRoot(created)))
}

fn needs_creating<'c>(subject: Subject<'c>, problem: Problem<'c>) -> Finding<'c> {
    subject.fault(Cause::DeviceNodeMissing, problem).advise(Action::CreateNodesAtBoot).machine_wide()
}

fn missing<'c>(route: ApiRoute<'c>, needed: &Needed<'c>) -> Option<Finding<'c>> {
    let (subject, nodes) = (route.subject, needed.missing());
    // With NVIDIA's setuid helper, the nodes appear on first use, so their absence is normally no fault. But
    // a scan that loaded the driver was such a use, so after one it means that the helper failed.
    if nodes.is_empty()
        || anyone_can_create(subject, needed) && subject.cx.machine.nodes.created_by_scan.is_none()
    {
        return None;
    }
    let lacks_own = needed.own.iter().any(|(_, node)| node.is_absent());
    if subject.cx.in_container() && (lacks_own || !needed.on_demand) {
        let finding = subject.fault(Cause::ContainerNoDevice, Problem::NodesNotInContainer(nodes.clone()));
        return Some(if needed.on_demand {
            finding
        } else {
            finding.advise(Action::PassNodesToContainer(nodes))
        });
    }
    let module_is_unseen = !subject.device.hardware.kernel_driver.is_seen();
    if needed.on_demand {
        let problem = Problem::OnDemandNodesMissing(nodes);
        // With no node at all, there may be no driver to make one.
        if module_is_unseen
            && !subject.cx.machine.software.nvidia_module.is_seen()
            && needed.present().is_empty()
        {
            let causes = [Cause::DriverMissing, Cause::DeviceNodeMissing];
            return Some(subject.one_of(&causes, problem, Some("nvidia-smi")));
        }
        return Some(needs_creating(subject, problem));
    }
    let finding = subject.fault(Cause::DeviceNodeMissing, Problem::NodesMissing(nodes));
    // Where the module was not seen, it may be what is missing.
    Some(match route.wanted_modules().first().filter(|_| module_is_unseen) {
        Some(module) => {
            let may_be_walled_off = subject.cx.may_be_in_container().then_some(Cause::ContainerNoDevice);
            let causes =
                [Cause::DeviceNodeMissing, Cause::DriverMissing].into_iter().chain(may_be_walled_off);
            let finding =
                kernel::advise_loading(finding.causes(&causes.collect::<Vec<_>>()), subject, module);
            if subject.cx.machine.account.is_some() { finding.open() } else { finding }
        }
        None => finding,
    })
}

fn denied<'c>(subject: Subject<'c>, nodes: &[&'c Node]) -> Option<Finding<'c>> {
    let node = *nodes.iter().find(|node| node.accessible == Some(false))?;
    let user = subject.cx.machine.system.user.known();
    let group_may = node.mode.is_none_or(|mode| mode & 0o060 == 0o060 && mode & 0o006 != 0o006);
    // Joining root's group would open far more than a GPU.
    let group_to_join = node.group.as_deref().filter(|group| {
        group_may
            && *group != "root"
            && user.is_none_or(|user| !user.is_root && !user.groups.iter().any(|own| own == group))
    });
    let finding = subject
        .fault(Cause::PermissionDenied, Problem::NodeDenied { node: &node.path, group_to_join })
        .evidence(node.mode.map(|mode| Evidence::NodeMode { node: &node.path, mode }));
    Some(match group_to_join {
        Some(group) => finding.advise(Action::JoinGroup(group)),
        None => finding.evidence(node.group.as_deref().map(Evidence::NodeGroup)),
    })
}

/// Linux opens a GPU's node to whoever is logged in at the screen. A service gets in only through the node's
/// group.
fn denied_to_service<'c>(
    subject: Subject<'c>,
    nodes: &[&'c Node],
    service: &'c Service,
) -> Option<Finding<'c>> {
    let user = service.user.as_deref().filter(|&user| user != "root")?;
    let (node, group) = nodes.iter().find_map(|node| {
        let (mode, group) = node.mode.zip(node.group.as_deref())?;
        let is_for_the_group = mode & 0o066 == 0o060 && group != "root";
        (is_for_the_group && !service.groups.iter().any(|own| own == group)).then_some((node, group))
    })?;
    let finding =
        subject.fault(Cause::PermissionDenied, Problem::NodeDeniedToService { node: &node.path, user });
    Some(finding.advise(Action::AddServiceToGroup { service: &service.name, user, group }))
}

fn not_passed_by_wsl(subject: Subject<'_>) -> Option<Finding<'_>> {
    let (cause, problem, action) = match subject.device.kind {
        Kind::Gpu if !subject.cx.machine.node(WSL_NODE).is_absent() => return None,
        Kind::Gpu if subject.cx.in_container() => {
            (Cause::ContainerNoDevice, Problem::WslNodeNotInContainer, Action::GiveWslTheGpu)
        }
        Kind::Gpu => (Cause::DeviceNodeMissing, Problem::WslNodeMissing, Action::GiveWslTheGpu),
        _ => (Cause::DeviceNodeMissing, Problem::NotPassedByWsl, Action::LeaveWsl),
    };
    Some(subject.fault(cause, problem).advise(action))
}
