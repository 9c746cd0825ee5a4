//! GPUs and accelerators in sysfs, with their kernel drivers and nodes.

use super::sysfs::{device_id, hex};
use super::{Root, kfd};
use crate::db::{KernelDriver, NodeClass, Watch};
use crate::decode;
use crate::machine::{Bus, Fact, Hardware, Kind, Machine, PciAddress};
use crate::probe::root::file_name;

const BUS: &str = "/sys/bus/pci/devices";

pub fn observe(root: &Root, watch: &Watch, machine: &mut Machine) {
    if machine.system.wsl2 {
        // WSL2's bus has only Microsoft's virtual devices in place of the real ones.
        machine.pci_bus = Bus::Unreadable("WSL2 does not show the real PCI bus".to_owned());
        return;
    }
    let names = root
        .names(BUS)
        .map(|names| names.into_iter().filter(|name| !name.starts_with('.')).collect::<Vec<_>>());
    // Sandboxes show an empty bus whatever the host has, even where they pass a GPU in.
    let is_sandbox = machine.system.container.known().is_some() || !machine.nodes.present.is_empty();
    let is_real = |names: &Vec<String>| !names.is_empty() || !is_sandbox;
    machine.pci_bus = match names.filter(is_real) {
        Some(names) => read_bus(root, watch, &names, &mut machine.hardware),
        None => Bus::Unreadable(format!("{BUS} is missing or hidden")),
    };
    // amdgpu calls the system memory that it may use GTT, and every one of its devices has the same limit.
    let limits = root.glob(&format!("{BUS}/*/mem_info_gtt_total"));
    machine.system.gpu_memory_limit_mib = limits.iter().filter_map(|file| mebibytes(root, file)).min();
    kfd::observe(root, &mut machine.hardware);
    machine.hardware.extend(platform_devices(root, watch));
}

fn read_bus(root: &Root, watch: &Watch, names: &[String], hardware: &mut Vec<Hardware>) -> Bus {
    let (shows_drivers, mut count) = (shows_drivers(root), Bus::Read(names.len()));
    for name in names {
        let folder = format!("{BUS}/{name}");
        let id = device_id(root, &format!("{folder}/vendor"), &format!("{folder}/device"));
        let Some((id, class)) = id.zip(hex(root, &format!("{folder}/class"))) else {
            count = Bus::Unreadable(format!("the ids of a PCI function cannot be read: {folder}"));
            continue;
        };
        let has_accelerator_node = || root.is_folder(&format!("{folder}/accel")).then_some(Kind::Npu);
        let Some(kind) = decode::pci_kind(id, class, watch).or_else(has_accelerator_node) else { continue };
        // SR-IOV splits one GPU into functions for guests, which the host has no use for.
        if root.link_name(&folder, "physfn").is_some() && !root.is_folder(&format!("{folder}/drm")) {
            continue;
        }
        // Intel's NPUs are part of the processor, so they are on bus 0. An Intel card of the same PCI class
        // on another bus is not an NPU.
        let is_card = id.vendor == decode::INTEL
            && PciAddress::parse(name).is_none_or(|address| address.bus != 0)
            && has_accelerator_node().is_none();
        hardware.push(Hardware {
            kind: Some(if kind == Kind::Npu && is_card { Kind::Other } else { kind }),
            pci_id: Some(id),
            pci_class: Some(class),
            address: PciAddress::parse(name),
            memory_mib: mebibytes(root, &format!("{folder}/mem_info_vram_total")),
            kernel_driver: if shows_drivers {
                Fact::seen(driver(root, &folder))
            } else {
                Fact::not_seen("no device here shows its kernel driver")
            },
            nodes: nodes(root, watch, &folder),
            largest_bar_mib: root.text(&format!("{folder}/resource")).and_then(|text| largest_bar_mib(&text)),
            ..Hardware::default()
        });
    }
    count
}

/// From a file that holds a number of bytes.
fn mebibytes(root: &Root, file: &str) -> Option<u64> {
    Some(root.text(file)?.parse::<u64>().ok()? >> 20)
}

/// Copies of sysfs often lose their links. A device without a `driver` link may then still have had a driver.
pub fn shows_drivers(root: &Root) -> bool {
    root.is_folder("/sys/bus/pci/drivers")
        || root.glob(&format!("{BUS}/*")).iter().any(|folder| driver(root, folder).is_some())
}

fn driver(root: &Root, folder: &str) -> Option<String> {
    let from_uevent = || {
        let text = root.text(&format!("{folder}/uevent"))?;
        text.lines().find_map(|line| line.strip_prefix("DRIVER=")).map(str::to_owned)
    };
    // Some archives and checkouts turn a link into a file that holds its target.
    let from_file = || root.text(&format!("{folder}/driver")).map(|target| file_name(&target).to_owned());
    root.link_name(folder, "driver").or_else(from_uevent).or_else(from_file).filter(|name| !name.is_empty())
}

/// Looks for the node both in the device's own folder and in `/sys/class`, because a copy of sysfs may have
/// only one of the two.
fn nodes(root: &Root, watch: &Watch, folder: &str) -> Vec<String> {
    let mut nodes = Vec::new();
    for NodeClass { class, node } in &watch.node_classes {
        let Some((place, prefix)) = node.rsplit_once('/') else { continue };
        let mut entries = root.glob(&format!("{folder}/{class}/{prefix}*"));
        if entries.is_empty() {
            entries = root.glob(&format!("/sys/class/{class}/{prefix}*"));
            entries.retain(|entry| root.link_name(entry, "device").as_deref() == Some(file_name(folder)));
        }
        nodes.extend(entries.iter().map(|entry| format!("{place}/{}", file_name(entry))));
    }
    nodes
}

/// The first six lines of `resource` are the device's memory windows (BARs), each with its start, end and
/// flags.
fn largest_bar_mib(resource: &str) -> Option<u64> {
    let size = |line: &str| {
        let mut numbers =
            line.split_whitespace().map(|word| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok());
        let (start, end) = (numbers.next()??, numbers.next()??);
        Some(end.checked_sub(start)?.checked_add(1)? >> 20)
    };
    resource.lines().take(6).filter_map(size).max().filter(|mib| *mib > 0)
}

fn platform_devices(root: &Root, watch: &Watch) -> impl Iterator<Item = Hardware> {
    root.glob("/sys/class/drm/renderD*").into_iter().filter_map(|entry| {
        let bound = driver(root, &format!("{entry}/device"))?;
        let KernelDriver { vendor, kind, .. } = watch.kernel_driver(&bound).filter(|known| known.on_chip)?;
        Some(Hardware {
            kind: Some(*kind),
            vendor: Some(vendor.to_owned()),
            kernel_driver: Fact::Known(bound),
            nodes: vec![format!("/dev/dri/{}", file_name(&entry))],
            ..Hardware::default()
        })
    })
}
