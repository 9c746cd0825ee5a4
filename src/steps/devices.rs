//! Which devices are shown as one, and in what order.

use std::cmp::Reverse;

use itertools::Itertools;

use super::grouping::grouped;
use super::outline::{DeviceOutline, VerdictOutline};
use crate::assess::Status;
use crate::machine::Kind;

/// Devices of one model that got the same verdicts, or a kind of device that the machine lacks.
pub struct DeviceGroup {
    /// Empty for a kind that is missing.
    pub devices: Vec<usize>,
    /// The verdicts of the first device, which stands for the rest.
    pub verdicts: Vec<usize>,
}

/// What needs a fix comes first. The CPU follows the devices that can be used, because few people came to
/// ask about it, and devices that nothing can use come last.
pub fn device_groups(devices: &[DeviceOutline<'_>], verdicts: &[VerdictOutline<'_>]) -> Vec<DeviceGroup> {
    let mut by_device = (0..verdicts.len()).into_group_map_by(|&at| verdicts[at].device);
    let mut verdicts_of = |device| by_device.remove(&device).unwrap_or_default();
    let answer = |&at: &usize| {
        let verdict = &verdicts[at];
        (
            verdict.application,
            verdict.runtime,
            verdict.build,
            verdict.qualifier.as_shown(verdict.status),
            &verdict.causes,
        )
    };
    let judged = (0..devices.len()).map(|device| (device, verdicts_of(Some(device))));
    let alike = grouped(judged, |(device, own)| (&devices[*device], own.iter().map(answer).collect_vec()));
    let present = alike.into_iter().map(|alike| DeviceGroup {
        devices: alike.iter().map(|&(device, _)| device).collect(),
        verdicts: alike.into_iter().next().map(|(_, verdicts)| verdicts).unwrap_or_default(),
    });
    let missing = grouped(verdicts_of(None), |&at| verdicts[at].kind);
    let missing = missing.into_iter().map(|verdicts| DeviceGroup { devices: Vec::new(), verdicts });

    let importance = |group: &DeviceGroup| {
        let statuses = || group.verdicts.iter().map(|&at| verdicts[at].status);
        let best = statuses().min();
        let is_cpu = group.devices.iter().any(|&at| devices[at].kind == Kind::Cpu);
        let working = statuses().filter(|&status| status == Status::Works).count();
        let is_of_no_use = (best.is_none(), best >= Some(Status::Unsupported));
        (is_of_no_use, is_cpu, best != Some(Status::Fixable), best, Reverse(working))
    };
    present.chain(missing).sorted_by_cached_key(importance).collect()
}
