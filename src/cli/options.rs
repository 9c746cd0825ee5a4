//! The options of every command that yields a report.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use super::model_options::ModelOptions;
use super::outcome::Outcome;
use super::output::Output;
use crate::assess::Goal;
use crate::estimate::Workload;
use crate::parts::{Knowledge, Shelf};
use crate::report::Report;

#[derive(clap::Args)]
pub struct ReportOptions {
    /// Judge only this goal, in more detail: frigate, openvino, openvino@2021.4:gpu, pytorch@2.8.0+cu128
    ///
    /// A goal is APPLICATION[:KIND] or RUNTIME[@VERSION[+BUILD]][:KIND], and the option can be repeated. The exit status is 1
    /// if a goal has no device that works.
    ///
    /// Applications: comfyui, faster-whisper, frigate, immich, lm-studio, vllm.
    /// Runtimes: opencl, openvino, onnxruntime, pytorch, tensorflow, tensorrt, rocm, llama-cpp, ollama, hailort,
    /// edgetpu, ctranslate2.
    /// Kinds: cpu, gpu, npu, vpu, fpga, other. Without a version or a build: the one that is installed,
    /// else the newest version and the best official build.
    #[arg(long = "for", value_name = "GOAL", help_heading = "Goals")]
    pub goals: Vec<Goal>,
    /// Exit with 1 unless every device of each goal works
    #[arg(long, requires = "goals", help_heading = "Goals")]
    pub all_devices: bool,
    #[command(flatten)]
    pub db: DatabaseOption,
    #[command(flatten)]
    pub models: ModelOptions,
    #[command(flatten)]
    pub output: Output,
    /// Keep the host name, and commands that name a private folder or account; reports otherwise leave them out
    #[arg(long, help_heading = "Output")]
    pub identify: bool,
}

impl ReportOptions {
    /// The database to use, once the goals are known to be in it and the output to make sense.
    pub fn database(&self) -> Result<Knowledge, Box<dyn Error>> {
        self.output.format()?;
        self.db.load(&self.goals)
    }

    /// Call it before long work, so that a mistake in a model's name does not cost the result.
    pub fn workloads(&self, db: &Knowledge) -> Result<Vec<Workload>, Box<dyn Error>> {
        self.models.workloads(db, &self.output)
    }

    /// Writes the report without what is private, and gives the exit status that the answers to `--for` and `--model` lead to.
    pub fn deliver(&self, report: Report) -> Outcome {
        self.output.write(&report.redacted(self.identify)?)?;
        let is_met = (self.goals.is_empty() || report.meets_goals(self.all_devices))
            && (self.models.models.is_empty() || report.runs_its_models());
        Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

#[derive(clap::Args, Default)]
pub struct DatabaseOption {
    /// Use the compatibility database in this folder, not the built-in one
    #[arg(id = "db", long, value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

impl DatabaseOption {
    /// Refuses a goal that the database does not know.
    pub fn load(&self, goals: &[Goal]) -> Result<Knowledge, Box<dyn Error>> {
        let named = self.folder.as_ref();
        let db = named.map_or_else(|| Shelf::of_user().load(), |folder| Knowledge::load(Some(folder)))?;
        goals.iter().try_for_each(|goal| goal.check(&db))?;
        Ok(db)
    }
}
