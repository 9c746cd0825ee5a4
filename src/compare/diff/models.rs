//! What changed in the estimates for the models that both reports have.

use super::pairs::pair_up;
use super::{Area, Change, Diff, LEAST_CHANGE, State, Trend};
use crate::estimate::Fit;
use crate::report::{Assessment, Estimate};
use crate::wording::models::label_with_speed;

impl Diff {
    pub(super) fn compare_models(&mut self, before: &Assessment, after: &Assessment) {
        // A report can hold one model twice, as qwen3:8b and qwen3:8b-q8_0.
        let same_model = |a: &Estimate, b: &Estimate| a.model == b.model;
        let same_file = |a: &Estimate, b: &Estimate| same_model(a, b) && a.quant == b.quant;
        let [before, after] = [before, after].map(|it| it.estimates.iter().collect());
        for pair in pair_up(before, after, &[&same_file, &same_model]) {
            let (Some(old), Some(new)) = pair else {
                self.not_compared += 1;
                continue;
            };
            let speed = |estimate: &Estimate| estimate.generate.map_or(0.0, |speed| speed.typical);
            let is_as_fast = (speed(new) - speed(old)).abs() <= LEAST_CHANGE * speed(old).abs();
            let same_settings =
                same_file(old, new) && old.context == new.context && old.cache_type == new.cache_type;
            if old.fit == new.fit && is_as_fast && same_settings {
                continue;
            }
            let is_better = if old.fit == new.fit { speed(new) > speed(old) } else { *new.fit < *old.fit };
            let are_known = old.fit != Fit::Unknown && new.fit != Fit::Unknown;
            self.changes.push(Change {
                area: Area::Model,
                subject: new.model.clone(),
                runtime: String::new(),
                device: None,
                device_name: None,
                before: state(old),
                after: state(new),
                trend: (are_known && (old.fit != new.fit || !is_as_fast)).then_some(if is_better {
                    Trend::Better
                } else {
                    Trend::Worse
                }),
            });
        }
    }
}

fn state(estimate: &Estimate) -> State {
    State {
        text: label_with_speed(*estimate.fit, estimate.generate),
        status: Some(estimate.status()),
        certainty: estimate.certainty(),
        note: estimate.settings(),
    }
}
