//! dxdiag's report, and the lists that PowerShell prints of video controllers and other devices.

use super::device::{gpu, vendor_in};
use crate::decode;
use crate::machine::{Cpu, DeviceId, Fact, Hardware, Kind, Os, System};
use crate::paste::certainty::Certainty;
use crate::paste::clue::{Clues, Observation};
use crate::paste::line::Line;
use crate::paste::pattern::pattern;

/// The most lines between a card's name and its driver's version. A monitor's details come in between.
const MAX_CARD_LINES: usize = 70;

pub fn read(lines: &[Line], clues: &mut Clues) {
    for (place, line) in lines.iter().enumerate() {
        let below = &lines[place + 1..];
        if let Some(name) = line.text.strip_prefix("Card name: ") {
            let card =
                below.iter().take(MAX_CARD_LINES).take_while(|line| !line.text.starts_with("Card name: "));
            add(line, name, Kind::Gpu, card.collect(), clues);
        } else if let Some(name) = line.text.strip_prefix("Name : ") {
            let is_field = |line: &&Line| line.text.contains(" :") && !line.text.starts_with("Name : ");
            let record: Vec<_> = below.iter().take(6).take_while(is_field).collect();
            let kind = if pattern!(r"AI Boost|\b[NI]PU\b").is_match(name) { Kind::Npu } else { Kind::Gpu };
            if record.iter().any(|line| line.text.starts_with("NumberOfCores")) {
                clues.shown(line, Observation::Cpu(Cpu { name: Some(name.to_owned()), ..Cpu::default() }));
            } else if record.iter().any(|line| line.text.starts_with("PNPDeviceID")) {
                add(line, name, kind, record, clues);
            }
        } else if let Some(cpu) = line
            .text
            .strip_prefix("Processor: ")
            .and_then(|rest| pattern!(r"^(.+) \(\d+ CPUs\)").captures(rest))
        {
            clues.shown(line, Observation::Cpu(Cpu { name: Some(cpu[1].to_owned()), ..Cpu::default() }));
        } else if line.text.starts_with("Description: ") || line.text.starts_with("Device ID: PCI\\") {
            // dxdiag's lists of sound and system devices name the GPU's maker and the CPU's family, which
            // must not be read as further parts.
            line.claim();
        }
    }
}

fn add(line: &Line, name: &str, kind: Kind, details: Vec<&Line>, clues: &mut Clues) {
    line.claim();
    let field = |keys: &[&str]| {
        details.iter().find_map(|line| {
            keys.iter().find_map(|key| decode::field(&line.text, key)).inspect(|_| line.claim())
        })
    };
    field(&["Chip type"]);
    let key = field(&["Device Key", "PNPDeviceID"]);
    // Virtual and remote displays are no GPUs, and a USB device is read by its id.
    if key.is_some_and(|key| pattern!(r"(?i)^(?:Enum\\)?(?:ROOT|SWD|USB|VMBUS)\\").is_match(key)) {
        return;
    }
    let key = key.and_then(|key| pattern!(r"VEN_(\w{4})&DEV_(\w{4})").captures(key));
    let pci_id = key.and_then(|key| format!("{}:{}", &key[1], &key[2]).parse::<DeviceId>().ok());
    let by_id = pci_id.and_then(|id| clues.db.vendor_numbered(id.vendor)).map(|vendor| vendor.id.as_str());
    let Some(vendor) = by_id.or(vendor_in(name, &clues.db.watch)) else { return };
    // If a card has no driver, Windows uses its Microsoft Basic one, whose name and version then appear in
    // place of the card's.
    let problem =
        field(&["Device Problem Code", "ConfigManagerErrorCode"]).and_then(|code| code.parse().ok());
    let has_driver = !name.contains("Microsoft Basic") && problem != Some(Hardware::NO_DRIVER_CODE);
    let version = field(&["Driver Version", "DriverVersion"]).filter(|_| has_driver);
    // An NPU without its driver is called "PCI Device".
    let kind =
        pci_id.and_then(|id| clues.db.chip_by_pci_id(id, false)).map_or(kind, |it| it.architecture.kind);
    let mut device = Hardware {
        kind: Some(kind),
        pci_id,
        driver_version: version.and_then(|version| version.split(' ').next()).map(str::to_owned),
        problem_code: problem.filter(|code| *code != 0),
        ..gpu(vendor, has_driver.then_some(name))
    };
    if !has_driver {
        device.kernel_driver = Fact::Absent;
    }
    clues.shown(line, Observation::Device(device, None));
    clues.add(
        line,
        Certainty::Stated,
        Observation::System(System { os: Some(Os::Windows), ..System::default() }),
    );
}
