//! The bandwidth, power and price of a card or a board, and how a device is matched to them.

use itertools::Itertools;

use super::part::{CpuPart, Figures, Model};
use super::{Catalog, Part};

/// Figures this close to each other count as the same. A card with ECC shows 6% less memory than it is sold with.
const TOLERANCE: f64 = 0.12;

impl Figures {
    /// Each list has one figure for each of `sizes`, or one for all of them, or none.
    pub(super) fn of_each_size(sizes: &[u32], lists: [&[u32]; 3]) -> Result<Vec<Self>, String> {
        if lists.iter().any(|list| list.len() > 1 && list.len() != sizes.len()) {
            return Err("gb_s, watts and usd need one figure for each size in gib, or one for all".to_owned());
        }
        let of_size = |at: usize| {
            let [gb_s, watts, usd] = lists.map(|list| list.get(at).or(list.first()).copied());
            Self { gib: sizes.get(at).copied(), gb_s, watts, usd }
        };
        Ok((0..sizes.len().max(1)).map(of_size).collect())
    }
}

impl CpuPart {
    /// A board's figures depend on its memory size, so those of the size nearest to `memory_mib` are
    /// returned.
    pub fn figures(&self, memory_mib: Option<u64>) -> Figures {
        let distance =
            |it: &&Figures| it.gib.zip(memory_mib).map(|(gib, mib)| mib.abs_diff(u64::from(gib) << 10));
        let of_board = self.board.as_ref().and_then(|board| board.figures.iter().min_by_key(distance));
        of_board.copied().unwrap_or(Figures { gb_s: self.gb_s, ..Figures::default() })
    }
}

impl Catalog {
    /// Finds the cards that this device could be, and returns the figures on which they all agree. The name
    /// and the memory size narrow the choice: the RX 7900 XT and XTX share a PCI id, for example, but differ
    /// in memory.
    pub fn card_figures(&self, chip: &str, name: Option<&str>, memory_mib: Option<u64>) -> Figures {
        let has_chip =
            |model: &&Model| model.device().is_some_and(|device| device.chip.as_deref() == Some(chip));
        let mut cards = self.models.iter().filter(has_chip).collect_vec();
        let resolved = name.and_then(|name| self.hardware(name).into_iter().next()?.name);
        let is_named =
            |card: &&Model| resolved.as_ref().is_some_and(|name| card.name == *name || card.label() == *name);
        if cards.iter().any(is_named) {
            cards.retain(is_named);
        }
        let is_close = |a: u64, b: u64| a.abs_diff(b) as f64 <= TOLERANCE * a.max(b) as f64;
        cards.retain(|card| {
            card.memory_gib().zip(memory_mib).is_none_or(|(gib, mib)| is_close(gib << 10, mib))
        });
        let agreed = |figure: fn(&Figures) -> Option<u32>| {
            let all: Vec<u32> =
                cards.iter().map(|card| figure(&card.design.figures)).collect::<Option<_>>()?;
            let (&least, &most) = all.iter().minmax().into_option()?;
            is_close(least.into(), most.into()).then_some(least)
        };
        Figures {
            gib: agreed(|it| it.gib),
            gb_s: agreed(|it| it.gb_s),
            watts: agreed(|it| it.watts),
            usd: agreed(|it| it.usd),
        }
    }

    /// The processor with the slowest memory among those that have these graphics built in.
    pub fn processor_with(&self, chip: &str) -> Option<CpuPart> {
        let designs = self.models.iter().filter(|model| model.is_cpu()).dedup_by(|a, b| a.is_like(b));
        let parts =
            designs.filter_map(|model| if let Part::Cpu(part) = model.part() { Some(*part) } else { None });
        let with_chip =
            parts.filter(|part| part.igpu.known().is_some_and(|it| it.chip.as_deref() == Some(chip)));
        with_chip.min_by_key(|part| part.gb_s)
    }
}
