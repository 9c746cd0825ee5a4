//! Compares the catalog with the public product tables in `../shared/data/`.
//!
//! The tables have gaps and errors of their own. Each row that disagrees is therefore listed, with the
//! reason, in `tests/catalog/exceptions.csv`. The test fails if a row disagrees and is not listed, or is
//! listed and now agrees.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{Catalog, CpuPart, Part};
use crate::machine::{DeviceId, Hardware};
use crate::parts::Knowledge;

type Row = BTreeMap<String, String>;

/// What the catalog made of the rows.
#[derive(Default)]
struct Tally {
    rows: usize,
    by_pattern: usize,
    unrecognised: Vec<String>,
    /// The name, and what differs.
    disagreeing: Vec<(String, String)>,
}

impl Tally {
    fn count(&mut self, name: &str, is_extrapolated: Option<bool>, fault: Option<String>) {
        self.rows += 1;
        self.by_pattern += usize::from(is_extrapolated == Some(true));
        if is_extrapolated.is_none() {
            self.unrecognised.push(name.to_owned());
        }
        self.disagreeing.extend(fault.map(|fault| (name.to_owned(), fault)));
    }

    fn judge(&self, table: &str) {
        let Self { rows, by_pattern, unrecognised, disagreeing } = self;
        let agreeing = rows - unrecognised.len() - disagreeing.len();
        println!("{table}: {agreeing} of {rows} rows agree; {by_pattern} are known only by pattern");
        println!(
            "{} disagree; {} are not recognised: {unrecognised:?}",
            disagreeing.len(),
            unrecognised.len()
        );

        let exceptions = read(&project_path("tests/catalog/exceptions.csv"));
        let reviewed = exceptions.iter().filter(|row| row["table"] == table && !row["reason"].is_empty());
        let reviewed: BTreeSet<_> = reviewed.map(|row| &row["name"]).collect();
        let new: BTreeSet<_> = disagreeing.iter().filter(|(name, _)| !reviewed.contains(name)).collect();
        let new: Vec<_> = new.iter().map(|(name, fault)| format!("{name}: {fault}")).collect();
        assert!(new.is_empty(), "not reviewed: {new:#?}");
        let stale: Vec<_> =
            reviewed.iter().filter(|&&name| disagreeing.iter().all(|(n, _)| n != name)).collect();
        assert!(stale.is_empty(), "no longer exceptions: {stale:#?}");
        assert!(agreeing * 100 >= rows * 95 && disagreeing.len() * 100 <= *rows);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn processors_since_2011_agree_with_the_public_tables() {
    let db = Knowledge::load(None).unwrap();
    let mut tally = Tally::default();
    let mut count = |name: &str, fault: &dyn Fn(&CpuPart) -> Option<String>| {
        let part = processor(db.catalog().unwrap(), name);
        tally.count(name, part.as_ref().map(|part| part.cpu.extrapolated), part.as_ref().and_then(fault));
    };
    for row in shared("cpu-skus/intel-cpus.csv") {
        if is_since_2011(&row["BornOnDate"]) && !row["CpuName"].contains("Itanium") {
            count(&row["CpuName"], &|part| ark_fault(part, &row, &db));
        }
    }
    for entry in fs::read_dir(project_path("../shared/data/cpu-skus")).unwrap() {
        let path = entry.unwrap().path();
        let rows = if path.to_string_lossy().contains("_v1_") { read(&path) } else { Vec::new() };
        for row in rows.iter().filter(|row| is_since_2011(&row["Release Date"])) {
            let graphics = Some(row["Integrated Graphics"] != "N/A");
            count(&row["Product"], &|part| {
                graphics_fault(part, graphics).or_else(|| family_fault(part, &row["Code Name"]))
            });
        }
    }
    // Few rows have a date, so only the lines that ended before 2011 are left out.
    for row in shared("cpu-skus/amd-cpus.csv") {
        let (model, line) = (&row["Model"], &row["Line"]);
        if !["Phenom", "Turion", "Athlon™ II", "Athlon™ 64"].iter().any(|old| line.contains(old)) {
            let has_brand = model.contains("AMD") || model.contains("™") || model.contains('-');
            let brand =
                if line.contains("X4") { "Athlon X4" } else { line.split(' ').nth(1).unwrap_or_default() };
            let name = if has_brand { model.clone() } else { format!("{brand} {model}") };
            let graphics = Some(&row["Graphics Model"]).filter(|model| !model.is_empty());
            count(name.trim(), &|part| {
                graphics_fault(part, graphics.map(|model| !model.starts_with("Discrete")))
            });
        }
    }
    tally.judge("cpus");
}

#[test]
#[ignore = "needs ../shared"]
fn gpus_agree_with_the_public_tables() {
    let db = Knowledge::load(None).unwrap();
    let sm = |capability: &str| format!("sm_{}", capability.replace('.', ""));
    let mut expected: Vec<(String, String)> = Vec::new();
    for row in shared("gpu-skus/hf-nvidia.csv") {
        expected.push((format!("NVIDIA {}", row["name"]), sm(&row["compute_capability"])));
    }
    for row in [shared("gpu-skus/hf-amd.csv"), shared("gpu-skus/rocm-gfx.csv")].concat() {
        expected.push((format!("AMD {}", row["name"]), row["gfx_target"].clone()));
    }
    let json = fs::read(project_path("../shared/data/gpu-skus/nvidia-cuda-gpus-2022.json")).unwrap();
    let pages: BTreeMap<String, BTreeMap<String, BTreeMap<String, Vec<String>>>> =
        serde_json::from_slice(&json).unwrap();
    for list in pages.values().flat_map(BTreeMap::values) {
        expected.extend(list["GPU"].iter().cloned().zip(list["Compute Capability"].iter().map(|cc| sm(cc))));
    }
    // This table gives ids, so it also checks that a card's name and its id lead to the same target.
    for row in shared("gpu-skus/nvidia-pci-ids.csv") {
        let id = format!("10de:{}", row["device_id"]).parse().unwrap();
        let silicon = db.chip_by_pci_id(id, true).unwrap_or_else(|| panic!("no chip has the id {id}"));
        expected.push((row["name"].clone(), silicon.chip.target.as_ref().unwrap().to_string()));
    }

    let mut tally = Tally::default();
    for (name, target) in expected {
        let variants = graphics(db.catalog().unwrap(), &name);
        let targets: Vec<_> = variants.iter().filter_map(|variant| variant.target.as_ref()).collect();
        // One row reads `3.0/5.0(**)`.
        let is_listed = targets.iter().any(|ours| target.split('/').next() == Some(ours));
        let fault = (!variants.is_empty() && !is_listed).then(|| format!("{targets:?}, not {target}"));
        tally.count(&name, variants.first().map(|variant| variant.extrapolated), fault);
    }
    tally.judge("gpus");
    let is_a_jetson = |name: &&String| name.contains("Jetson") || name.contains("Tegra");
    let mut missed = tally.unrecognised.iter().chain(tally.disagreeing.iter().map(|(name, _)| name));
    assert_eq!(missed.find(is_a_jetson), None);
}

/// As `lookup` finds it.
fn processor(catalog: &Catalog, name: &str) -> Option<CpuPart> {
    match catalog.parts_named(name)?.into_iter().next()? {
        Part::Cpu(part) => Some(*part),
        Part::Hardware(_) | Part::Memory { .. } => None,
    }
}

fn graphics(catalog: &Catalog, name: &str) -> Vec<Hardware> {
    match catalog.parts_named(name).and_then(|parts| parts.into_iter().next()) {
        Some(Part::Cpu(part)) => Vec::from_iter(part.igpu.known().cloned()),
        Some(Part::Hardware(variants)) => variants,
        None | Some(Part::Memory { .. }) => Vec::new(),
    }
}

/// An empty cell in Intel's table is taken as unknown. But if every cell about graphics is empty, the CPU has
/// none.
fn ark_fault(part: &CpuPart, row: &Row, db: &Knowledge) -> Option<String> {
    let columns = ["ProcessorGraphicsModelId", "GraphicsDeviceId", "GraphicsFreq", "GraphicsMaxFreq"];
    let has_graphics =
        columns.iter().any(|column| !matches!(row[*column].as_str(), "" | "None" | "N/A" | "0 MHz"));
    let extensions = row["InstructionSetExtensions"].replace("AVX 2.0", "AVX2");
    let lists_avx2 = extensions.contains("AVX2") || extensions.contains("AVX-512");
    let has_avx2 = part.cpu.features.known().unwrap().contains("avx2");
    let avx2_fault = (!extensions.is_empty() && lists_avx2 != has_avx2)
        .then(|| format!("AVX2: the table has {extensions}"));
    graphics_fault(part, Some(has_graphics))
        .or_else(|| family_fault(part, &row["CodeNameText"]))
        .or_else(|| generation_fault(part.igpu.known()?, &row["GraphicsDeviceId"], db))
        .or(avx2_fault)
}

fn graphics_fault(part: &CpuPart, listed: Option<bool>) -> Option<String> {
    (listed? != part.igpu.known().is_some()).then(|| format!("graphics: the table says {listed:?}"))
}

fn generation_fault(igpu: &Hardware, ids: &str, db: &Knowledge) -> Option<String> {
    let id =
        |hex: &str| u16::from_str_radix(hex, 16).ok().map(|product| DeviceId { vendor: 0x8086, product });
    let ids = ids.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(|word| id(word.strip_prefix("0x")?));
    let listed: Vec<_> =
        ids.filter_map(|id| db.chip_by_pci_id(id, true)).map(|it| &it.architecture.id).collect();
    let ours = &db.chip(igpu.chip.as_deref()?)?.architecture.id;
    (!listed.is_empty() && !listed.contains(&ours)).then(|| format!("generation: {ours}, not {listed:?}"))
}

/// The tables tell apart more code names than the catalog does.
fn family_fault(part: &CpuPart, code_name: &str) -> Option<String> {
    const ALIASES: &str = "Crystal=Haswell Devil's=Haswell Gladden=Bridge Hewitt=Broadwell Arrandale=Westmere \
        Clarkdale=Westmere Gulftown=Westmere Rangeley=Avoton Parker=Snow Cedarview=Saltwell Centerton=Saltwell \
        Cloverview=Saltwell Penwell=Saltwell Lincroft=Bonnell Pineview=Bonnell Amston=Alder";
    let first = code_name.trim_start_matches("Products formerly ").split([' ', '-']).next()?;
    let alias = ALIASES.split_whitespace().find_map(|pair| pair.strip_prefix(first)?.strip_prefix('='));
    let agrees = first == "N/A" || part.family.contains(alias.unwrap_or(first));
    (!agrees).then(|| format!("family: {}, not {code_name}", part.family))
}

/// Dates are written `Q4'17`.
fn is_since_2011(date: &str) -> bool {
    date.rsplit_once('\'')
        .and_then(|(_, year)| year.parse().ok())
        .is_some_and(|year: u32| (11..50).contains(&year))
}

fn shared(relative: &str) -> Vec<Row> {
    read(&project_path("../shared/data").join(relative))
}

fn read(path: &Path) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_path(path).unwrap();
    let header = reader.headers().unwrap().clone();
    let cells = |record: csv::StringRecord| {
        header.iter().zip(&record).map(|(k, v)| (k.into(), v.trim().into())).collect()
    };
    reader.records().map(|record| cells(record.unwrap())).collect()
}

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}
