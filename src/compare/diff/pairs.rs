//! Matches the devices, verdicts and figures of one report with those of another. Device ids are no use for
//! that, because `gpu1` becomes `gpu0` when the first card is taken out.

use crate::bench::Measurement;
use crate::report::{Device, Report, Verdict};

/// The earlier and the later; either may have no counterpart.
pub type Pair<'a, T> = (Option<&'a T>, Option<&'a T>);

type Likeness<'a, T> = &'a dyn Fn(&T, &T) -> bool;

/// `tests` are tried in order, so put the strictest first. Each one sees only the items that are still
/// unpaired.
pub fn pair_up<'a, T>(
    before: Vec<&'a T>,
    mut after: Vec<&'a T>,
    tests: &[Likeness<'_, T>],
) -> Vec<Pair<'a, T>> {
    let mut pairs: Vec<Pair<'a, T>> = before.into_iter().map(|old| (Some(old), None)).collect();
    for is_like in tests {
        for (old, new) in pairs.iter_mut().filter(|(_, new)| new.is_none()) {
            let found = after.iter().position(|new| old.is_some_and(|old| is_like(old, new)));
            *new = found.map(|position| after.remove(position));
        }
    }
    pairs.extend(after.into_iter().map(|new| (None, Some(new))));
    pairs
}

/// The last pair is `(None, None)`. It is used to compare the verdicts on kinds of device that neither
/// machine has, such as "there is no NPU".
pub fn devices<'a>(before: &'a Report, after: &'a Report) -> Vec<Pair<'a, Device>> {
    let same_model =
        |a: &Device, b: &Device| a.name == b.name || a.pci_id.is_some_and(|id| b.pci_id == Some(id));
    let same_card = |a: &Device, b: &Device| same_model(a, b) && a.address == b.address;
    let same_role = |a: &Device, b: &Device| a.kind == b.kind && a.integrated == b.integrated;
    let all = |report: &'a Report| report.assessment.devices.iter().collect();
    let mut pairs = pair_up(all(before), all(after), &[&same_card, &same_model, &same_role]);
    pairs.push((None, None));
    pairs
}

/// Without a device, the verdicts on the kinds that the machine lacks.
pub fn verdicts<'a>(report: &'a Report, device: Option<&Device>) -> Vec<&'a Verdict> {
    let id = device.map(|device| &device.id);
    report.assessment.verdicts.iter().filter(|verdict| verdict.device.as_ref() == id).collect()
}

pub fn figures<'a>(report: &'a Report, device: Option<&Device>) -> Vec<&'a Measurement> {
    report.benchmarks.iter().filter(|row| device.is_some_and(|device| device.id == row.device)).collect()
}
