//! The orders in which suggestions can be listed.

use serde::Serialize;

use super::suggestion::Suggestion;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// The newest first
    Year,
    /// The most memory first
    Memory,
    /// The fastest at running the model first; without a model, the highest memory bandwidth first
    Speed,
    /// The lowest power first
    Power,
    /// The lowest price at launch first
    Price,
}

impl Order {
    pub fn usual(has_models: bool) -> Self {
        if has_models { Self::Speed } else { Self::Year }
    }

    /// Parts without the figure come last. Equal ones keep their order.
    pub(super) fn sort(self, suggestions: &mut [Suggestion]) {
        let figure = |it: &Suggestion| match self {
            Self::Year => it.year.map(|year| -f64::from(year)),
            Self::Memory => it.memory_mib.or(it.system_memory_mib).map(|mib| -(mib as f64)),
            Self::Speed if it.estimates.is_empty() => it.bandwidth_gb_s.map(|gb_s| -f64::from(gb_s)),
            Self::Speed => {
                it.estimates.iter().map(|it| -it.generate.map_or(0.0, |speed| speed.typical)).reduce(f64::max)
            }
            Self::Power => it.watts.map(f64::from),
            Self::Price => it.launch_price_usd.map(f64::from),
        };
        let place = |it: &Suggestion| figure(it).unwrap_or(f64::INFINITY);
        suggestions.sort_by(|a, b| place(a).total_cmp(&place(b)));
    }
}
