//! The devices that Device Manager shows, and their drivers.

use crate::db::Watch;
use crate::decode::{INTEL, pci_kind, usb_kind};
use crate::machine::{Bus, DeviceId, Fact, Hardware, Kind, Machine, NvidiaModule, PciAddress};

const NVIDIA: u16 = 0x10de;
/// The services of the drivers that Windows falls back on, which only light up the screen.
const FALLBACK_SERVICES: [&str; 3] = ["BasicDisplay", "vga", "VgaSave"];
/// The base class of bridges, of which every real PCI bus has one.
const PCI_BRIDGE: u32 = 0x06;
const PCI_VGA: u32 = 0x03_00_00;

/// One present device, as SetupAPI gives it.
#[derive(Clone, Debug, Default)]
pub struct DeviceRecord {
    /// Its hardware ids, then its compatible ids: `PCI\VEN_8086&DEV_0412&CC_030000`.
    pub ids: Vec<String>,
    /// The setup class: `Display`, `ComputeAccelerator`. A device without a driver has none.
    pub class: Option<String>,
    pub description: Option<String>,
    pub service: Option<String>,
    pub driver_version: Option<String>,
    pub problem_code: Option<u32>,
    /// For PCI: the segment from bit 8 up, and the bus below.
    pub bus_number: Option<u32>,
    /// For PCI: the device from bit 16 up, and the function below.
    pub address: Option<u32>,
}

impl DeviceRecord {
    /// The hexadecimal field of `digits` digits that follows `label` in one of the ids on `bus`.
    fn field(&self, bus: &str, label: &str, digits: usize) -> Option<u32> {
        let on_bus = self.ids.iter().filter_map(|id| id.split_once('\\'));
        let fields =
            on_bus.filter(|(name, _)| name.eq_ignore_ascii_case(bus)).flat_map(|(_, id)| id.split('&'));
        let (_, hex) = fields
            .filter_map(|field| field.split_once('_'))
            .find(|(name, hex)| name.eq_ignore_ascii_case(label) && hex.len() == digits)?;
        u32::from_str_radix(hex, 16).ok()
    }

    fn id(&self, bus: &str, vendor: &str, product: &str) -> Option<DeviceId> {
        let half = |label| u16::try_from(self.field(bus, label, 4)?).ok();
        // No real vendor has the id 0. Wine gives it to an adapter that it makes up.
        Some(DeviceId { vendor: half(vendor).filter(|&vendor| vendor != 0)?, product: half(product)? })
    }

    fn pci_id(&self) -> Option<DeviceId> {
        self.id("PCI", "VEN", "DEV")
    }

    /// Each interface of a composite device is listed too, and is not another device.
    fn usb_id(&self) -> Option<DeviceId> {
        self.id("USB", "VID", "PID").filter(|_| self.field("USB", "MI", 2).is_none())
    }

    fn pci_class(&self) -> Option<u32> {
        let implied = (self.kind_of_class() == Some(Kind::Gpu)).then_some(PCI_VGA);
        self.field("PCI", "CC", 6).or(implied).filter(|_| self.pci_id().is_some())
    }

    fn pci_address(&self) -> Option<PciAddress> {
        let (bus, slot) = self.pci_id().and(self.bus_number.zip(self.address))?;
        Some(PciAddress { domain: bus >> 8, bus: bus & 0xff, device: slot >> 16, function: slot & 0xffff })
    }

    fn kind_of_class(&self) -> Option<Kind> {
        match self.class.as_deref()?.to_ascii_lowercase().as_str() {
            "display" => Some(Kind::Gpu),
            "computeaccelerator" => Some(Kind::Npu),
            _ => None,
        }
    }

    fn kind(&self, watch: &Watch) -> Option<Kind> {
        if let Some(id) = self.pci_id() {
            return pci_kind(id, self.pci_class().unwrap_or_default(), watch).or(self.kind_of_class());
        }
        // An Arm chip's GPU and NPU are on ACPI. Adapters on other buses are virtual screens.
        let on_acpi = self.ids.first().is_some_and(|id| id.starts_with("ACPI\\"));
        self.usb_id().and_then(|id| usb_kind(id, watch)).or(self.kind_of_class().filter(|_| on_acpi))
    }

