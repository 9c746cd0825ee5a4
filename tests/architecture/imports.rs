//! Reads `src/`, and works out which file imports from which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// `use a::b::{c, d};`. No import in this project nests its braces.
static USE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^ *(pub\S* )?use ((?:\w+::)+)([^;]+);").unwrap());
static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b((?:crate|super)::(?:\w+::)*)(\w+)").unwrap());
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(?:struct|enum|trait|type|const|static|fn|macro_rules!) (\w+)").unwrap());
static TESTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"#\[cfg\((?:all\()?test\b.*\n(?:#.*\n)*mod tests \{").unwrap());

/// The product's code by file, without comments and tests.
pub struct Source(BTreeMap<String, String>);

impl Source {
    pub fn read() -> Self {
        let mut files = BTreeMap::new();
        read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "", &mut files);
        Self(files)
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(file, code)| (file.as_str(), code.as_str()))
    }

    /// For each file, the files that define what it imports. A `pub use` only passes a name on, and is no import.
    pub fn imports(&self) -> BTreeMap<String, BTreeSet<String>> {
        let imports_of = |(file, code): (&str, &str)| {
            let mut paths: Vec<_> = uses(code, false).collect();
            let outside_uses = USE.replace_all(code, "");
            paths.extend(
                PATH.captures_iter(&outside_uses).map(|found| (found[1].to_owned(), found[2].to_owned())),
            );
            let mut imported: BTreeSet<_> =
                paths.iter().filter_map(|(path, name)| self.definer(file, path, name)).collect();
            // A file uses its own child module without importing it: `kernel::check()`.
            let children =
                code.lines().filter_map(|line| line.strip_suffix(';')?.split_once("mod ")).map(|it| it.1);
            let used = children.filter(|child| outside_uses.contains(&format!("{child}::")));
            imported.extend(used.filter_map(|child| self.child(file, child)));
            imported.remove(file);
            (file.to_owned(), imported)
        };
        self.files().map(imports_of).collect()
    }

    /// The project's own names that are imported and cannot be traced, and so would escape every check.
    pub fn untraced(&self) -> Vec<String> {
        let of_file = |(file, code): (&str, &str)| {
            let own = uses(code, false)
                .filter(|(path, _)| path.starts_with("crate::") || path.starts_with("super::"));
            let lost = own.filter(|(path, name)| self.definer(file, path, name).is_none());
            lost.map(|(path, name)| format!("{file}: {path}{name}")).collect::<Vec<_>>()
        };
        self.files().flat_map(of_file).collect()
    }

    /// The file behind `path::name` as it is written in `file`. None for another crate's item.
    fn definer(&self, file: &str, path: &str, name: &str) -> Option<String> {
        let mut module = file.to_owned();
        for part in path.split_terminator("::") {
            module = match part {
                "crate" => "lib.rs".to_owned(),
                "super" => self.parent(&module)?,
                // An enum's variant is imported from the file of the enum.
                _ if part.starts_with(char::is_uppercase) => return self.find(&module, part),
                _ => self.child(&module, part)?,
            };
        }
        if name == "self" || name == "*" { Some(module) } else { self.find(&module, name) }
    }

    /// A child module also sees what its parent imports for itself.
    fn find(&self, module: &str, name: &str) -> Option<String> {
        self.exported(module, name).or_else(|| {
            let (path, _) = uses(&self.0[module], false).find(|(_, imported)| imported == name)?;
            self.definer(module, &path, name)
        })
    }

    fn exported(&self, module: &str, name: &str) -> Option<String> {
        let code = &self.0[module];
        let defines = DEFINITION.captures_iter(code).any(|found| &found[1] == name);
        let mut passed_on = uses(code, true).filter(|(_, it)| it == name || it == "*");
        (self.child(module, name)).or_else(|| defines.then(|| module.to_owned())).or_else(|| {
            passed_on.find_map(|(path, _)| self.exported(&self.definer(module, &path, "*")?, name))
        })
    }

    fn child(&self, module: &str, name: &str) -> Option<String> {
        let folder = module.strip_suffix("mod.rs").or(module.strip_suffix("lib.rs")).map(str::to_owned);
        let folder = folder.unwrap_or_else(|| module.replace(".rs", "/"));
        [format!("{folder}{name}.rs"), format!("{folder}{name}/mod.rs")]
            .into_iter()
            .find(|it| self.0.contains_key(it))
    }

    fn parent(&self, module: &str) -> Option<String> {
        let folder = module.trim_end_matches("/mod.rs").rsplit_once('/').map_or("lib", |(folder, _)| folder);
        [format!("{folder}.rs"), format!("{folder}/mod.rs")].into_iter().find(|it| self.0.contains_key(it))
    }
}

/// Each imported name with the path before it.
fn uses(code: &str, public: bool) -> impl Iterator<Item = (String, String)> {
    USE.captures_iter(code).filter(move |found| found.get(1).is_some() == public).flat_map(|found| {
        let names = found[3].split(['{', '}', ',']).filter_map(|name| name.split_whitespace().next());
        names.map(|name| (found[2].to_owned(), name.to_owned())).collect::<Vec<_>>()
    })
}

fn read_folder(folder: &Path, prefix: &str, files: &mut BTreeMap<String, String>) {
    let parent = ["mod.rs", "lib.rs"].iter().find_map(|name| fs::read_to_string(folder.join(name)).ok());
    let parent = parent.or_else(|| fs::read_to_string(folder.with_extension("rs")).ok()).unwrap_or_default();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().display();
        if ["", "pub "].iter().any(|public| parent.contains(&format!("#[cfg(test)]\n{public}mod {stem};"))) {
            continue;
        }
        if path.is_dir() {
            read_folder(&path, &format!("{prefix}{stem}/"), files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let product = TESTS.split(&text).next().unwrap();
            let code = product.lines().filter(|line| !line.trim_start().starts_with("//"));
            files.insert(format!("{prefix}{stem}.rs"), code.map(|line| format!("{line}\n")).collect());
        }
    }
}

/// The nodes from which some path leads back to themselves.
pub fn circles(graph: &BTreeMap<String, BTreeSet<String>>) -> Vec<&str> {
    let is_in_a_circle = |start: &&String| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![*start]);
        while let Some(node) = next.pop() {
            next.extend(graph.get(node).into_iter().flatten().filter(|other| seen.insert(*other)));
        }
        seen.contains(start)
    };
    graph.keys().filter(is_in_a_circle).map(String::as_str).collect()
}
