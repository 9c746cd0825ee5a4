//! `infercheck fleet`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::model_options::ModelOptions;
use super::options::DatabaseOption;
use super::outcome::Outcome;
use super::output::{Output, complain, spinner};
use crate::assess::Goal;
use crate::compare::fleet::{Fleet, FleetOptions};
use crate::worker::Cancel;

/// Summarise a folder of reports: machines by goal, shared faults and the odd ones out
///
/// Each machine is named by its file. A file that cannot be read is named, the rest are still
/// summarised, and the exit status is 2.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  infercheck fleet reports
  infercheck fleet reports --for pytorch@2.8.0:gpu --all-devices
  infercheck fleet reports -o fleet.csv")]
pub struct Args {
    /// A folder of reports saved as JSON
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Judge every machine again for this goal, and exit with 1 if one has no device that works
    #[arg(long = "for", value_name = "GOAL")]
    goals: Vec<Goal>,
    /// Exit with 1 unless every device of each goal works
    #[arg(long, requires = "goals")]
    all_devices: bool,
    /// Judge the saved facts by today's database; --db, --for and --model imply it
    #[arg(long)]
    reassess: bool,
    #[command(flatten)]
    db: DatabaseOption,
    #[command(flatten)]
    models: ModelOptions,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Outcome {
    args.output.format()?;
    let fleet = load(&args)?;
    fleet.machines.iter().try_for_each(|member| args.output.spare(&member.path))?;
    args.output.write(&fleet)?;
    for unread in &fleet.unread {
        complain(&format!("{}: {}", unread.problem, args.folder.join(&unread.file).display()));
    }
    let has_models = args.models.are_given();
    let is_met = (args.goals.is_empty() && !has_models) || fleet.meets_goals(args.all_devices, has_models);
    Ok(ExitCode::from(if fleet.unread.is_empty() { u8::from(!is_met) } else { 2 }))
}

fn load(args: &Args) -> Result<Fleet, Box<dyn std::error::Error>> {
    let reassess =
        args.reassess || args.db.folder.is_some() || !args.goals.is_empty() || args.models.are_given();
    let db = reassess.then(|| args.db.load(&args.goals)).transpose()?;
    let workloads =
        db.as_ref().map(|db| args.models.workloads(db, &args.output)).transpose()?.unwrap_or_default();
    let progress = spinner("Reading reports");
    let options = FleetOptions {
        reassess: db.as_ref().map(|db| (db, args.goals.as_slice())),
        workloads: &workloads,
        cancel: &Cancel::default(),
        progress: &|done, total| progress.set_message(format!("Reading report {} of {total}", done + 1)),
    };
    Ok(Fleet::load(&args.folder, &options)?)
}