    fn hardware(&self, watch: &Watch) -> Option<Hardware> {
        let kind = self.kind(watch)?;
        let is_fallback =
            |service: &str| FALLBACK_SERVICES.iter().any(|name| name.eq_ignore_ascii_case(service));
        let service = self.service.clone().filter(|service| !is_fallback(service));
        // Without its own driver, a device bears the name and version of Microsoft's stand-in.
        let of_own_driver = |text: &Option<String>| service.as_ref().and(text.clone());
        let driver_version = of_own_driver(&self.driver_version);
        let release = |(id, version): (DeviceId, &str)| driver_release(id.vendor, version);
        Some(Hardware {
            kind: Some(kind),
            name: of_own_driver(&self.description),
            pci_id: self.pci_id(),
            usb_id: self.usb_id(),
            pci_class: self.pci_class(),
            address: self.pci_address(),
            driver_release: self.pci_id().zip(driver_version.as_deref()).and_then(release),
            driver_version,
            problem_code: self.problem_code,
            kernel_driver: Fact::seen(service),
            ..Hardware::default()
        })
    }
}

/// Fills in the hardware, what is known of the buses, and NVIDIA's kernel driver.
pub fn describe_devices(records: &[DeviceRecord], watch: &Watch, machine: &mut Machine) {
    machine.hardware = records.iter().filter_map(|record| record.hardware(watch)).collect();
    machine.hardware.sort_by_key(|hardware| (hardware.address.is_none(), hardware.address));

    let whole =
        records.iter().any(|record| record.pci_class().is_some_and(|class| class >> 16 == PCI_BRIDGE));
    let count = |id: fn(&DeviceRecord) -> Option<DeviceId>| match whole {
        true => Bus::Read(records.iter().filter_map(id).count()),
        false => Bus::Unreadable(
            "Windows shows no PCI bridge, so its list of devices may be incomplete".to_owned(),
        ),
    };
    machine.pci_bus = count(DeviceRecord::pci_id);
    machine.usb_bus = count(DeviceRecord::usb_id);

    let nvidia =
        machine.hardware.iter().filter(|hardware| hardware.pci_id.is_some_and(|id| id.vendor == NVIDIA));
    if let Some(version) = nvidia.filter_map(|hardware| hardware.driver_release.clone()).next() {
        machine.software.nvidia_module = Fact::Known(NvidiaModule { version, open: None });
    }
}

