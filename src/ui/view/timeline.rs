//! A runtime's releases, oldest first, in spans that treat a device alike.

use eframe::egui::{Align, Align2, Layout, Rect, RichText, Sense, Stroke, Ui, UiBuilder, pos2, vec2};

use crate::assess::Support;
use crate::machine::Version;
use crate::report::{ReleaseSpan, Verdict};
use crate::ui::theme::{self, palette};
use crate::ui::{Icon, Tone, widgets};

/// Room for a span's words, however few releases it has.
const MIN_SPAN_WIDTH: f32 = 132.0;
const SPAN_GAP: f32 = 3.0;

pub fn show(ui: &mut Ui, verdict: &Verdict) {
    let judged = verdict.version.as_deref().and_then(Version::find);
    let per_row = ((ui.available_width() / MIN_SPAN_WIDTH) as usize).max(1);
    for spans in verdict.timeline.chunks(per_row) {
        let space = ui.available_rect_before_wrap();
        let releases: f32 = spans.iter().map(|span| span.releases as f32).sum();
        let spare = (space.width() - MIN_SPAN_WIDTH * spans.len() as f32).max(0.0);
        let (mut left, mut bottom) = (space.left(), space.top());
        for span in spans {
            let width = (MIN_SPAN_WIDTH + spare * span.releases as f32 / releases.max(1.0)).floor();
            let rect = Rect::from_min_size(pos2(left, space.top()), vec2(width - SPAN_GAP, 0.0));
            let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::LEFT)));
            show_span(&mut ui, span, judged.as_ref().filter(|version| holds(span, version)));
            bottom = bottom.max(ui.min_rect().bottom());
            left += width;
        }
        ui.advance_cursor_after_rect(space.with_max_y(bottom));
    }
}

fn holds(span: &ReleaseSpan, version: &Version) -> bool {
    let from = Version::find(&span.first).is_some_and(|first| first <= *version);
    from && Version::find(&span.last).is_some_and(|last| *version <= last || version.is_in(&last))
}

/// `judged` is the release that the verdict is about, if it lies in this span.
fn show_span(ui: &mut Ui, span: &ReleaseSpan, judged: Option<&Version>) {
    let palette = palette(ui);
    let (icon, tone, word, strength) = match *span.support {
        Support::Official => (Icon::Check, Tone::Good, "Supported", 0.9),
        Support::Expected => (Icon::Assumed, Tone::Likely, "Expected to work", 0.45),
        Support::Unknown => (Icon::Question, Tone::Info, "Unknown", 0.45),
        Support::Unsupported => (Icon::Cross, Tone::Neutral, "Not supported", 0.3),
    };
    ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
    let (space, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    let bar = space.with_min_y(space.top() + 16.0).with_max_y(space.bottom() - 2.0);
    ui.painter().rect_filled(bar, 4, palette.ink(tone).gamma_multiply(strength));
    if let Some(version) = judged {
        mark(ui, bar, span, version);
    }
    let range =
        if span.first == span.last { span.first.clone() } else { format!("{} to {}", span.first, span.last) };
    ui.label(RichText::new(range).font(theme::semibold(theme::SMALL)));
    widgets::flow(ui, |ui| {
        icon.show(ui, palette.ink(tone));
        ui.label(RichText::new(word).size(theme::SMALL).color(palette.ink(tone)));
    });
    if let Some(build) = &span.build {
        ui.label(widgets::caption(format!("{build} build in {}", span.last)));
    }
}

/// A span does not list its releases, so one that is at neither end is marked in the middle.
fn mark(ui: &Ui, bar: Rect, span: &ReleaseSpan, version: &Version) {
    let palette = palette(ui);
    let side = match (Version::find(&span.first), Version::find(&span.last)) {
        (_, Some(last)) if *version >= last => Align::RIGHT,
        (Some(first), _) if *version == first => Align::LEFT,
        _ => Align::Center,
    };
    let x = |rect: Rect| rect.left() + rect.width() * side.to_factor();
    let centre = pos2(x(bar.shrink2(vec2(6.0, 0.0))), bar.center().y);
    ui.painter().circle(centre, 5.0, palette.card, Stroke::new(2.0, palette.text));
    let (anchor, font) = (Align2([side, Align::BOTTOM]), theme::semibold(theme::SMALL));
    ui.painter().text(pos2(x(bar), bar.top() - 3.0), anchor, version, font, palette.text);
}
