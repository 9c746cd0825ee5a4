//! Matches each device that OpenCL, CUDA, Vulkan or a runtime lists with the physical device that it refers
//! to.

use itertools::Itertools;

use super::identified::{IdentifiedDevice, Listed, Presence};
use crate::machine::{
    Api, DeviceId, DeviceType, Fact, Hardware, Inquiry, Kind, ListedDevice, Listing, Machine, OpenClDriver,
    PciAddress, Platform, agree,
};
use crate::parts::Knowledge;

pub fn listings<'a>(devices: &mut Vec<IdentifiedDevice<'a>>, machine: &'a Machine, db: &'a Knowledge) {
    let mut joiner = Joiner { devices, db, machine, taken: Vec::new() };
    // CUDA goes first, because its exact addresses and targets help to match the other APIs' entries.
    let (cuda, others): (Vec<_>, Vec<_>) = machine.listings.iter().partition(|(api, _)| *api == Api::Cuda);
    joiner.inquiries(cuda);
    for (index, driver) in machine.opencl.drivers.known().into_iter().flatten().enumerate() {
        if let Some(listing) = driver.listing.known() {
            joiner.listing(Api::Opencl, listing, Some((index, driver)));
        }
    }
    joiner.inquiries(others);
    joiner.runs(machine);
    joiner.mark_ambiguous_listings();
}

struct Joiner<'u, 'a> {
    devices: &'u mut Vec<IdentifiedDevice<'a>>,
    db: &'a Knowledge,
    machine: &'a Machine,
    /// The devices that the current list has already named. A list never names a device twice, so a second
    /// entry with the same name is a second card.
    taken: Vec<usize>,
}