/// The number by which a vendor calls the driver that Windows knows as `version`.
///
/// The first two of Windows' four fields name the driver model, and say nothing of a driver's age.
fn driver_release(vendor: u16, version: &str) -> Option<String> {
    let fields: Vec<u32> = version.split('.').map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let [_, _, third, last @ 0..=9999] = fields[..] else { return None };
    match vendor {
        // The last five digits: 32.0.15.6636 is 566.36.
        NVIDIA => Some(format!("{}.{:02}", third % 10 * 100 + last / 100, last % 100)),
        // The build number: 31.0.101.2111 is 101.2111.
        INTEL => Some(format!("{third}.{last}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(id: &str, class: Option<&str>, service: Option<&str>) -> DeviceRecord {
        DeviceRecord {
            ids: vec![id.into()],
            class: class.map(Into::into),
            service: service.map(Into::into),
            description: Some("A name".into()),
            driver_version: Some("32.0.15.6636".into()),
            ..DeviceRecord::default()
        }
    }

    fn described(records: &[DeviceRecord]) -> Machine {
        let mut machine = Machine::default();
        describe_devices(records, &crate::db::Database::embedded().unwrap().watch, &mut machine);
        machine
    }

    #[test]
    fn a_card_has_its_id_class_address_and_driver() {
        let mut card =
            record(r"PCI\VEN_10DE&DEV_2504&SUBSYS_397D1462&REV_A1", Some("Display"), Some("nvlddmkm"));
        card.ids.extend([r"PCI\VEN_10DE&CC_0302".into(), r"PCI\VEN_10DE&CC_030200".into()]);
        (card.bus_number, card.address, card.problem_code) = (Some(0x1_2b), Some(0x0003_0001), Some(43));
        let machine = described(&[record(r"PCI\VEN_8086&DEV_0C00&CC_060000", Some("System"), None), card]);

        let [card] = &machine.hardware[..] else { panic!("{:?}", machine.hardware) };
        assert_eq!(card.pci_id.unwrap().to_string(), "10de:2504");
        assert_eq!(
            (card.kind, card.pci_class, card.problem_code),
            (Some(Kind::Gpu), Some(0x030200), Some(43))
        );
        assert_eq!(card.address.map(String::from).as_deref(), Some("0001:2b:03.1"));
        assert_eq!(card.kernel_driver, Fact::Known("nvlddmkm".into()));
        assert_eq!(machine.software.nvidia_module.known().unwrap().version, "566.36");
        assert_eq!((machine.pci_bus, machine.usb_bus), (Bus::Read(2), Bus::Read(0)));
    }

    #[test]
    fn a_card_on_the_basic_display_adapter_has_no_driver() {
        for (class, service) in [(Some("Display"), Some("BasicDisplay")), (None, None)] {
            let machine = described(&[record(r"PCI\VEN_10DE&DEV_1C82&CC_030000", class, service)]);
            let card = &machine.hardware[0];
            assert_eq!(card.kernel_driver, Fact::Absent);
            assert_eq!((&card.name, &card.driver_version, &card.driver_release), (&None, &None, &None));
            assert!(machine.software.nvidia_module.known().is_none());
        }
    }

    #[test]
    fn only_real_compute_devices_are_hardware() {
        for (id, class, kind) in [
            (r"PCI\VEN_8086&DEV_7D1D&CC_120000", Some("ComputeAccelerator"), Some(Kind::Npu)),
            (r"PCI\VEN_8086&DEV_7D1D&CC_120000", None, Some(Kind::Npu)),
            (r"ACPI\QCOM0D0A", Some("ComputeAccelerator"), Some(Kind::Npu)),
            (r"USB\VID_03E7&PID_2485&REV_0001", Some("USBDevice"), Some(Kind::Vpu)),
            (r"USB\VID_03E7&PID_2485&MI_00", None, None),
            (r"USB\VID_17E9&PID_4301", Some("Display"), None),
            (r"PCI\VEN_10DE&DEV_228E&CC_040300", Some("System"), None),
            (r"PCI\VEN_0000&DEV_0000&SUBSYS_00000000&REV_00", Some("Display"), None),
            (r"Root\Parsec\VDA", Some("Display"), None),
            (r"PCI\VEN_ééé&DEV_", None, None),
        ] {
            let machine = described(&[record(id, class, None)]);
            assert_eq!(machine.hardware.first().and_then(|hardware| hardware.kind), kind, "{id}");
        }
    }

    #[test]
    fn a_list_without_a_bridge_proves_nothing_absent() {
        let machine = described(&[record(r"PCI\VEN_8086&DEV_0412", Some("Display"), Some("igfx"))]);
        assert_eq!(machine.hardware[0].kind, Some(Kind::Gpu));
        assert!(!machine.pci_bus.was_read() && !machine.usb_bus.was_read());
    }

    #[test]
    fn driver_versions_are_given_in_the_vendors_numbering() {
        for (vendor, windows, release) in [
            (NVIDIA, "32.0.15.6636", Some("566.36")),
            (NVIDIA, "26.21.14.3200", Some("432.00")),
            (NVIDIA, "23.21.13.9135", Some("391.35")),
            (NVIDIA, "9.18.13.697", Some("306.97")),
            (INTEL, "31.0.101.2111", Some("101.2111")),
            (INTEL, "20.19.15.5171", Some("15.5171")),
            (0x1002, "31.0.24033.1003", None),
            (NVIDIA, "566.36", None),
            (INTEL, "", None),
        ] {
            assert_eq!(driver_release(vendor, windows).as_deref(), release, "{windows}");
        }
    }
}
