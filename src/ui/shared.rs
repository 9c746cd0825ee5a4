//! What all screens share.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Context;

use super::Page;
use super::model_choice::Downloads;
use super::this_machine::Scan;
use super::wanted::Wanted;
use crate::assess::Goal;
use crate::bench::Measurement;
use crate::machine::Machine;
use crate::parts::Knowledge;
use crate::report::{Conclusion, Report};

/// The machine that a suggested card is to go into.
#[derive(Clone, Default)]
pub enum Host {
    #[default]
    ThisMachine,
    /// That of a saved report or of a pasted text.
    Other(Arc<Machine>),
}

pub struct Shared {
    /// For starting a task where there is no `Ui`.
    pub ctx: Context,
    pub db: Arc<Knowledge>,
    /// Its goal is remembered between runs.
    pub wanted: Wanted,
    pub downloads: Downloads,
    /// Plan a purchase has yet to show its suggestions.
    pub wants_suggestions: Option<Host>,
    pub(super) scan: Scan,
    pub(super) page: Page,
    /// Where closing the saved report leads.
    pub(super) opened_from: Page,
    /// A file that the saved report's screen has yet to read, and what to judge it for if not as it was saved.
    pub(super) report_to_open: Option<(PathBuf, Option<Wanted>)>,
}

impl Shared {
    pub(super) fn new(ctx: &Context, db: Arc<Knowledge>, scan: Scan) -> Self {
        let page = Page::ThisMachine;
        Self {
            ctx: ctx.clone(),
            db,
            wanted: Wanted::default(),
            downloads: Downloads::default(),
            wants_suggestions: None,
            scan,
            page,
            opened_from: page,
            report_to_open: None,
        }
    }

    /// This machine's report for the goal, once the scan has ended. A change gives a new `Arc`.
    pub fn this_machine(&self) -> Option<&Arc<Report>> {
        self.scan.report().filter(|_| !self.is_scanning())
    }

    pub fn is_scanning(&self) -> bool {
        self.scan.is_running()
    }

    /// Makes these the benchmark results of this machine's report, and so of its exports.
    pub fn set_benchmarks(&mut self, benchmarks: Vec<Measurement>, conclusion: Option<Conclusion>) {
        self.scan.set_benchmarks(benchmarks, conclusion);
    }

    pub fn go_to(&mut self, page: Page) {
        self.page = page;
        self.ctx.request_repaint();
    }

    /// Shows the cards for `host` that run the goal or, with none, that hold the picked model.
    pub fn suggest(&mut self, goal: Option<Goal>, host: Host) {
        if goal.is_some() {
            self.wanted.model.pick(None);
        }
        (self.wanted.goal, self.wants_suggestions) = (goal, Some(host));
        self.go_to(Page::Plan);
    }

    /// Reads a saved report in the background, and shows it or why it cannot be read.
    pub fn open_report(&mut self, path: PathBuf) {
        self.open_report_for(path, None);
    }

    pub fn open_report_for(&mut self, path: PathBuf, wanted: Option<Wanted>) {
        self.report_to_open = Some((path, wanted));
        if self.page != Page::Saved {
            self.opened_from = self.page;
        }
        self.go_to(Page::Saved);
    }
}
