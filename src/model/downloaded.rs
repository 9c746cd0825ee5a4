//! Finds the models that Ollama and LM Studio have downloaded on this machine.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::anatomy::Model;
use super::architecture::Architecture;
use super::error::ModelError;
use super::gguf;
use super::hub::read_json;

/// Below its store, a manifest lies at `REGISTRY/OWNER/NAME/TAG`, and a file at `OWNER/NAME/[FOLDER/]FILE`.
const DEEPEST_FOLDER: usize = 4;
/// The most entries to read at each depth, in case somebody has set the models folder to a whole disk.
const MOST_FILES: usize = 5000;

#[derive(Clone, Debug, PartialEq)]
pub struct Download {
    /// `qwen3:30b`, or the name of its file.
    pub name: String,
    pub keeper: Keeper,
    /// Its manifest, or its first file.
    path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Keeper {
    Ollama,
    #[strum(to_string = "LM Studio")]
    LmStudio,
}

/// The folders in which each program keeps its models.
#[derive(Clone, Debug, Default)]
pub struct Stores {
    pub ollama: Vec<PathBuf>,
    pub lm_studio: Vec<PathBuf>,
}

impl Stores {
    pub fn usual() -> Self {
        let home = env::home_dir().unwrap_or_default();
        let told = env::var_os("OLLAMA_MODELS").map(PathBuf::from).into_iter();
        // Ollama's installer, and the distributions' packages, run it under an account of its own.
        let of_accounts = ["/usr/share/ollama/.ollama/models", "/var/lib/ollama"].map(PathBuf::from);
        let chosen = read_json(&home.join(".lmstudio/settings.json")).ok();
        let chosen = chosen.and_then(|settings| settings["downloadsFolder"].as_str().map(PathBuf::from));
        Self {
            ollama: told.chain([home.join(".ollama/models")]).chain(of_accounts).collect(),
            lm_studio: chosen
                .into_iter()
                .chain([".lmstudio/models", ".cache/lm-studio/models"].map(|it| home.join(it)))
                .collect(),
        }
    }

    /// In the order of their names, each once.
    pub fn downloads(&self) -> Vec<Download> {
        let manifests = self.ollama.iter().flat_map(|store| files_below(&store.join("manifests")));
        let of_ollama = manifests
            .filter_map(|path| Some(Download { name: ollama_name(&path)?, keeper: Keeper::Ollama, path }));
        let files = self.lm_studio.iter().flat_map(|store| files_below(store));
        let of_lm_studio = files
            .filter(|path| gguf::is_gguf(path) && !gguf::is_an_encoder(path))
            .map(|path| Download { name: gguf::parts(&path).0, keeper: Keeper::LmStudio, path });
        let mut found: Vec<_> = of_ollama.chain(of_lm_studio).collect();
        found.sort_by(|a, b| a.name.cmp(&b.name));
        found.dedup_by(|a, b| a.name == b.name);
        found
    }
}

impl Download {
    pub fn read(&self, architectures: &[Architecture]) -> Result<Model, ModelError> {
        if self.keeper == Keeper::LmStudio {
            return gguf::read(&self.path, architectures);
        }
        let manifest = read_json(&self.path)?;
        let blob = |kind: &str| {
            let media_type = format!("application/vnd.ollama.image.{kind}");
            let layer =
                manifest["layers"].as_array()?.iter().find(|layer| layer["mediaType"] == media_type)?;
            let file = layer["digest"].as_str()?.replace([':', '/', '\\'], "-");
            Some(self.path.ancestors().nth(DEEPEST_FOLDER + 1)?.join("blobs").join(file))
        };
        let weights = blob("model").ok_or_else(|| {
            ModelError::in_file(
                &self.path,
                "this model has no GGUF file on this machine, and may run in Ollama's cloud",
            )
        })?;
        let mut model = gguf::read_alone(&weights, architectures)?;
        if let Some(encoder) = blob("projector") {
            gguf::add_encoder(&mut model, &encoder);
        }
        Ok(Model { name: self.name.clone(), ollama_tag: Some(self.name.clone()), ..model })
    }
}

/// The name that `ollama list` shows, which leaves out Ollama's own registry and its `library`.
fn ollama_name(manifest: &Path) -> Option<String> {
    let names: Vec<_> =
        manifest.iter().rev().take(DEEPEST_FOLDER + 1).filter_map(|name| name.to_str()).collect();
    match names[..] {
        [tag, name, "library", "registry.ollama.ai", "manifests"] => Some(format!("{name}:{tag}")),
        [tag, name, owner, "registry.ollama.ai", "manifests"] => Some(format!("{owner}/{name}:{tag}")),
        [tag, name, owner, registry, "manifests"] => Some(format!("{registry}/{owner}/{name}:{tag}")),
        _ => None,
    }
}

fn files_below(top: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![top.to_owned()]);
    for _ in 0..DEEPEST_FOLDER {
        let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten().take(MOST_FILES);
        let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let (below, here): (Vec<_>, Vec<_>) = shown.map(|entry| entry.path()).partition(|path| path.is_dir());
        files.extend(here);
        folders = below;
    }
    files
}
