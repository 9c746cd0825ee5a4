//! Reads a machine's `machine.toml`, and lays its files out as Linux does. The tests in
//! `src/properties/` use it too.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/machines");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub like: Option<String>,
    system: System,
    cpu: Cpu,
    #[serde(default)]
    pci: BTreeMap<String, PciFunction>,
    #[serde(default)]
    packages: BTreeMap<String, String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    #[serde(default)]
    pub facts: Value,
    pub expect: Vec<Expectation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct System {
    distro: String,
    release: String,
    kernel: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cpu {
    vendor: String,
    name: String,
    flags: String,
    threads: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PciFunction {
    id: String,
    class: String,
    driver: Option<String>,
    /// Its place below the function's folder: `drm/renderD128`.
    node: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    pub goal: String,
    pub device: Option<String>,
    pub status: String,
    #[serde(default)]
    pub causes: Vec<String>,
    #[serde(default)]
    pub fields: BTreeMap<String, Value>,
    #[serde(default)]
    pub says: Vec<String>,
    #[serde(default)]
    pub never_says: Vec<String>,
}

pub fn all() -> BTreeMap<String, Description> {
    let entries = fs::read_dir(FOLDER).unwrap().map(Result::unwrap);
    let names =
        entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().into_string().unwrap());
    let describe = |name: String| {
        let description =
            serde_json::from_value(read(&name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        (name, description)
    };
    names.map(describe).collect()
}

fn read(name: &str) -> Value {
    let text = fs::read_to_string(format!("{FOLDER}/{name}/machine.toml")).unwrap();
    let mut own: Value = toml::from_str(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
    let removed = own.as_object_mut().unwrap().remove("without");
    let Some(mut inherited) = own["like"].as_str().map(read) else { return own };
    for key in removed.iter().flat_map(|keys| keys.as_array().unwrap()).map(|key| key.as_str().unwrap()) {
        let mut tables = ["files", "pci", "packages", "facts"].into_iter();
        let was_there =
            tables.any(|table| inherited[table].as_object_mut().is_some_and(|t| t.remove(key).is_some()));
        assert!(was_there, "{name}: there is no {key} to leave out");
    }
    inherited.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    merge(&mut inherited, &own);
    inherited
}

/// Tables are merged key by key. If `base` is a list, each key of `changes` is the position of an item in it.
/// Any other value replaces the old one.
pub fn merge(base: &mut Value, changes: &Value) {
    let is_fact = |value: &Value| value.get("not_seen").is_some();
    match (&mut *base, changes) {
        (_, Value::Null) => {}
        (Value::Array(items), Value::Object(changes)) => {
            changes
                .iter()
                .for_each(|(index, change)| merge(&mut items[index.parse::<usize>().unwrap()], change));
        }
        (table @ Value::Object(_), Value::Object(keys)) if !is_fact(table) && !is_fact(changes) => {
            keys.iter().for_each(|(key, change)| merge(&mut table[key], change));
        }
        _ => *base = changes.clone(),
    }
}

impl Description {
    pub fn write_tree(&self, root: &Path) {
        let write = |path: &str, text: &str| {
            let path = root.join(path.trim_start_matches('/'));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        for folder in ["dev", "etc/OpenCL/vendors", "usr/lib", "sys/bus/pci/drivers", "sys/bus/usb/devices"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        let System { distro, release, kernel } = &self.system;
        let kin = if distro == "ubuntu" { "ID_LIKE=debian\n" } else { "" };
        let title = format!("{}{} {release}", distro[..1].to_uppercase(), &distro[1..]);
        write(
            "etc/os-release",
            &format!("PRETTY_NAME=\"{title}\"\nID={distro}\n{kin}VERSION_ID=\"{release}\"\n"),
        );
        write("proc/sys/kernel/osrelease", kernel);
        write("proc/self/environ", "");

        let Cpu { vendor, name, flags, threads } = &self.cpu;
        let processor = |n| {
            format!(
                "processor\t: {n}\nvendor_id\t: {vendor}\nmodel name\t: {name}\nflags\t\t: fpu lm sse sse2 pni cx16 lahf_lm {flags}\n\n"
            )
        };
        write("proc/cpuinfo", &(0..*threads).map(processor).collect::<String>());

        let bridge = PciFunction { id: "8086:29c0".into(), class: "060000".into(), driver: None, node: None };
        for (address, function) in self.pci.iter().chain([(&"00:00.0".to_owned(), &bridge)]) {
            let file =
                |name: &str, text: &str| write(&format!("sys/bus/pci/devices/0000:{address}/{name}"), text);
            file("vendor", &format!("0x{}\n", &function.id[..4]));
            file("device", &format!("0x{}\n", &function.id[5..]));
            file("class", &format!("0x{}\n", function.class));
            if let Some(driver) = function.driver.as_ref().filter(|driver| !driver.is_empty()) {
                file("uevent", &format!("DRIVER={driver}\n"));
                function.node.iter().for_each(|node| file(&format!("{node}/dev"), ""));
            }
        }
        let record = |(name, version)| {
            format!("Package: {name}\nStatus: install ok installed\nVersion: {version}\n\n")
        };
        write("var/lib/dpkg/status", &self.packages.iter().map(record).collect::<String>());
        self.files.iter().for_each(|(path, text)| write(path, text));
    }
}
