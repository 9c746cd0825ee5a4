//! A table that fits the page's width by wrapping its cells.

use eframe::egui::{Align, Layout, Rect, RichText, Ui, UiBuilder, vec2};

use super::layout::rule;
use crate::ui::theme;

/// Every row is laid out on every frame, so a long table comes in parts.
const ROWS_AT_A_TIME: usize = 40;
const COLUMN_GAP: f32 = 12.0;
const ROW_PADDING: f32 = 7.0;

/// Draws a table in a card. A column is its title and its share of the width; a title that is empty
/// everywhere leaves the heading out. `cell` draws one row's column.
pub fn table<Row>(
    ui: &mut Ui,
    columns: &[(&str, f32)],
    rows: &[Row],
    mut cell: impl FnMut(&mut Ui, &Row, usize),
) {
    let id = ui.next_auto_id().with("rows shown");
    let shown: usize = ui.data(|data| data.get_temp(id)).unwrap_or(ROWS_AT_A_TIME);
    let shares: Vec<_> = columns.iter().map(|&(_, share)| share).collect();
    let has_heading = columns.iter().any(|(title, _)| !title.is_empty());
    let frame = super::card_frame(ui).inner_margin(eframe::egui::Margin::symmetric(14, 4));
    super::framed(ui, frame, |ui| {
        if has_heading {
            table_row(ui, &shares, ROW_PADDING, |ui, column| {
                ui.label(RichText::new(columns[column].0).font(theme::semibold(theme::SMALL)).weak());
            });
        }
        for (index, row) in rows.iter().take(shown).enumerate() {
            if has_heading || index > 0 {
                rule(ui);
            }
            table_row(ui, &shares, ROW_PADDING, |ui, column| cell(ui, row, column));
        }
    });
    if rows.len() > shown && ui.button(format!("Show more ({} left)", rows.len() - shown)).clicked() {
        ui.data_mut(|data| data.insert_temp(id, shown + 2 * ROWS_AT_A_TIME));
    }
}

/// Cells side by side, each with its share of the width, and no space below them but their padding.
pub fn table_row(ui: &mut Ui, shares: &[f32], padding: f32, mut cell: impl FnMut(&mut Ui, usize)) {
    let space = ui.available_rect_before_wrap();
    let gaps = COLUMN_GAP * shares.len().saturating_sub(1) as f32;
    let unit = (space.width() - gaps) / shares.iter().sum::<f32>();
    let mut corner = space.min + vec2(0.0, padding);
    let mut bottom = corner.y;
    for (column, share) in shares.iter().enumerate() {
        let rect = Rect::from_min_size(corner.round(), vec2((unit * share).floor().max(0.0), 0.0));
        let mut cell_ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::LEFT)));
        cell_ui.spacing_mut().item_spacing.y = 2.0;
        cell(&mut cell_ui, column);
        bottom = bottom.max(cell_ui.min_rect().bottom());
        corner.x += unit * share + COLUMN_GAP;
    }
    let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
    ui.advance_cursor_after_rect(space.with_max_y(bottom + padding));
    ui.spacing_mut().item_spacing.y = spacing;
}
