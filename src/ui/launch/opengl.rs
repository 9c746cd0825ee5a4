//! The window drawn with OpenGL, in a child process that may crash or hang without harm.
//!
//! This is not a `worker` job: it has no end to wait for, and a browser that it opens must outlive it.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use eframe::egui;

use crate::ui::{App, viewport};

pub const RENDERER_VARIABLE: &str = "INFERCHECK_RENDERER";

/// The renderer's name that tells a process that it is the child.
pub const CHILD: &str = "supervised-opengl";
const FIRST_PAINT_DEADLINE: Duration = Duration::from_secs(8);

/// Without a GPU, OpenGL is a software renderer too, and one that starts far more slowly than ours.
pub fn is_worth_trying() -> bool {
    if !cfg!(target_os = "linux") {
        return true;
    }
    let exists = |path: &str| Path::new(path).exists();
    // NVIDIA's OpenGL creates missing nodes as it loads, which would hide that fault from the scan.
    let nvidia_cards = fs::read_dir("/proc/driver/nvidia/gpus").map_or(0, Iterator::count);
    ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].into_iter().any(exists)
        && (0..nvidia_cards).all(|card| exists(&format!("/dev/nvidia{card}")))
}

/// Runs the child until its window is closed. An error says why another renderer should be tried.
pub fn supervise() -> Result<(), String> {
    let mut child = env::current_exe()
        .and_then(|program| {
            let mut command = Command::new(program);
            command.args(env::args_os().skip(1)).env(RENDERER_VARIABLE, CHILD);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
        })
        .map_err(|error| error.to_string())?;
    // The child ends when this closes, as it does however this process dies.
    let _lifeline = child.stdin.take();

    let (sender, painted) = mpsc::channel();
    if let Some(stdout) = child.stdout.take() {
        thread::spawn(move || watch_for_paint(stdout, sender));
    }
    let painted = painted.recv_timeout(FIRST_PAINT_DEADLINE);
    if painted == Err(RecvTimeoutError::Timeout) {
        let _ = child.kill();
        // A child stuck inside a kernel driver cannot die, so nobody waits for it here.
        thread::spawn(move || child.wait());
        return Err(format!("nothing was drawn within {} s", FIRST_PAINT_DEADLINE.as_secs()));
    }
    let status = child.wait().map_err(|error| error.to_string())?;
    if painted.is_ok() && !crashed(status) { Ok(()) } else { Err(status.to_string()) }
}

/// A byte that is in nothing a driver prints.
const PAINTED: u8 = 0x1e;

fn watch_for_paint(stdout: impl Read, painted: mpsc::Sender<()>) {
    for byte in io::BufReader::new(stdout).bytes().map_while(Result::ok) {
        if byte == PAINTED {
            let _ = painted.send(());
        }
    }
}

/// A window that the user killed, or whose display went away, must not come back.
fn crashed(status: ExitStatus) -> bool {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ![libc::SIGHUP, libc::SIGINT, libc::SIGKILL, libc::SIGTERM].contains(&signal);
    }
    // Xlib on a lost connection, and Windows' Task Manager, end a process with status 1.
    !matches!(status.code(), Some(0 | 1))
}

/// The child's side: shows the window, and ends the process.
pub fn serve(report: Option<PathBuf>) -> ! {
    // SAFETY: no other thread has been started yet. What this process opens must not inherit the role.
    unsafe { env::remove_var(RENDERER_VARIABLE) };
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(0);
    });
    let options = eframe::NativeOptions { viewport: viewport(), persist_window: false, ..Default::default() };
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        Ok(Box::new(Window { app: App::new(&creation.egui_ctx, report), announced: false }))
    });
    if let Err(error) = eframe::run_native("infercheck", options, create) {
        eprintln!("infercheck: {error}");
        process::exit(2);
    }
    process::exit(0)
}

struct Window {
    app: App,
    announced: bool,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        self.app.show(ui);
    }

    fn logic(&mut self, ctx: &egui::Context, _frame: &mut eframe::Frame) {
        // Only the start of a second frame shows that the driver got through the first.
        if ctx.cumulative_frame_nr() == 0 {
            ctx.request_repaint();
        } else if !std::mem::replace(&mut self.announced, true) {
            let _ = io::stdout().write_all(&[PAINTED, b'\n']);
        }
    }

    /// The app keeps its own settings, the same for both renderers.
    fn persist_egui_memory(&self) -> bool {
        false
    }
}
