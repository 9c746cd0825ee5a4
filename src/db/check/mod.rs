//! Finds what is wrong in a database that parses: references that lead nowhere, and entries that
//! contradict each other.

mod applications;
mod detection;
mod drivers;
mod hardware;
mod requirements;
mod runtimes;
mod signatures;
mod texts;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Deref;

use regex::bytes::Regex;
use strum::VariantArray;

use super::fix::Remedy;
use super::terms::Place;
use super::{Cause, Database, DbError, Declared, FixId, Selector, expression};
use crate::machine::Target;

impl Database {
    /// Every mistake that is found, each with its file and entry.
    pub fn check(&self) -> Vec<DbError> {
        let mut checker = Checker { db: self, file: "", entry: String::new(), errors: Vec::new() };
        checker.date();
        checker.sources();
        checker.hardware();
        checker.drivers();
        checker.runtimes();
        checker.requirements();
        checker.fixes();
        checker.signatures();
        checker.applications();
        checker.texts();
        checker.detection();
        checker.errors
    }

    /// Checks a selector from a table that is parsed separately, such as those in `models/`.
    pub fn mistakes_in(&self, selector: &Selector) -> Vec<String> {
        let mut checker = Checker { db: self, file: "", entry: "devices".to_owned(), errors: Vec::new() };
        checker.selector(selector);
        checker.errors.into_iter().map(|error| error.message).collect()
    }
}

struct Checker<'db> {
    db: &'db Database,
    /// What is being checked.
    file: &'db str,
    entry: String,
    errors: Vec<DbError>,
}

impl<'db> Checker<'db> {
    fn complain(&mut self, complaint: impl Display) {
        self.errors.push(DbError::new(self.file, format!("{}: {complaint}", self.entry)));
    }

    fn require(&mut self, holds: bool, complaint: impl Display) {
        if !holds {
            self.complain(complaint);
        }
    }

    /// Checks each entry of a table, and that no two have the same id.
    fn each<T, Id: Display>(
        &mut self,
        table: &str,
        entries: &'db [Declared<T>],
        id_of: impl Fn(&'db T) -> Id,
        check: impl Fn(&mut Self, &'db T),
    ) {
        let mut ids = BTreeSet::new();
        for entry in entries {
            let id = id_of(entry).to_string();
            (self.file, self.entry) = (&entry.file, format!("{table} {id:?}"));
            self.require(ids.insert(id), "is declared twice");
            check(self, entry);
        }
    }

    /// Checks a part of the current entry under its own name.
    fn within(&mut self, part: String, check: impl FnOnce(&mut Self)) {
        let whole = std::mem::replace(&mut self.entry, part);
        check(self);
        self.entry = whole;
    }

    fn cites(&mut self, sources: &[String]) {
        self.require(!sources.is_empty(), "has no source");
        self.may_cite(sources);
    }

    /// A general remark, such as "run a model to find out", needs no source.
    fn may_cite(&mut self, sources: &[String]) {
        let db = self.db;
        self.declared("source", sources, |key| db.sources.contains_key(key));
    }

    fn declared<'n, Name: Deref<Target = str> + 'n>(
        &mut self,
        what: &str,
        names: impl IntoIterator<Item = &'n Name>,
        exists: impl Fn(&str) -> bool,
    ) {
        for name in names.into_iter().map(Deref::deref).filter(|name| !exists(name)) {
            self.complain(format!("{what} {name:?} is not declared"));
        }
    }

    fn selector(&mut self, selector: &Selector) {
        let db = self.db;
        self.declared("vendor", selector.vendor.iter().chain(&selector.except_vendors), |id| {
            db.vendor(id).is_some()
        });
        let architectures = selector.architectures.iter().chain(&selector.oldest).chain(&selector.newest);
        self.declared("architecture", architectures, |id| db.architecture(id).is_some());
        self.declared("chip", &selector.chips, |id| db.chip(id).is_some());
        // A rule may name a target before any chip has it, so only its spelling can be checked.
        self.declared("target", &selector.targets, |name| {
            db.chip_by_target(name).is_some()
                || name.starts_with("gfx")
                || Target::from(name).compute_capability().is_some()
        });
        self.among("host", &selector.hosts, &db.vocabulary.hosts);
        self.cpu_features(&selector.cpu_features);
    }

    fn among<'n>(&mut self, what: &str, names: impl IntoIterator<Item = &'n String>, vocabulary: &[String]) {
        self.declared(what, names, |name| vocabulary.iter().any(|word| word == name));
    }

    fn cpu_features(&mut self, features: &[String]) {
        self.among("CPU feature", features, &self.db.vocabulary.cpu_features);
    }

    fn places<'p>(&mut self, places: impl IntoIterator<Item = &'p Place>) {
        self.among(
            "place",
            places.into_iter().filter_map(Place::distribution),
            &self.db.vocabulary.distributions,
        );
    }

