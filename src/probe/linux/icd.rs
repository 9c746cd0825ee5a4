//! The OpenCL loader, and every driver that is registered with it or could be.

use super::libraries::{self, Linker, Search};
use super::{Environment, Root};
use crate::machine::{
    Fact, Loader, LoaderKind, Machine, Names, OpenCl, OpenClDriver, Registration, Software, library_stem,
};

const VENDORS: &str = "/etc/OpenCL/vendors";
const VENDORS_VARIABLE: &str = "OCL_ICD_VENDORS";
/// ocl-icd's own variable, which stands in for the usual folder.
const PATH_VARIABLE: &str = "OPENCL_VENDOR_PATH";

pub fn observe(
    root: &Root,
    environment: &Environment,
    linker: &Linker,
    known_drivers: &Names,
    machine: &mut Machine,
) -> OpenCl {
    let loader = loader(root, machine);
    let is_khronos = loader.known().is_some_and(|loader| loader.kind == Some(LoaderKind::Khronos));
    let found = Registrations { root, is_khronos }.all(environment);

    let (mut drivers, mut files) = (Vec::new(), Vec::new());
    for mut driver in found {
        let path;
        (driver.library_exists, path) = match linker.find(&driver.library) {
            Search::Found(path) => (Some(true), Some(path)),
            // 32-bit and 64-bit drivers are registered in the same folder, and each loader skips the other
            // kind.
            Search::Only32Bit => continue,
            Search::Missing => (Some(false), None),
            Search::NotSeen => (None, None),
        };
        let file = path.as_ref().and_then(|path| root.real_path(path)).unwrap_or(driver.library.clone());
        if !files.contains(&file) {
            files.push(file);
            drivers.push(driver);
            path.inspect(|path| libraries::add(root, path, &mut machine.software));
        }
    }
    add_unregistered(&machine.software, known_drivers, &mut drivers);

    let drivers = if !root.is_folder("/etc") || root.exists(VENDORS) && root.names(VENDORS).is_none() {
        Fact::not_seen(format!("{VENDORS} cannot be read"))
    } else if drivers.is_empty() && !root.exists(VENDORS) && machine.looked_for.libraries.is_empty() {
        // A tree that has /etc only for its os-release says nothing about drivers.
        Fact::not_seen(format!("neither {VENDORS} nor the libraries are shown"))
    } else {
        Fact::Known(drivers)
    };
    OpenCl { loader, drivers }
}

fn driver(library: &str, registration: Registration) -> OpenClDriver {
    let listing = Fact::not_seen("the driver has not answered yet");
    OpenClDriver { library: library.to_owned(), registration, library_exists: None, listing }
}

/// Reads registrations as the installed loader does.
struct Registrations<'a> {
    root: &'a Root,
    is_khronos: bool,
}

