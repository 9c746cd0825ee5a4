//! Finds the physical devices, and what each driver says of them.

mod identified;
pub mod jetpack;
mod join;

use std::collections::BTreeMap;

pub use identified::{IdentifiedDevice, Listed, Presence};

use super::device::DeviceKey;
use crate::machine::{Bus, Hardware, Kind, Machine, Os};
use crate::parts::{CpuPart, Knowledge};

/// The CPU first, then each kind's devices in the order in which they were found.
pub fn take<'a>(
    machine: &'a Machine,
    db: &'a Knowledge,
    cpu_part: Option<&CpuPart>,
) -> Vec<IdentifiedDevice<'a>> {
    let mut devices: Vec<_> = machine.cpu.known().map(IdentifiedDevice::of_cpu).into_iter().collect();
    devices.extend(machine.hardware.iter().flat_map(|hardware| IdentifiedDevice::identify(hardware, db)));
    let is_a_board = cpu_part.is_some_and(|part| part.board.is_some());
    for built_in in cpu_part.iter().flat_map(|part| [&part.igpu, &part.npu]).filter_map(|fact| fact.known()) {
        add_built_in(&mut devices, built_in, is_a_board, machine, db);
    }
    join::listings(&mut devices, machine, db);
    devices.extend(unseen_nvidia_card(&devices, machine));

    devices.sort_by_key(|device| device.kind);
    let mut counts = BTreeMap::new();
    for device in &mut devices {
        let count = counts.entry(device.kind).or_insert(0);
        device.key = Some(DeviceKey { kind: device.kind, number: *count });
        *count += 1;
    }
    devices
}

/// Even if the PCI bus was not seen, a `/dev/nvidia*` node shows that there is an NVIDIA card. So does the
/// libcuda that WSL passes in from Windows.
fn unseen_nvidia_card<'a>(
    devices: &[IdentifiedDevice<'a>],
    machine: &Machine,
) -> Option<IdentifiedDevice<'a>> {
    let card = IdentifiedDevice::bare(Kind::Gpu, Some("nvidia".to_owned()));
    let has_node = machine.node_under("/dev/nvidia").known().is_some();
    let is_passed_in = machine.system.wsl2 && machine.library("libcuda.so").known().is_some();
    let is_listed = machine.pci_bus.was_read() || devices.iter().any(|device| device.vendor == card.vendor);
    ((has_node || is_passed_in) && !is_listed)
        .then_some(IdentifiedDevice { presence: Presence::Implied, ..card })
}

/// Adds the graphics or the NPU that the CPU's model has, unless they are already there.
fn add_built_in<'a>(
    devices: &mut Vec<IdentifiedDevice<'a>>,
    hardware: &Hardware,
    is_a_board: bool,
    machine: &Machine,
    db: &'a Knowledge,
) {
    let Some(mut built_in) = IdentifiedDevice::identify(hardware, db).into_iter().next() else { return };
    let is_namesake = |device: &IdentifiedDevice<'_>| {
        (device.kind, &device.vendor) == (built_in.kind, &built_in.vendor)
            && (device.integrated() != Some(false) || built_in.integrated() == Some(false))
    };
    if let Some(position) = devices.iter().position(is_namesake) {
        // The CPU settles which chip a name such as "UHD Graphics" stands for.
        let variant_of = devices[position].hardware.variant_of.clone();
        if variant_of.is_some() {
            let is_rival = |device: &IdentifiedDevice<'_>| device.hardware.variant_of == variant_of;
            let mut index = 0..;
            devices.retain(|device| index.next() == Some(position) || !is_rival(device));
        }
        devices[position].learn_from(built_in);
        return;
    }
    // Windows runs on top of Hyper-V even on bare metal, as soon as WSL or memory integrity is switched on.
    let is_own = |hypervisor: &str| machine.system.os == Some(Os::Windows) && hypervisor == "Hyper-V";
    let is_virtual = machine.cpu.known().and_then(|cpu| cpu.hypervisor.known()).is_some_and(|it| !is_own(it));
    built_in.presence = match machine.pci_bus {
        // A guest is not given the host's built-in devices, so their absence is no fault.
        _ if is_virtual && !machine.system.wsl2 => return,
        // A board's own devices are mostly on no bus that could be listed.
        _ if machine.system.wsl2 || is_a_board => Presence::Implied,
        Bus::Read(_) | Bus::LooksWhole if built_in.kind == Kind::Gpu => Presence::Disabled,
        Bus::Read(_) => return,
        _ => Presence::Implied,
    };
    devices.push(built_in);
}
