//! Describes a GPU from the few words that a tool prints about it.

use crate::db::Watch;
use crate::machine::{Hardware, Kind, Target};

/// The maker that a device's name shows. If the name has words of several makers, the first one counts.
pub fn vendor_in<'db>(name: &str, watch: &'db Watch) -> Option<&'db str> {
    let name = name.to_lowercase();
    let in_a_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let place_of = |word: &String| {
        let mut places = name.match_indices(word.as_str()).map(|(place, _)| place);
        places.find(|&place| {
            !name[..place].ends_with(in_a_word) && !name[place + word.len()..].starts_with(in_a_word)
        })
    };
    let named =
        watch.makers.iter().filter_map(|maker| Some((maker.words.iter().filter_map(place_of).min()?, maker)));
    named.min_by_key(|(place, _)| *place).map(|(_, maker)| maker.vendor.as_str())
}

/// A GPU from a known maker. A name that a tool has cut short with `...` is dropped, because it does not
/// identify a model.
pub fn gpu(vendor: &str, name: Option<&str>) -> Hardware {
    Hardware {
        kind: Some(Kind::Gpu),
        vendor: Some(vendor.to_owned()),
        name: name.filter(|name| !name.is_empty() && !name.ends_with("...")).map(str::to_owned),
        ..Hardware::default()
    }
}

/// `sm_86` from `8.6`.
pub fn cuda_target(capability: &str) -> Target {
    format!("sm_{}", capability.replace('.', "")).into()
}
