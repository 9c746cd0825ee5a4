//! `infercheck show`.

use std::path::PathBuf;

use super::options::ReportOptions;
use super::outcome::Outcome;
use crate::render::Format;
use crate::report::Report;

/// Show a saved report, or turn it into another format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  infercheck show report.json                   As it was saved
  infercheck show report.json -o report.html    As a page to print or send
  infercheck show report.json --reassess        By today's database
  infercheck show report.json --for ollama:gpu  A new question, the same facts")]
pub struct Args {
    /// A report saved as JSON; - is standard input
    report: PathBuf,
    /// Judge the saved facts by today's database; --db, --model and a new --for imply it
    #[arg(long)]
    reassess: bool,
    #[command(flatten)]
    options: ReportOptions,
}

pub fn run(Args { report, reassess, options }: Args) -> Outcome {
    // A report that is saved again as JSON is still that report, brought up to date.
    if options.output.format()? != Format::Json {
        options.output.spare(&report)?;
    }
    let mut report = Report::open(&report)?;
    let goals = if options.goals.is_empty() { report.goals.clone() } else { options.goals.clone() };
    if reassess || options.db.folder.is_some() || goals != report.goals || options.models.are_given() {
        let db = options.db.load(&goals)?;
        report.reassess(&db, &goals);
        report = report.with_estimates(&db, &options.workloads(&db)?)?;
    }
    options.deliver(report)
}
