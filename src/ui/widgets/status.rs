//! Good and bad news, always as an icon, a word and a colour together.

use eframe::egui::{Color32, Frame, Margin, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};

use super::{beside_icon, framed, split};
use crate::assess::{Certainty, Status};
use crate::render::page::Cell;
use crate::report::{Estimate, Verdict};
use crate::ui::theme::{self, palette};
use crate::ui::{Icon, Tone};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub icon: Icon,
    pub word: &'static str,
    pub tone: Tone,
}

impl From<Status> for Look {
    fn from(status: Status) -> Self {
        let (icon, word, tone) = match status {
            Status::Works => (Icon::Check, "Works", Tone::Good),
            Status::Fixable => (Icon::Warning, "Needs a fix", Tone::Warning),
            Status::Unknown => (Icon::Question, "Unknown", Tone::Info),
            Status::Unsupported => (Icon::Cross, "Not supported", Tone::Bad),
            Status::Absent => (Icon::Dash, "No such device", Tone::Neutral),
        };
        Self { icon, word, tone }
    }
}

impl Look {
    /// A proven yes is a filled disc, a supported one a ring, and an estimated one a broken ring in another colour.
    pub fn of(status: Status, certainty: Option<Certainty>) -> Self {
        let look = Self::from(status);
        match certainty {
            Some(Certainty::Proven) => Self { icon: Icon::Proven, ..look },
            Some(Certainty::Estimated) => Self { icon: Icon::Assumed, tone: Tone::Likely, ..look },
            Some(Certainty::Supported) | None => look,
        }
    }

    pub fn of_verdict(verdict: &Verdict) -> Self {
        Self::of(verdict.shown_status(), verdict.certainty())
    }

    pub fn of_estimate(estimate: &Estimate) -> Self {
        Self::of(estimate.status(), estimate.certainty())
    }

    pub fn of_cell(cell: &Cell) -> Option<Self> {
        Some(Self::of(cell.status?, cell.certainty))
    }

    /// For a grid. Most runtimes are made for one vendor, so most noes are no news and must not shout.
    pub fn among_many(self) -> Self {
        if self.tone == Tone::Bad { Self { icon: Icon::Dash, tone: Tone::Neutral, ..self } } else { self }
    }
}

impl Tone {
    pub fn icon(self) -> Icon {
        match self {
            Self::Good => Icon::Check,
            Self::Likely => Icon::Assumed,
            Self::Warning => Icon::Warning,
            Self::Bad => Icon::Cross,
            Self::Info | Self::Neutral => Icon::Info,
        }
    }
}

/// An icon and a few words on a tinted ground.
pub fn badge(ui: &mut Ui, tone: Tone, icon: Icon, text: &str) -> Response {
    const TEXT_OFFSET: Vec2 = vec2(26.0, 3.0);
    const END_PADDING: Vec2 = vec2(10.0, 3.0);
    let palette = palette(ui);
    let width = ui.max_rect().width() - (TEXT_OFFSET + END_PADDING).x;
    let galley =
        ui.painter().layout(text.to_owned(), theme::semibold(theme::SMALL), Color32::PLACEHOLDER, width);
    let (rect, response) = ui.allocate_exact_size(galley.size() + TEXT_OFFSET + END_PADDING, Sense::hover());
    ui.painter().rect_filled(rect, 11, palette.wash(tone));
    let icon_rect = Rect::from_min_size(rect.min + vec2(7.0, 3.5), Vec2::splat(14.0));
    icon.paint(ui.painter(), icon_rect, palette.ink(tone));
    ui.painter().galley(rect.min + TEXT_OFFSET, galley, palette.ink(tone));
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    response
}

/// A message across the page.
pub fn banner(ui: &mut Ui, tone: Tone, text: &str) {
    banner_with(ui, tone, text, |_| {});
}

/// A message with buttons at its end.
pub fn banner_with<R>(ui: &mut Ui, tone: Tone, text: &str, actions: impl FnOnce(&mut Ui) -> R) -> R {
    let palette = palette(ui);
    let frame = Frame::new()
        .fill(palette.wash(tone))
        .stroke(Stroke::new(1.0, palette.ink(tone).gamma_multiply(0.25)))
        .corner_radius(theme::CONTROL_RADIUS + 2)
        .inner_margin(Margin { left: 12, right: 5, top: 4, bottom: 4 });
    let message = |ui: &mut Ui| {
        Frame::new().inner_margin(Margin::symmetric(0, 5)).show(ui, |ui| {
            beside_icon(ui, tone.icon(), palette.ink(tone), |ui| ui.label(text));
        });
    };
    framed(ui, frame, |ui| split(ui, message, actions).1).inner
}
