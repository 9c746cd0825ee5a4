//! Turns the models that a name could mean into a part, with one device for each chip that runtimes treat
//! differently.

use std::borrow::Cow;

use super::scan::Hit;
use super::words::{Separator, Word};
use super::{Model, Part};
use crate::machine::Hardware;

/// How far after a card's name its memory size is looked for.
const LOOK_AHEAD_WORDS: usize = 16;

/// How to treat a card whose name does not give its memory size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    /// The card is in a real machine, so no size is guessed. Only what all sizes have in common is known.
    Open,
    /// The card has not been bought yet, so the usual size is assumed, and is shown in its name.
    Usual,
}

impl Hit<'_> {
    /// None if the hit could be parts of different kinds or makers, or has a size that is not sold.
    pub fn part(&self, words: &[Word], size: Size) -> Option<Part> {
        let first = self.models.first()?;
        if first.is_cpu() {
            return self.models.iter().all(|model| model.name == first.name).then(|| first.part());
        }
        if self.models.iter().any(|model| model.is_cpu() || model.vendor() != first.vendor()) {
            return None;
        }
        let mut models = self.models.clone();
        if let Some(gib) = memory_after(self, words) {
            prefer(&mut models, |model| model.memory_gib() == Some(gib));
            let is_other_size = |model: &Cow<'_, Model>| model.memory_gib().is_some_and(|sold| sold != gib);
            if size == Size::Usual && models.iter().all(is_other_size) {
                return None;
            }
        }
        // A size later in the title may belong to something else. So it is used only if the card is sold in
        // that size.
        for (gib, _) in
            words[self.words.start..].iter().take(LOOK_AHEAD_WORDS).filter_map(|word| word.memory_gib)
        {
            prefer(&mut models, |model| model.memory_gib() == Some(gib));
        }
        let mut variants: Vec<Vec<Cow<'_, Model>>> = Vec::new();
        for model in models {
            match variants
                .iter_mut()
                .find(|kin| kin[0].device().map(identity) == model.device().map(identity))
            {
                Some(kin) => kin.push(model),
                None => variants.push(vec![model]),
            }
        }
        let asked = &variants.iter().flatten().min_by_key(|model| model.name.len())?.name;
        let is_one_name = variants.iter().flatten().all(|model| model.name.ends_with(asked));
        let typed: Vec<_> = words[self.words.clone()].iter().map(|word| word.text.to_uppercase()).collect();
        let asked = if is_one_name { asked.clone() } else { typed.join(" ") };
        Some(as_variants(variants.iter().filter_map(|kin| merge(kin, size)).collect(), &asked))
    }
}

/// The key by which the variants of a name are told apart. It is the target if there is one, because every
/// runtime treats chips with the same target alike.
pub fn identity(device: &Hardware) -> Option<&str> {
    device.target.as_deref().or(device.chip.as_deref())
}

pub fn as_variants(mut variants: Vec<Hardware>, asked: &str) -> Part {
    if variants.len() > 1 {
        variants.iter_mut().for_each(|variant| variant.variant_of = Some(asked.to_owned()));
    }
    Part::Hardware(variants)
}

/// Merges models that have the same chip, and that the name does not tell apart, into one device.
pub fn merge(models: &[Cow<'_, Model>], size: Size) -> Option<Hardware> {
    let first = models.first()?;
    if size == Size::Usual && first.has_other_sizes {
        return Some(Hardware { name: Some(first.label()), ..first.device()?.clone() });
    }
    let common = models.iter().filter_map(|model| model.device()).fold(first.device()?.clone(), in_common);
    Some(Hardware { name: Some(first.name.clone()), ..common })
}

pub fn in_common(a: Hardware, b: &Hardware) -> Hardware {
    Hardware {
        name: a.name.filter(|name| Some(name) == b.name.as_ref()),
        pci_id: a.pci_id.filter(|_| a.pci_id == b.pci_id),
        memory_mib: a.memory_mib.filter(|_| a.memory_mib == b.memory_mib),
        compute_units: a.compute_units.filter(|_| a.compute_units == b.compute_units),
        clock_mhz: a.clock_mhz.filter(|_| a.clock_mhz == b.clock_mhz),
        ..a
    }
}

/// Keeps only the wanted models, if there are any.
pub fn prefer(models: &mut Vec<Cow<'_, Model>>, wanted: impl Fn(&Model) -> bool) {
    if models.iter().any(|model| wanted(model)) {
        models.retain(|model| wanted(model));
    }
}

/// The first size within the same clause: `RTX 3060 Ventus 2X 12G`.
pub fn memory_after(hit: &Hit<'_>, words: &[Word]) -> Option<u64> {
    let clause =
        words[hit.words.end..].iter().take(LOOK_AHEAD_WORDS).take_while(|word| word.gap < Separator::Break);
    words[hit.words.clone()]
        .iter()
        .chain(clause)
        .filter_map(|word| word.memory_gib)
        .find(|(_, gap)| *gap < Separator::Break)
        .map(|(gib, _)| gib)
}
