//! nvidia-smi's table, `-L`, `-q` and CSV, and `/proc/driver/nvidia/version`.

use super::device::{cuda_target, gpu};
use crate::decode;
use crate::machine::{Hardware, ListedDevice, PciAddress, Platform};
use crate::paste::clue::{Clues, Observation};
use crate::paste::line::{Line, labelled};
use crate::paste::pattern::{group, pattern};

pub fn read(lines: &[Line], clues: &mut Clues) {
    let mut columns = Vec::new();
    for (position, (label, line)) in labelled(lines).enumerate() {
        let text = &*line.text;
        if text.starts_with("NVIDIA-SMI ") {
            header(line, clues);
        } else if let Some(module) = decode::nvidia_module(text) {
            clues.shown(line, Observation::NvidiaModule(module));
        } else if let Some((number, device)) = table_row(label, text) {
            add(
                line,
                ListedDevice { memory_mib: memory_below(&lines[position + 1..]), ..device },
                number,
                clues,
            );
        } else if let Some((number, device)) = listed(text) {
            add(line, device, number, clues);
        } else if is_furniture(text) {
            line.claim();
        } else if text.contains(", ") && text.split(", ").any(|column| column == "name") {
            columns = text.split(", ").collect();
        } else if !columns.is_empty() && !csv_row(&columns, line, clues) {
            columns.clear();
        }
    }
    // The cell with the card's name was only read as a label above, so it has not been claimed yet.
    let rows = lines.windows(2).filter(|pair| pair[0].number == pair[1].number);
    rows.filter(|pair| table_row(&pair[0].text, &pair[1].text).is_some()).for_each(|pair| pair[0].claim());
}

/// The date above the table, and the line that an empty table of processes has.
fn is_furniture(text: &str) -> bool {
    pattern!(r"^[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d? \d\d:\d\d:\d\d \d{4}$|^No running processes found$")
        .is_match(text)
}

fn header(line: &Line, clues: &mut Clues) {
    let header = pattern!(
        r"^NVIDIA-SMI (?<tool>\d+\.[\d.]+)(?:.* Version:? (?<driver>\d{3}\.[\d.]+))?(?:.*CUDA.* Version:? (?<cuda>[\d.]+))?"
    );
    let Some(captures) = header.captures(&line.text) else { return };
    let text = |name| group(&captures, name).map(str::to_owned);
    let cuda = Platform {
        version: text("cuda"),
        driver_version: text("driver").or(text("tool")),
        ..Platform::default()
    };
    clues.shown(line, Observation::CudaDriver(cuda));
    clues.shown(line, Observation::Device(gpu("nvidia", None), None));
}

/// `0 NVIDIA A10G On` beside `00000000:00:1E.0 Off`. Forums may eat the bar that starts the row.
fn table_row(label: &str, cell: &str) -> Option<(Option<u32>, ListedDevice)> {
    let (label, cell) = cell.split_once(" | ").unwrap_or((label, cell));
    let address = PciAddress::parse(cell.split(' ').next().filter(|word| word.len() >= 12)?)?;
    let name = pattern!(r"^(?<number>\d+) (?<name>.+?) ?(?:On|Off|WDDM|TCC|MCDM|N/A)$").captures(label)?;
    let device = ListedDevice { address: Some(address), ..ListedDevice::of_cuda(&name["name"]) };
    Some((name["number"].parse().ok(), device))
}

/// The total in `14200MiB / 16380MiB`, which is one of the next few cells after a card's address.
fn memory_below(cells: &[Line]) -> Option<u64> {
    let total = |cell: &Line| pattern!(r"\dMiB / (\d{3,6})MiB").captures(&cell.text)?[1].parse().ok();
    cells.iter().take(3).find_map(total)
}

fn listed(text: &str) -> Option<(Option<u32>, ListedDevice)> {
    let entry = pattern!(r"^GPU (?<number>\d+): (?<name>.+) \(UUID: |^Product Name : (?<product>.+)")
        .captures(text)?;
    let name = group(&entry, "name").or(group(&entry, "product"))?.to_owned();
    Some((group(&entry, "number").and_then(|number| number.parse().ok()), ListedDevice::of_cuda(name)))
}

/// False if the line is not a row under these columns.
fn csv_row(columns: &[&str], line: &Line, clues: &mut Clues) -> bool {
    let values: Vec<_> = line.text.split(", ").collect();
    if values.len() != columns.len() {
        return false;
    }
    let value = |column: &str| Some(values[columns.iter().position(|name| *name == column)?]);
    let Some(name) = value("name")
        .filter(|name| pattern!(r"^(?:NVIDIA|GeForce|Tesla|Quadro|TITAN|GRID)\b").is_match(name))
    else {
        return false;
    };
    if let Some(version) = value("driver_version") {
        clues.shown(
            line,
            Observation::CudaDriver(Platform {
                driver_version: Some(version.to_owned()),
                ..Platform::default()
            }),
        );
    }
    let device = ListedDevice {
        address: value("pci.bus_id").and_then(PciAddress::parse),
        target: value("compute_cap").filter(|capability| capability.contains('.')).map(cuda_target),
        memory_mib: value("memory.total [MiB]").and_then(|size| size.strip_suffix(" MiB")?.parse().ok()),
        ..ListedDevice::of_cuda(name)
    };
    add(line, device, value("index").and_then(|number| number.parse().ok()), clues);
    true
}

fn add(line: &Line, device: ListedDevice, number: Option<u32>, clues: &mut Clues) {
    let hardware = Hardware {
        address: device.address,
        target: device.target.clone(),
        ..gpu("nvidia", Some(&device.name))
    };
    clues.shown(line, Observation::Device(hardware, number));
    clues.shown(line, Observation::CudaDevice(device));
}

/// A row of the table of processes.
pub fn is_process(text: &str) -> bool {
    pattern!(r"^\d+ (?:(?:N/A|\d+) ){0,2}\d+ [CGM](?:\+[CG])? ").is_match(text)
}
