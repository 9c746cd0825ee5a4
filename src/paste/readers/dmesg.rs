//! What the kernel's log says of devices. Its errors are signatures, which another reader finds.

use crate::db::{KernelDriver, Watch};
use crate::machine::{Fact, Hardware, PciAddress};
use crate::paste::clue::{Clues, Observation};
use crate::paste::line::Line;
use crate::paste::pattern::{group, pattern};

pub fn read(lines: &[Line], clues: &mut Clues) {
    let watch = &clues.db.watch;
    for line in lines.iter().filter(|line| line.text.contains("0000:")) {
        let device = initialized(&line.text, watch)
            .or_else(|| refused(&line.text, watch))
            .or_else(|| logged(&line.text, watch));
        device.into_iter().for_each(|device| clues.shown(line, Observation::Device(device, None)));
    }
}

fn device_of(module: &str, address: &str, watch: &Watch) -> Option<Hardware> {
    let KernelDriver { vendor, kind, .. } = watch.kernel_driver(module)?;
    let address = Some(PciAddress::parse(address)?);
    Some(Hardware { kind: Some(*kind), vendor: Some(vendor.clone()), address, ..Hardware::default() })
}

/// Only this line shows that a driver is bound to the device. The earlier ones are printed while it is still
/// trying.
fn initialized(text: &str, watch: &Watch) -> Option<Hardware> {
    let captures = pattern!(r"\[drm\] Initialized (\S+) .*for (\S+) on minor").captures(text)?;
    let driver = captures[1].trim_end_matches("-drm").trim_end_matches("_accel_driver").to_owned();
    Some(Hardware { kernel_driver: Fact::Known(driver), ..device_of(&captures[1], &captures[2], watch)? })
}

/// A driver that refuses a GPU prints the GPU's PCI id.
fn refused(text: &str, watch: &Watch) -> Option<Hardware> {
    if let Some(nvidia) = pattern!(r"NVRM: .*GPU (\S+) \(PCI ID: (10de:[0-9a-f]{4})\)").captures(text) {
        return Some(Hardware {
            pci_id: nvidia[2].parse().ok(),
            ..device_of("nvidia-drm", &nvidia[1], watch)?
        });
    }
    let intel = pattern!(r"(i915|xe) (\S+): Your graphics device ([0-9a-f]{4}) ").captures(text)?;
    Some(Hardware {
        pci_id: format!("8086:{}", &intel[3]).parse().ok(),
        ..device_of(&intel[1], &intel[2], watch)?
    })
}

/// Any other line of a driver's shows that the device is there. Virtual functions are left out.
fn logged(text: &str, watch: &Watch) -> Option<Hardware> {
    let captures =
        pattern!(r"^(?<module>\w+) (?<address>0000:\S+\.0): |BAR (?:not )?detected for device (?<small>\S+)")
            .captures(text)?;
    match group(&captures, "small") {
        Some(address) => Some(Hardware { largest_bar_mib: Some(256), ..device_of("i915", address, watch)? }),
        None => device_of(&captures["module"], &captures["address"], watch),
    }
}
