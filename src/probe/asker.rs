//! Asks a driver one question in a child process, and sends the answer to the thread that owns the `Machine`.

use std::sync::mpsc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::request::ScanError;
use crate::db::{Database, Signature, Weight};
use crate::machine::{Api, Failure, FailureKind, Inquiry, Library, Listing, Machine, Symptom};
use crate::worker::{Cancel, Ending, Job};

/// One thing learnt, applied by the thread that owns the machine.
pub type Update = Box<dyn FnOnce(&mut Machine) + Send>;

/// What a child that has loaded one API's library answers.
#[derive(Serialize, Deserialize)]
pub struct LibraryAnswer {
    pub listing: Result<Listing, Failure>,
    /// The error code with which the library refused to list its devices.
    pub status: Option<i32>,
}

/// What every question to a child needs.
#[derive(Clone)]
pub struct Asker {
    pub cancel: Cancel,
    pub timeout: Duration,
    pub updates: mpsc::Sender<Update>,
}

impl Asker {
    pub fn update(&self, update: impl FnOnce(&mut Machine) + Send + 'static) {
        // The receiver outlives every asker.
        let _ = self.updates.send(Box::new(update));
    }

    pub fn run<Reply: DeserializeOwned>(
        &self,
        job: &str,
        driver: Option<&str>,
        request: &impl Serialize,
        on_reply: impl FnMut(Reply),
    ) -> Ending {
        match Job::own(job, self.timeout) {
            Ok(mut job) => {
                crate::opencl::isolate(&mut job.command, driver);
                job.run(request, &self.cancel, on_reply)
            }
            Err(error) => Ending::NotStarted(error.to_string()),
        }
    }

    /// Why a child ended before it answered. `Ok` is a failure of the driver. `Err` is a reason that is not
    /// the driver's fault, such as a cancelled scan.
    pub fn blame(&self, ending: Ending) -> Result<Failure, String> {
        let (kind, detail) = match ending {
            Ending::Exited => (FailureKind::Crash, "it ended the process with exit status 0".to_owned()),
            Ending::Died(detail) => (FailureKind::Crash, detail),
            Ending::TimedOut => (FailureKind::Hang, format!("no answer within {} s", self.timeout.as_secs())),
            Ending::Cancelled => return Err(ScanError::Cancelled.to_string()),
            Ending::NotStarted(error) => return Err(format!("no child process could be started: {error}")),
        };
        Ok(Failure { kind, detail })
    }

    /// Runs a child that loads `library`, through which programs use `api`, and records its one answer.
    pub fn ask_library(&self, api: Api, job: &str, library: &'static str, db: &Database) {
        let (mut answer, mut status) = (None, None);
        let ending = self.run(job, None, &(), |reply: LibraryAnswer| {
            (answer, status) = (Some(reply.listing), reply.status)
        });
        // A code that proves one cause, such as CUDA's for a stub library, counts as it would in a pasted log.
        let is_proof =
            |it: &Signature| it.api == Some(api) && it.weight == Weight::Proves && it.sole_cause().is_some();
        let signature = db.signatures.iter().find(|it| status.is_some() && it.code == status && is_proof(it));
        let failure = answer.as_ref().and_then(|listing| listing.as_ref().ok()?.failure.as_ref());
        let symptom = signature.zip(failure).map(|(signature, failure)| Symptom {
            signature: signature.id.clone(),
            text: failure.detail.clone(),
            secondhand: false,
        });
        let answer = answer.map_or_else(|| self.blame(ending).map(Err), Ok);
        self.update(move |machine| {
            let inquiry = match answer {
                Err(reason) => Inquiry::Prevented(reason),
                Ok(Err(failure)) if is_missing(&failure, library, machine) => Inquiry::NoLibrary,
                Ok(answer) => {
                    note_library(library, machine);
                    Inquiry::Answered(answer.unwrap_or_else(Listing::failed))
                }
            };
            machine.listings.set(api, inquiry);
            machine.symptoms.extend(symptom);
        });
    }
}

/// A library that will not load is missing only if no file of it was found either.
pub fn is_missing(failure: &Failure, library: &str, machine: &Machine) -> bool {
    failure.kind == FailureKind::Load && machine.library(library).known().is_none()
}

/// Records a library that a child has loaded. The linker may have found it in a place where the search for
/// files did not look.
pub fn note_library(name: &str, machine: &mut Machine) {
    if machine.library(name).known().is_none() {
        machine.software.libraries.push(Library { name: name.to_owned(), ..Library::default() });
    }
}
