//! The child's side: opens one device and answers test by test.

use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::reading::{Fault, Reading};
use super::{Route, Test, native, opencl, vulkan};
use crate::worker::Replies;

/// How long one step may take, building its kernels included.
pub const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub route: Route,
    pub tests: Vec<Test>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// The device is open, so a crash from here on belongs to one test.
    Opened,
    /// The next test's result, or why it has none.
    Answer(Result<Reading, Fault>),
    /// Why the child ends early.
    GaveUp(String),
}

pub fn work(Request { route, tests }: Request, &replies: &Replies) {
    let (sender, receiver) = mpsc::channel();
    // A driver call that hangs cannot be interrupted, so this thread stays free to give up on it.
    thread::spawn(move || {
        // An answer is written before the next test starts, or a crash in that test would lose it too.
        let send = |reply: Reply| {
            replies.send(&reply);
            let _ = sender.send(());
        };
        let run_all = |measure: &dyn Fn(Test) -> Result<Reading, Fault>| {
            send(Reply::Opened);
            for &test in &tests {
                send(Reply::Answer(measure(test)));
            }
        };
        match route {
            Route::Native(features) => run_all(&|test| native::measure(test, features.as_ref())),
            // The process is about to end, and drivers are slow to release a device.
            Route::Opencl(address) => {
                match address.open().and_then(opencl::Session::open).map(ManuallyDrop::new) {
                    Ok(session) => run_all(&|test| opencl::measure(test, &session)),
                    Err(reason) => send(Reply::GaveUp(reason)),
                }
            }
            Route::Vulkan { position, .. } => match vulkan::Session::open(position) {
                Ok(session) => run_all(&|test| vulkan::measure(test, &session)),
                Err(reason) => send(Reply::GaveUp(reason)),
            },
        }
    });
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(()) => {}
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                return replies.send(&Reply::GaveUp(format!("no answer within {} s", PATIENCE.as_secs())));
            }
        }
    }
}

pub const JOB: &str = "bench";
