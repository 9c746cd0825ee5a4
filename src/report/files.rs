//! Reads text files up to a size limit, and replaces files atomically.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The path comes last, so that people can cut it off before they share the message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}: {}", path.display())]
pub struct FileError {
    pub problem: String,
    pub path: PathBuf,
}

impl FileError {
    pub fn new(path: &Path, problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), path: path.to_owned() }
    }

    pub fn io(path: &Path, action: &str, error: &io::Error) -> Self {
        let text = error.to_string();
        let cause = text.split(" (os error").next().unwrap_or(&text);
        Self::new(path, format!("cannot {action} ({cause})"))
    }
}

/// What to call a file in output, where its folders might give away a user's name.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Reads UTF-8, or UTF-16 with a byte order mark. The path `-` is standard input.
pub fn read_text(path: &Path, limit_mib: u64) -> Result<String, FileError> {
    let limit = limit_mib << 20;
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().take(limit + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
    };
    if read.map_err(|error| FileError::io(path, "read the file", &error))? as u64 > limit {
        return Err(FileError::new(path, format!("the file is larger than the limit of {limit_mib} MiB")));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A full disk or a crash leaves the old file whole. A link is followed, and a device or a pipe is
/// written to in place.
pub fn write_file(path: &Path, contents: &str) -> Result<(), FileError> {
    let written = match fs::metadata(path) {
        Ok(old) if !old.is_file() => fs::write(path, contents),
        // Renaming would get round the old file's protection.
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(old) => replace(path, contents, Some(old.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => replace(path, contents, None),
        Err(error) => Err(error),
    };
    written.map_err(|error| FileError::io(path, "save the file", &error))
}

fn replace(path: &Path, contents: &str, permissions: Option<fs::Permissions>) -> io::Result<()> {
    let target = link_target(std::path::absolute(path)?);
    let folder = target.parent().unwrap_or(&target);
    // Made like any other file, since a temporary file's usual mode would hide it from other users.
    let mut draft =
        tempfile::Builder::new().prefix(".infercheck-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file_mut().write_all(contents.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

/// Unlike `canonicalize`, this follows a link whose target does not exist yet.
fn link_target(mut path: PathBuf) -> PathBuf {
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else { break };
        path.pop();
        path.push(next);
    }
    path
}

/// When a file grows past `ulimit -f`, the system normally kills the program, which would leave the temporary
/// file behind. With the signal ignored, the write fails with an error, as it does on a full disk.
pub fn fail_at_the_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: a plain system call, which installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
