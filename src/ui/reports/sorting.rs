//! The order of a fleet's machines, which a click on a column's title changes.

use std::cmp::Reverse;

use eframe::egui::{Button, RichText, Ui};

use crate::compare::fleet::Fleet;
use crate::machine::Kind;
use crate::ui::Icon;
use crate::ui::theme::{self, palette};

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Machine,
    Memory,
    Driver,
    /// The goal's position in the fleet.
    Goal(usize),
}

/// With no column, the machines that need attention come first.
#[derive(Default)]
pub struct Sorting {
    column: Option<Column>,
    is_reversed: bool,
}

impl Sorting {
    /// The first click on a column puts its best values first, the second reverses that, and the third undoes it.
    /// Returns whether it was clicked.
    pub fn title(&mut self, ui: &mut Ui, column: Column, title: &str) -> bool {
        let is_sorted = self.column == Some(column);
        let colour = if is_sorted { palette(ui).accent } else { palette(ui).muted };
        let text = RichText::new(title).font(theme::semibold(theme::SMALL - 1.0)).color(colour);
        let response = ui.add(Button::new(text).frame(false).wrap());
        let response =
            response.accessible_name(format!("Sort by {title}")).on_hover_text(format!("Sort by {title}"));
        if is_sorted {
            let icon = if self.is_reversed { Icon::ChevronUp } else { Icon::ChevronDown };
            let below = response.rect.center_bottom() + eframe::egui::vec2(0.0, 3.0);
            icon.paint(ui.painter(), eframe::egui::Rect::from_center_size(below, [12.0; 2].into()), colour);
        }
        if response.clicked() {
            *self = match (is_sorted, self.is_reversed) {
                (true, true) => Self::default(),
                _ => Self { column: Some(column), is_reversed: is_sorted },
            };
        }
        response.clicked()
    }

    /// Positions in the fleet's machines, which are in the order of their names.
    pub fn order(&self, fleet: &Fleet) -> Vec<usize> {
        let Some(column) = self.column else { return fleet.most_pressing_first().collect() };
        let mut rows: Vec<_> = (0..fleet.machines.len()).collect();
        let answer = |row: usize, goal: usize| fleet.machines[row].answer(fleet.goals.get(goal)?);
        match column {
            Column::Machine => {}
            Column::Memory => rows.sort_by_key(|&row| Reverse(fleet.machines[row].card_memory_mib)),
            Column::Driver => rows.sort_by_key(|&row| Reverse(answer(row, 0).map(|it| &it.route.1))),
            Column::Goal(goal) => rows.sort_by_cached_key(|&row| {
                let merit = answer(row, goal).map(|it| {
                    (it.status, it.route.0 == Kind::Cpu, it.in_brief().0, it.is_in_part, it.certainty)
                });
                (merit.is_none(), merit)
            }),
        }
        if self.is_reversed {
            rows.reverse();
        }
        rows
    }
}
