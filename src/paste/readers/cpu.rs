//! lscpu and `/proc/cpuinfo`, whole or a line at a time.

use std::collections::BTreeMap;

use crate::decode;
use crate::machine::{Cpu, Fact};
use crate::paste::clue::{Clues, Observation};
use crate::paste::line::{Layout, Line};
use crate::paste::pattern::pattern;

/// Each tool's key, and cpuinfo's for the same thing.
const KEYS: [(&str, &str); 20] = [
    ("model name", "model name"),
    ("Model name", "model name"),
    ("vendor_id", "vendor_id"),
    ("Vendor ID", "vendor_id"),
    ("CPU implementer", "CPU implementer"),
    ("cpu family", "cpu family"),
    ("CPU family", "cpu family"),
    ("model", "model"),
    ("Model", "model"),
    ("stepping", "stepping"),
    ("Stepping", "stepping"),
    ("cpu cores", "cpu cores"),
    ("siblings", "siblings"),
    ("CPU(s)", "siblings"),
    ("flags", "flags"),
    ("Flags", "flags"),
    ("Features", "Features"),
    ("isa", "isa"),
    ("ISA", "isa"),
    ("Hypervisor vendor", "hypervisor"),
];
/// One processor's fields lie within this many lines of each other.
const MAX_GAP: usize = 30;
const MAX_WRAPPED_LINES: usize = 60;

#[derive(Default)]
struct Block<'a> {
    /// The line with the name, or else the first.
    line: Option<&'a Line>,
    fields: BTreeMap<&'static str, String>,
    last: usize,
}

pub fn read(lines: &[Line], clues: &mut Clues) {
    let mut block = Block::default();
    for (place, line) in lines.iter().enumerate() {
        let Some((key, value)) = line.text.split_once(':').map(|(key, value)| (key.trim(), value.trim()))
        else {
            continue;
        };
        if key == "Architecture"
            && pattern!(r"^(?:x86_64|aarch64|i686|armv\w+|ppc64\w*|riscv64)$").is_match(value)
        {
            clues.shown(line, Observation::Architecture(decode::architecture(value)));
        }
        let known = KEYS.iter().find(|(spelling, _)| *spelling == key).map(|(_, key)| *key);
        let Some(key) = known.or_else(|| key_by_value(line, value)).filter(|key| fits(key, value)) else {
            continue;
        };
        // lscpu lists each kind of core of one Arm processor under a name of its own.
        let is_another = key == "model name"
            && block.fields.get(key).is_some_and(|name| name != value && !name.starts_with("Cortex"));
        if is_another || place > block.last + MAX_GAP {
            std::mem::take(&mut block).finish(clues);
        }
        line.claim();
        block.last = place;
        if block.line.is_none() || (key == "model name" && !block.fields.contains_key(key)) {
            block.line = Some(line);
        }
        let flags = || unwrap_flags(value, &lines[place + 1..]);
        block.fields.entry(key).or_insert_with(|| if key == "flags" { flags() } else { value.to_owned() });
    }
    block.finish(clues);
}

/// lscpu translates its keys, but these two values can be recognised by their form in any language.
fn key_by_value(line: &Line, value: &str) -> Option<&'static str> {
    let is_brand_string =
        || pattern!(r"^Intel\(R\) .* CPU .*@ [\d.]+GHz$|^AMD .*-Core Processor$").is_match(value);
    if value.starts_with("fpu vme ") {
        Some("flags")
    } else {
        (line.layout != Layout::Flush && is_brand_string()).then_some("model name")
    }
}

/// Other programs use the same keys for other things, such as a neural network's name.
fn fits(key: &str, value: &str) -> bool {
    match key {
        "model name" => pattern!(
            r"(?i)\b(?:intel|amd|cpu|processor|cortex|neoverse|power\d+|hygon|zhaoxin|kunpeng|ampere\w*|pentium|celeron)\b"
        )
        .is_match(value),
        "vendor_id" => pattern!(r"^[A-Z][A-Za-z]+$").is_match(value),
        "flags" => pattern!(r"^(?:fpu|fp|half|swp) ").is_match(value),
        "Features" => pattern!(r"^(?:fp|half|swp) ").is_match(value),
        "isa" => value.starts_with("rv"),
        "hypervisor" | "CPU implementer" => true,
        _ => value.parse::<u32>().is_ok(),
    }
}

/// lscpu wraps its flags at the terminal's edge, in the middle of a word if need be.
fn unwrap_flags(first: &str, below: &[Line]) -> String {
    let is_wrapped = |line: &&Line| !line.is_command() && pattern!(r"^[a-z0-9_ ]+$").is_match(&line.text);
    below.iter().take(MAX_WRAPPED_LINES).take_while(is_wrapped).fold(first.to_owned(), |flags, line| {
        let (end, start) =
            (flags.rsplit(' ').next().unwrap_or_default(), line.text.split(' ').next().unwrap_or_default());
        format!("{flags} {end}{start} {}", line.text)
    })
}

/// Whether a list of x86 flags is complete enough to conclude that a missing flag is absent. The kernel
/// prints `hypervisor` and `lahf_lm` after AVX, so a list with either has got that far. AVX2 comes later
/// still, and every CPU with FMA and MOVBE has it, so a list with those two and no AVX2 was cut off.
fn are_whole(flags: &str) -> bool {
    let has = |wanted| flags.split(' ').any(|flag| flag == wanted);
    (has("lahf_lm") || has("hypervisor"))
        && !flags.contains("...")
        && (has("avx2") || !has("fma") || !has("movbe"))
}

impl Block<'_> {
    fn finish(mut self, clues: &mut Clues) {
        match self.fields.remove("flags") {
            Some(flags) if !flags.starts_with("fpu") => self.fields.insert("Features", flags),
            Some(flags) if are_whole(&flags) => self.fields.insert("flags", flags),
            _ => None,
        };
        let text: String = self.fields.iter().map(|(key, value)| format!("{key}: {value}\n")).collect();
        let Some((line, cpu)) = self.line.zip(decode::cpuinfo(&text)) else { return };
        let hypervisor = self.fields.remove("hypervisor").map_or(cpu.hypervisor.clone(), Fact::Known);
        clues.shown(line, Observation::Cpu(Cpu { hypervisor, ..cpu }));
    }
}
