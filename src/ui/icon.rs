//! Icons, painted as lines so that they need no font and stay sharp at any scale.

use eframe::egui::{
    Atom, Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2,
};

/// The side of the grid that icons are drawn on, and their usual size.
pub const SIZE: f32 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    /// A filled disc: a checked result was computed.
    Proven,
    Check,
    Warning,
    Cross,
    Question,
    Info,
    Dash,
    /// A broken ring: taken on trust, not seen.
    Assumed,
    Computer,
    Speech,
    Gauge,
    Cart,
    Terminal,
    Folder,
    Database,
    Document,
    Processor,
    Card,
    Search,
    Copy,
    Tick,
    Close,
    Plus,
    Play,
    Refresh,
    Export,
    ChevronRight,
    ChevronDown,
    ChevronUp,
    Sun,
    Moon,
}

enum Part {
    Line(&'static [(f32, f32)]),
    /// Centre, radius, and from and to in degrees clockwise from the right.
    Arc(f32, f32, f32, f32, f32),
    Circle(f32, f32, f32),
    Dot(f32, f32),
    /// Fills the whole icon. The parts after it are drawn in a colour that stands out on it.
    Disc,
    /// Left, top, right, bottom.
    Box(f32, f32, f32, f32),
}

impl Icon {
    #[rustfmt::skip]
    fn parts(self) -> &'static [Part] {
        use Part::{Arc, Box, Circle, Disc, Dot, Line};
        const RING: Part = Circle(8., 8., 6.5);
        match self {
            Self::Proven => &[Disc, Line(&[(4.7, 8.2), (7.1, 10.6), (11.3, 5.7)])],
            Self::Check => &[RING, Line(&[(5., 8.2), (7.2, 10.4), (11., 5.9)])],
            Self::Warning => &[Line(&[(8., 14.), (1.3, 14.), (8., 2.), (14.7, 14.), (8., 14.)]), Line(&[(8., 6.2), (8., 9.8)]), Dot(8., 11.7)],
            Self::Cross => &[RING, Line(&[(5.5, 5.5), (10.5, 10.5)]), Line(&[(10.5, 5.5), (5.5, 10.5)])],
            Self::Question => &[RING, Arc(8., 6.5, 1.9, 180., 440.), Line(&[(8.1, 8.), (8.1, 9.5)]), Dot(8.1, 11.4)],
            Self::Info => &[RING, Line(&[(8., 7.2), (8., 11.6)]), Dot(8., 5.)],
            Self::Dash => &[Line(&[(4.5, 8.), (11.5, 8.)])],
            Self::Assumed => &[Arc(8., 8., 6.5, 15., 75.), Arc(8., 8., 6.5, 105., 165.), Arc(8., 8., 6.5, 195., 255.), Arc(8., 8., 6.5, 285., 345.), Line(&[(5., 8.2), (7.2, 10.4), (11., 5.9)])],
            Self::Computer => &[Box(1.5, 2.5, 14.5, 11.), Line(&[(8., 11.), (8., 14.)]), Line(&[(4.5, 14.), (11.5, 14.)])],
            Self::Speech => &[Line(&[(8., 2.5), (14.5, 2.5), (14.5, 11.), (7.5, 11.), (4.5, 14.), (4.5, 11.), (1.5, 11.), (1.5, 2.5), (8., 2.5)]), Line(&[(4.5, 5.5), (11.5, 5.5)]), Line(&[(4.5, 8.), (9., 8.)])],
            Self::Gauge => &[Arc(8., 9., 6.5, 140., 400.), Line(&[(8., 9.5), (11., 6.)]), Circle(8., 9.5, 0.8)],
            Self::Cart => &[Line(&[(1., 2.), (3.3, 2.), (5., 10.5), (12.8, 10.5), (14.4, 4.8), (3.9, 4.8)]), Circle(5.8, 13.5, 0.6), Circle(12., 13.5, 0.6)],
            Self::Terminal => &[Box(1.5, 2.5, 14.5, 13.5), Line(&[(4.3, 5.8), (6.6, 8.), (4.3, 10.2)]), Line(&[(8., 10.5), (11.7, 10.5)])],
            Self::Folder => &[Line(&[(8., 13.5), (1.5, 13.5), (1.5, 3.), (6., 3.), (7.6, 5.), (14.5, 5.), (14.5, 13.5), (8., 13.5)])],
            Self::Database => &[Box(2., 2., 14., 14.), Line(&[(2., 6.), (14., 6.)]), Line(&[(2., 10.), (14., 10.)]), Line(&[(6., 6.), (6., 14.)])],
            Self::Document => &[Line(&[(8., 14.5), (3., 14.5), (3., 1.5), (9.5, 1.5), (13., 5.), (13., 14.5), (8., 14.5)]), Line(&[(5.5, 8.), (10.5, 8.)]), Line(&[(5.5, 11.), (10.5, 11.)])],
            Self::Processor => &[
                Box(3.5, 3.5, 12.5, 12.5), Circle(8., 8., 1.3),
                Line(&[(6., 1.), (6., 3.5)]), Line(&[(10., 1.), (10., 3.5)]), Line(&[(6., 12.5), (6., 15.)]), Line(&[(10., 12.5), (10., 15.)]),
                Line(&[(1., 6.), (3.5, 6.)]), Line(&[(1., 10.), (3.5, 10.)]), Line(&[(12.5, 6.), (15., 6.)]), Line(&[(12.5, 10.), (15., 10.)]),
            ],
            Self::Card => &[Line(&[(1.2, 2.), (1.2, 14.5)]), Box(1.2, 3.5, 15., 11.5), Circle(10.5, 7.5, 1.8), Line(&[(4.7, 5.8), (4.7, 9.2)]), Line(&[(5., 13.7), (11., 13.7)])],
            Self::Search => &[Circle(7., 7., 4.6), Line(&[(10.4, 10.4), (14., 14.)])],
            Self::Copy => &[Box(5.5, 5.5, 14., 14.), Line(&[(3.5, 10.5), (2., 10.5), (2., 2.), (10.5, 2.), (10.5, 3.5)])],
            Self::Tick => &[Line(&[(3., 8.5), (6.5, 12.), (13., 4.5)])],
            Self::Close => &[Line(&[(4., 4.), (12., 12.)]), Line(&[(12., 4.), (4., 12.)])],
            Self::Plus => &[Line(&[(8., 3.), (8., 13.)]), Line(&[(3., 8.), (13., 8.)])],
            Self::Play => &[Line(&[(4.5, 8.), (4.5, 3.), (12.8, 8.), (4.5, 13.), (4.5, 8.)])],
            Self::Refresh => &[Arc(8., 8., 5.5, 20., 325.), Line(&[(13.3, 1.8), (13.3, 5.6), (9.5, 5.6)])],
            Self::Export => &[Line(&[(2.5, 9.5), (2.5, 13.5), (13.5, 13.5), (13.5, 9.5)]), Line(&[(8., 10.), (8., 2.5)]), Line(&[(5., 5.3), (8., 2.3), (11., 5.3)])],
            Self::ChevronRight => &[Line(&[(6., 4.), (10., 8.), (6., 12.)])],
            Self::ChevronDown => &[Line(&[(4., 6.), (8., 10.), (12., 6.)])],
            Self::ChevronUp => &[Line(&[(4., 10.), (8., 6.), (12., 10.)])],
            Self::Sun => &[Circle(8., 8., 2.8), Dot(8., 1.8), Dot(8., 14.2), Dot(1.8, 8.), Dot(14.2, 8.), Dot(3.6, 3.6), Dot(12.4, 3.6), Dot(3.6, 12.4), Dot(12.4, 12.4)],
            Self::Moon => &[Arc(8., 8., 6., 5., 265.), Arc(11.5, 4.5, 4.7, 58., 212.)],
        }
    }

