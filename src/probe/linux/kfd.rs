//! AMD's compute interface in the kernel (KFD), which lists the GPUs that it has accepted, with their targets.

use super::Root;
use crate::machine::{Hardware, PciAddress};

const NODES: &str = "/sys/class/kfd/kfd/topology/nodes";
const MODULE: &str = "amdgpu";

pub fn observe(root: &Root, hardware: &mut [Hardware]) {
    let names = root.names(NODES).unwrap_or_default();
    let nodes: Vec<_> = names.iter().map(|name| root.text(&format!("{NODES}/{name}/properties"))).collect();
    let addresses: Vec<_> = nodes.iter().map(|properties| address(properties.as_deref()?)).collect();
    // A container may not read the entry of a GPU that it was not given. So a GPU counts as missing only if
    // every entry could be read.
    let is_whole = !nodes.is_empty() && addresses.iter().all(Option::is_some);
    for gpu in hardware {
        let Some(at) = gpu.address else { continue };
        if let Some(position) = addresses.iter().position(|&listed| listed == Some(at)) {
            describe(gpu, nodes[position].as_deref().unwrap_or_default());
        }
        // Kernels before 5.8 give no domain, and a card's partitions have function numbers of their own.
        let is_listed =
            addresses.iter().flatten().any(|listed| (listed.bus, listed.device) == (at.bus, at.device));
        gpu.missing_from_kfd =
            is_whole && !is_listed && gpu.kernel_driver.known().is_some_and(|it| it == MODULE);
    }
}

fn number(properties: &str, key: &str) -> Option<u32> {
    properties.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' ')?.parse().ok())
}

fn address(properties: &str) -> Option<PciAddress> {
    let (location, domain) = (number(properties, "location_id")?, number(properties, "domain").unwrap_or(0));
    Some(PciAddress { domain, bus: location >> 8, device: location >> 3 & 0x1f, function: location & 7 })
}

fn describe(gpu: &mut Hardware, properties: &str) {
    let get = |key| number(properties, key);
    let Some(version @ 1..) = get("gfx_target_version") else { return };
    // The number has two decimal digits each for the minor version and the stepping, and the name has them in
    // hex: 90010 is gfx90a.
    gpu.target = Some(format!("gfx{}{:x}{:x}", version / 10_000, version / 100 % 100, version % 100).into());
    gpu.compute_units =
        get("simd_count").zip(get("simd_per_cu")).and_then(|(all, each)| all.checked_div(each));
    gpu.clock_mhz = get("max_engine_clk_fcompute").filter(|mhz| *mhz > 0);
}
