//! One physical device, identified as far as the database allows.

use crate::assess::device::DeviceKey;
use crate::db::{JetPack, Silicon, pci};
use crate::machine::{
    Api, Cpu, DeviceId, Hardware, Kind, ListedDevice, OpenClDriver, Platform, Run, Target, agree,
};
use crate::parts::Knowledge;

const DISPLAY_CLASS: u32 = 0x03;

#[derive(Clone)]
pub struct IdentifiedDevice<'a> {
    /// None for a stand-in, which is a device that the machine does not have.
    pub key: Option<DeviceKey>,
    pub kind: Kind,
    pub vendor: Option<String>,
    pub hardware: Hardware,
    pub silicon: Option<Silicon<'a>>,
    pub presence: Presence,
    /// It only drives a console.
    pub display_only: bool,
    /// Its entries in every API's listing.
    pub listed: Vec<Listed<'a>>,
    pub runs: Vec<&'a Run>,
    /// For a Jetson whose JetPack was not seen: the one to judge it under, in place of the newest.
    pub supposed_jetpack: Option<&'a JetPack>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Seen,
    /// The CPU's model has it, and the bus was not seen.
    Implied,
    /// The CPU's model has it, and it is not on the bus.
    Disabled,
}

/// One entry for a device in an API's listing.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub api: Api,
    /// The OpenCL driver's position and entry. None if the listing is the one that an ordinary program gets
    /// from the API, and not that of one OpenCL driver loaded alone.
    pub driver: Option<(usize, &'a OpenClDriver)>,
    pub platform_index: usize,
    pub device_index: usize,
    pub platform: &'a Platform,
    pub device: &'a ListedDevice,
    pub emulated: bool,
    /// The machine has two cards of this model, the API lists only one, and nothing shows which it is.
    pub is_ambiguous: bool,
}

impl<'a> IdentifiedDevice<'a> {
    pub fn bare(kind: Kind, vendor: Option<String>) -> Self {
        Self {
            key: None,
            kind,
            vendor,
            hardware: Hardware::default(),
            silicon: None,
            presence: Presence::Seen,
            display_only: false,
            listed: Vec::new(),
            runs: Vec::new(),
            supposed_jetpack: None,
        }
    }

    pub fn of_cpu(cpu: &Cpu) -> Self {
        let hardware =
            Hardware { name: cpu.name.clone(), extrapolated: cpu.extrapolated, ..Hardware::default() };
        Self { hardware, ..Self::bare(Kind::Cpu, cpu.vendor.clone()) }
    }

    /// One device, or one for each chip that a bare name may stand for. An id outranks any name.
    pub fn identify(hardware: &Hardware, db: &'a Knowledge) -> Vec<Self> {
        let device = Self::by_ids(hardware.clone(), db);
        let has_id = hardware.pci_id.or(hardware.usb_id).is_some();
        let name = hardware.name.as_deref().filter(|_| !has_id && hardware.chip.is_none());
        let named = name.and_then(|name| Some(db.catalog().ok()?.hardware(name))).unwrap_or_default();
        let mut variants: Vec<_> = named.into_iter().map(|variant| Self::by_ids(variant, db)).collect();
        variants.retain(|variant| {
            agree(&variant.vendor, &device.vendor) && agree(&variant.target(), &device.target())
        });
        let is_ambiguous = variants.len() > 1;
        let merge = |variant: Self| {
            let mut merged = device.clone();
            let variant_of = variant.hardware.variant_of.clone().filter(|_| is_ambiguous);
            merged.silicon = None;
            merged.learn_from(variant);
            merged.hardware.variant_of = variant_of;
            merged
        };
        if variants.is_empty() { vec![device] } else { variants.into_iter().map(merge).collect() }
    }

