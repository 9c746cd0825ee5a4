//! Adds the parts that a text does not name, but that its error messages and drivers imply.

use crate::db::{Cause, Weight};
use crate::machine::{Api, Bus, Fact, Hardware, Kind, Machine};
use crate::parts::Knowledge;

pub fn add(machine: &mut Machine, db: &Knowledge) {
    add_cpu(machine, db);
    add_devices(machine, db);
}

/// An error about missing instructions is about the CPU, so the machine gets a CPU even if the text names
/// none.
fn add_cpu(machine: &mut Machine, db: &Knowledge) {
    for signature in db.own_signatures(machine) {
        if !signature.cpu_features.is_empty() {
            machine.cpu.update(|cpu| {
                cpu.features.fill(Fact::Known(signature.cpu_features.iter().cloned().collect()));
                cpu.hypervisor.fill(Fact::Known(signature.title.clone()));
            });
        } else if signature.causes == [Cause::CpuIsaMissing] {
            machine.cpu.update(|_| {});
        }
    }
}

/// Adds a device of some maker if the text shows that maker's driver, or an error that only that maker's
/// devices cause. An error that may just mean "there is no such device" counts only if no other part is
/// known. A package or an error can remain after a card has been removed, so neither adds a card that an
/// unfiltered list of PCI devices lacks.
fn add_devices(machine: &mut Machine, db: &Knowledge) {
    let has_nvidia_driver = machine.listings.get(Api::Cuda).is_seen()
        || (machine.pci_bus != Bus::LooksWhole
            && machine.software.packages.iter().any(|package| package.name.starts_with("nvidia-")))
        || machine.software.nvidia_module.is_seen()
        || machine.node_under("/dev/nvidia").known().is_some();
    let is_bare = machine.hardware.is_empty() && machine.cpu.known().is_none_or(|cpu| cpu.name.is_none());
    let implied = db.own_signatures(machine).into_iter().filter_map(|signature| {
        let is_telling = match signature.weight {
            Weight::Proves | Weight::Program => machine.hardware.is_empty(),
            Weight::Suggests | Weight::Harmless => is_bare && signature.unsettled.is_none(),
        };
        signature
            .vendor
            .as_deref()
            .zip(signature.kind)
            .filter(|&(_, kind)| is_telling && (machine.pci_bus != Bus::LooksWhole || kind == Kind::Vpu))
    });
    let implied: Vec<_> =
        has_nvidia_driver.then_some(("nvidia", Kind::Gpu)).into_iter().chain(implied).collect();
    for (vendor, kind) in implied {
        let is_known = |known: &Hardware| known.kind == Some(kind) && known.vendor.as_deref() == Some(vendor);
        if !machine.hardware.iter().any(is_known) {
            machine.hardware.push(Hardware {
                kind: Some(kind),
                vendor: Some(vendor.to_owned()),
                ..Hardware::default()
            });
        }
    }
}
