//! Picks a language model's quantisation, its cache's format and its context.

use eframe::egui::{RichText, Slider, Ui};

use super::controls::select;
use super::text::muted;
use crate::model::{CacheType, Model, Quant};
use crate::ui::model_choice::ModelChoice;
use crate::ui::theme::palette;
use crate::wording::models::thousands;

const SHORTEST_CONTEXT: u32 = 1024;
/// The end of the slider while no model is picked, or if the model does not say what it was made for.
const USUAL_LONGEST_CONTEXT: u32 = 131_072;

/// Adds the quantisation and the cache's format to the row that `ui` is.
pub fn model_formats(ui: &mut Ui, choice: &mut ModelChoice) {
    let own = choice
        .model
        .as_ref()
        .map_or("Usual quantisation".to_owned(), |model| format!("{}, as it comes", model.quant));
    let others = "F16"
        .parse()
        .into_iter()
        .chain(Quant::common())
        .map(|quant: Quant| (Some(quant), quant.name.to_owned()));
    select(ui, "Quantisation", &mut choice.quant, [(None, own)].into_iter().chain(others));
    let caches =
        [CacheType::F16, CacheType::Q8_0, CacheType::Q4_0].map(|kind| (kind, format!("Cache in {kind}")));
    select(ui, "Cache", &mut choice.cache_type, caches);
}

/// The contexts that the slider stops at: four for each doubling, up to the longest that the model was made for.
pub fn context_stops(model: Option<&Model>) -> Vec<u32> {
    let longest = model.and_then(|model| model.trained_context).unwrap_or(USUAL_LONGEST_CONTEXT);
    let longest = longest.clamp(2 * SHORTEST_CONTEXT, crate::estimate::LONGEST_CONTEXT);
    let doublings = (0..).map(|power| SHORTEST_CONTEXT << power);
    let stops = doublings.flat_map(|tokens| (4..8).map(move |quarters| tokens / 4 * quarters));
    stops.take_while(|&tokens| tokens < longest).chain([longest]).collect()
}

/// The context as a list, for a screen on which the text above a slider would move it from under the pointer.
pub fn context_list(ui: &mut Ui, choice: &mut ModelChoice) {
    let stops = context_stops(choice.model.as_deref());
    let is_offered =
        |tokens: &u32| tokens.is_power_of_two() || *tokens == choice.context || stops.last() == Some(tokens);
    let choices: Vec<_> = stops
        .iter()
        .copied()
        .filter(is_offered)
        .map(|it| (it, format!("{} tokens of context", thousands(it))))
        .collect();
    select(ui, "Context", &mut choice.context, choices);
}

pub fn context_slider(ui: &mut Ui, choice: &mut ModelChoice) {
    const WORDS_WIDTH: f32 = 130.0;
    let stops = context_stops(choice.model.as_deref());
    let mut stop = stops.partition_point(|&tokens| tokens < choice.context).min(stops.len() - 1);
    ui.horizontal(|ui| {
        let label = ui.label(muted("Context")).on_hover_text(
            "How much of the conversation the model keeps. A token is about three quarters of a word.",
        );
        ui.spacing_mut().slider_width = (ui.available_width() - WORDS_WIDTH).max(60.0);
        ui.visuals_mut().selection.bg_fill = palette(ui).accent_fill;
        ui.visuals_mut().widgets.inactive.bg_fill = palette(ui).control_border;
        let slider =
            Slider::new(&mut stop, 0..=stops.len() - 1).show_value(false).trailing_fill(true).step_by(1.0);
        if ui.add(slider).labelled_by(label.id).changed() {
            choice.context = stops[stop];
        }
        ui.label(RichText::new(format!("{} tokens", thousands(choice.context))));
    });
}
