//! The five layers between a device and a runtime, as a chain that shows where it breaks.

use eframe::egui::{
    Align, Layout, Rect, RichText, Role, Sense, Stroke, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};

use crate::assess::{LayerState, Status};
use crate::db::Layer;
use crate::machine::Kind;
use crate::report::{LayerCheck, Verdict};
use crate::ui::theme::{self, palette};
use crate::ui::{Icon, Tone, widgets};
use crate::wording::terms;

const NODE: f32 = 16.0;
/// In less than this the words would break, so the chain takes a second row.
const MIN_STEP: f32 = 85.0;

pub fn show(ui: &mut Ui, verdict: &Verdict) {
    let per_row = ((ui.available_width() / MIN_STEP) as usize).min(verdict.layers.len()).max(1);
    // A CPU needs no kernel driver, and no driver can help a card that is too old, so such layers are left out.
    let is_unchecked =
        verdict.kind != Kind::Cpu && matches!(*verdict.status, Status::Fixable | Status::Unknown);
    let layers: Vec<_> =
        verdict.layers.iter().filter(|it| is_unchecked || it.state != LayerState::Skipped).collect();
    let mut is_whole = *verdict.status < Status::Unsupported;
    for layers in layers.chunks(per_row) {
        is_whole = row(ui, verdict, layers, per_row, is_whole);
    }
}

/// Returns whether the chain is still whole at its end.
fn row(ui: &mut Ui, verdict: &Verdict, layers: &[&LayerCheck], per_row: usize, mut is_whole: bool) -> bool {
    let space = ui.available_rect_before_wrap();
    let step = (space.width() / per_row as f32).floor();
    let mut bottom = space.top();
    for (index, check) in layers.iter().enumerate() {
        let corner = space.min + vec2(step * index as f32, 0.0);
        let node = Rect::from_min_size(corner, Vec2::splat(NODE));
        is_whole &= matches!(*check.state, LayerState::Ok | LayerState::Assumed | LayerState::Skipped);
        if index + 1 < layers.len() {
            let palette = palette(ui);
            let colour = if is_whole { palette.ink(Tone::Good).gamma_multiply(0.45) } else { palette.border };
            let link = node.right() + 5.0..=node.left() + step - 5.0;
            ui.painter().hline(link, node.center().y, Stroke::new(2.0, colour));
        }
        let column = Rect::from_min_size(corner, vec2((step - 8.0).max(0.0), 0.0));
        let mut ui = ui.new_child(UiBuilder::new().max_rect(column).layout(Layout::top_down(Align::LEFT)));
        layer(&mut ui, check, verdict);
        bottom = bottom.max(ui.min_rect().bottom());
    }
    ui.advance_cursor_after_rect(space.with_max_y(bottom));
    is_whole
}

fn layer(ui: &mut Ui, check: &LayerCheck, verdict: &Verdict) {
    let (icon, tone, state) = match *check.state {
        LayerState::Ok => (Icon::Check, Tone::Good, "OK"),
        LayerState::Assumed => (Icon::Assumed, Tone::Neutral, "assumed OK"),
        LayerState::Broken => (Icon::Warning, Tone::Warning, "needs a fix"),
        LayerState::Blocked => (Icon::Cross, Tone::Bad, "cannot work"),
        LayerState::Unknown => (Icon::Question, Tone::Info, "unknown"),
        LayerState::Skipped => (Icon::Dash, Tone::Neutral, "not checked"),
    };
    let palette = palette(ui);
    ui.spacing_mut().item_spacing.y = 0.0;
    let (node, response) = ui.allocate_exact_size(Vec2::splat(NODE), Sense::hover());
    icon.paint(ui.painter(), node, palette.ink(tone));
    let described = format!("{}: {state}", check.layer);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &described));
    let hint = format!("{described}\n{}", terms::layer(*check.layer));
    response.on_hover_text(&hint);

    ui.add_space(3.0);
    let name = RichText::new(check.layer.to_string());
    let name = match *check.state {
        LayerState::Ok | LayerState::Assumed => name.size(theme::SMALL),
        LayerState::Skipped => name.size(theme::SMALL).weak(),
        _ => name.font(theme::semibold(theme::SMALL)).color(palette.ink(tone)),
    };
    ui.label(name).on_hover_text(hint);
    ui.label(widgets::caption(match check.detail.as_str() {
        "" if check.layer == Layer::Runtime => verdict.runtime_name.clone(),
        "" => state.to_owned(),
        detail => detail.to_owned(),
    }));
}
