//! How fast each device would write text, beside some well-known parts.

use eframe::egui::Ui;

use crate::bench::Test;
use crate::report::Conclusion;
use crate::ui::theme::{self, palette};
use crate::ui::widgets;
use crate::wording::benchmarks::{WRITING_TITLE, on_writing};
use crate::wording::models::{range, rate};

const SHARES: [f32; 3] = [3.2, 4.0, 1.6];

pub fn show(ui: &mut Ui, conclusion: &Conclusion) {
    let Some(fastest) = conclusion.writing.iter().map(|it| it.generate.high).reduce(f64::max) else { return };
    ui.add_space(theme::GAP - 4.0);
    widgets::card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.heading(WRITING_TITLE);
        ui.label(widgets::caption(on_writing(&conclusion.model)));
        ui.add_space(theme::GAP - 4.0);
        for speed in &conclusion.writing {
            let is_measured = speed.device.is_some();
            let text = |text: String| if is_measured { widgets::strong(text) } else { widgets::muted(text) };
            let ink =
                if is_measured { palette(ui).accent_fill } else { palette(ui).muted.gamma_multiply(0.6) };
            widgets::table_row(ui, &SHARES, 3.0, |ui, column| match column {
                0 => {
                    ui.label(text(speed.name.clone()));
                    let basis = if is_measured { "Bandwidth measured here" } else { "Theoretical bandwidth" };
                    let condition = speed.condition.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
                    ui.label(widgets::caption(format!(
                        "{basis}: {}{condition}",
                        Test::Bandwidth.figure(speed.gb_s)
                    )));
                }
                1 => widgets::speed_bar(ui, speed.generate, fastest, ink),
                _ => {
                    ui.label(text(format!("About {}", rate(speed.generate.typical))));
                    ui.label(widgets::caption(range(speed.generate)));
                }
            });
        }
    });
}
