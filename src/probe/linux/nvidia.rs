//! NVIDIA's kernel module, and the node that it gives each card.

use super::{Root, pci};
use crate::decode;
use crate::machine::{Fact, Hardware, Kind, Machine, NvidiaModule, PciAddress};
use crate::probe::root::file_name;

const MODULE: &str = "nvidia";

pub fn observe(root: &Root, machine: &mut Machine) {
    for folder in root.glob("/proc/driver/nvidia/gpus/*") {
        add_card(root, &folder, &mut machine.hardware);
    }
    number_remaining_cards(root, &mut machine.hardware);
    machine.software.nvidia_module = module(root, &machine.hardware);
    machine.software.nvidia_modprobe_setuid = modprobe_setuid(root);
}

fn is_bound(card: &Hardware) -> bool {
    card.kernel_driver.known().is_some_and(|driver| driver == MODULE)
}

/// The module lists its cards even where the bus is hidden.
fn add_card(root: &Root, folder: &str, hardware: &mut Vec<Hardware>) {
    let Some(address) = PciAddress::parse(file_name(folder)) else { return };
    let index = hardware.iter().position(|card| card.address == Some(address)).unwrap_or_else(|| {
        let (kind, vendor) = (Some(Kind::Gpu), Some("nvidia".to_owned()));
        hardware.push(Hardware { kind, vendor, address: Some(address), ..Hardware::default() });
        hardware.len() - 1
    });
    let card = &mut hardware[index];
    let information = root.text(&format!("{folder}/information")).unwrap_or_default();
    card.name = decode::field(&information, "Model").filter(|name| *name != "Unknown").map(str::to_owned);
    if card.kernel_driver.known().is_none() {
        card.kernel_driver = Fact::Known(MODULE.to_owned());
    }
    card.nodes = decode::field(&information, "Device Minor")
        .map(|minor| format!("/dev/nvidia{minor}"))
        .into_iter()
        .collect();
}

/// Keeps only each card's `/dev/nvidia*` node, because its render node is not used for computing. If a tree
/// does not say which node a card has, the card gets the next free one in bus order, as the module would
/// number it. A live scan does not guess, since a container may have been given only some of the cards.
fn number_remaining_cards(root: &Root, hardware: &mut [Hardware]) {
    let taken: Vec<_> = hardware.iter().flat_map(|card| card.nodes.clone()).collect();
    let mut free = (0..).map(|minor| format!("/dev/nvidia{minor}")).filter(|node| !taken.contains(node));
    for card in hardware.iter_mut().filter(|card| is_bound(card)) {
        card.nodes.retain(|node| node.starts_with("/dev/nvidia"));
        if card.nodes.is_empty() && !root.is_live() {
            card.nodes.extend(free.next());
        }
    }
}

fn module(root: &Root, hardware: &[Hardware]) -> Fact<NvidiaModule> {
    let described = root.text("/proc/driver/nvidia/version").and_then(|text| decode::nvidia_module(&text));
    let numbered =
        || root.text("/sys/module/nvidia/version").map(|version| NvidiaModule { version, open: None });
    if let Some(module) = described.or_else(numbered) {
        return Fact::Known(module);
    }
    let modules = root.text("/proc/modules").unwrap_or_default();
    let is_loaded = hardware.iter().any(is_bound)
        || root.exists("/proc/driver/nvidia")
        || modules.lines().any(|line| line.split(' ').next() == Some(MODULE));
    if is_loaded {
        Fact::not_seen("the module is loaded, and its version is not shown")
    } else if modules.is_empty() && !pci::shows_drivers(root) {
        Fact::not_seen("the kernel's modules are not shown")
    } else {
        Fact::Absent
    }
}

fn modprobe_setuid(root: &Root) -> Fact<bool> {
    match root.metadata("/usr/bin/nvidia-modprobe") {
        #[cfg(unix)]
        Some(file) => {
            use std::os::unix::fs::MetadataExt;
            const SETUID: u32 = 0o4000;
            // The owner of a file in a tree is whoever unpacked it.
            Fact::Known(file.mode() & SETUID != 0 && (file.uid() == 0 || !root.is_live()))
        }
        None if root.is_folder("/usr/bin") => Fact::Absent,
        _ => Fact::not_seen("/usr/bin is not shown"),
    }
}
