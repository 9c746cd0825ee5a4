//! Judges a card together with the motherboard that it sits in. The board's age is estimated from the year of
//! the CPU.

use super::route::ApiRoute;
use crate::assess::advice::Action;
use crate::assess::entry::Entry;
use crate::assess::finding::Finding;
use crate::assess::fit::{Fit, fit};
use crate::assess::problem::Problem;
use crate::assess::subject::Subject;
use crate::db::{Cause, FirmwareSetting, Layer};

/// The firmware settings that a device needs, such as Resizable BAR.
pub fn firmware_settings<'c>(
    Subject { cx, device }: Subject<'c>,
) -> impl Iterator<Item = &'c FirmwareSetting> {
    cx.db.firmware_settings.iter().map(|it| &**it).filter(move |it| fit(cx, &it.devices, device) == Fit::Yes)
}

/// Guesses from the CPU's year that the board lacks a setting. No guess is needed if the size of the card's
/// PCI memory window was seen, or if a driver lists the card.
pub fn board_lacks_setting(route @ ApiRoute { subject, api, .. }: ApiRoute<'_>) -> Option<Finding<'_>> {
    let is_unseen = subject.device.hardware.largest_bar_mib.is_none() && !route.is_listed();
    let part = subject.cx.cpu_part.as_ref().filter(|_| is_unseen)?;
    let setting = firmware_settings(subject).find(|setting| part.year <= setting.doubtful_until)?;
    let (is_certain, hides_device) = (part.year <= setting.lacking_until, setting.needed_by.contains(&api));
    let cpu = part.cpu.name.as_deref()?;
    let problem = Problem::BoardLacksSetting { setting: Entry(setting), cpu, is_certain, hides_device };
    let finding = match hides_device {
        true => subject.doubt(Layer::Hardware, problem).causes(&[Cause::FeatureMissing]),
        false => subject.caveat(Layer::Hardware, problem),
    };
    Some(finding.advise(Action::CheckBoard(Entry(&setting.advice))).sources(&setting.sources))
}