impl Registrations<'_> {
    /// The registrations that the loader uses come first, because only the first registration of each library
    /// is kept.
    fn all(&self, environment: &Environment) -> Vec<OpenClDriver> {
        // The usual folder is read anyway. If a variable names it too, its drivers should still be recorded
        // as registered by their files.
        let elsewhere = |value: &&str| value.trim_end_matches('/') != VENDORS;
        let (vendors, vendor_path) = (environment.get(VENDORS_VARIABLE), environment.get(PATH_VARIABLE));
        let by_vendors = vendors.filter(elsewhere).map(|value| self.named_by(value, vendor_path));
        let by_path = vendor_path.filter(elsewhere).map(|folder| self.in_folder(folder, Some(PATH_VARIABLE)));
        let heeds_vendors = !self.is_khronos || vendors.is_some_and(|value| self.root.is_folder(value));
        let mut sources = [
            (self.is_khronos, environment.named_drivers().collect()),
            (heeds_vendors, by_vendors.unwrap_or_default()),
            (!self.is_khronos && vendors.is_none(), by_path.unwrap_or_default()),
            (true, self.in_folder(VENDORS, None)),
        ];
        sources.sort_by_key(|(is_heeded, _)| !is_heeded);
        let mut found: Vec<_> = sources.into_iter().flat_map(|(_, drivers)| drivers).collect();
        found.sort_by_key(|driver| matches!(driver.registration, Registration::MalformedFile(_)));
        found
    }

    fn in_folder(&self, folder: &str, variable: Option<&str>) -> Vec<OpenClDriver> {
        let files =
            self.root.names(folder).unwrap_or_default().into_iter().filter(|name| name.ends_with(".icd"));
        files
            .filter_map(|name| self.in_file(&format!("{}/{name}", folder.trim_end_matches('/')), variable))
            .collect()
    }

    /// ocl-icd takes a folder, a library, or an `.icd` file, whose bare name it tries in its folder first.
    fn named_by(&self, value: &str, vendor_path: Option<&str>) -> Vec<OpenClDriver> {
        if self.root.is_folder(value) {
            self.in_folder(value, Some(VENDORS_VARIABLE))
        } else if value.ends_with(".icd") {
            let in_folder =
                (!value.contains('/')).then(|| format!("{}/{value}", vendor_path.unwrap_or(VENDORS)));
            let mut paths = in_folder.as_deref().into_iter().chain([value]);
            paths.find_map(|path| self.in_file(path, Some(VENDORS_VARIABLE))).into_iter().collect()
        } else if value.contains(".so") {
            vec![driver(value, Registration::Variable(VENDORS_VARIABLE.to_owned()))]
        } else {
            Vec::new()
        }
    }

    /// A file that is empty or unreadable registers nothing.
    fn in_file(&self, path: &str, variable: Option<&str>) -> Option<OpenClDriver> {
        const MAX_PATH_BYTES: u64 = 4096;
        let bytes = self.root.head(path, MAX_PATH_BYTES)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let library = text.split(['\0', '\n']).map(str::trim).find(|line| !line.is_empty())?;
        // ocl-icd takes the first line as the name, and Khronos's loader all but one final line feed.
        let is_clean = match bytes.strip_prefix(library.as_bytes()) {
            Some([] | [b'\n']) => true,
            Some([b'\n', ..]) => !self.is_khronos,
            _ => false,
        };
        let registration = match variable {
            _ if !is_clean => Registration::MalformedFile(path.to_owned()),
            Some(variable) => Registration::Variable(variable.to_owned()),
            None => Registration::File(path.to_owned()),
        };
        Some(driver(library, registration))
    }
}

fn add_unregistered(software: &Software, known_drivers: &Names, drivers: &mut Vec<OpenClDriver>) {
    let installed =
        software.libraries.iter().filter(|library| known_drivers.covers(library_stem(&library.name)));
    for path in installed.filter_map(|library| library.path.as_deref()) {
        let has_it = |driver: &OpenClDriver| {
            library_stem(&driver.library) == library_stem(path) && driver.library_exists != Some(false)
        };
        if !drivers.iter().any(has_it) {
            drivers.push(OpenClDriver {
                library_exists: Some(true),
                ..driver(path, Registration::Unregistered)
            });
        }
    }
}

fn loader(root: &Root, machine: &Machine) -> Fact<Loader> {
    match machine.library("libOpenCL.so") {
        Fact::Known(library) => Fact::Known(Loader {
            kind: library.path.as_ref().and_then(|path| loader_kind(&root.bytes(path)?)),
            path: library.path.clone(),
        }),
        Fact::Absent => Fact::Absent,
        Fact::NotSeen(reason) => Fact::NotSeen(reason),
    }
}

/// The two loaders are told apart by the name of a variable that only one of them reads, and so contains.
fn loader_kind(file: &[u8]) -> Option<LoaderKind> {
    let text = String::from_utf8_lossy(file);
    [(PATH_VARIABLE, LoaderKind::OclIcd), ("OCL_ICD_FILENAMES", LoaderKind::Khronos)]
        .into_iter()
        .find(|(variable, _)| text.contains(variable))
        .map(|(_, kind)| kind)
}
