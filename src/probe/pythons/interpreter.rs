//! Asks an interpreter where it looks for packages.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::probe::asker::Asker;
use crate::worker::{Ending, Job, REPLY_MARK};

pub struct Answer {
    pub executable: String,
    pub folders: Vec<String>,
}

/// The error says why it gave no answer.
pub fn ask(python: &Path, asker: &Asker) -> Result<Answer, String> {
    // Importing `json` would double Python's running time. So the paths are sent as lists of character codes,
    // which Python prints as valid JSON anyway.
    let script =
        format!("print('\\n{REPLY_MARK}' + str([list(map(ord, it)) for it in [sys.executable] + sys.path]))");
    let mut answer = None;
    let ending =
        Job::python(python, &script, asker.timeout).run(&(), &asker.cancel, |paths: Vec<Vec<u32>>| {
            let mut paths =
                paths.into_iter().map(|path| path.into_iter().filter_map(char::from_u32).collect());
            answer = paths.next().map(|executable| Answer { executable, folders: paths.collect() });
        });
    answer.ok_or_else(|| match ending {
        Ending::Died(cause) | Ending::NotStarted(cause) => cause,
        Ending::Exited | Ending::TimedOut | Ending::Cancelled => "it gave no answer".to_owned(),
    })
}

/// pyenv's `python3` is a shell script that takes longer than all the drivers together. To avoid it, this
/// finds the interpreter that the script would start. It does so only in the simple case, where no variable
/// or `.python-version` file overrides pyenv's global version.
pub fn behind_pyenv_shim() -> Option<PathBuf> {
    let folder = env::split_paths(&env::var_os("PATH")?).find(|folder| folder.join("python3").is_file())?;
    let pyenv = folder.parent().filter(|_| folder.ends_with("shims"))?;
    let is_overruled = ["PYENV_VERSION", "PYENV_DIR"].iter().any(|name| env::var_os(name).is_some())
        || env::current_dir().ok()?.ancestors().any(|folder| folder.join(".python-version").exists());
    let version = fs::read_to_string(pyenv.join("version")).ok().filter(|_| !is_overruled)?;
    let python = pyenv.join("versions").join(version.split_whitespace().next()?).join("bin/python3");
    python.is_file().then_some(python)
}