    fn by_ids(mut hardware: Hardware, db: &'a Knowledge) -> Self {
        let is_display = hardware.pci_class.is_none_or(|class| class >> 16 == DISPLAY_CLASS);
        let id = hardware.pci_id.or(hardware.usb_id);
        let by_id = db.chip_of(&hardware, is_display);
        let silicon = by_id.or_else(|| db.chip_by_target(hardware.target.as_deref()?));
        hardware.extrapolated |= id.is_some() && by_id.is_none();

        let maker = id.and_then(|id| db.vendor_numbered(id.vendor));
        let vendor = (silicon.map(|silicon| silicon.architecture.vendor.clone()))
            .or_else(|| maker.map(|maker| maker.id.clone()))
            .or_else(|| hardware.vendor.clone())
            .or_else(|| registered_vendor(hardware.pci_id?));
        let kind = silicon.map(|silicon| silicon.architecture.kind).or(hardware.kind).unwrap_or(Kind::Gpu);
        let display_only = silicon.is_none()
            && vendor.as_deref().and_then(|id| db.vendor(id)).is_some_and(|v| v.display_only);
        hardware.extrapolated &= !display_only;

        let mut device = Self { hardware, silicon, display_only, ..Self::bare(kind, vendor) };
        if let Some(product) = device.hardware.pci_id.and_then(|id| db.catalog().ok()?.product(id)) {
            device.learn_sizes(&product);
        }
        device
    }

    /// Fills what is not known from another description of the same device.
    pub fn learn_from(&mut self, other: Self) {
        let is_vague = self.silicon.is_none() || self.hardware.variant_of.is_some();
        if is_vague && self.bus_id().is_none() && self.kind != Kind::Cpu {
            self.silicon = other.silicon;
            self.kind = other.kind;
            self.vendor = other.vendor.or(self.vendor.take());
            self.hardware.name = other.hardware.name.clone().or(self.hardware.name.take());
            self.hardware.pci_id = other.hardware.pci_id;
            self.hardware.usb_id = other.hardware.usb_id;
            self.hardware.chip = other.hardware.chip.clone();
            self.hardware.extrapolated |= other.hardware.extrapolated;
            self.hardware.variant_of = None;
        }
        self.learn_sizes(&other.hardware);
    }

    fn learn_sizes(&mut self, other: &Hardware) {
        let hardware = &mut self.hardware;
        hardware.memory_mib = hardware.memory_mib.or(other.memory_mib);
        hardware.compute_units = hardware.compute_units.or(other.compute_units);
        hardware.clock_mhz = hardware.clock_mhz.or(other.clock_mhz);
    }

    /// Its entries in one API's listings, without those of emulators.
    pub fn listed_by(&self, api: Api) -> impl Iterator<Item = &Listed<'a>> {
        self.listed.iter().filter(move |listed| listed.api == api && !listed.emulated)
    }

    pub fn is_listed_by(&self, api: Api) -> bool {
        self.listed_by(api).next().is_some()
    }

    /// Whether what the API reported about this device may really be about another card of the same model.
    pub fn may_be_mistaken_by(&self, api: Api) -> bool {
        self.is_listed_by(api) && self.listed_by(api).all(|listed| listed.is_ambiguous)
    }

    pub fn bus_id(&self) -> Option<DeviceId> {
        self.hardware.pci_id.or(self.hardware.usb_id)
    }

    /// What a driver reports outranks the database.
    pub fn target(&self) -> Option<&Target> {
        self.hardware.target.as_ref().or_else(|| self.silicon?.chip.target.as_ref())
    }

    pub fn integrated(&self) -> Option<bool> {
        self.silicon.map(|silicon| silicon.chip.integrated)
    }

    /// A text mentions it without saying which model it is.
    pub fn is_nameless(&self) -> bool {
        self.kind != Kind::Cpu && self.silicon.is_none() && self.bus_id().is_none()
    }

    /// Whether the facts that identify it were checked against a source.
    pub fn is_verified(&self) -> bool {
        self.silicon.is_none_or(|silicon| !silicon.chip.unverified)
    }
}

/// The first word of the vendor's name in pci.ids.
fn registered_vendor(id: DeviceId) -> Option<String> {
    pci::vendor_name(id.vendor)?.split([' ', ',']).next().map(str::to_lowercase)
}
