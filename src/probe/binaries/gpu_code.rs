//! Which GPUs a library holds code for, from the headers that NVIDIA's and AMD's compilers put before that code.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::time::Instant;

use super::library::Library;

const FATBIN_MAGIC: u64 = 0xBA55_ED50;
const KIND_PTX: u64 = 1;
const KIND_MACHINE_CODE: u64 = 2;
/// Code with this flag, such as `sm_90a`, runs on one compute capability alone.
const FLAG_LOCKED: u64 = 1 << 20;
const BUNDLE_MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const MAX_BUNDLE_ENTRIES: u64 = 200;
const MAX_BUNDLE_ID_BYTES: u64 = 200;

/// Names such as `sm_86`, `compute_90` (PTX) and `gfx1100`. The list is empty if the library has no code in a form
/// that is known here. None if its code is damaged, or the time ran out.
pub fn targets(library: &Library, deadline: Instant) -> Option<Vec<String>> {
    match (&library.headers.cuda_code, &library.headers.hip_code) {
        (Some(section), _) => in_fatbins(&mut &library.file, section, deadline),
        (None, Some(section)) => in_bundle(&mut &library.file, section.start),
        (None, None) => Some(Vec::new()),
    }
}

/// Each source file gives one "fatbin", with an entry for each target. Not all fatbins have the same targets,
/// because optional kernels are built for only some GPUs: ONNX Runtime 1.32 has 292 fatbins for Hopper alone,
/// and 227 for all six of its targets. So the list of targets that accounts for the most entries, not the
/// most fatbins, is taken to be the build's.
fn in_fatbins(file: &mut (impl Read + Seek), section: &Range<u64>, deadline: Instant) -> Option<Vec<String>> {
    let (mut counts, mut at) = (BTreeMap::new(), section.start);
    while at.saturating_add(16) <= section.end {
        let header: [u8; 16] = bytes_at(file, at).filter(|_| Instant::now() < deadline)?;
        // The linker fills the gaps between fatbins with zeros.
        if number(&header[..8]) == 0 {
            at += 8;
            continue;
        }
        let start = at + number(&header[6..8]).max(16);
        let end = start.checked_add(number(&header[8..])).filter(|&end| end <= section.end)?;
        (number(&header[..4]) == FATBIN_MAGIC).then_some(())?;
        *counts.entry(in_fatbin(file, start..end, deadline)?).or_insert(0) += 1;
        at = end.checked_next_multiple_of(8)?;
    }
    let name = |(is_ptx, capability, is_locked)| {
        format!("{}_{capability}{}", if is_ptx { "compute" } else { "sm" }, if is_locked { "a" } else { "" })
    };
    let usual = counts.into_iter().max_by_key(|(targets, count)| targets.len() * count);
    Some(usual.into_iter().flat_map(|(targets, _)| targets).map(name).collect())
}

/// For each entry: whether it is PTX, its compute capability, and whether it is locked to that.
fn in_fatbin(
    file: &mut (impl Read + Seek),
    Range { start: mut at, end }: Range<u64>,
    deadline: Instant,
) -> Option<BTreeSet<(bool, u64, bool)>> {
    let mut targets = BTreeSet::new();
    while at < end {
        let entry: [u8; 48] = bytes_at(file, at).filter(|_| Instant::now() < deadline)?;
        let (kind, header_bytes) = (number(&entry[..2]), Some(number(&entry[4..8])).filter(|&it| it >= 48)?);
        if kind == KIND_PTX || kind == KIND_MACHINE_CODE {
            targets.insert((
                kind == KIND_PTX,
                number(&entry[28..32]),
                number(&entry[40..]) & FLAG_LOCKED != 0,
            ));
        }
        at = at.checked_add(header_bytes)?.checked_add(number(&entry[8..16]))?;
    }
    Some(targets)
}

