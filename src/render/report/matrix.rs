//! The matrix of runtimes by devices.

use crate::assess::Status;
use crate::machine::Kind;
use crate::render::page::{Block, Cell, Table};
use crate::report::{Assessment, DeviceGroup, Verdict};
use crate::wording::{runtime_title, terms, words};

impl Verdict {
    /// `text` with this verdict's icon and colour.
    pub fn cell(&self, text: impl Into<String>) -> Cell {
        Cell::status(self.shown_status(), text).with_certainty(self.certainty())
    }
}

pub fn table(rows: &[Vec<&Verdict>], groups: &[DeviceGroup<'_>]) -> Option<Block> {
    let columns: Vec<_> = groups.iter().filter(|group| !group.verdicts.is_empty()).collect();
    let has_applications = rows.iter().flatten().any(|verdict| verdict.application.is_some());
    let header = [Cell::from(if has_applications { "To run" } else { "Runtime" })]
        .into_iter()
        .chain(columns.iter().map(|group| group.title()));
    Table::block(header, rows.iter().filter_map(|verdicts| row(verdicts, &columns)).collect())
}

/// The table of these rows, with its footnotes.
pub fn blocks(assessment: &Assessment, rows: &[Vec<&Verdict>], groups: &[DeviceGroup<'_>]) -> Vec<Block> {
    let verdicts = || assessment.verdicts.iter();
    let footnotes = [
        verdicts().any(|it| it.installed == Some(false) && it.goal.is_none()).then(|| {
            "A runtime that is not marked as installed was not found, and its row says what would work."
                .to_owned()
        }),
        verdicts()
            // The verdicts on a goal have details further down, which say this.
            .any(|it| it.goal.is_none() && assessment.warns_of_extrapolation(it))
            .then(|| format!("Extrapolated: {}", terms::EXTRAPOLATED)),
    ];
    table(rows, groups).into_iter().chain(footnotes.into_iter().flatten().map(Block::Aside)).collect()
}

/// Which build a CPU takes, or which was tried in vain, is no news in an overview.
fn shown_build(verdict: &Verdict) -> Option<&str> {
    let is_news = verdict.kind != Kind::Cpu && *verdict.status < Status::Unsupported;
    verdict.build.as_deref().filter(|_| verdict.application.is_none() && (verdict.goal.is_some() || is_news))
}

/// The row's title says what its verdicts share, and each cell says the rest.
fn row(verdicts: &[&Verdict], columns: &[&DeviceGroup<'_>]) -> Option<Vec<Cell>> {
    let first = verdicts.first()?;
    let same_version = verdicts.iter().all(|verdict| verdict.version == first.version);
    let same_build =
        same_version && verdicts.iter().all(|verdict| shown_build(verdict) == first.build.as_deref());
    let title = first.application_name.clone().unwrap_or_else(|| {
        runtime_title(
            &first.runtime_name,
            first.version.as_deref().filter(|_| same_version),
            first.build.as_ref().filter(|_| same_build),
        )
    });
    let cell = |verdict: &Verdict| {
        let note = [
            verdict.version.clone().filter(|_| !same_version && verdict.application.is_none()),
            shown_build(verdict).filter(|_| !same_build).map(|build| format!("{build} build")),
        ];
        verdict.cell(verdict.shown_label()).with_note(words::list(note.into_iter().flatten()))
    };
    let installation =
        if first.installed == Some(true) || first.goal.is_some() { first.installation() } else { "" };
    let cells = columns.iter().map(|group| {
        let in_row = |verdict: &&&Verdict| verdict.goal == first.goal && verdict.subject() == first.subject();
        group.verdicts.iter().find(in_row).map(|verdict| cell(verdict)).unwrap_or_default()
    });
    Some([Cell::from(title).with_note(installation)].into_iter().chain(cells).collect())
}
