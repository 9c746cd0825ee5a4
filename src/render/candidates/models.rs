//! How each model fares on each candidate.

use itertools::Itertools;

use super::rows::Row;
use crate::compare::candidates::{Column, Comparison};
use crate::render::page::{Bar, Block, Cell, Chart, Table};
use crate::render::report::estimates::fit_cell;
use crate::report::Estimate;
use crate::steps::grouped;
use crate::wording::models::{SPEED_CAVEAT, range, rate, thousands};
use crate::wording::words::{capitalised, list};

impl Comparison {
    /// The first candidate's estimates, which stand for the models that were asked about.
    pub fn asked_models(&self) -> impl Iterator<Item = (usize, &Estimate)> {
        self.candidates.iter().take(1).flat_map(|column| &column.report.assessment.estimates).enumerate()
    }

    /// A table for each model, with the candidates down its side.
    pub(super) fn model_blocks(&self) -> Vec<Block> {
        let table = |(position, first): (usize, &Estimate)| {
            let row = |column: &Column| {
                let it = column.report.assessment.estimates.get(position)?;
                let figures =
                    [it.generate.map(range), it.max_context.map(thousands)].map(Option::unwrap_or_default);
                Some(
                    [capitalised(&column.name()).into(), fit_cell(it)]
                        .into_iter()
                        .chain(figures.map(Cell::from))
                        .collect(),
                )
            };
            let table = Table::block(
                ["Candidate", "Fit", "Tokens/s", "Longest context"],
                self.candidates.iter().filter_map(row).collect(),
            );
            [Block::Caption(format!("{} ({})", first.model, first.settings()))].into_iter().chain(table)
        };
        let notes = self.assumptions().into_iter().chain([SPEED_CAVEAT.to_owned()]).map(Block::Aside);
        let after = notes.chain([Block::Charts(self.speeds())]).filter(|_| self.has_models());
        self.asked_models().flat_map(table).chain(after).collect()
    }

    /// For each model, how it fits and how fast it is.
    pub(super) fn model_rows(&self) -> Vec<Row> {
        let rows = |(position, first): (usize, &Estimate)| {
            let row = |title: &str, cell: &dyn Fn(&Estimate) -> Option<Cell>| {
                self.row(title, |column| {
                    column.report.assessment.estimates.get(position).and_then(cell).into_iter().collect()
                })
            };
            [
                row(&first.model, &|it| Some(fit_cell(it))),
                row("Tokens a second", &|it| it.generate.map(|speed| range(speed).into())),
                row("Longest context", &|it| {
                    Some(it.max_context.map_or("None fits wholly".to_owned(), thousands).into())
                }),
            ]
        };
        self.asked_models().flat_map(rows).collect()
    }

    /// What the estimates assume, each note once with the candidates that it is about.
    pub fn assumptions(&self) -> Vec<String> {
        let notes = self.candidates.iter().flat_map(|column| {
            column
                .report
                .assessment
                .estimates
                .iter()
                .flat_map(|it| &it.notes)
                .unique()
                .map(|note| (note, &column.title))
        });
        let line = |alike: Vec<(&String, &String)>| match alike.len() == self.candidates.len() {
            true => alike[0].0.clone(),
            false => format!("{}: {}", list(alike.iter().map(|it| it.1)), alike[0].0),
        };
        grouped(notes, |it| it.0).into_iter().map(line).collect()
    }

    /// For each model, a bar for each candidate that has a speed.
    fn speeds(&self) -> Vec<Chart> {
        let chart = |(position, first): (usize, &Estimate)| {
            let bar = |(series, column): (usize, &Column)| {
                let speed = column.report.assessment.estimates.get(position)?.generate?;
                let (label, figure) = (column.name(), rate(speed.typical));
                Some(Bar {
                    label,
                    series,
                    value: speed.typical,
                    figure,
                    range: Some((speed.low, speed.high)),
                    peak: None,
                })
            };
            Chart::bars(
                format!("{}: tokens a second", first.model),
                self.candidates.iter().enumerate().filter_map(bar).collect(),
            )
        };
        self.asked_models().map(chart).collect()
    }
}
