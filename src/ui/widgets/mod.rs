//! The parts that screens are composed of.

mod command;
mod controls;
mod flow;
mod graph;
mod layout;
mod memory_bar;
mod model_settings;
mod scale;
mod speed_bar;
mod status;
mod table;
mod text;

pub use command::*;
pub use controls::*;
pub use flow::flow;
pub use graph::*;
pub use layout::*;
pub use memory_bar::*;
pub use model_settings::*;
pub use scale::*;
pub use status::*;
pub use table::*;
pub use text::*;

pub use crate::wording::words::{capitalised, count};
pub use speed_bar::speed_bar;
