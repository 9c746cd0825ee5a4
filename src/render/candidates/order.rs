//! The order of the comparison's rows.

use super::rows::{IN_FULL, Row};
use crate::compare::candidates::Comparison;

impl Comparison {
    /// What runs comes before the hardware that it runs on.
    pub(super) fn all_rows(&self) -> impl Iterator<Item = Row> {
        self.model_rows().into_iter().chain(self.verdict_rows(IN_FULL)).chain(self.hardware_rows())
    }

    /// The same with short cells, for a table whose cells open. If nothing was asked, the hardware decides, and is first.
    #[cfg(feature = "gui")]
    pub fn brief_rows(&self) -> Vec<Row> {
        let verdicts = self.verdict_rows(|device, verdict| verdict.brief_label(Some(device), false));
        let [first, second] = if self.goals.is_empty() {
            [self.hardware_rows(), verdicts]
        } else {
            [verdicts, self.hardware_rows()]
        };
        self.model_rows().into_iter().chain(first).chain(second).collect()
    }
}
