//! Finds models from a few typed letters, and from names that are slightly wrong.

use std::cmp::Reverse;

use super::catalog::{Catalog, Model, squash};

const MOST_CANDIDATES: usize = 6;
const FEWEST_DIGITS: usize = 2;
const LONGEST_QUERY_BYTES: usize = 200;

/// The models whose name contains every typed word. Those in which the last typed word is a whole word come
/// first, and then the newest. Models with the same name are listed once.
pub fn search<'c>(catalog: &'c Catalog, typed: &str, limit: usize) -> Vec<&'c Model> {
    let words = typed_words(typed);
    let Some(last) = words.last() else { return Vec::new() };
    let has = |model: &Model, word: &String| {
        (model.search_text().contains(word) && has_at_a_start(&model.label(), word))
            || model.vendor().starts_with(word)
    };
    let mut found: Vec<_> =
        catalog.models().iter().filter(|model| words.iter().all(|word| has(model, word))).collect();
    found.sort_by_cached_key(|model| {
        let has_word = model.name.split([' ', '-']).any(|word| word.eq_ignore_ascii_case(last));
        let left_to_type = model.search_text().rsplit_once(last).map(|(_, rest)| rest.len());
        (!has_word, Reverse(model.year()), left_to_type)
    });
    distinct(found, limit)
}

/// Whether `word` starts at the beginning of a word in `label`, or where letters and digits meet. This keeps
/// `N100` from matching `Celeron 1000M`, which contains it once the space is removed.
fn has_at_a_start(label: &str, word: &str) -> bool {
    let sort = |byte: &u8| (byte.is_ascii_alphabetic(), byte.is_ascii_digit());
    let bytes = label.as_bytes();
    let mut starts = (0..bytes.len()).filter(|&at| at == 0 || sort(&bytes[at - 1]) != sort(&bytes[at]));
    starts.any(|at| label.get(at..).is_some_and(|rest| squash(rest).starts_with(word)))
}

/// What a name that is not in the catalog may have meant.
pub fn near_misses(catalog: &Catalog, name: &str) -> Vec<String> {
    let mut found = search(catalog, name, MOST_CANDIDATES);
    if found.is_empty() {
        found = by_resemblance(catalog, &typed_words(name));
    }
    found.into_iter().map(Model::label).collect()
}

/// Takes the typed word that looks most like a model number, and finds the models whose number differs from
/// it by at most two typing errors. The other typed words decide their order.
fn by_resemblance<'c>(catalog: &'c Catalog, words: &[String]) -> Vec<&'c Model> {
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).count();
    let Some(number) = words.iter().max_by_key(|word| digits(word).min(3)) else { return Vec::new() };
    // A word such as `nano` or `5` resembles far too many.
    if digits(number) < FEWEST_DIGITS {
        return Vec::new();
    }
    let others: Vec<_> = words.iter().filter(|word| *word != number).collect();
    let most_slips = (number.len() / 3).min(2);
    // Far cheaper than an edit distance, and it rules out most of the catalog.
    let could_be_close = |model: &&Model| {
        let lacking = number.bytes().filter(|c| !model.search_text().as_bytes().contains(c));
        lacking.count() <= most_slips
    };
    let rank = |model: &Model| {
        let own = typed_words(&model.name);
        let slips_from = |word: &str| {
            let near_in_length = own.iter().filter(|own| own.len().abs_diff(word.len()) <= 2);
            near_in_length.map(|own| strsim::osa_distance(own, word)).min()
        };
        let slips = slips_from(number).filter(|&slips| slips <= most_slips)?;
        let shared: usize = others.iter().filter_map(|word| 2_usize.checked_sub(slips_from(word)?)).sum();
        let same_start = |own: &String| own.bytes().zip(number.bytes()).take_while(|(a, b)| a == b).count();
        let likeness = (shared + 2 * (most_slips - slips), shared, own.iter().map(same_start).max());
        (shared > 0 || slips == 0 || others.is_empty()).then_some((Reverse(likeness), own.len()))
    };
    let close = catalog.models().iter().filter(could_be_close);
    let mut ranked: Vec<_> = close.filter_map(|model| Some((rank(model)?, model))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    distinct(ranked.into_iter().map(|(_, model)| model).collect(), MOST_CANDIDATES)
}

fn typed_words(typed: &str) -> Vec<String> {
    let typed = &typed[..typed.floor_char_boundary(LONGEST_QUERY_BYTES)];
    typed.split([' ', '-']).map(squash).filter(|word| !word.is_empty()).collect()
}

fn distinct(ranked: Vec<&Model>, limit: usize) -> Vec<&Model> {
    let mut kept: Vec<&Model> = Vec::new();
    for model in ranked {
        if kept.len() == limit {
            break;
        }
        if !kept.iter().any(|other| other.name == model.name && other.label() == model.label()) {
            kept.push(model);
        }
    }
    kept
}