impl<'a> Joiner<'_, 'a> {
    fn inquiries(&mut self, inquiries: Vec<(Api, &'a Inquiry)>) {
        for (api, inquiry) in inquiries {
            if let Some(listing) = inquiry.listing() {
                self.listing(api, listing, None);
            }
        }
    }

    fn listing(&mut self, api: Api, listing: &'a Listing, driver: Option<(usize, &'a OpenClDriver)>) {
        for (platform_index, platform) in listing.platforms.iter().enumerate() {
            self.taken.clear();
            for (device_index, entry) in platform.devices.iter().enumerate() {
                let emulated = self.is_emulated(entry);
                // Only OpenCL computes on CPUs. To Vulkan, a CPU is a software renderer.
                if api != Api::Opencl && (emulated || entry.device_type == DeviceType::Cpu) {
                    continue;
                }
                // Microsoft's Vulkan on Direct3D lists each GPU a second time, after the makers' own drivers.
                let is_layered = api == Api::Vulkan && self.is_layered(entry);
                if is_layered && !platform.devices[..device_index].iter().any(|it| self.is_layered(it)) {
                    self.taken.clear();
                }
                let listed = Listed {
                    api,
                    driver,
                    platform_index,
                    device_index,
                    platform,
                    device: entry,
                    emulated,
                    is_ambiguous: false,
                };
                let mut sighting = if emulated { cpu_named(None) } else { self.sighting(platform, entry) };
                if api == Api::Opencl {
                    sighting.address = self.whole_address(entry, &sighting).or(sighting.address);
                }
                self.attach(&sighting, |device| {
                    // The loader's listing repeats what each driver has already listed on its own.
                    let is_repeat = |known: &Listed<'_>| {
                        (known.api, &known.platform.name, &known.device.name)
                            == (api, &platform.name, &entry.name)
                    };
                    let is_second_best = is_layered && device.is_listed_by(api);
                    if driver.is_some() || !(is_second_best || device.listed.iter().any(is_repeat)) {
                        device.listed.push(listed);
                    }
                });
            }
        }
    }

    fn is_layered(&self, entry: &ListedDevice) -> bool {
        self.db.watch.layered_vulkan_devices.iter().any(|start| entry.name.starts_with(start))
    }

    fn is_emulated(&self, entry: &ListedDevice) -> bool {
        let mut fragments = self.db.drivers.iter().flat_map(|driver| &driver.emulated_devices);
        fragments.any(|fragment| entry.name.contains(fragment))
    }

    fn sighting(&self, platform: &Platform, entry: &ListedDevice) -> Hardware {
        let name = entry.board_name.as_deref().unwrap_or(&entry.name);
        let catalog = self.db.catalog().ok();
        let is_gpu_name = || catalog.is_some_and(|catalog| !catalog.hardware(name).is_empty());
        let is_cpu_name = || catalog.is_some_and(|catalog| catalog.cpu(name).is_some());
        let kind = match entry.device_type {
            DeviceType::Cpu => return cpu_named(Some(name)),
            DeviceType::Unknown if !is_gpu_name() && (is_cpu_name() || self.lists_only_cpus(platform)) => {
                return cpu_named(Some(name));
            }
            DeviceType::Gpu | DeviceType::Unknown => Kind::Gpu,
            DeviceType::Accelerator if platform.name.contains("FPGA") => Kind::Fpga,
            DeviceType::Accelerator => Kind::Other,
        };
        let numbered = entry.vendor_id.and_then(|id| self.db.vendor_numbered(id.try_into().ok()?));
        let words = format!("{} {name} {}", entry.vendor.as_deref().unwrap_or_default(), platform.name);
        Hardware {
            kind: Some(kind),
            vendor: numbered
                .map(|vendor| vendor.id.clone())
                .or_else(|| self.vendor_in(&words))
                .or_else(|| entry.vendor.as_deref()?.split_whitespace().next().map(str::to_lowercase)),
            pci_id: pci_id(entry.vendor_id, entry.product_id),
            address: entry.address,
            target: entry.target.clone(),
            ..gpu_named(name)
        }
    }

    /// Completes the PCI address that a vendor's own OpenCL query gave. AMD's query leaves out the domain, as
    /// does that of NVIDIA's older drivers. AMD's also gives each partition of a card its own function
    /// number.
    fn whole_address(&self, entry: &ListedDevice, sighting: &Hardware) -> Option<PciAddress> {
        let given = sighting.address.filter(|at| at.domain == 0 && !has_whole_address(entry))?;
        let cards = self.devices.iter().enumerate().filter_map(|(position, device)| {
            let at = device.hardware.address?;
            let fits = (at.bus, at.device) == (given.bus, given.device)
                && [given.function, 0].contains(&at.function)
                && agree(&device.vendor, &sighting.vendor)
                && agree(&device.hardware.pci_id, &sighting.pci_id);
            let doubts = (
                at.function != given.function,
                self.taken.contains(&position),
                self.is_out_of_reach(&device.hardware),
            );
            fits.then_some((doubts, at))
        });
        cards.min_by_key(|(doubts, _)| *doubts).map(|(_, at)| at)
    }

    fn is_out_of_reach(&self, card: &Hardware) -> bool {
        let is_barred = |path: &String| match self.machine.node(path) {
            Fact::Known(node) => node.accessible == Some(false),
            missing => missing.is_absent(),
        };
        card.nodes.is_empty() || card.nodes.iter().any(is_barred)
    }

    /// Where an API lists one of two equal cards and nothing says which, the first was taken as a guess.
    fn mark_ambiguous_listings(&mut self) {
        for position in 0..self.devices.len() {
            let ours = &self.devices[position];
            let is_ambiguous = |listed: &Listed<'_>| {
                let is_exact = listed.api != Api::Opencl || has_whole_address(listed.device);
                let could_be_at = |(given, at): (PciAddress, PciAddress)| {
                    given == at
                        || (!is_exact && (given.domain, given.bus, given.device) == (0, at.bus, at.device))
                };
                self.devices.iter().any(|twin| {
                    (twin.kind, twin.bus_id()) == (ours.kind, ours.bus_id())
                        && !twin.is_listed_by(listed.api)
                        && !self.is_out_of_reach(&twin.hardware)
                        && listed.device.address.zip(twin.hardware.address).is_none_or(could_be_at)
                })
            };
            let marks: Vec<_> = ours.listed.iter().map(is_ambiguous).collect();
            for (listed, mark) in self.devices[position].listed.iter_mut().zip(marks) {
                listed.is_ambiguous = mark;
            }
        }
    }

    fn lists_only_cpus(&self, platform: &Platform) -> bool {
        let driver = self.db.drivers.iter().find(|driver| driver.platforms.contains(&platform.name));
        driver.is_some_and(|driver| driver.covers.iter().all(|covers| covers.devices.kind == Some(Kind::Cpu)))
    }

    fn vendor_in(&self, text: &str) -> Option<String> {
        let text = text.to_lowercase();
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        words.find(|word| self.db.vendor(word).is_some()).map(str::to_owned)
    }

    fn runs(&mut self, machine: &'a Machine) {
        let mut list = None;
        for (run, entry) in machine.runs.iter().filter_map(|run| Some((run, run.device.as_ref()?))) {
            if list.replace((&run.runtime, entry.api)) != Some((&run.runtime, entry.api)) {
                self.taken.clear();
            }
            let by_name = entry.name.as_deref().and_then(|name| self.vendor_in(name));
            // Older NPU drivers give a made-up address, with the chip's id as the device's number.
            let is_real = |at: &PciAddress| {
                entry.kind != Kind::Npu || self.devices.iter().any(|it| it.hardware.address == Some(*at))
            };
            let sighting = Hardware {
                kind: Some(entry.kind),
                vendor: by_name.or_else(|| self.only_maker_of(entry.api)),
                name: entry.name.clone(),
                address: entry.address.filter(is_real),
                ..Hardware::default()
            };
            if run.took_a_default_gpu() && self.devices.iter().any(|it| it.kind == Kind::Gpu) {
                if let Some(position) = self.default_gpu(sighting.vendor.as_ref()) {
                    self.devices[position].runs.push(run);
                    self.devices[position].presence = Presence::Seen;
                }
            } else {
                self.attach(&sighting, |device| device.runs.push(run));
            }
        }
    }

    fn only_maker_of(&self, api: Api) -> Option<String> {
        let drivers = self.db.drivers.iter().filter(|driver| driver.apis.contains(&api));
        drivers.map(|driver| driver.vendor.clone()).all_equal_value().ok().flatten()
    }

    /// A provider such as DirectML picks the fastest GPU, and does not say which one that was. A card is
    /// preferred to built-in graphics here, but with two cards the run proves nothing about either.
    fn default_gpu(&self, maker: Option<&String>) -> Option<usize> {
        let fits = |device: &IdentifiedDevice<'_>| {
            device.kind == Kind::Gpu
                && !device.display_only
                && maker.is_none_or(|it| device.vendor.as_ref() == Some(it))
        };
        let is_a_card = |&position: &usize| self.devices[position].integrated() != Some(true);
        self.devices.iter().positions(fits).max_set_by_key(is_a_card).into_iter().exactly_one().ok()
    }

    /// Applies `note` to the device that `sighting` means, which is added if there is none. A name
    /// that stands for several chips is noted on each.
    fn attach(&mut self, sighting: &Hardware, mut note: impl FnMut(&mut IdentifiedDevice<'a>)) {
        let mut guesses = match sighting.kind {
            Some(Kind::Cpu) => vec![IdentifiedDevice {
                hardware: sighting.clone(),
                ..IdentifiedDevice::bare(Kind::Cpu, None)
            }],
            _ => IdentifiedDevice::identify(sighting, self.db),
        };
        let positions: Vec<_> = match self.find(sighting, &guesses) {
            Some(position) => {
                let device = &mut self.devices[position];
                device.hardware.target = device.hardware.target.take().or(sighting.target.clone());
                device.hardware.address = device.hardware.address.or(sighting.address);
                if let Some(guess) = guesses.pop().filter(|_| guesses.is_empty() && device.silicon.is_none())
                {
                    // An id that the database lacks is judged by the target that its driver reports.
                    device.silicon = device.bus_id().and(sighting.target.as_ref()).and(guess.silicon);
                    device.hardware.name = device.hardware.name.take().or(sighting.name.clone());
                    // A card on the bus that has no id is known by its driver's name alone, and makers reuse
                    // names: one Tesla T10 is from 2008 and another from 2020.
                    let lacks_its_id = device.hardware.pci_class.is_some() && device.bus_id().is_none();
                    device.hardware.extrapolated |= lacks_its_id && self.machine.pci_bus.was_read();
                    device.learn_from(guess);
                }
                self.variants_of(position)
            }
            None => {
                let first = self.devices.len();
                self.devices.extend(guesses);
                (first..self.devices.len()).collect()
            }
        };
        for position in positions {
            self.taken.push(position);
            self.devices[position].presence = Presence::Seen;
            note(&mut self.devices[position]);
        }
    }

    fn find(&self, sighting: &Hardware, guesses: &[IdentifiedDevice<'a>]) -> Option<usize> {
        if sighting.kind == Some(Kind::Cpu) {
            return self.devices.iter().position(|device| device.kind == Kind::Cpu);
        }
        let at_address = |device: &IdentifiedDevice<'_>| {
            sighting.address.is_some() && device.hardware.address == sighting.address
        };
        let free = || {
            self.devices.iter().enumerate().filter(|(position, device)| {
                !self.taken.contains(position)
                    && !device.display_only
                    && agree(&device.hardware.address, &sighting.address)
                    && (device.presence != Presence::Seen || agree(&device.hardware.pci_id, &sighting.pci_id))
            })
        };
        let same = |device: &IdentifiedDevice<'_>, guess: &IdentifiedDevice<'_>| {
            device.kind == guess.kind && agree(&device.vendor, &guess.vendor)
        };
        let chip = |device: &IdentifiedDevice<'a>| device.silicon.map(|silicon| &silicon.chip.id);
        let architecture =
            |device: &IdentifiedDevice<'a>| device.silicon.map(|silicon| &silicon.architecture.id);
        let first = |alike: &dyn Fn(&IdentifiedDevice<'a>, &IdentifiedDevice<'a>) -> bool| {
            let found = free()
                .find(|(_, device)| guesses.iter().any(|guess| same(device, guess) && alike(device, guess)));
            found.map(|(position, _)| position)
        };
        (self.devices.iter().position(at_address))
            .or_else(|| first(&|device, guess| chip(guess).is_some() && chip(device) == chip(guess)))
            .or_else(|| first(&|device, guess| agree(&architecture(device), &architecture(guess))))
            // Drivers reuse names across generations, so an id on the bus outranks what a name suggests.
            .or_else(|| {
                first(&|device, guess| {
                    device.hardware.address.is_some() && device.integrated() == guess.integrated()
                })
            })
    }

    fn variants_of(&self, position: usize) -> Vec<usize> {
        let name = &self.devices[position].hardware.variant_of;
        let mut chips = Vec::new();
        let is_variant = |&other: &usize| {
            let device = &self.devices[other];
            let chip = device.silicon.map(|silicon| &silicon.chip.id);
            let is_new = !chips.contains(&chip)
                && (other == position || name.is_some() && device.hardware.variant_of == *name);
            if is_new {
                chips.push(chip);
            }
            is_new
        };
        (position..self.devices.len()).filter(is_variant).collect()
    }
}

fn has_whole_address(entry: &ListedDevice) -> bool {
    entry.extensions.iter().flatten().any(|name| name == "cl_khr_pci_bus_info")
}

fn gpu_named(name: &str) -> Hardware {
    Hardware { kind: Some(Kind::Gpu), name: Some(name.to_owned()), ..Hardware::default() }
}

fn cpu_named(name: Option<&str>) -> Hardware {
    Hardware { kind: Some(Kind::Cpu), name: name.map(str::to_owned), ..Hardware::default() }
}

fn pci_id(vendor: Option<u32>, product: Option<u16>) -> Option<DeviceId> {
    Some(DeviceId { vendor: vendor?.try_into().ok()?, product: product.filter(|&product| product != 0)? })
}
