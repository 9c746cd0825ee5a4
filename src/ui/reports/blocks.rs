//! Draws the tables and cards of a page, so that the window and the exports say the same.

use eframe::egui::{RichText, Ui};

use crate::render::page::{Block, Card, Cell, Line, Section, Table};
use crate::ui::theme::palette;
use crate::ui::widgets::{self, Look};

pub fn sections(ui: &mut Ui, sections: &[Section]) {
    for section in sections.iter().filter(|section| !section.blocks.is_empty()) {
        if !section.title.is_empty() {
            widgets::section(ui, &section.title);
        }
        blocks(ui, &section.blocks);
    }
}

pub fn blocks(ui: &mut Ui, blocks: &[Block]) {
    for block in blocks {
        match block {
            Block::Paragraph(text) => _ = ui.label(text),
            Block::Aside(text) => _ = ui.label(widgets::muted(text)),
            Block::Caption(text) => widgets::subheading(ui, text),
            Block::Table(found) => table(ui, found),
            Block::Card(found) => card(ui, found),
            Block::Charts(_) => {}
        }
    }
}

fn table(ui: &mut Ui, table: &Table) {
    // The first column names the row, which takes the most words.
    let shares = [1.9].into_iter().chain(std::iter::repeat(1.0));
    let columns: Vec<_> = table.header.iter().map(|title| title.text.as_str()).zip(shares).collect();
    widgets::table(ui, &columns, &table.rows, |ui, row, column| cell(ui, &row[column], RichText::new));
}

fn card(ui: &mut Ui, card: &Card) {
    widgets::card(ui, |ui| {
        cell(ui, &card.title, widgets::strong);
        for field in &card.fields {
            if !matches!(field.lines.first(), Some(Line::Link(_))) {
                widgets::subheading(ui, field.label);
            }
            for line in &field.lines {
                match line {
                    Line::Text(text) => cell(ui, text, RichText::new),
                    Line::Command(command) => widgets::command(ui, command),
                    Line::Link(url) => widgets::sources(ui, [url]),
                }
            }
        }
    });
}

fn cell(ui: &mut Ui, cell: &Cell, style: fn(String) -> RichText) {
    let text = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(style(cell.text.clone()));
        if !cell.note.is_empty() {
            ui.label(widgets::caption(&cell.note));
        }
    };
    match Look::of_cell(cell) {
        Some(look) => widgets::beside_icon(ui, look.icon, palette(ui).ink(look.tone), text),
        None => ui.vertical(text).inner,
    }
}
