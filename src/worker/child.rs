//! The child's side of a job.

use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{REPLY_MARK, lifetime};

/// Sends answers to the parent, each as soon as it is known.
#[derive(Clone, Copy)]
pub struct Replies(());

impl Replies {
    pub fn send(&self, reply: &impl Serialize) {
        let sent = serde_json::to_string(reply).map_err(io::Error::from).and_then(|json| {
            // A driver may have printed half a line to the same pipe, so the reply starts with a line break.
            io::stdout().write_all(format!("\n{REPLY_MARK}{json}\n").as_bytes())
        });
        if sent.is_err() {
            // Nobody is listening any more.
            lifetime::exit_now();
        }
    }
}

/// Reads the request, does `work`, and ends the process. Returns only if the request is unreadable.
pub fn serve<Request: DeserializeOwned>(work: impl FnOnce(Request, &Replies)) -> ExitCode {
    match serde_json::from_reader(io::stdin().lock()) {
        Ok(request) => {
            work(request, &Replies(()));
            lifetime::exit_now()
        }
        Err(error) => {
            eprintln!("infercheck: this command is internal, and its request is unreadable: {error}");
            ExitCode::from(2)
        }
    }
}