    /// Fills the largest square that fits in the middle of `rect`.
    pub fn paint(self, painter: &Painter, rect: Rect, colour: Color32) {
        let scale = rect.size().min_elem() / SIZE;
        let at = |x: f32, y: f32| rect.center() + (vec2(x, y) - Vec2::splat(SIZE / 2.0)) * scale;
        let on_disc = if colour.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
        let stroke = Stroke::new(1.4 * scale.sqrt(), if self == Self::Proven { on_disc } else { colour });
        painter.extend(self.parts().iter().map(|part| match *part {
            Part::Line(points) => Shape::line(points.iter().map(|&(x, y)| at(x, y)).collect(), stroke),
            Part::Arc(x, y, radius, from, to) => arc(at(x, y), radius * scale, from, to, stroke),
            Part::Circle(x, y, radius) => arc(at(x, y), radius * scale, 0.0, 360.0, stroke),
            Part::Disc => Shape::circle_filled(rect.center(), 7.5 * scale, colour),
            Part::Dot(x, y) => Shape::circle_filled(at(x, y), 0.95 * scale, colour),
            Part::Box(left, top, right, bottom) => {
                let rect = Rect::from_min_max(at(left, top), at(right, bottom));
                Shape::rect_stroke(rect, 1.5 * scale, stroke, StrokeKind::Middle)
            }
        }));
    }

    pub fn show(self, ui: &mut Ui, colour: Color32) -> Response {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(SIZE), Sense::hover());
        self.paint(ui.painter(), rect, colour);
        response
    }

    /// For a button, in the colour of its text: `ui.button((Icon::Plus.atom(), "Add"))`.
    pub fn atom(self) -> Atom<'static> {
        Atom::paint(Vec2::splat(SIZE - 1.0), move |ui, args| {
            self.paint(ui.painter(), args.rect, args.fallback_text_color);
        })
    }

    pub fn tinted(self, colour: Color32) -> Atom<'static> {
        Atom::paint(Vec2::splat(SIZE - 1.0), move |ui, args| self.paint(ui.painter(), args.rect, colour))
    }
}

pub fn arc(centre: Pos2, radius: f32, from_degrees: f32, to_degrees: f32, stroke: Stroke) -> Shape {
    const STEPS: u8 = 28;
    let angle = |step: u8| from_degrees + (to_degrees - from_degrees) * f32::from(step) / f32::from(STEPS);
    Shape::line(
        (0..=STEPS).map(|step| centre + radius * Vec2::angled(angle(step).to_radians())).collect(),
        stroke,
    )
}
