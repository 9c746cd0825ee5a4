//! The keyboard's place: it starts on the screen in view, outlasts dialogs, and is always in sight.

use eframe::egui::{
    Context, Id, LayerId, Popup, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use super::{Page, theme};

#[derive(Default)]
pub struct Focus {
    page: Option<Page>,
    /// The control that last had the keyboard, dialogs and menus aside.
    last: Option<Id>,
}

/// An unseen stop above the screen, from which Tab reaches its first control and not the side bar's.
fn page_start() -> Id {
    Id::unique("page start")
}

fn has_arrived() -> Id {
    Id::unique("has arrived")
}

/// Gives the keyboard to the field that a screen is about, as that screen comes into view.
pub fn take_on_arrival(field: &Response) {
    if field.ctx.data(|data| data.get_temp(has_arrived())).unwrap_or_default() {
        field.request_focus();
    }
}

impl Focus {
    /// Call it before anything is drawn. egui forgets the place whenever a dialog or a menu closes.
    pub fn restore(&self, ctx: &Context) {
        let is_lost = ctx.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
        if is_lost && !Popup::is_any_open(ctx) {
            let last = self.last.filter(|&id| ctx.read_response(id).is_some());
            ctx.memory_mut(|memory| memory.request_focus(last.unwrap_or_else(page_start)));
        }
    }

    /// A screen's shortcut leads into its field, even if that screen is already in view.
    pub fn arrive_again(&mut self) {
        self.page = None;
    }

    /// Call it just before the screen is drawn.
    pub fn enter(&mut self, ui: &Ui, page: Page) {
        let is_new = self.page.replace(page) != Some(page);
        ui.data_mut(|data| data.insert_temp(has_arrived(), is_new));
        if is_new {
            self.last = None;
            ui.memory_mut(|memory| memory.request_focus(page_start()));
        }
        if ui.memory(|memory| memory.has_focus(page_start())) {
            let corner = Rect::from_min_size(ui.max_rect().min, Vec2::ZERO);
            let stop = ui.interact(corner, page_start(), Sense::focusable_noninteractive());
            stop.widget_info(|| WidgetInfo::labeled(Role::Group, true, format!("{} screen", page.title())));
        }
    }

    /// Call it after everything is drawn.
    pub fn follow(&mut self, ui: &Ui) {
        match ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id)) {
            Some(focused) => {
                if focused.layer_id == LayerId::background() {
                    self.last = Some(focused.id);
                }
                paint_ring(ui, &focused);
            }
            None if ui.input(|input| input.pointer.any_down() || input.pointer.any_click()) => {
                self.last = None
            }
            None => {}
        }
    }
}

/// One ring for every widget, egui's own included. A text field has its cursor and a border instead.
fn paint_ring(ui: &Ui, focused: &Response) {
    if focused.interact_rect.is_positive() && !ui.ctx().text_edit_focused() {
        let stroke = Stroke::new(2.0, theme::palette(ui).accent);
        let painter = ui.ctx().layer_painter(focused.layer_id);
        // A link has no padding of its own.
        let is_bare = focused.rect.height() < theme::CONTROL_HEIGHT - 6.0;
        let rect = focused.interact_rect.expand2(if is_bare { vec2(3.0, 1.0) } else { Vec2::ZERO });
        painter.rect_stroke(rect, theme::CONTROL_RADIUS, stroke, StrokeKind::Outside);
    }
}