    /// `placeholders` lists the `{name}` placeholders that will be given a value.
    fn remedy(&mut self, remedy: &Remedy, placeholders: &[&str]) {
        for template in remedy.commands.iter().chain([&remedy.text]) {
            self.template(template, placeholders);
        }
        self.places(remedy.on.keys());
        for variant in remedy.on.values() {
            self.remedy(variant, placeholders);
        }
    }

    fn template(&mut self, template: &str, placeholders: &[&str]) {
        for (start, _) in template.match_indices('{') {
            let Some((name, _)) = template[start + 1..].split_once('}') else { continue };
            // A shell has braces of its own, as in `${HOME}` and `{a,b}`.
            let is_word =
                !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
            if is_word && !template[..start].ends_with(['$', '%']) && !placeholders.contains(&name) {
                let known = if placeholders.is_empty() { "none".to_owned() } else { placeholders.join(", ") };
                self.complain(format!("placeholder {{{name}}} is not declared; this entry has {known}"));
            }
        }
    }

    fn pattern(&mut self, pattern: &str) -> Option<Regex> {
        expression(pattern).map_err(|error| self.complain(error)).ok()
    }

    fn date(&mut self) {
        (self.file, self.entry) = ("database.toml", "date".to_owned());
        let is_a_day =
            self.db.date.parse::<jiff::civil::Date>().is_ok_and(|day| day.to_string() == self.db.date);
        self.require(is_a_day, format!("{:?} is not a day written YYYY-MM-DD", self.db.date));
    }

    fn sources(&mut self) {
        for (key, source) in &self.db.sources {
            (self.file, self.entry) = (&source.file, format!("source {key:?}"));
            self.require(!source.title.is_empty(), "has no title");
            self.require(
                source.url.starts_with("https://") || source.url.starts_with("http://"),
                "has no web address",
            );
        }
    }

    fn fixes(&mut self) {
        let db = self.db;
        self.each(
            "cause",
            &db.causes,
            |cause| cause.id,
            |checker, cause| {
                checker.cites(&cause.sources);
                checker.require(!cause.fix.text.is_empty(), "has no fix");
                checker.remedy(&cause.fix, &[]);
            },
        );
        self.each(
            "fix",
            &db.fixes,
            |fix| fix.id,
            |checker, fix| {
                checker.may_cite(&fix.sources);
                checker.require(!fix.fix.text.is_empty(), "has no text");
                checker.remedy(&fix.fix, fix.id.placeholders());
            },
        );
        let causes =
            Cause::VARIANTS.iter().filter(|&&id| db.cause(id).is_none()).map(|id| format!("cause \"{id}\""));
        let fixes =
            FixId::VARIANTS.iter().filter(|&&id| db.fix(id).is_none()).map(|id| format!("fix \"{id}\""));
        self.errors.extend(
            causes
                .chain(fixes)
                .map(|entry| DbError::new("fixes/", format!("{entry}: is missing, so it has no fix"))),
        );
    }
}
