//! Whether a database entry's conditions pick a device.

use std::ops::Deref;

use super::context::Context;
use super::device::DeviceKey;
use super::inventory::{IdentifiedDevice, jetpack};
use crate::db::{Range, Runtime, Selector};
use crate::machine::{Kind, agree};
use crate::parts::Market;

/// Ordered so that the fit of several conditions is the least of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// The answer depends on something that is not known about the device.
    Maybe,
    Yes,
}

impl From<Option<bool>> for Fit {
    fn from(answer: Option<bool>) -> Self {
        answer.map_or(Self::Maybe, |fits| if fits { Self::Yes } else { Self::No })
    }
}

pub fn fit(cx: &Context<'_>, selector: &Selector, device: &IdentifiedDevice<'_>) -> Fit {
    let vendor = device.vendor.as_deref();
    // A shortcut for speed: most entries are for another kind or make of device, and the conditions below
    // have to search the database.
    if selector.kind.is_some_and(|kind| kind != device.kind) || !agree(&selector.vendor, &device.vendor) {
        return Fit::No;
    }
    let architecture = device.silicon.map(|silicon| silicon.architecture);
    let compared_with = |bound: &String| {
        let (ours, bound) = (architecture?, cx.db.architecture(bound)?);
        let is_kin = (&ours.vendor, ours.kind) == (&bound.vendor, bound.kind);
        Some(is_kin.then(|| cx.db.age_rank(&ours.id).cmp(&cx.db.age_rank(&bound.id))))
    };
    let id = device.bus_id();
    let conditions = [
        selector.vendor.as_deref().map(|wanted| vendor.map(|vendor| vendor == wanted)),
        among(&selector.except_vendors, vendor).map(|found| found.map(|found| !found)),
        selector
            .oldest
            .as_ref()
            .map(|bound| compared_with(bound).map(|age| age.is_some_and(|age| age.is_ge()))),
        selector
            .newest
            .as_ref()
            .map(|bound| compared_with(bound).map(|age| age.is_some_and(|age| age.is_le()))),
        among(&selector.architectures, architecture.map(|architecture| architecture.id.as_str())),
        among(&selector.chips, device.silicon.map(|silicon| silicon.chip.id.as_str())),
        // A chip that is known and has no target is a definite mismatch for any list of targets.
        among(&selector.targets, device.target().map(Deref::deref).or(architecture.map(|_| ""))),
        // Lists of ids hold exceptions to a family's rule. A chip that is known only by name is taken not to
        // be an exception.
        (!selector.ids.is_empty())
            .then(|| id.map(|id| selector.ids.contains(&id)).or(architecture.map(|_| false))),
        id.map(|id| Some(!selector.except_ids.contains(&id))),
        selector.integrated.map(|wanted| device.integrated().map(|integrated| integrated == wanted)),
        selector.server_card.map(|wanted| Some(is_server_card(cx, device) == wanted)),
        selector.wsl.map(|wanted| Some(cx.machine.system.wsl2 == wanted)),
        among(&selector.hosts, Some(cx.host())),
        selector.jetpack.as_ref().map(|releases| has_jetpack_in(cx, releases, device)),
        // If the CPU's instruction sets were not seen, the entry does not fit, and one that needs less is
        // used.
        Some(Some(
            selector
                .cpu_features
                .iter()
                .all(|wanted| cx.cpu_features().is_some_and(|has| has.contains(wanted))),
        )),
    ];
    let least = conditions.into_iter().flatten().map(Fit::from).min().unwrap_or(Fit::Yes);
    if least == Fit::Maybe && is_for_others(cx, selector, device) { Fit::No } else { least }
}

/// Whether a runtime is judged even though nobody asked for it. HailoRT, for example, is judged only if it is
/// installed or the machine has a Hailo device.
pub fn is_shown(cx: &Context<'_>, runtime: &Runtime) -> bool {
    let is_here = |devices: &Selector| cx.devices.iter().any(|device| fit(cx, devices, device) == Fit::Yes);
    runtime.shown_for.as_ref().is_none_or(|list| list.iter().any(is_here))
        || cx.machine.software.runtime(&runtime.id).is_some()
}

fn has_jetpack_in(cx: &Context<'_>, releases: &Range, device: &IdentifiedDevice<'_>) -> Option<bool> {
    // An NVIDIA GPU of unknown model could belong to a Jetson, but only if the CPU is an Arm one.
    if jetpack::offered_for(device, cx.db).next().is_none() {
        return (device.silicon.is_some() || cx.host() != "aarch64").then_some(false);
    }
    jetpack::of(device, cx.machine, cx.db).map(|jetpack| releases.contains(&jetpack.version))
}

fn is_server_card(cx: &Context<'_>, device: &IdentifiedDevice<'_>) -> bool {
    let Ok(catalog) = cx.db.catalog() else { return false };
    let by_id = || catalog.product(device.bus_id()?)?.name;
    device
        .hardware
        .name
        .clone()
        .or_else(by_id)
        .is_some_and(|name| catalog.market_of(&name) == Some(Market::Server))
}

/// None for an empty list, which is no condition; else whether `value` is in it, if that is known.
fn among(list: &[impl Deref<Target = str>], value: Option<&str>) -> Option<Option<bool>> {
    (!list.is_empty()).then(|| value.map(|value| list.iter().any(|item| **item == *value)))
}

/// Whether the selector names only architectures, chips or targets of another maker or kind of device. The
/// maker and kind are often known when the chip is not: an AMD card of unknown model cannot be a Pascal.
fn is_for_others(cx: &Context<'_>, selector: &Selector, device: &IdentifiedDevice<'_>) -> bool {
    // A CPU has no architecture, chip or target in the database; an entry for CPUs says so.
    if device.kind == Kind::Cpu {
        return selector.kind.is_none();
    }
    let by_id = selector.architectures.iter().chain(&selector.oldest).chain(&selector.newest);
    let by_chip = selector.chips.iter().filter_map(|chip| cx.db.chip(chip));
    let by_target = selector.targets.iter().filter_map(|target| cx.db.chip_by_target(target));
    let mut named = (by_id.filter_map(|id| cx.db.architecture(id)))
        .chain(by_chip.chain(by_target).map(|silicon| silicon.architecture))
        .peekable();
    named.peek().is_some()
        && named.all(|family| {
            family.kind != device.kind || device.vendor.as_ref().is_some_and(|v| *v != family.vendor)
        })
}

impl Context<'_> {
    /// Whether the selector is known to pick this device. A CPU that was not seen is one of no particular
    /// make.
    pub fn selects(&self, selector: &Selector, key: DeviceKey) -> bool {
        let device =
            self.devices.iter().find(|device| device.key == Some(key)).or_else(|| self.stand_in(key.kind));
        device.is_some_and(|device| fit(self, selector, device) == Fit::Yes)
    }
}
