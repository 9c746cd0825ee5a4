//! Recognises chips by what `lspci` and drivers print: ids, registered names and code names.

use std::collections::{BTreeSet, HashMap};

use super::words::{Vocabulary, Word, key_of, keys_at};
use crate::db::{Chip, Database, pci};
use crate::machine::{DeviceId, Hardware, Kind};

/// The database's chips, as the catalog needs them.
#[derive(Debug, Default)]
pub struct Dies {
    dies: Vec<Die>,
    code_names: HashMap<String, Vec<usize>>,
}

#[derive(Debug)]
pub struct Die {
    pub chip: Chip,
    pub vendor: String,
    pub kind: Kind,
}

impl Die {
    pub fn hardware(&self) -> Hardware {
        Hardware {
            kind: Some(self.kind),
            vendor: Some(self.vendor.clone()),
            chip: Some(self.chip.id.clone()),
            target: self.chip.target.clone(),
            ..Hardware::default()
        }
    }

    /// None if the id is not this chip's.
    pub fn hardware_with(&self, id: DeviceId) -> Option<Hardware> {
        if self.chip.spans(id) || self.chip.pci_ids.contains(&id) {
            Some(Hardware { pci_id: Some(id), ..self.hardware() })
        } else {
            self.chip.usb_ids.contains(&id).then(|| Hardware { usb_id: Some(id), ..self.hardware() })
        }
    }
}

impl Dies {
    pub fn new(db: &Database, vocabulary: &Vocabulary) -> Self {
        let mut dies = Self::default();
        for chip in &db.chips {
            let Some(architecture) = db.architecture(&chip.architecture) else { continue };
            // Only GPUs are indexed, because an NPU has the same code name as the graphics in its processor.
            let names = [Some(&*chip.name), chip.target.as_deref()].into_iter().flatten();
            for name in names.filter(|_| architecture.kind == Kind::Gpu) {
                dies.code_names.entry(key_of(&vocabulary.words(name))).or_default().push(dies.dies.len());
            }
            let (vendor, kind) = (architecture.vendor.clone(), architecture.kind);
            dies.dies.push(Die { chip: Chip::clone(chip), vendor, kind });
        }
        dies
    }

    pub fn add_code_name(&mut self, key: String, chip: &str) -> Result<(), String> {
        let index = self.position(chip)?;
        self.code_names.entry(key).or_default().push(index);
        Ok(())
    }

    pub fn get(&self, chip: &str) -> Result<&Die, String> {
        Ok(&self.dies[self.position(chip)?])
    }

    /// A chip that lists the exact id wins over one whose range contains it.
    pub fn with_id(&self, id: DeviceId) -> Option<(&Die, Hardware)> {
        let exact = self.dies.iter().filter(|die| die.chip.pci_ids.contains(&id));
        exact.chain(&self.dies).find_map(|die| Some((die, die.hardware_with(id)?)))
    }

    /// The chips that the first code name or target among the words refers to. Up to three letters after a
    /// code name are ignored, so `GP107GL` is read as `GP107`.
    pub fn coded_in(&self, words: &[Word]) -> Vec<&Die> {
        let known = |key: &str| {
            let ungraded = key.trim_end_matches(|c: char| c.is_ascii_alphabetic());
            let is_graded = key.len() - ungraded.len() <= 3;
            self.code_names.get(key).or_else(|| self.code_names.get(ungraded).filter(|_| is_graded))
        };
        let found = (0..words.len()).find_map(|at| keys_at(words, at).find_map(|(_, key)| known(&key)));
        found.into_iter().flatten().map(|&index| &self.dies[index]).collect()
    }

    /// The PCI vendor ids of the chips' makers.
    pub fn makers(&self) -> BTreeSet<u16> {
        let ranges = self.dies.iter().flat_map(|die| &die.chip.pci_ranges).map(|(first, _)| first);
        self.dies.iter().flat_map(|die| &die.chip.pci_ids).chain(ranges).map(|id| id.vendor).collect()
    }

    pub fn is_code_name(&self, words: &[Word]) -> bool {
        self.code_names.contains_key(&key_of(words))
    }

    fn position(&self, chip: &str) -> Result<usize, String> {
        self.dies.iter().position(|die| die.chip.id == chip).ok_or_else(|| format!("unknown chip {chip:?}"))
    }
}

/// The last id in the text, written `8086:0412` or as Windows does, `VEN_8086&DEV_0412`; or the one
/// in `Intel(R) Graphics [0x46a6]`, which is how Intel's driver names a GPU that has no name.
pub fn id_in(text: &str) -> Option<DeviceId> {
    let text = text.to_lowercase().replace("&dev_", ":").replace("&pid_", ":");
    let text = if text.contains("intel") { text.replace("[0x", "[8086:") } else { text }.replace("0x", "");
    text.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != ':').find_map(|word| word.parse().ok())
}

/// The devices whose name in pci.ids is the name at the end of an `lspci` line. Plain product names such as
/// `UHD Graphics 620` do not count, since drivers print those for other ids too.
pub fn registered_as(line: &str, dies: &Dies) -> Vec<(DeviceId, &'static str)> {
    let line = line.split(" (rev ").next().unwrap_or(line).trim();
    if !line.ends_with(']') && !line.ends_with("Controller") && !line.ends_with("Display") {
        return Vec::new();
    }
    let ends_vendor = |before: &str| {
        let before = before.trim_end();
        before.is_empty()
            || ["Corporation", "Intel", "NVIDIA", "AMD", "]"].iter().any(|end| before.ends_with(end))
    };
    let devices = dies.makers().into_iter().flat_map(pci::devices);
    devices.filter(|(_, name)| line.strip_suffix(name).is_some_and(ends_vendor)).collect()
}
