//! Finds devices by their ids, and by the names that pci.ids and drivers give to their chips.

use std::borrow::Cow;

use super::scan::{Hit, Unlisted};
use super::silicon::{Die, registered_as};
use super::variants::{Size, as_variants, identity, in_common, memory_after, merge};
use super::words::Word;
use super::{Catalog, Model, Part};
use crate::db::pci;
use crate::machine::{DeviceId, Hardware};

impl Catalog {
    /// What is certain about a device from its id: its chip, and also its size and clock if all products with
    /// that id agree on them.
    pub fn product(&self, id: DeviceId) -> Option<Hardware> {
        let (die, bare) = self.dies.with_id(id)?;
        let has_id = |device: &Hardware| device.pci_id.or(device.usb_id) == Some(id);
        let mut models: Vec<_> = self
            .models
            .iter()
            .filter(|model| model.device().is_some_and(has_id))
            .map(Cow::Borrowed)
            .collect();
        if models.is_empty() && !die.chip.integrated {
            models = self.registered_models(id, die);
        }
        let merged = merge(&models, Size::Open).unwrap_or_default();
        let name = die.chip.names.get(&id).cloned().or(merged.name);
        // One id of integrated graphics is used for more sizes and clocks than the catalog lists, so the id
        // does not determine them.
        let figures =
            if die.chip.integrated { Hardware::default() } else { Hardware { name: None, ..merged } };
        let Hardware { memory_mib, compute_units, clock_mhz, .. } = figures;
        Some(Hardware { name, memory_mib, compute_units, clock_mhz, ..bare })
    }

    /// A device for an id whose vendor is a known chip maker, but which is in neither the database nor
    /// pci.ids. That may be next year's card. If pci.ids does name the id, it is some other device, such as a
    /// network adapter.
    pub(super) fn unlisted(&self, text: &str) -> Option<Hardware> {
        let id: DeviceId = text.trim().parse().ok()?;
        let is_new = self.dies.makers().contains(&id.vendor) && pci::device_name(id).is_none();
        is_new.then(|| Hardware { pci_id: Some(id), extrapolated: true, ..Hardware::default() })
    }

    pub(super) fn registered(&self, line: &str) -> Option<Hardware> {
        let devices = registered_as(line, &self.dies);
        let products: Vec<_> = devices.iter().filter_map(|(id, _)| self.product(*id)).collect();
        let first = products.first().filter(|first| products.iter().all(|other| other.chip == first.chip))?;
        let common = products.iter().fold(first.clone(), in_common);
        Some(Hardware { name: common.name.clone().or(Some(devices[0].1.to_owned())), ..common })
    }

    /// The models that match the name which pci.ids gives to an id. Empty if that name lists several
    /// products.
    fn registered_models(&self, id: DeviceId, die: &Die) -> Vec<Cow<'_, Model>> {
        let registered = pci::device_name(id).unwrap_or_default();
        let product = registered.split_once('[').map_or("", |(_, product)| product);
        let words = self.vocabulary.words(product);
        let is_whole = |hit: &Hit<'_>| hit.words.len() == words.len();
        let Some(mut hit) = self.scan(&words, Unlisted::Ignore).pop().filter(is_whole) else {
            return Vec::new();
        };
        let gib = memory_after(&hit, &words);
        hit.models.retain(|model| {
            model.device().is_some_and(|device| device.chip.as_ref() == Some(&die.chip.id))
                && (gib.is_none() || model.memory_gib() == gib)
        });
        hit.models
    }

    /// Some code names, such as `Phoenix`, are ordinary words too. So one counts only if it stands alone,
    /// with its vendor's name or a brand, or in a name with brackets as `lspci` prints them.
    pub(super) fn by_code_name(&self, name: &str, words: &[Word], coded: &[&Die]) -> Option<Part> {
        let vendor = &coded.first()?.vendor;
        // PoCL puts the code name of a CPU's core into the name of that device.
        let names_cpu = words.iter().any(|word| ["xeon", "core", "pthread"].contains(&word.text.as_str()));
        let is_vouched = |word: &Word| word.text == *vendor || self.vocabulary.is_brand(&word.text);
        let is_meant = words.iter().any(is_vouched) || self.dies.is_code_name(words) || name.contains('[');
        if names_cpu || !is_meant {
            return None;
        }
        let named = |die: &&Die| Hardware { name: Some(die.chip.name.clone()), ..die.hardware() };
        let mut variants: Vec<_> = coded.iter().map(named).collect();
        variants.dedup_by(|a, b| identity(a) == identity(b));
        Some(as_variants(variants, name.trim()))
    }
}
