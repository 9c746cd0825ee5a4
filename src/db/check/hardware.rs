//! Checks vendors, architectures and chips.

use super::Checker;
use crate::db::Chip;

impl Checker<'_> {
    pub(super) fn hardware(&mut self) {
        let db = self.db;
        self.each(
            "vendor",
            &db.vendors,
            |vendor| &vendor.id,
            |checker, vendor| checker.cites(&vendor.sources),
        );
        self.each(
            "architecture",
            &db.architectures,
            |architecture| &architecture.id,
            |checker, architecture| {
                checker.cites(&architecture.sources);
                checker.declared("vendor", [&architecture.vendor], |id| db.vendor(id).is_some());
                checker.among("feature", &architecture.features, &db.vocabulary.device_features);
                checker.among(
                    "benchmark test",
                    architecture.ops_per_clock.keys(),
                    &db.vocabulary.benchmark_tests,
                );
            },
        );
        self.each("chip", &db.chips, |chip| &chip.id, Self::chip);
    }

    fn chip(&mut self, chip: &Chip) {
        let db = self.db;
        self.cites(&chip.sources);
        self.declared("architecture", [&chip.architecture], |id| db.architecture(id).is_some());
        self.among("feature", chip.features.iter().flatten(), &db.vocabulary.device_features);
        let tests = chip.ops_per_clock.iter().flat_map(|rates| rates.keys());
        self.among("benchmark test", tests, &db.vocabulary.benchmark_tests);
        for (first, last) in &chip.pci_ranges {
            self.require(
                first.vendor == last.vendor && first <= last,
                format!("{first} to {last} is not a valid range"),
            );
        }
        for other in db.chips.iter().take_while(|other| other.id != chip.id) {
            shared_ids(chip, other)
                .for_each(|ids| self.complain(format!("{ids} overlaps chip {:?}", other.id)));
        }
    }
}

/// The ids that both chips claim. An exact id inside the other chip's range is allowed, because the exact id
/// wins.
fn shared_ids<'c>(chip: &'c Chip, other: &'c Chip) -> impl Iterator<Item = String> {
    let pci = chip.pci_ids.iter().filter(|id| other.pci_ids.contains(id));
    let usb = chip.usb_ids.iter().filter(|id| other.usb_ids.contains(id));
    let ranges = chip
        .pci_ranges
        .iter()
        .filter(|(first, last)| other.pci_ranges.iter().any(|(a, b)| first <= b && a <= last));
    pci.chain(usb).map(ToString::to_string).chain(ranges.map(|(first, last)| format!("{first} to {last}")))
}
