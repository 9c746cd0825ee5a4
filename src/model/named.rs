//! Finds the model that a user means by a name or a path.

use std::path::Path;

use super::anatomy::Model;
use super::downloaded::Stores;
use super::error::ModelError;
use super::library::Library;
use super::quant::Quant;
use super::{gguf, hub};

/// `given` is a file, a folder, the name of a built-in model, or the name of a model that Ollama or LM Studio
/// has downloaded. Without `quant`, the model keeps the quantisation of its file or of its Ollama tag.
pub fn named(given: &str, quant: Option<Quant>, library: &Library) -> Result<Model, ModelError> {
    let (path, architectures) = (Path::new(given), &library.architectures);
    let config = if path.is_dir() { path.join(hub::CONFIG) } else { path.to_owned() };
    let is_config = config.extension().is_some_and(|extension| extension == "json");
    let looks_like_a_path = gguf::is_gguf(path) || path.is_absolute() || given.starts_with('.');
    let model = if is_config && (config.exists() || !path.is_dir()) {
        hub::read(&config, architectures)?
    } else if path.extension().is_some_and(|extension| extension == "safetensors") {
        hub::read(&path.with_file_name(hub::CONFIG), architectures)?
    } else if path.is_file() || (looks_like_a_path && !path.is_dir()) {
        gguf::read(path, architectures)?
    } else {
        library.find(given).or_else(|unknown| {
            let is_meant = |name: &str| name == given || name.strip_suffix(":latest") == Some(given);
            match Stores::usual().downloads().into_iter().find(|it| is_meant(&it.name)) {
                Some(download) => download.read(architectures),
                None if path.is_dir() => Err(ModelError::in_file(
                    path,
                    "the folder has no config.json; for a GGUF model, name its file",
                )),
                None => Err(unknown),
            }
        })?
    };
    Ok(quant.into_iter().fold(model, Model::quantised))
}

/// Whether a path looks like a model's file or folder.
#[cfg(feature = "gui")]
pub fn is_a_model(path: &Path) -> bool {
    gguf::is_gguf(path) || path.ends_with(hub::CONFIG) || path.join(hub::CONFIG).is_file()
}
