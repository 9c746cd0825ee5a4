//! A folder of reports: its machines, their shared faults and the odd ones out.

use std::path::PathBuf;

use eframe::egui::{Frame, Margin, Ui};

use super::blocks;
use super::machines::Machines;
use crate::compare::fleet::{Fleet, FleetOptions};
use crate::render::page::Block;
use crate::report::file_name;
use crate::ui::{Icon, Shared, Task, Tone, Wanted, picker, widgets};

const MAX_NAMES: usize = 40;
/// Each word of progress costs a frame.
const FILES_PER_PROGRESS: usize = 200;
/// The page's margins, which the table must leave free or the page would scroll as well.
const PAGE_MARGINS: f32 = 62.0;

#[derive(Clone)]
pub enum Source {
    Folder(PathBuf),
    Files(Vec<PathBuf>),
}

pub struct FleetView {
    source: Source,
    /// With nothing picked, the reports are shown as they were saved.
    wanted: Wanted,
    loading: Task<Update>,
    progress: String,
    loaded: Option<Result<Box<Loaded>, String>>,
    tab: Tab,
}

enum Update {
    Progress(usize, usize),
    Done(Result<Box<Loaded>, String>),
}

/// Everything that takes a pass over all machines, so that a frame never makes one.
struct Loaded {
    fleet: Fleet,
    headline: String,
    about: Vec<String>,
    faults: Vec<Block>,
    optional: Vec<Block>,
    odd: Vec<Block>,
    unread: Vec<Block>,
    machines: Machines,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Machines,
    Faults,
    Optional,
    Odd,
    Unread,
}

impl FleetView {
    pub fn new(source: Source, shared: &Shared) -> Self {
        let (wanted, loading, progress) = Default::default();
        let mut view = Self { source, wanted, loading, progress, loaded: None, tab: Tab::Machines };
        view.load(shared);
        view
    }

    pub fn fleet(&self) -> Option<&Fleet> {
        Some(&self.loaded.as_ref()?.as_ref().ok()?.fleet)
    }

    pub fn about(&self) -> String {
        let folder = if let Source::Folder(folder) = &self.source { Some(file_name(folder)) } else { None };
        let days = self.loaded.iter().flatten().flat_map(|loaded| loaded.about.clone());
        folder.into_iter().chain(days).collect::<Vec<_>>().join(" · ")
    }

    fn load(&mut self, shared: &Shared) {
        let (source, db, goals) =
            (self.source.clone(), shared.db.clone(), Vec::from_iter(self.wanted.goal.clone()));
        let workloads = self.wanted.workloads();
        (self.loaded, self.progress) = (None, "Reading reports".to_owned());
        self.loading = Task::spawn(&shared.ctx, move |updates| {
            let progress = |done: usize, total| {
                if done.is_multiple_of(FILES_PER_PROGRESS) {
                    updates.send(Update::Progress(done, total));
                }
            };
            let reassess = (!goals.is_empty() || !workloads.is_empty()).then_some((&*db, goals.as_slice()));
            let options = FleetOptions {
                reassess,
                workloads: &workloads,
                cancel: &updates.cancel,
                progress: &progress,
            };
            let fleet = match source {
                Source::Folder(folder) => Fleet::load(&folder, &options).map_err(|error| error.to_string()),
                Source::Files(paths) => Ok(Fleet::of_files(paths, &options)),
            };
            updates.send(Update::Done(fleet.map(Loaded::new).map(Box::new)));
        });
    }

    pub fn update(&mut self) {
        match self.loading.poll().pop() {
            Some(Update::Progress(done, total)) => self.progress = format!("Read {done} of {total} reports"),
            Some(Update::Done(loaded)) => self.loaded = Some(loaded),
            None => {}
        }
    }

    /// The table of machines ends at `bottom`.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, bottom: f32) {
        let loaded = match &mut self.loaded {
            None => return widgets::busy(ui, &self.progress),
            Some(Err(cause)) => {
                widgets::answer(ui, "These reports cannot be opened.");
                return widgets::banner(ui, Tone::Bad, &widgets::capitalised(cause));
            }
            Some(Ok(loaded)) => loaded,
        };
        widgets::answer(ui, &loaded.headline);
        let reload = ui.horizontal_wrapped(|ui| {
            let picked = picker::show(ui, shared, &self.wanted, "What the reports were saved for");
            picked.map(|wanted| self.wanted = wanted).is_some()
                | widgets::button(ui, Icon::Refresh, "Read again").clicked()
        });
        let tabs = [
            (Tab::Machines, "Machines", true),
            (Tab::Faults, "Faults", !loaded.faults.is_empty()),
            (Tab::Optional, "Optional", !loaded.optional.is_empty()),
            (Tab::Odd, "Odd ones out", !loaded.odd.is_empty()),
            (Tab::Unread, "Not read", !loaded.unread.is_empty()),
        ];
        let tabs: Vec<_> =
            tabs.into_iter().filter_map(|(tab, name, is_filled)| is_filled.then_some((tab, name))).collect();
        if tabs.iter().all(|&(tab, _)| tab != self.tab) {
            self.tab = Tab::Machines;
        }
        ui.add_space(4.0);
        ui.horizontal_top(|ui| {
            // As tall as the search box, so that the two line up and nothing moves when it goes.
            Frame::new()
                .inner_margin(Margin::symmetric(0, 2))
                .show(ui, |ui| widgets::tabs(ui, &mut self.tab, &tabs));
            if self.tab == Tab::Machines {
                loaded.machines.search(ui, &loaded.fleet);
            }
        });
        match self.tab {
            Tab::Machines => {
                let height = bottom - ui.cursor().top() - PAGE_MARGINS;
                if let Some((member, goal)) = loaded.machines.show(ui, &loaded.fleet, height) {
                    let of_column =
                        || Some(Wanted::goal(Some(goal.filter(|it| !it.is_a_model)?.goal.parse().ok()?)));
                    let picked = Some(self.wanted.clone()).filter(|it| it.goal.is_some() || it.is_a_model());
                    shared.open_report_for(member.path.clone(), picked.or_else(of_column));
                }
            }
            Tab::Faults => blocks::blocks(ui, &loaded.faults),
            Tab::Optional => blocks::blocks(ui, &loaded.optional),
            Tab::Odd => blocks::blocks(ui, &loaded.odd),
            Tab::Unread => blocks::blocks(ui, &loaded.unread),
        }
        if reload.inner {
            self.load(shared);
        }
    }
}

impl Loaded {
    fn new(fleet: Fleet) -> Self {
        Self {
            headline: fleet.headline(),
            about: fleet.about(),
            faults: fleet.fault_cards(MAX_NAMES),
            optional: fleet.optional_cards(MAX_NAMES),
            odd: fleet.odd_cards(MAX_NAMES),
            unread: fleet.unread_table(MAX_NAMES).into_iter().collect(),
            machines: Machines::new(&fleet),
            fleet,
        }
    }
}
