//! Checks applications, with their variants and published times.

use itertools::Itertools;

use super::Checker;
use crate::db::{Answer, Application, Variant};

impl Checker<'_> {
    pub(super) fn applications(&mut self) {
        let db = self.db;
        self.each("application", &db.applications, |application| &application.id, Self::application);
    }

    fn application(&mut self, application: &Application) {
        self.cites(&application.sources);
        if let Some(called) = self.pattern(&application.called) {
            self.require(called.is_match(application.name.as_bytes()), "`called` does not match its name");
        }
        application.marks.iter().for_each(|marks| _ = self.pattern(marks));
        for in_use in &application.runtimes {
            self.runtime_and_vendor(Some(&in_use.runtime), in_use.vendor.as_ref());
        }
        if let Some(floor) = &application.cpu_floor {
            self.cpu_features(&floor.features);
            self.remedy(&floor.fix, &[]);
        }
        for id in application.variants.iter().map(|variant| &variant.id).duplicates() {
            self.complain(format!("variant {id:?} is declared twice"));
        }
        for variant in &application.variants {
            self.within(format!("variant {:?}", variant.id), |checker| checker.variant(variant));
        }
        for time in &application.times {
            self.within(format!("time {:?}", time.on), |checker| {
                checker.cites(&time.sources);
                checker.selector(&time.devices);
                let is_a_range = |&[lowest, highest]: &[f64; 2]| 0.0 < lowest && lowest <= highest;
                checker.require(time.ms.values().all(is_a_range), "has a time that is not [lowest, highest]");
            });
        }
    }

    fn variant(&mut self, variant: &Variant) {
        self.cites(&variant.sources);
        self.selector(&variant.devices);
        let is_yes = variant.answer < Answer::Unknown;
        self.require(
            is_yes == variant.runtime.is_some(),
            "must name a runtime if its answer is `official` or `expected`, and must not otherwise",
        );
        self.require(!is_yes || variant.name.is_some(), "has no name");
        self.require(is_yes || variant.note.is_some(), "gives no reason in a note");
        self.require(variant.answer != Answer::No || !variant.causes.is_empty(), "says no without a cause");
        for template in variant.commands.iter().chain(variant.setting.as_ref().map(|setting| &setting.text)) {
            self.template(template, if template == "{runtime}" { &["runtime"] } else { &["number"] });
        }
        for floor in &variant.cpu_floors {
            self.cites(&floor.sources);
            self.cpu_features(&floor.features);
        }
        variant.extras.iter().for_each(|extra| self.cites(&extra.sources));
        variant.requirement.iter().for_each(|requirement| self.cites(&requirement.sources));

        self.runtime_and_vendor(variant.runtime.as_ref(), None);
        let Some(runtime) = variant.runtime.as_ref().and_then(|id| self.db.runtime(id)) else { return };
        self.declared("build", &variant.build, |id| runtime.builds.iter().any(|build| *build.id == *id));
        if let Some(release) = &variant.release {
            let is_declared = runtime.releases.iter().any(|it| it.version.is_in(release));
            self.require(is_declared, format!("release {release} of {} is not declared", runtime.id));
        }
        for (position, rule) in variant.rules.iter().enumerate() {
            self.rule(runtime, rule, &variant.rules[..position]);
        }
    }
}
