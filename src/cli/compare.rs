//! `infercheck compare`.

use std::process::ExitCode;

use super::lookup::OsOption;
use super::model_options::ModelOptions;
use super::options::DatabaseOption;
use super::outcome::Outcome;
use super::output::Output;
use crate::assess::Goal;
use crate::compare::candidates::{Column, Comparison, MOST_CANDIDATES};
use crate::parts::{Catalog, lookup};
use crate::report::Report;

/// Set machines or parts side by side, and name the best one for what you want to run
///
/// The exit status is 1 if no candidate meets every goal and runs every model.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  infercheck compare \"RTX 3090\" \"2x RTX 3060\" \"Mac mini M4 Pro 48GB\" --model qwen3:30b
  infercheck compare N100 \"i5-8500 + RTX 3060\" --for frigate --for immich")]
pub struct Args {
    /// Up to eight machines; + joins the parts of one, which are named as for `lookup`
    #[arg(required = true, value_name = "CANDIDATE")]
    candidates: Vec<String>,
    /// The application or runtime that it has to run; can be repeated
    #[arg(long = "for", value_name = "GOAL")]
    goals: Vec<Goal>,
    #[command(flatten)]
    os: OsOption,
    #[command(flatten)]
    db: DatabaseOption,
    #[command(flatten)]
    models: ModelOptions,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Outcome {
    args.output.format()?;
    if args.candidates.len() > MOST_CANDIDATES {
        return Err(format!(
            "{} candidates were named, and the limit is {MOST_CANDIDATES}",
            args.candidates.len()
        )
        .into());
    }
    let db = args.db.load(&args.goals)?;
    let workloads = args.models.workloads(&db, &args.output)?;
    let mut candidates = Vec::new();
    for (place, candidate) in args.candidates.iter().enumerate() {
        let parts = parts_of(candidate, db.catalog()?);
        // A Mac among PCs keeps its own system, whichever `--os` names for those.
        let machine = lookup(&parts, args.os.get(), &db)
            .or_else(|error| lookup(&parts, None, &db).map_err(|_| error))?;
        candidates.push(Column::planned(
            place,
            Report::new(machine, &db, &args.goals).with_estimates(&db, &workloads)?,
        ));
    }
    let is_met = candidates
        .iter()
        .any(|it| (args.goals.is_empty() || it.report.meets_goals(false)) && it.report.runs_its_models());
    args.output.write(&Comparison { goals: args.goals, candidates })?;
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A plus that ends a word belongs to the name, as in `Ryzen AI Max+ 395 + 128GB`. Where text follows it
/// directly, as in `i5-8500+RTX 3060`, that is so only if the catalog has such a word.
fn parts_of(candidate: &str, catalog: &Catalog) -> Vec<String> {
    let mut pieces = candidate.split('+');
    let mut parts = vec![pieces.next().unwrap_or_default().to_owned()];
    for piece in pieces {
        let Some(last) = parts.last_mut() else { break };
        let word = format!("{}+", last.rsplit(char::is_whitespace).next().unwrap_or_default());
        let is_listed = || {
            catalog.models().iter().flat_map(|it| it.name.split(' ')).any(|it| it.eq_ignore_ascii_case(&word))
        };
        if word.len() > 1 && (piece.chars().next().is_none_or(char::is_whitespace) || is_listed()) {
            *last += &format!("+{piece}");
        } else {
            parts.push(piece.to_owned());
        }
    }
    parts.iter().map(|part| part.trim().to_owned()).collect()
}
