//! Accelerator sticks on USB.

use super::sysfs::device_id;
use super::{Root, account};
use crate::db::Watch;
use crate::decode;
use crate::machine::{Bus, Fact, Hardware, Machine};

const BUS: &str = "/sys/bus/usb/devices";

pub fn observe(root: &Root, watch: &Watch, machine: &mut Machine) {
    let Some(names) = root.names(BUS) else {
        // If the PCI bus can be read and there is no USB bus, the kernel has no USB support and so can reach
        // no stick.
        let has_no_usb = root.is_live() && machine.pci_bus.was_read() && !root.exists("/sys/bus/usb");
        machine.usb_bus =
            if has_no_usb { Bus::Read(0) } else { Bus::Unreadable(format!("{BUS} is missing")) };
        return;
    };
    let mut count = 0;
    for folder in names.iter().map(|name| format!("{BUS}/{name}")) {
        // This folder also lists each device's interfaces, which have no ids.
        let Some(id) = device_id(root, &format!("{folder}/idVendor"), &format!("{folder}/idProduct")) else {
            continue;
        };
        count += 1;
        let Some(kind) = decode::usb_kind(id, watch) else { continue };
        let number = |file| root.text(&format!("{folder}/{file}"))?.parse::<u32>().ok();
        let node = number("busnum")
            .zip(number("devnum"))
            .map(|(bus, device)| format!("/dev/bus/usb/{bus:03}/{device:03}"));
        let present = node.clone().filter(|path| root.exists(path));
        machine.nodes.present.extend(present.map(|path| account::node(root, path)));
        machine.hardware.push(Hardware {
            kind: Some(kind),
            usb_id: Some(id),
            kernel_driver: Fact::not_seen("programs reach a stick without a driver of its own"),
            nodes: node.into_iter().collect(),
            ..Hardware::default()
        });
    }
    machine.usb_bus = Bus::Read(count);
}
