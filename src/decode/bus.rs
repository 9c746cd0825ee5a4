//! Decides which PCI and USB devices are GPUs or accelerators.

use crate::db::{BusDevices, Watch, admits};
use crate::machine::{DeviceId, Kind, agree};

pub const INTEL: u16 = 0x8086;

const BRIDGE_CLASS: u32 = 0x06;
const DISPLAY_CLASS: u32 = 0x03;

/// What a PCI function seems to be, or `None` if it does not compute. `class` is 0x030000 for VGA.
pub fn pci_kind(id: DeviceId, class: u32, watch: &Watch) -> Option<Kind> {
    match class >> 16 {
        BRIDGE_CLASS => None,
        DISPLAY_CLASS => Some(Kind::Gpu),
        base_class => kind_among(&watch.pci_devices, id, Some(base_class)),
    }
}

/// The same for USB.
pub fn usb_kind(id: DeviceId, watch: &Watch) -> Option<Kind> {
    kind_among(&watch.usb_devices, id, None)
}

fn kind_among(entries: &[BusDevices], id: DeviceId, class: Option<u32>) -> Option<Kind> {
    let fits = |entry: &&BusDevices| {
        agree(&entry.class, &class) && admits(&entry.vendor_ids, &id.vendor) && admits(&entry.ids, &id)
    };
    entries.iter().find(fits).map(|entry| entry.kind)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::Database;
    use crate::machine::PciAddress;

    #[test]
    fn every_spelling_of_an_address_gives_the_same() {
        for text in ["c1:00.0", "0000:C1:00.0", "00000000:C1:00.0", "pci@0000:c1:00.0 "] {
            assert_eq!(PciAddress::parse(text).map(String::from).as_deref(), Some("0000:c1:00.0"), "{text}");
        }
        for text in ["", "12:30:45.1", "8086:0412", "0:0:0:0.0", "00:02.9"] {
            assert_eq!(PciAddress::parse(text), None, "{text}");
        }
    }

    #[test]
    fn an_npu_is_told_from_the_sensor_hub_in_its_class() {
        let watch = Database::embedded().unwrap().watch;
        assert_eq!(pci_kind("1022:17f0".parse().unwrap(), 0x118000, &watch), Some(Kind::Npu));
        assert_eq!(pci_kind("1022:164a".parse().unwrap(), 0x118000, &watch), None);
    }
}
