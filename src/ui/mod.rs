//! The window: a side bar of screens, which compose the same widgets and show the same reports.

mod app;
mod benchmark;
mod database;
mod explain;
mod export;
mod focus;
mod icon;
pub mod launch;
mod model_choice;
mod models;
mod page;
mod picker;
mod plan;
mod reports;
mod saved;
mod screen;
mod settings;
mod shared;
mod side_bar;
mod task;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod theme;
mod this_machine;
mod view;
mod wanted;
mod widgets;

use app::{App, viewport};
use icon::Icon;
use page::Page;
use screen::Screen;
use shared::{Host, Shared};
use task::Task;
use theme::Tone;
use view::ReportView;
use wanted::Wanted;
