//! What the catalog knows about a part.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::words::squash;
use crate::machine::{Cpu, DeviceId, Fact, Hardware, Kind, Os};

/// A processor, with the devices that are built into it.
#[derive(Clone, Debug, PartialEq)]
pub struct CpuPart {
    pub cpu: Cpu,
    pub igpu: Fact<Hardware>,
    pub npu: Fact<Hardware>,
    /// When its series was introduced.
    pub year: u32,
    /// The code name: `Coffee Lake`.
    pub family: String,
    /// Its highest memory bandwidth, in GB/s. For a board, the bandwidth is in `Board::figures` instead.
    pub gb_s: Option<u32>,
    /// Set if its memory is always soldered in: the most that it is sold with.
    pub most_gib: Option<u32>,
    /// Set if it is a whole machine.
    pub board: Option<Arc<Board>>,
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Cpu(Box<CpuPart>),
    /// One device, or one for each chip that is sold under the name.
    Hardware(Vec<Hardware>),
    /// The machine's own memory.
    Memory {
        gib: u32,
    },
}

impl Part {
    pub fn cpu(&self) -> Option<&CpuPart> {
        if let Self::Cpu(part) = self { Some(part) } else { None }
    }

    pub fn board(&self) -> Option<&Board> {
        self.cpu()?.board.as_deref()
    }

    pub fn is_graphics_card(&self) -> bool {
        self.variants().iter().any(|device| device.kind == Some(Kind::Gpu))
    }

    /// Empty for a processor.
    pub fn variants(&self) -> &[Hardware] {
        if let Self::Hardware(variants) = self { variants } else { &[] }
    }
}

/// The form in which a part is sold, the easiest to order first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Market {
    Desktop,
    Workstation,
    /// Laptops and mini PCs.
    Mobile,
    Server,
    Embedded,
    /// Only as a part of a processor.
    Integrated,
}

/// One entry of the catalog.
#[derive(Clone, Debug)]
pub struct Model {
    /// Without the vendor or a memory size: `GeForce RTX 3060`.
    pub name: String,
    pub(super) key: String,
    pub(super) design: Arc<Design>,
    /// The same name is also sold with another amount of memory.
    pub(super) has_other_sizes: bool,
    /// Made on the first search, so that a scan does not pay for it.
    search_text: OnceLock<String>,
}

/// What models share when they differ only in ways that no runtime notices.
#[derive(Debug)]
pub(super) struct Design {
    pub vendor: String,
    pub market: Market,
    pub year: Option<u32>,
    pub body: Body,
    /// Empty unless it is a card.
    pub figures: Figures,
}

/// The memory, bandwidth, power and price of a card or a board, for one memory size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub gib: Option<u32>,
    /// Memory bandwidth.
    pub gb_s: Option<u32>,
    pub watts: Option<u32>,
    /// The price at launch.
    pub usd: Option<u32>,
}

#[derive(Debug)]
pub(super) enum Body {
    Cpu(Box<CpuPart>),
    Device(Box<Hardware>),
}

impl Model {
    pub(super) fn new(name: String, key: String, design: Arc<Design>) -> Self {
        Self { name, key, design, has_other_sizes: false, search_text: OnceLock::new() }
    }

    pub fn vendor(&self) -> &str {
        &self.design.vendor
    }

    pub fn market(&self) -> Market {
        self.design.market
    }

    pub fn year(&self) -> Option<u32> {
        self.design.year
    }

    /// The name, with the memory size where it is needed to tell models apart.
    pub fn label(&self) -> String {
        match self.memory_gib().filter(|_| self.has_other_sizes) {
            Some(gib) => format!("{} {gib} GB", self.name),
            None => self.name.clone(),
        }
    }

    /// The letters and digits of the label, in lower case.
    pub fn search_text(&self) -> &str {
        self.search_text.get_or_init(|| squash(&self.label()))
    }

    /// Whether every runtime treats the two alike.
    pub fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.design, &other.design)
    }

    pub fn part(&self) -> Part {
        match &self.design.body {
            Body::Cpu(kin) => {
                let mut part = kin.clone();
                part.cpu.name = Some(self.name.clone());
                Part::Cpu(part)
            }
            Body::Device(kin) => Part::Hardware(vec![Hardware { name: Some(self.label()), ..*kin.clone() }]),
        }
    }

    pub fn device(&self) -> Option<&Hardware> {
        match &self.design.body {
            Body::Cpu(_) => None,
            Body::Device(hardware) => Some(hardware),
        }
    }

    pub fn board(&self) -> Option<&Board> {
        if let Body::Cpu(part) = &self.design.body { part.board.as_deref() } else { None }
    }

    /// A processor's code name.
    pub(super) fn family(&self) -> Option<&str> {
        if let Body::Cpu(part) = &self.design.body { Some(&part.family) } else { None }
    }

    pub(super) fn is_cpu(&self) -> bool {
        self.device().is_none()
    }

    pub(super) fn memory_gib(&self) -> Option<u64> {
        Some(self.device()?.memory_mib? / 1024)
    }

    /// Makes an entry for a model that is not listed, by copying this one. Ids, sizes, clocks and other
    /// figures are left out, because they may differ.
    pub(super) fn extrapolate(&self, name: String, key: String) -> Self {
        let vague = |hardware: &Hardware| Hardware {
            extrapolated: true,
            pci_id: None,
            memory_mib: None,
            compute_units: None,
            clock_mhz: None,
            ..hardware.clone()
        };
        let body = match &self.design.body {
            Body::Device(hardware) => Body::Device(Box::new(Hardware { chip: None, ..vague(hardware) })),
            Body::Cpu(kin) => {
                let mut part = kin.clone();
                part.cpu.extrapolated = true;
                for built_in in [&mut part.igpu, &mut part.npu] {
                    if let Fact::Known(hardware) = built_in {
                        *hardware = vague(hardware);
                    }
                }
                Body::Cpu(part)
            }
        };
        let (vendor, market) = (self.vendor().to_owned(), self.market());
        let design = Arc::new(Design { vendor, market, year: None, body, figures: Figures::default() });
        Self::new(name, key, design)
    }
}

/// What a board has that a processor in a socket does not.
#[derive(Debug, PartialEq)]
pub struct Board {
    /// The operating systems that it runs, the usual one first.
    pub systems: Vec<Os>,
    /// The sizes of memory that it is sold with, the usual one first. Empty if that is up to the buyer.
    pub memory_gib: Vec<u32>,
    /// One for each of those sizes, and at least one.
    pub figures: Vec<Figures>,
    pub takes_graphics_cards: bool,
    pub usb_only: bool,
    /// The PCI ids of GPUs that come only on this board.
    pub gpu_ids: Vec<DeviceId>,
}
