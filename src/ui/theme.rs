//! Every colour, font and size of the window, by name.
#![expect(clippy::disallowed_methods, reason = "this is the one home of colours")]

use std::sync::Arc;

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{
    Color32, Context, CornerRadius, CursorIcon, FontData, FontDefinitions, FontFamily, FontId, Margin,
    Shadow, Stroke, Style, TextStyle, Theme, Ui, Visuals, vec2,
};

pub const SMALL: f32 = 12.0;
pub const BODY: f32 = 13.5;
pub const TITLE: f32 = 15.0;
pub const ANSWER: f32 = 20.0;

/// Between neighbours, such as two cards.
pub const GAP: f32 = 10.0;
/// Above a new part of a page.
pub const SECTION_GAP: f32 = 14.0;
pub const CONTROL_HEIGHT: f32 = 28.0;
pub const CONTROL_RADIUS: u8 = 6;
pub const CARD_RADIUS: u8 = 10;

const SEMIBOLD: &str = "semibold";

/// What a colour means. It never stands alone: an icon and a word go with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    /// A yes that is only an estimate.
    Likely,
    Warning,
    Bad,
    Info,
    Neutral,
}

pub struct Palette {
    pub page: Color32,
    pub side_bar: Color32,
    pub card: Color32,
    /// A recess in a card: a command, a chip, a track.
    pub inset: Color32,
    pub hover: Color32,
    pub border: Color32,
    /// The edge of something that can be clicked or typed in.
    pub control_border: Color32,
    pub text: Color32,
    pub muted: Color32,
    /// Links, selection and focus.
    pub accent: Color32,
    /// The main button, with `on_accent` for its text.
    pub accent_fill: Color32,
    pub on_accent: Color32,
    good: Color32,
    likely: Color32,
    warning: Color32,
    bad: Color32,
    shadow: Color32,
    series: [Color32; 6],
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const LIGHT: Palette = Palette {
    page: rgb(0xf7f8fa),
    side_bar: rgb(0xedeff3),
    card: rgb(0xffffff),
    inset: rgb(0xf1f3f6),
    hover: rgb(0xe4e7ed),
    border: rgb(0xe0e3e9),
    control_border: rgb(0xc9ced8),
    text: rgb(0x191c23),
    muted: rgb(0x596170),
    accent: rgb(0x2653d4),
    accent_fill: rgb(0x2f5be0),
    on_accent: rgb(0xffffff),
    good: rgb(0x0f7140),
    likely: rgb(0x0a6a78),
    warning: rgb(0x935200),
    bad: rgb(0xb92a25),
    shadow: Color32::from_black_alpha(30),
    series: [rgb(0x2f5be0), rgb(0xd9730d), rgb(0x0e9384), rgb(0xa544c9), rgb(0xd13d72), rgb(0x6b7a14)],
};

const DARK: Palette = Palette {
    page: rgb(0x15171c),
    side_bar: rgb(0x0f1115),
    card: rgb(0x1d2027),
    inset: rgb(0x272b34),
    hover: rgb(0x2f343f),
    border: rgb(0x2d323c),
    control_border: rgb(0x424957),
    text: rgb(0xe8eaef),
    muted: rgb(0xa0a8b7),
    accent: rgb(0x8aaaff),
    accent_fill: rgb(0x3b66e3),
    on_accent: rgb(0xffffff),
    good: rgb(0x55cf90),
    likely: rgb(0x6cc9d8),
    warning: rgb(0xf2b552),
    bad: rgb(0xff8a80),
    shadow: Color32::from_black_alpha(110),
    series: [rgb(0x6f96ff), rgb(0xf5a14b), rgb(0x3fcfbd), rgb(0xcd8bea), rgb(0xf582ab), rgb(0xb8c954)],
};

impl Palette {
    /// For text and icons.
    pub fn ink(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Good => self.good,
            Tone::Likely => self.likely,
            Tone::Warning => self.warning,
            Tone::Bad => self.bad,
            Tone::Info => self.accent,
            Tone::Neutral => self.muted,
        }
    }

    /// For the ground behind `ink`.
    pub fn wash(&self, tone: Tone) -> Color32 {
        self.card.lerp_to_gamma(self.ink(tone), 0.11)
    }

    /// The colour of a chart's line or bar; the colours repeat after the sixth.
    pub fn series(&self, index: usize) -> Color32 {
        self.series[index % self.series.len()]
    }
}

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn semibold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(SEMIBOLD.into()))
}

/// Call it before the first frame, since fonts take effect only when one begins.
pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
    ctx.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
}

