//! Commands for the user to copy; the window never runs them.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Frame, Label, Margin, Stroke, TextFormat, TextStyle, Ui};

use super::{button, framed, split};
use crate::ui::Icon;
use crate::ui::theme::{self, palette};

/// How long the button says that it has copied.
const COPIED_SECS: f64 = 1.5;

/// One or more lines, with a button that copies them all.
pub fn command(ui: &mut Ui, lines: &str) {
    let margin = Margin { left: 12, right: 4, top: 4, bottom: 4 };
    let frame = Frame::new()
        .fill(palette(ui).inset)
        .stroke(Stroke::new(1.0, palette(ui).border))
        .corner_radius(theme::CONTROL_RADIUS + 2);
    framed(ui, frame.inner_margin(margin), |ui| {
        let text = |ui: &mut Ui| {
            Frame::new().inner_margin(Margin::symmetric(0, 6)).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                lines.lines().for_each(|line| hanging_line(ui, line));
            });
        };
        split(ui, text, |ui| copy_button(ui, "Copy", || lines.to_owned()));
    });
}

/// The rest of a line that is too long is indented, so that it is not taken for another command or for a key of YAML.
fn hanging_line(ui: &mut Ui, line: &str) {
    let font = TextStyle::Monospace.resolve(ui.style());
    let spaces = line.len() - line.trim_start().len() + 4;
    let indent = (spaces as f32 * ui.fonts_mut(|fonts| fonts.glyph_width(&font, ' '))).min(100.0).round();
    let mut job = LayoutJob::default();
    job.append(line, -indent, TextFormat::simple(font, palette(ui).text));
    Frame::new()
        .inner_margin(Margin { left: indent as i8, ..Margin::ZERO })
        .show(ui, |ui| ui.add(Label::new(job).wrap()));
}

pub fn copy_button(ui: &mut Ui, label: &str, text: impl FnOnce() -> String) {
    let id = ui.next_auto_id().with("copied until");
    let now = ui.input(|input| input.time);
    let left_secs = ui.data(|data| data.get_temp::<f64>(id)).map_or(0.0, |until| until - now);
    let (icon, label) = if left_secs > 0.0 { (Icon::Tick, "Copied") } else { (Icon::Copy, label) };
    if left_secs > 0.0 {
        ui.ctx().request_repaint_after_secs(left_secs as f32);
    }
    if button(ui, icon, label).clicked() {
        ui.ctx().copy_text(text());
        ui.data_mut(|data| data.insert_temp(id, now + COPIED_SECS));
        ui.ctx().request_repaint();
    }
}
