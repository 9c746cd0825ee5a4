//! The installed software and settings of a machine as named values, so that machines can be compared.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::machine::{Api, Fact, Listing, Machine, Names, OpenClDriver, library_stem};
use crate::steps::distinct;
use crate::wording::words;

/// A kind of fact, and which one of that kind: `("Package", "intel-opencl-icd")`.
pub type Key = (&'static str, String);

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    values: BTreeMap<Key, String>,
    /// For each kind, the names that were looked for. If one of them is not in `values`, it is known to be
    /// absent.
    looked_for: Arc<BTreeMap<&'static str, Names>>,
}

impl Inventory {
    pub fn of(machine: &Machine) -> Self {
        let mut inventory = Self::default();
        inventory.add_system(machine);
        inventory.add_drivers(machine);
        inventory.add_software(machine);
        inventory
    }

    /// The machines of a fleet were nearly all searched for the same few hundred names. A copy for each
    /// would take much of the fleet's memory.
    pub fn share_names_with(&mut self, other: &Self) {
        if self.looked_for == other.looked_for {
            self.looked_for = Arc::clone(&other.looked_for);
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.values.keys()
    }

    /// None if it was not seen, which is not the same as not there.
    pub fn get(&self, key: &Key) -> Option<&str> {
        let (kind, name) = key;
        // Libraries are looked for without their versions.
        let is_sought = |names: &Names| names.covers_in_any_case(name) || names.covers(library_stem(name));
        self.values.get(key).map(String::as_str).or(self
            .looked_for
            .get(kind)
            .is_some_and(is_sought)
            .then_some("none"))
    }

    pub fn title((kind, name): &Key) -> String {
        format!("{kind} {name}").trim_end().to_owned()
    }

    fn add_system(&mut self, machine: &Machine) {
        let system = &machine.system;
        self.one("System", system.name.clone());
        self.one("Kernel", system.kernel.clone());
        self.fact("Container", &system.container, Clone::clone);
        self.fact("Secure Boot", &system.secure_boot, |&on| if on { "on" } else { "off" }.into());
        self.fact("Run as", &system.user, |user| match user.groups.as_slice() {
            _ if user.is_root => "root".into(),
            [] => "an ordinary user".into(),
            groups => format!("a user in {}", words::list(groups)),
        });
        let variables = system.environment.known().into_iter().flatten();
        let variables = variables.map(|(name, value)| (name.clone(), format!("{value:?}")));
        let looked_for = system.environment.known().map(|_| machine.looked_for.variables.clone());
        self.searched("Variable", looked_for.unwrap_or_default(), variables);
        let nodes = machine.nodes.present.iter().map(|node| {
            (node.path.clone(), if node.accessible == Some(false) { "no access" } else { "present" }.into())
        });
        let looked_for = machine.nodes.listed.contains("/dev/").then(|| machine.looked_for.nodes.clone());
        self.searched("Device node", looked_for.unwrap_or_default(), nodes);
    }

    fn add_drivers(&mut self, machine: &Machine) {
        let bound = machine.hardware.iter().filter(|device| device.kernel_driver.is_seen()).map(|device| {
            let name = device.name.clone().or(device.pci_id.or(device.usb_id).map(|id| id.to_string()));
            let driver = device.kernel_driver.known().map_or("none", String::as_str);
            (
                name.unwrap_or_default(),
                format!("{driver} {}", device.driver_version.as_deref().unwrap_or_default()),
            )
        });
        self.many("Kernel driver of", false, bound);
        self.fact("NVIDIA kernel module", &machine.software.nvidia_module, |module| {
            format!("{}{}", module.version, if module.open == Some(true) { " (open)" } else { "" })
        });
        let cuda = machine.listings.get(Api::Cuda);
        self.many(
            "CUDA driver",
            cuda.is_seen(),
            cuda.listing().map(|cuda| (String::new(), cuda_driver(cuda))),
        );
        let vulkan = machine.listing(Api::Vulkan).into_iter().flat_map(Listing::devices);
        let vulkan = vulkan.map(|device| (device.name.clone(), device.version.clone().unwrap_or_default()));
        self.many("Vulkan on", machine.listings.get(Api::Vulkan).is_seen(), vulkan);
        self.fact("OpenCL loader", &machine.opencl.loader, |loader| loader.path.clone().unwrap_or_default());
        let drivers = machine.opencl.drivers.known().into_iter().flatten();
        self.many("OpenCL driver", machine.opencl.drivers.is_seen(), drivers.map(opencl_driver));
        // Pasted clinfo shows platforms, and not the files that they come from.
        let view = machine.listing(Api::Opencl).filter(|_| !machine.opencl.drivers.is_seen());
        self.one("OpenCL platforms", view.map(platforms));
    }

    fn add_software(&mut self, machine: &Machine) {
        let software = &machine.software;
        let packages =
            software.packages.iter().map(|package| (package.name.clone(), package.version.clone()));
        self.searched("Package", machine.looked_for.packages.clone(), packages);
        let libraries = software.libraries.iter();
        let libraries =
            libraries.map(|library| (library.name.clone(), library.version.clone().unwrap_or_default()));
        self.searched("Library", machine.looked_for.libraries.clone(), libraries);
        let runtimes = software.runtimes.iter().map(|installed| {
            let parts: Vec<_> =
                installed.version.as_deref().into_iter().chain(installed.build.as_deref()).collect();
            (installed.runtime.to_string(), parts.join("+"))
        });
        self.searched("Runtime", machine.looked_for.runtimes.clone(), runtimes);
    }

    fn one(&mut self, kind: &'static str, value: Option<String>) {
        self.many(kind, false, value.map(|value| (String::new(), value)));
    }

    fn fact<T>(&mut self, kind: &'static str, fact: &Fact<T>, describe: impl Fn(&T) -> String) {
        self.many(kind, fact.is_seen(), fact.known().map(|value| (String::new(), describe(value))));
    }

    fn many(
        &mut self,
        kind: &'static str,
        is_complete: bool,
        entries: impl IntoIterator<Item = (String, String)>,
    ) {
        let looked_for = if is_complete { ["*"].into_iter().collect() } else { Names::default() };
        self.searched(kind, looked_for, entries);
    }

    fn searched(
        &mut self,
        kind: &'static str,
        looked_for: Names,
        entries: impl IntoIterator<Item = (String, String)>,
    ) {
        Arc::make_mut(&mut self.looked_for).insert(kind, looked_for);
        let mut by_name: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (name, value) in entries {
            let value = Some(value.trim()).filter(|value| !value.is_empty()).unwrap_or("present");
            by_name.entry(name).or_default().insert(value.to_owned());
        }
        self.values.extend(by_name.into_iter().map(|(name, values)| ((kind, name), words::list(values))));
    }
}

/// Named by its file alone, since an upgrade often moves it.
fn opencl_driver(driver: &OpenClDriver) -> (String, String) {
    let file = driver.library.rsplit(['/', '\\']).next().unwrap_or_default();
    let state = match driver.listing.known() {
        _ if driver.library_exists == Some(false) => "registered, but missing".into(),
        Some(listing) => platforms(listing),
        None => String::new(),
    };
    (file.to_owned(), state)
}

fn platforms(listing: &Listing) -> String {
    let devices: Vec<_> = listing.devices().collect();
    let versions = distinct(devices.iter().filter_map(|device| device.driver_version.clone()));
    match &listing.failure {
        Some(failure) => format!("fails: {}", failure.detail),
        None => words::list(versions.into_iter().chain([words::count(devices.len(), "device")])),
    }
}

fn cuda_driver(cuda: &Listing) -> String {
    let versions = cuda.platforms.iter().flat_map(|driver| {
        driver
            .driver_version
            .iter()
            .cloned()
            .chain(driver.version.iter().map(|version| format!("CUDA {version}")))
    });
    cuda.failure
        .as_ref()
        .map_or_else(|| words::list(versions), |failure| format!("fails: {}", failure.detail))
}