fn fonts() -> FontDefinitions {
    let faces: [(FontFamily, &str, &[u8]); 2] = [
        (FontFamily::Proportional, "Inter", include_bytes!("../../assets/fonts/Inter-Regular.otf")),
        (
            FontFamily::Name(SEMIBOLD.into()),
            "Inter SemiBold",
            include_bytes!("../../assets/fonts/Inter-SemiBold.otf"),
        ),
    ];
    let mut fonts = FontDefinitions::default();
    // egui's monospaced list has the widest coverage, box drawing in pasted tables included.
    let fallbacks = fonts.families.get(&FontFamily::Monospace).cloned().unwrap_or_default();
    for (family, name, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [&[name.to_owned()], fallbacks.as_slice()].concat());
    }
    fonts
}

fn apply(style: &mut Style, palette: &Palette) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(SMALL)),
        (TextStyle::Body, FontId::proportional(BODY)),
        (TextStyle::Button, FontId::proportional(BODY)),
        (TextStyle::Heading, semibold(TITLE)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]
    .into();
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(10.0, 4.0);
    spacing.interact_size.y = CONTROL_HEIGHT;
    spacing.icon_spacing = 6.0;
    spacing.extra_text_line_spacing = 2.0;
    spacing.menu_margin = Margin::same(6);
    spacing.combo_height = 340.0;
    spacing.tooltip_width = 380.0;
    spacing.scroll.dormant_handle_opacity = 0.35;
    spacing.scroll.interact_handle_opacity = 0.5;
    spacing.scroll.active_handle_opacity = 0.35;
    spacing.scroll.floating_width = 4.0;
    // egui adds a new scroll to one that is under way, so quick keys would overshoot.
    style.scroll_animation = ScrollAnimation::none();
    colour_surfaces(&mut style.visuals, palette);
    colour_widgets(&mut style.visuals, palette);
}

fn colour_surfaces(visuals: &mut Visuals, palette: &Palette) {
    let shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: palette.shadow };
    visuals.panel_fill = palette.page;
    visuals.window_fill = palette.card;
    visuals.window_stroke = Stroke::new(1.0, palette.control_border);
    visuals.window_shadow = shadow;
    visuals.popup_shadow = shadow;
    visuals.window_corner_radius = CARD_RADIUS.into();
    visuals.menu_corner_radius = 8.into();
    visuals.faint_bg_color = palette.inset;
    visuals.extreme_bg_color = palette.card;
    visuals.code.bg_color = palette.inset;
    visuals.weak_text_color = Some(palette.muted);
    visuals.hyperlink_color = palette.accent;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.bad;
    visuals.selection.bg_fill = palette.card.lerp_to_gamma(palette.accent, 0.2);
    visuals.selection.stroke = Stroke::new(1.0, palette.accent);
    visuals.interact_cursor = Some(CursorIcon::PointingHand);
    // A blinking cursor would repaint an idle window.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = palette.accent;
}

fn colour_widgets(visuals: &mut Visuals, palette: &Palette) {
    let widgets = &mut visuals.widgets;
    for (state, fill, border) in [
        (&mut widgets.noninteractive, palette.card, palette.border),
        (&mut widgets.inactive, palette.card, palette.control_border),
        (&mut widgets.hovered, palette.inset, palette.control_border),
        (&mut widgets.active, palette.hover, palette.control_border),
        (&mut widgets.open, palette.inset, palette.control_border),
    ] {
        state.weak_bg_fill = fill;
        state.bg_fill = palette.hover;
        state.bg_stroke = Stroke::new(1.0, border);
        state.fg_stroke = Stroke::new(1.5, palette.text);
        state.corner_radius = CornerRadius::same(CONTROL_RADIUS);
        state.expansion = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::Rgba;

    use super::*;

    /// As WCAG 2 defines it.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let [a, b] = [a, b].map(Rgba::from).map(|c| 0.2126 * c.r() + 0.7152 * c.g() + 0.0722 * c.b() + 0.05);
        a.max(b) / a.min(b)
    }

    #[test]
    fn the_html_report_has_the_same_colours() {
        let css = include_str!("../../assets/templates/page.css");
        for it in [LIGHT, DARK] {
            let grounds = [("page", it.page), ("card", it.card), ("inset", it.inset), ("border", it.border)];
            let inks = [("text", it.text), ("muted", it.muted), ("accent", it.accent)];
            let tones = [("good", it.good), ("likely", it.likely), ("warning", it.warning), ("bad", it.bad)];
            for (name, colour) in grounds.into_iter().chain(inks).chain(tones) {
                assert!(css.contains(&format!("--{name}: {};", &colour.to_hex()[..7])), "{name}");
            }
        }
    }

    #[test]
    fn text_is_legible_on_every_ground_in_both_themes() {
        for palette in [LIGHT, DARK] {
            assert!(contrast(palette.on_accent, palette.accent_fill) >= 4.5);
            for tone in [Tone::Good, Tone::Likely, Tone::Warning, Tone::Bad, Tone::Info, Tone::Neutral] {
                for ground in
                    [palette.page, palette.card, palette.inset, palette.side_bar, palette.wash(tone)]
                {
                    assert!(contrast(palette.ink(tone), ground) >= 4.5, "{tone:?} on {ground:?}");
                }
            }
        }
    }
}
