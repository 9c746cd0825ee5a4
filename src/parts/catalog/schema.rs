//! The tables of a file in `compat-db/catalog/`.
//!
//! In a name, braces hold the model, or several with commas between them: `Core i7-{8700,8700K}`.
//! Without braces the model starts at the first word that has a digit.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::part::Market;
use super::words::Vocabulary;
use crate::machine::{DeviceId, Os};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tables {
    pub vocabulary: Option<Vocabulary>,
    /// What drivers call a chip, beside its own name.
    pub code_names: BTreeMap<String, Vec<String>>,
    pub instruction_set: Vec<InstructionSet>,
    pub family: Vec<Family>,
    pub cards: Vec<Cards>,
    pub boards: Vec<Boards>,
    pub not_covered: Vec<NotCovered>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InstructionSet {
    pub id: String,
    /// A set declared earlier, all of whose features this one has too.
    pub extends: Option<String>,
    pub features: Vec<String>,
    /// The x86-64 level; none for a 32-bit processor.
    pub level: Option<u8>,
    pub sources: Vec<String>,
}

/// Processors that share a code name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub id: String,
    pub name: String,
    pub vendor: String,
    pub instruction_set: String,
    pub year: u32,
    /// The memory bandwidth of one socket in GB/s, with every channel filled at the fastest official speed.
    pub gb_s: Option<u32>,
    /// For processors whose memory is always soldered in, the most GiB that they are sold with.
    pub most_gib: Option<u32>,
    pub sources: Vec<String>,
    pub group: Vec<Group>,
}

/// Processors of one family with the same instruction sets, graphics and NPU.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub market: Market,
    /// These three replace the family's.
    pub year: Option<u32>,
    pub gb_s: Option<u32>,
    pub instruction_set: Option<String>,
    /// Left out if the processor has none.
    pub graphics: Option<Graphics>,
    /// A chip id; left out if the processor has none.
    pub npu: Option<String>,
    /// Patterns for model numbers that are not listed but belong to this group. `#` is any digit: `8###`.
    #[serde(default)]
    pub decodes: Vec<String>,
    pub models: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Graphics {
    pub name: String,
    /// Left out for graphics that are older than any chip in the database.
    pub chip: Option<String>,
    pub pci_id: Option<DeviceId>,
    /// Intel's execution units, or AMD's compute units.
    pub units: Option<u32>,
    /// The highest clock, if the whole group has the same.
    pub mhz: Option<u32>,
}

/// Devices that are built on one chip.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cards {
    /// The chip's id.
    pub chip: String,
    pub market: Market,
    /// Words that shops put before these names although their maker does not: `Tesla` before `A100`.
    #[serde(default)]
    pub tolerated: String,
    #[serde(default)]
    pub decodes: Vec<String>,
    pub sources: Vec<String>,
    pub models: Vec<Card>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Card {
    pub name: String,
    /// Other names. If several cards share one, it stands for all of them.
    #[serde(default)]
    pub aka: Vec<String>,
    /// Replaces the chip's.
    pub year: Option<u32>,
    /// The memory sizes in which it is sold, the usual one first.
    #[serde(default)]
    pub gib: Vec<u32>,
    pub units: Option<u32>,
    /// The maker's boost clock.
    pub mhz: Option<u32>,
    /// Its PCI or USB id, if it has only one.
    pub device_id: Option<DeviceId>,
    /// Memory bandwidth in GB/s. This and the next two have one figure for each size in `gib`, or one for all.
    #[serde(default)]
    pub gb_s: Vec<u32>,
    /// The reference card's power.
    #[serde(default)]
    pub watts: Vec<u32>,
    /// The price at launch, in US dollars.
    #[serde(default)]
    pub usd: Vec<u32>,
}

/// A family of boards, each of which is a whole machine.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Boards {
    /// `Apple silicon`.
    pub name: String,
    pub vendor: String,
    pub market: Market,
    /// The operating systems that they run, the usual one first.
    pub systems: Vec<Os>,
    /// The CPU's architecture.
    pub host: String,
    #[serde(default)]
    pub takes_graphics_cards: bool,
    /// In a title or a sentence, one of these words must stand near the model. Digits end a word.
    pub words: Vec<String>,
    pub sources: Vec<String>,
    pub model: Vec<BoardModel>,
    /// Beside one of these words the same name means something else, as `M4` does beside `iPad`.
    #[serde(default)]
    pub except_words: Vec<String>,
    /// The same for a word that follows it directly, as in `M2 SSD`.
    #[serde(default)]
    pub except_before: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoardModel {
    /// The full name. It must contain one of the names in `called` and one of the family's `words`.
    pub name: String,
    /// The words that tell it apart from the rest of its family, in each spelling: `M4 Pro`.
    pub called: Vec<String>,
    pub year: u32,
    pub cores: Option<u32>,
    /// The CPU's instruction sets; left out if they are not known.
    pub features: Option<Vec<String>>,
    pub graphics: Option<Graphics>,
    /// A chip id.
    pub npu: Option<String>,
    /// It has no connector for PCIe, so it takes only accelerators that plug into USB.
    #[serde(default)]
    pub usb_only: bool,
    /// The PCI ids of GPUs that come only on this board.
    #[serde(default)]
    pub gpu_ids: Vec<DeviceId>,
    /// The sizes of memory that it is sold with, the usual one first.
    #[serde(default)]
    pub gib: Vec<u32>,
    /// These three are as for a card.
    #[serde(default)]
    pub gb_s: Vec<u32>,
    #[serde(default)]
    pub watts: Vec<u32>,
    #[serde(default)]
    pub usd: Vec<u32>,
}

/// A kind of part that people name and the catalog leaves out.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NotCovered {
    /// Written to follow the word "is": `a storage drive`.
    pub what: String,
    /// A clause that says what to type instead, if a more complete name would be found in the catalog.
    pub advice: Option<String>,
    /// A name that contains any of these is of this kind.
    pub words: Vec<String>,
}
