//! Checks that the source follows the rules of `docs/architecture.md`.

mod imports;

use std::collections::{BTreeMap, BTreeSet};

use imports::{Source, circles};
use regex::Regex;

/// Each folder with its row, from table rows such as ``| 2 | `src/parts/` | ... |``.
fn rows() -> BTreeMap<&'static str, u32> {
    let row = Regex::new(r"(?m)^\| (\d+) \| `src/(\w+)/` \|").unwrap();
    let rows = row.captures_iter(include_str!("../../docs/architecture.md")).map(|found| found.extract().1);
    rows.map(|[number, folder]| (folder, number.parse().unwrap())).collect()
}

fn folder_of(file: &str) -> Option<&str> {
    file.split_once('/').map(|(folder, _)| folder)
}

/// The lines of these folders that match `pattern`, without comments.
fn lines_matching(folders: &[&str], pattern: &str) -> Vec<String> {
    let (source, pattern) = (Source::read(), Regex::new(pattern).unwrap());
    let files = source.files().filter(|(file, _)| folder_of(file).is_some_and(|it| folders.contains(&it)));
    let lines: Vec<_> = files.flat_map(|(file, code)| code.lines().map(move |line| (file, line))).collect();
    assert!(lines.len() > 100);
    lines
        .iter()
        .filter(|(_, line)| pattern.is_match(line))
        .map(|(file, line)| format!("{file}: {}", line.trim()))
        .collect()
}

#[test]
fn a_folder_imports_only_from_its_own_row_and_those_above() {
    let rows = rows();
    let row = |file: &str| {
        folder_of(file)
            .map(|it| *rows.get(it).unwrap_or_else(|| panic!("docs/architecture.md has no row for {it}")))
    };
    let imports = Source::read().imports();
    let pairs = imports.iter().flat_map(|(file, imported)| imported.iter().map(move |other| (file, other)));
    let breaches: Vec<_> =
        pairs.filter(|(file, other)| row(file).is_some_and(|own| Some(own) < row(other))).collect();
    assert_eq!(breaches, []);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(circles(&Source::read().imports()), [""; 0]);
}

#[test]
fn no_folders_import_each_other_in_a_circle() {
    let mut folders: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (file, imported) in Source::read().imports() {
        let Some(own) = folder_of(&file) else { continue };
        let others = imported.iter().filter_map(|other| folder_of(other)).filter(|other| *other != own);
        folders.entry(own.to_owned()).or_default().extend(others.map(str::to_owned));
    }
    assert_eq!(circles(&folders), [""; 0]);
}

#[test]
fn an_import_is_traced_to_the_file_that_defines_it() {
    let source = Source::read();
    // `host` stands for one of two modules, chosen by the kind of processor.
    assert_eq!(source.untraced(), ["bench/native/arithmetic.rs: super::host"]);
    let imports = source.imports();
    // By `use crate::db::{Cause, ..}`, through a `pub use cause::*`, and by `use super::kernel`.
    assert!(imports["assess/layers/access.rs"].contains("db/cause.rs"));
    assert!(imports["assess/layers/access.rs"].contains("assess/layers/kernel.rs"));
    let pair = |from: &str, to: &str| (from.to_owned(), BTreeSet::from([to.to_owned()]));
    assert_eq!(circles(&[pair("a", "b"), pair("b", "a"), pair("c", "a")].into()), ["a", "b"]);
}

#[test]
fn assess_never_asks_where_a_machine_came_from() {
    assert_eq!(lines_matching(&["assess"], r"\bOrigin\b|\.origin\b"), [""; 0]);
}

/// A goal is typed by the user, so `goal.rs` has messages that refuse a bad one.
#[test]
fn assess_and_steps_hold_no_sentences() {
    let mut sentences = lines_matching(&["assess", "steps"], r#""[^"]*\b[a-z]+ [a-z]+ [a-z]+\b[^"]*""#);
    sentences.retain(|line| !line.starts_with("assess/goal.rs"));
    assert_eq!(sentences, [""; 0]);
}

#[test]
fn no_code_takes_a_sentence_or_a_label_apart() {
    let worded =
        "headline|summary|label|reason|(finding|step|first)\\.title|fix\\.text|life\\.text|step\\.text";
    let reading = "contains|starts_with|ends_with|find|split|rsplit|strip_|trim_\\w+_matches|replace";
    let folders = ["assess", "steps", "wording", "report", "compare", "render", "ui", "cli"];
    assert_eq!(lines_matching(&folders, &format!(r"\b({worded})\.({reading})")), [""; 0]);
}
