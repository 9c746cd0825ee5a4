//! The table of devices, and what to call a group of them.

use crate::assess::{Certainty, LayerState, Status};
use crate::machine::Kind;
use crate::render::page::{Block, Card, Cell, Line, Table};
use crate::report::{Device, DeviceGroup, LayerCheck};
use crate::wording::words;

/// The instruction sets that decide what a CPU can run, or how fast.
const KEY_FEATURES: [&str; 8] =
    ["sse4.2", "avx", "avx2", "avx512f", "avxvnni", "avx512vnni", "avx512bf16", "amx-int8"];

impl DeviceGroup<'_> {
    /// `8 × H100`, with `gpu0-7` as its note.
    pub fn title(&self) -> Cell {
        let name = match (self.devices.as_slice(), self.verdicts.first()) {
            ([device, ..], _) => words::multiple(self.devices.len(), &device.name),
            ([], Some(verdict)) => verdict.device.clone().unwrap_or_else(|| verdict.kind.noun().into()),
            ([], None) => String::new(),
        };
        Cell::from(name).with_note(words::id_ranges(self.devices.iter().map(|device| device.id.as_str())))
    }
}

pub fn table(groups: &[DeviceGroup<'_>]) -> Option<Block> {
    let row = |group: &DeviceGroup<'_>| {
        let Cell { text: name, note: ids, .. } = group.title();
        Some(vec![ids.into(), name.into(), description(group.devices.first()?).into()])
    };
    Table::block(["Id", "Name", "Description"], groups.iter().filter_map(row).collect())
}

/// A card for each group, with the layers beneath the runtime that gets furthest, as the window draws them.
pub fn cards(groups: &[DeviceGroup<'_>], with_layers: bool) -> Vec<Block> {
    let card = |group: &DeviceGroup<'_>| {
        let layers = group.best().into_iter().flat_map(|best| &best.layers).filter(|_| with_layers);
        let card =
            Card::new(group.title()).field("About", [Line::text(description(group.devices.first()?))]).chain(
                "Layers",
                layers.filter_map(|check| super::detail::layer(check).or_else(|| assumed(check))),
            );
        Some(Block::Card(card))
    };
    groups.iter().filter_map(card).collect()
}

/// Without these, the chain of a device whose driver was never tried would look as if all of it had been seen.
fn assumed(check: &LayerCheck) -> Option<Line> {
    let cell =
        Cell::status(Status::Works, check.layer.to_string()).with_certainty(Some(Certainty::Estimated));
    (check.state == LayerState::Assumed).then(|| Line::text(cell.with_note("assumed, not seen")))
}

/// The ids of the features that are worth a glance.
pub fn key_features(device: &Device) -> Vec<&str> {
    let features: Vec<_> = device.features.iter().map(String::as_str).collect();
    match *device.kind {
        Kind::Cpu => KEY_FEATURES.into_iter().filter(|key| features.contains(key)).collect(),
        _ => features,
    }
}

fn description(device: &Device) -> String {
    let features = key_features(device);
    let parts = [
        device.generation.clone().or_else(|| device.architecture.clone()),
        device.target.as_ref().map(ToString::to_string),
        (device.integrated == Some(true) && device.kind == Kind::Gpu).then(|| "integrated".into()),
        device.memory_mib.map(words::mebibytes),
        (!features.is_empty()).then(|| words::list(features.iter().map(|id| words::feature(id)))),
        device.variant_of.as_ref().map(|name| format!("one of the chips sold as {name}")),
        device.extrapolated.then(|| "not in the database".into()),
    ];
    words::list(parts.into_iter().flatten())
}
