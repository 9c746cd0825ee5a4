//! Estimates for language models: a card for each of a few, or one table for many.

use itertools::Itertools;

use crate::estimate::SpeedBasis;
use crate::machine::Kind;
use crate::render::page::{Bar, Block, Card, Cell, Chart, Line, Table};
use crate::report::{Assessment, Estimate, MemoryUse};
use crate::steps::MOST_MODELS_IN_DETAIL;
use crate::wording::models::{SPEED_CAVEAT, range, rate, size, thousands};
use crate::wording::words::list;

pub fn is_a_list(assessment: &Assessment) -> bool {
    assessment.estimates.len() > MOST_MODELS_IN_DETAIL
}

pub fn blocks(assessment: &Assessment) -> Vec<Block> {
    let estimates = &assessment.estimates;
    let mut blocks = match is_a_list(assessment) {
        true => overview(estimates),
        false => estimates.iter().flat_map(|estimate| in_detail(assessment, estimate)).collect(),
    };
    blocks.extend(notes(assessment).cloned().map(Block::Paragraph));
    blocks.extend(
        estimates.iter().any(|it| it.generate.is_some()).then(|| Block::Aside(SPEED_CAVEAT.to_owned())),
    );
    blocks
}

/// Each once. In a list, a note that names no model would be taken for all, so only the widely shared ones stand.
pub fn notes(assessment: &Assessment) -> impl Iterator<Item = &String> {
    let notes = || assessment.estimates.iter().flat_map(|estimate| &estimate.notes);
    let counts = notes().counts();
    notes().unique().filter(move |note| !is_a_list(assessment) || counts[note] > MOST_MODELS_IN_DETAIL)
}

pub fn fit_cell(estimate: &Estimate) -> Cell {
    Cell::status(estimate.status(), estimate.label())
        .with_certainty(estimate.certainty())
        .with_note(if estimate.guess { "a guess" } else { "" })
}

pub fn total_size(estimate: &Estimate) -> String {
    size(estimate.memory.iter().map(|entry| entry.total_mib() as f64).sum())
}

/// `GeForce RTX 3090 (gpu0)`, or `System memory`.
pub fn place(assessment: &Assessment, entry: &MemoryUse) -> String {
    let device = assessment.device(&entry.device).filter(|device| device.kind != Kind::Cpu);
    let is_one_of_several =
        |name: &String| assessment.devices.iter().filter(|it| it.name == *name).count() > 1;
    match device.map(|device| &device.name) {
        Some(name) if is_one_of_several(name) => format!("{name} ({})", entry.device),
        name => name.map_or("System memory", String::as_str).to_owned(),
    }
}

/// The figures beside the memory, each with its title.
pub fn figures(estimate: &Estimate) -> Vec<(&'static str, Cell)> {
    let basis = match estimate.speed_basis.as_deref() {
        Some(SpeedBasis::Measured) => "from the measured bandwidth",
        _ => "from the catalog",
    };
    let writes =
        estimate.generate.map(|it| Cell::from(format!("{} tokens a second", range(it))).with_note(basis));
    let reads = estimate.prompt.map(|it| {
        Cell::from(format!("{} tokens a second", rate(it.typical))).with_note("roughly, for a prompt")
    });
    let longest = estimate.max_context.map(|tokens| match Some(tokens) == estimate.trained_context {
        true => Cell::from(format!("Up to {} tokens", thousands(tokens))).with_note("the model's own limit"),
        false => {
            Cell::from(format!("Up to {} tokens", thousands(tokens))).with_note(match estimate.memory.len() {
                ..=1 => "in memory",
                _ => "wholly on the GPU",
            })
        }
    });
    let figures = [("Writes", writes), ("Reads", reads), ("Context", longest)];
    figures.into_iter().filter_map(|(title, cell)| Some((title, cell?))).collect()
}

fn in_detail(assessment: &Assessment, estimate: &Estimate) -> Vec<Block> {
    let card = Card::new(Cell::from(&estimate.model).with_note(estimate.settings()))
        .field("Fit", [Line::Text(fit_cell(estimate))]);
    let card =
        figures(estimate).into_iter().fold(card, |card, (title, cell)| card.field(title, [Line::Text(cell)]));
    let row = |entry: &MemoryUse| {
        let sizes =
            [entry.weights_mib, entry.cache_mib, entry.working_mib, entry.total_mib(), entry.available_mib];
        [place(assessment, entry)]
            .into_iter()
            .chain(sizes.map(|mib| size(mib as f64)))
            .map(Cell::from)
            .collect()
    };
    let bar = |entry: &MemoryUse| Bar {
        label: place(assessment, entry),
        series: 0,
        value: entry.total_mib() as f64,
        figure: size(entry.total_mib() as f64),
        range: None,
        peak: Some(entry.available_mib as f64),
    };
    let chart = Chart::bars(
        "Memory needed, with what is available in grey".to_owned(),
        estimate.memory.iter().map(bar).collect(),
    );
    let header = ["Memory", "Weights", "Cache", "Working", "Total", "Available"];
    let table = Table::block(header, estimate.memory.iter().map(row).collect());
    [Block::Card(card), Block::Charts(vec![chart])].into_iter().chain(table).collect()
}

fn overview(estimates: &[Estimate]) -> Vec<Block> {
    let row = |it: &Estimate| {
        vec![
            Cell::from(&it.model),
            it.ollama_tag.clone().unwrap_or_default().into(),
            it.quant.as_str().into(),
            total_size(it).into(),
            it.generate.map(range).unwrap_or_default().into(),
            it.max_context.map(thousands).unwrap_or_default().into(),
        ]
    };
    let contexts = list(estimates.iter().map(|it| thousands(it.context)).unique());
    let header = ["Model", "Ollama's tag", "Quant", "Memory", "Tokens/s", "Longest context"];
    let by_fit = estimates.iter().into_group_map_by(|it| *it.fit).into_iter().sorted_by_key(|(fit, _)| *fit);
    let tables = by_fit.flat_map(|(_, alike)| {
        let caption = Block::Caption(format!("{}, with {contexts} tokens of context", alike[0].label()));
        [caption].into_iter().chain(Table::block(header, alike.into_iter().rev().map(row).collect()))
    });
    tables.collect()
}

pub fn rows(estimates: &[Estimate]) -> Vec<Vec<String>> {
    let header = "model ollama_tag quant context cache_type fit guess max_context devices weights_mib cache_mib \
        working_mib generate_low generate generate_high prompt speed_basis summary";
    let row = |it: &Estimate| {
        let memory = MemoryUse::sum(&it.memory);
        let speeds =
            [it.generate.map(|it| it.low), it.generate.map(|it| it.typical), it.generate.map(|it| it.high)];
        let speeds = speeds.into_iter().chain([it.prompt.map(|it| it.typical)]);
        let mut row = vec![
            it.model.clone(),
            it.ollama_tag.clone().unwrap_or_default(),
            it.quant.clone(),
            it.context.to_string(),
            it.cache_type.to_string(),
            it.fit.to_string(),
            it.guess.to_string(),
            it.max_context.iter().join(""),
            it.memory.iter().map(|entry| &entry.device).join(" "),
            memory.weights_mib.to_string(),
            memory.cache_mib.to_string(),
            memory.working_mib.to_string(),
        ];
        row.extend(speeds.map(|speed| speed.iter().join("")));
        row.extend([it.speed_basis.iter().join(""), it.summary.clone()]);
        row
    };
    [header.split_whitespace().map(str::to_owned).collect()]
        .into_iter()
        .chain(estimates.iter().map(row))
        .collect()
}
