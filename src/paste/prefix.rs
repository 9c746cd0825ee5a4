//! Takes off a prefix that a run of rows shares, such as srun's `0: ` or the file name that `grep -H` adds.
//!
//! A shared start may also be part of a tool's own output: every row of `ls -l /dev/dri` may start with
//! `crw-rw---- `. So the rows are read once for each possible length of the prefix, including none, and the
//! length with which the readers understand most is used.

use std::borrow::Cow;

use itertools::Itertools;

use super::pattern::pattern;
use super::rows::Row;

/// A prefix is made of pieces that each end in one of these.
const ENDS: [char; 7] = [' ', '\t', ':', ']', ')', '|', '>'];
const MAX_PIECES: usize = 12;
/// One collector's prefix may stand before another's.
const MAX_LAYERS: usize = 3;
/// To limit the time, only the first rows of a long run are tried, and all the trials of one text together
/// have a limit too.
const MAX_ROWS_TRIED: usize = 2000;
const MAX_ROWS_IN_ALL: usize = 40_000;
/// Two sentences may start with the same word by chance.
const FEWEST_ROWS_FOR_A_WORD: usize = 3;

/// `understanding` says how much the readers make of some rows.
pub fn strip<Score: Ord>(rows: &mut [Row<'_>], understanding: impl Fn(&[Row<'_>]) -> Score) {
    let (in_all, mut allowance) = (rows.len(), MAX_ROWS_IN_ALL);
    for _ in 0..MAX_LAYERS {
        let mut has_changed = false;
        for run in rows.chunk_by_mut(|a, b| shared_pieces(&a.text, &b.text, 1) == 1) {
            let cuts = possible_cuts(run);
            let sample = &run[..run.len().min(MAX_ROWS_TRIED)];
            let cost = sample.len() * (cuts.len() + 1);
            if cuts.is_empty() || cost > allowance {
                continue;
            }
            allowance -= cost;
            let score = |pieces: usize| {
                let mut trial = sample.to_vec();
                cut(&mut trial, pieces);
                understanding(&trial)
            };
            // If cutting makes no difference to what is understood, cut only a start that every row of the
            // text has. A shorter run is left as it is, because the rows around it may give that start a
            // meaning.
            let is_whole_text = run.len() == in_all && in_all > 1;
            let preference =
                |&pieces: &usize| (score(pieces), if is_whole_text { pieces } else { MAX_PIECES - pieces });
            if let Some(pieces @ 1..) = [0].into_iter().chain(cuts).max_by_key(preference) {
                cut(run, pieces);
                has_changed = true;
            }
        }
        if !has_changed {
            break;
        }
    }
}

/// The possible lengths of the prefix, counted in pieces.
fn possible_cuts(run: &[Row<'_>]) -> Vec<usize> {
    let (first, others) = (&*run[0].text, &run[1..]);
    // The bar that starts a table's row has another at the end, and `clean` takes the row apart by both.
    if run.iter().all(|row| row.text.starts_with('|') && row.text.trim_end().ends_with('|')) {
        return Vec::new();
    }
    // A single row has nothing to share a prefix with, so only a task's or a node's number counts: `node07: `.
    if others.is_empty() {
        return Vec::from_iter(pattern!(r"^\s*[^\s:\])|>]*\d: ").is_match(first).then_some(1));
    }
    let shared = others.iter().fold(MAX_PIECES, |most, row| shared_pieces(first, &row.text, most));
    let is_word = |piece: &str| piece.trim_end().ends_with(char::is_alphabetic);
    let ends = pieces(first).take(shared).zip(1..);
    ends.filter(|(piece, _)| run.len() >= FEWEST_ROWS_FOR_A_WORD || !is_word(piece))
        .map(|(_, count)| count)
        .collect()
}

/// Numbers may differ, as line numbers and time stamps do.
fn shared_pieces(ours: &str, theirs: &str, most: usize) -> usize {
    let shape = |piece| {
        let letters = str::trim(piece).chars().map(|c| if c.is_ascii_digit() { '0' } else { c });
        letters.dedup_by(|a, b| *a == '0' && *b == '0')
    };
    pieces(ours).zip(pieces(theirs)).take(most).take_while(|(a, b)| shape(a).eq(shape(b))).count()
}

/// Each piece includes the blanks before it.
fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = rest.find(|c: char| !c.is_whitespace())?;
        let end = rest[start..].find(ENDS).map_or(rest.len(), |at| start + at + 1);
        let piece;
        (piece, rest) = rest.split_at(end);
        Some(piece)
    })
}

/// A blank after the prefix is removed with it if every row has one. Otherwise it is a row's own indentation.
fn cut(run: &mut [Row<'_>], count: usize) {
    let length = |text: &str| pieces(text).take(count).map(str::len).sum::<usize>();
    let has_blank = |text: &str| {
        let (prefix, rest) = text.split_at(length(text));
        prefix.ends_with(|c: char| !c.is_whitespace()) && (rest.is_empty() || rest.starts_with([' ', '\t']))
    };
    let blank = usize::from(run.iter().all(|row| has_blank(&row.text)));
    for row in run {
        let start = (length(&row.text) + blank).min(row.text.len());
        row.text = match &row.text {
            Cow::Borrowed(text) => text[start..].into(),
            Cow::Owned(text) => text[start..].to_owned().into(),
        };
    }
}