/// AMD's compiler gives every source file the same targets, so the first bundle is enough. A compressed bundle
/// starts with another mark, and hides its targets.
fn in_bundle(file: &mut (impl Read + Seek), start: u64) -> Option<Vec<String>> {
    let header: [u8; 32] = bytes_at(file, start)?;
    let Some(count) = header.strip_prefix(BUNDLE_MAGIC).map(number) else { return Some(Vec::new()) };
    let (mut targets, mut at) = (BTreeSet::new(), start + 32);
    for _ in 0..Some(count).filter(|&count| count <= MAX_BUNDLE_ENTRIES)? {
        let entry: [u8; 24] = bytes_at(file, at)?;
        let length = Some(number(&entry[16..])).filter(|&length| length <= MAX_BUNDLE_ID_BYTES)?;
        let mut id = String::new();
        file.by_ref().take(length).read_to_string(&mut id).ok()?;
        // `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`
        targets.extend(id.find("gfx").and_then(|start| id[start..].split(':').next()).map(str::to_owned));
        at += 24 + length;
    }
    // `gfx11-generic` stands for a family whose members are not listed.
    Some(if targets.iter().any(|it| it.contains('-')) { Vec::new() } else { Vec::from_iter(targets) })
}

fn bytes_at<const COUNT: usize>(file: &mut (impl Read + Seek), at: u64) -> Option<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(bytes)
}

/// Little-endian, of up to eight bytes.
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;
    use std::time::Duration;

    use super::*;

    /// Each entry is its kind, its compute capability and its flags.
    fn fatbin(entries: &[(u64, u32, u64)]) -> Vec<u8> {
        let entry = |&(kind, capability, flags): &(u64, u32, u64)| {
            let mut bytes = [0; 72];
            (bytes[0], bytes[4], bytes[8]) = (kind as u8, 64, 8);
            bytes[28..32].copy_from_slice(&capability.to_le_bytes());
            bytes[40..48].copy_from_slice(&flags.to_le_bytes());
            bytes
        };
        let body: Vec<_> = entries.iter().flat_map(entry).collect();
        [&[0x50, 0xED, 0x55, 0xBA, 1, 0, 16, 0][..], &(body.len() as u64).to_le_bytes(), &body].concat()
    }

    fn bundle(ids: &[&str]) -> Vec<u8> {
        let entry = |id: &&str| [&[0; 16][..], &(id.len() as u64).to_le_bytes(), id.as_bytes()].concat();
        [BUNDLE_MAGIC, &(ids.len() as u64).to_le_bytes(), &ids.iter().flat_map(entry).collect::<Vec<_>>()]
            .concat()
    }

    fn cuda_targets(bytes: &[u8]) -> Option<Vec<String>> {
        in_fatbins(
            &mut Cursor::new(bytes),
            &(0..bytes.len() as u64),
            Instant::now() + Duration::from_secs(60),
        )
    }

    fn several_fatbins() -> Vec<u8> {
        let usual = fatbin(&[(2, 86, 0), (2, 90, FLAG_LOCKED), (1, 120, 0)]);
        [&usual[..], &[0; 16], &fatbin(&[(2, 89, 0)]).repeat(3), &usual].concat()
    }

    #[test]
    fn the_list_with_the_most_entries_counts() {
        assert_eq!(cuda_targets(&several_fatbins()).unwrap(), ["sm_86", "sm_90a", "compute_120"]);
    }

    #[test]
    fn a_bundle_names_its_targets_unless_it_is_compressed_or_generic() {
        let read = |bytes: Vec<u8>| in_bundle(&mut Cursor::new(bytes), 0).unwrap();
        let ids = [
            "host-x86_64-unknown-linux",
            "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-",
            "hipv4-amdgcn-amd-amdhsa--gfx1030",
        ];
        assert_eq!(read(bundle(&ids)), ["gfx1030", "gfx90a"]);
        assert_eq!(read(bundle(&[ids[1], "hipv4-amdgcn-amd-amdhsa--gfx11-generic"])), [""; 0]);
        assert_eq!(read([&b"CCOB"[..], &[0; 40]].concat()), [""; 0]);
    }

    #[test]
    fn damaged_headers_are_read_or_refused() {
        let mut random = fastrand::Rng::with_seed(15);
        let mut refusals = 0;
        for _ in 0..3000 {
            for mut bytes in [several_fatbins(), bundle(&["hipv4-amdgcn-amd-amdhsa--gfx1030"; 3])] {
                for _ in 0..random.usize(1..8) {
                    let at = random.usize(..bytes.len());
                    bytes[at] = if random.bool() { 0xFF } else { random.u8(..) };
                }
                refusals +=
                    usize::from(cuda_targets(&bytes).or(in_bundle(&mut Cursor::new(&bytes), 0)).is_none());
            }
        }
        assert!(refusals > 100, "{refusals}");
    }
}
