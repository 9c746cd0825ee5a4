//! Lays the comparison's rows out as a page and as a spreadsheet.

use itertools::Itertools;

use super::rows::{ABBREVIATIONS, IN_FULL, PEAKS_CAVEAT, Row};
use crate::compare::candidates::{Comparison, MOST_CANDIDATES};
use crate::render::format::{Document, Format};
use crate::render::page::{Block, Cell, Chart, Page, Section, Table};

/// The lines as one cell, marked with their best status.
fn joined(lines: &[Cell]) -> Cell {
    let join =
        |texts: Vec<&str>| texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("; ");
    Cell {
        text: if lines.is_empty() {
            "None".to_owned()
        } else {
            join(lines.iter().map(|line| &*line.text).collect())
        },
        status: lines.iter().filter_map(|line| line.status).min(),
        certainty: lines.iter().filter_map(|line| line.certainty).min(),
        note: join(lines.iter().map(|line| &*line.note).collect()),
    }
}

impl Document for Comparison {
    fn page(&self, format: Format) -> Page {
        // A terminal has room for three candidates across, so more of them go in further tables.
        let across = if format == Format::Text { 3 } else { MOST_CANDIDATES };
        let places = (0..self.candidates.len()).collect_vec();
        let table = |rows: Vec<Row>| {
            let part = |places: &[usize]| {
                let cells = |row: &Row| {
                    [(&row.title).into()]
                        .into_iter()
                        .chain(places.iter().map(|&at| joined(&row.cells[at])))
                        .collect()
                };
                let header = [""].into_iter().chain(places.iter().map(|&at| &*self.candidates[at].title));
                Table::block(header, rows.iter().map(cells).collect())
            };
            places.chunks(across).filter_map(part).collect_vec()
        };
        let (differing, alike): (Vec<_>, Vec<_>) =
            self.verdict_rows(IN_FULL).into_iter().chain(self.hardware_rows()).partition(Row::differs);
        let alike = alike.iter().map(|row| vec![(&row.title).into(), joined(&row.cells[0])]).collect();
        let names = self.candidates.iter().map(|it| vec![(&it.title).into(), it.parts().into()]).collect();
        let figures = self.peaks().into_iter().flat_map(|(test, bars)| {
            bars.into_iter().map(move |bar| vec![test.title().into(), bar.label.into(), bar.figure.into()])
        });
        let charts = self.peaks().into_iter().map(|(test, bars)| Chart::bars(test.title().to_owned(), bars));
        let peaks = Table::block(["Arithmetic", "Device", "Peak"], figures.collect())
            .map(|figures| [Block::Aside(PEAKS_CAVEAT.to_owned()), Block::Charts(charts.collect()), figures]);
        let dates = self.candidates.iter().take(1).map(|column| &column.report.assessment.database_date);
        Page {
            title: "infercheck comparison".to_owned(),
            headline: self.headline(),
            about: dates
                .map(|date| format!("Parts that are not here are predicted from the database of {date}."))
                .collect(),
            sections: vec![
                Section::new("", self.model_blocks()),
                Section::new("Candidates", Table::block(["", "Parts"], names).filter(|_| !self.has_models())),
                Section::new(
                    "Why",
                    self.choice().iter().flat_map(|choice| choice.reasons()).map(Block::Paragraph),
                ),
                Section::new("Differences", table(differing)),
                Section::new("In common", Table::block(["", "All of them"], alike)),
                Section::new("", [Block::Aside(ABBREVIATIONS.to_owned())]),
                Section::new("Theoretical peaks", peaks.into_iter().flatten()),
            ],
        }
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let titles = self.candidates.iter().map(|column| column.title.clone());
        let header = ["subject".to_owned(), "differs".to_owned()].into_iter().chain(titles).collect();
        let row = |row: Row| {
            let cells = row.cells.iter().map(|lines| joined(lines).text);
            [row.title.clone(), row.differs().to_string()].into_iter().chain(cells).collect()
        };
        [header].into_iter().chain(self.all_rows().map(row)).collect()
    }
}
