//! The nodes in `/dev` that a program opens to use a device.

use super::route::{ApiRoute, NO_NEEDS};
use crate::assess::subject::Subject;
use crate::assess::target::Code;
use crate::db::{KernelModule, admits};
use crate::machine::{Api, Fact, Names, Node, agree};

/// Under WSL, every GPU is reached through this one.
pub const WSL_NODE: &str = "/dev/dxg";

/// A path, and what was seen there. It ends in `*` where any of a module's nodes would do.
pub type Sought<'c> = (String, Fact<&'c Node>);

pub struct Needed<'c> {
    pub own: Vec<Sought<'c>>,
    /// The nodes that belong to the driver as a whole, such as `/dev/nvidiactl`, and those of other cards
    /// that the driver opens too.
    shared: Vec<Sought<'c>>,
    /// They are made by a program that has root's rights, not by the kernel.
    pub on_demand: bool,
}

impl<'c> Needed<'c> {
    pub fn by(route: ApiRoute<'c>) -> Self {
        let (subject, cx) = (route.subject, route.subject.cx);
        let at = |node: &str| (node.to_owned(), cx.machine.node(node));
        if cx.machine.system.wsl2 {
            return Self { own: vec![at(WSL_NODE)], shared: Vec::new(), on_demand: false };
        }
        let bound = subject.device.hardware.kernel_driver.known().map(String::as_str);
        let module = bound.or(route.wanted_modules().first().copied()).and_then(|id| cx.db.kernel_module(id));
        let on_demand = module.is_some_and(|module| module.nodes_on_demand);
        let mut shared: Vec<_> = driver_nodes(route).map(at).collect();
        if let Some(module) = module.filter(|_| on_demand && !cx.in_container()) {
            shared.extend(siblings(subject).flat_map(|card| own_nodes(card, module)));
        }
        Self { own: module.map(|module| own_nodes(subject, module)).unwrap_or_default(), shared, on_demand }
    }

    pub fn present(&self) -> Vec<&'c Node> {
        self.own.iter().chain(&self.shared).filter_map(|(_, node)| node.known().copied()).collect()
    }

    pub fn includes(&self, node: &str) -> bool {
        self.own.iter().chain(&self.shared).map(|(path, _)| path).collect::<Names>().covers(node)
    }

    pub fn missing(&self) -> Vec<String> {
        let absent = self.own.iter().chain(&self.shared).filter(|(_, node)| node.is_absent());
        let mut paths: Vec<_> = absent.map(|(path, _)| path.clone()).collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }
}

/// The nodes that the installed driver needs or, if none is installed, those that the best driver would.
fn driver_nodes(route: ApiRoute<'_>) -> impl Iterator<Item = &str> {
    let subject = route.subject;
    let installed = subject.installed(route.api).first().map(|installed| installed.matched);
    let driver =
        installed.or(subject.covering_drivers(route.api).first().copied()).map(|matched| matched.driver);
    let version = driver.and_then(|driver| subject.version_of(driver));
    let nodes = driver.into_iter().flat_map(|driver| &driver.nodes);
    nodes
        .filter(move |node| {
            admits(&node.apis, &route.api) && version.as_ref().is_none_or(|v| node.versions.contains(v))
        })
        .map(|node| node.path.as_str())
}

/// The cards that the same module drives, this one among them.
fn siblings(subject: Subject<'_>) -> impl Iterator<Item = Subject<'_>> {
    let ours = subject.device;
    let alike = subject.cx.devices.iter().filter(move |device| {
        (device.kind, &device.vendor) == (ours.kind, &ours.vendor)
            && agree(&device.hardware.kernel_driver.known(), &ours.hardware.kernel_driver.known())
            && device.hardware.kernel_driver.is_absent() == ours.hardware.kernel_driver.is_absent()
            && (device.hardware.variant_of.is_none() || device.key == ours.key)
    });
    alike.map(move |device| Subject { device, ..subject })
}

fn own_nodes<'c>(subject: Subject<'c>, module: &KernelModule) -> Vec<Sought<'c>> {
    let machine = subject.cx.machine;
    let Some(prefix) = module.node.as_deref() else { return Vec::new() };
    let named: Vec<_> =
        subject.device.hardware.nodes.iter().filter(|node| node.starts_with(prefix)).collect();
    if !named.is_empty() {
        return named.into_iter().map(|node| (node.clone(), machine.node(node))).collect();
    }
    let is_numbered =
        |node: &&Node| node.path.strip_prefix(prefix).is_some_and(|rest| rest.parse::<u32>().is_ok());
    let numbered: Vec<_> = machine.nodes.present.iter().filter(is_numbered).collect();
    let ordinal = siblings(subject).position(|other| other.device.key == subject.device.key).unwrap_or(0);
    let found =
        if module.nodes_on_demand && !subject.cx.in_container() && numbered.len() < siblings(subject).count()
        {
            let path = format!("{prefix}{ordinal}");
            (path.clone(), machine.node(&path))
        } else if let Some(node) = numbered.get(ordinal).or(numbered.first()) {
            (node.path.clone(), Fact::Known(*node))
        } else {
            (format!("{prefix}*"), machine.node(prefix))
        };
    vec![found]
}

/// The nodes that a container must be given for this device. NVIDIA's are passed in by its own toolkit.
pub fn nodes_to_pass(subject: Subject<'_>, api: Option<Api>) -> Vec<String> {
    let route = api.map(|api| ApiRoute {
        subject,
        api,
        needs: &NO_NEEDS,
        code: Code::Native,
        runtime: None,
        installed: None,
    });
    let needed = route.map(Needed::by).filter(|needed| !needed.on_demand);
    needed.into_iter().flat_map(|it| it.shared.into_iter().chain(it.own)).map(|(path, _)| path).collect()
}
