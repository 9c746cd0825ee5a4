//! Reads a model from GGUF files, including all parts of a split model and a vision encoder in the same
//! folder.

mod header;
mod meaning;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use header::Header;

use super::anatomy::{Caveat, Model};
use super::architecture::Architecture;
use super::error::{ModelError, open};
use super::tensor::{Place, Tensor};

const MOST_PARTS: u32 = 999;

/// For a split model, `path` may be any of its files. The encoder is looked for in the same folder.
pub fn read(path: &Path, architectures: &[Architecture]) -> Result<Model, ModelError> {
    let mut model = read_alone(path, architectures)?;
    let has_its_own = model.anatomy.tensors.iter().any(|tensor| tensor.place == Place::Encoder);
    if !has_its_own
        && let Some(encoder) = encoders_beside(path).into_iter().find(|it| add_encoder(&mut model, it))
    {
        model
            .caveats
            .push(Caveat::EncoderBeside(encoder.file_name().unwrap_or_default().display().to_string()));
    }
    Ok(model)
}

pub fn read_alone(path: &Path, architectures: &[Architecture]) -> Result<Model, ModelError> {
    let (name, parts) = parts(path);
    let (mut whole, mut is_complete) = header_of(&parts[0])?;
    if whole.number("split.count").is_some_and(|count| count > parts.len() as f64) {
        let problem = "this is one part of a split model, and the others are found only by names such as \
                       NAME-00001-of-00003.gguf";
        return Err(ModelError::in_file(path, problem));
    }
    for part in &parts[1..] {
        let (header, is_whole) = header_of(part)?;
        whole.tensors.extend(header.tensors);
        is_complete &= is_whole;
    }
    let mut model =
        meaning::model(&whole, architectures).map_err(|problem| ModelError::in_file(path, problem))?;
    if !is_complete {
        model.caveats.push(Caveat::Incomplete);
    }
    Ok(Model { name, ..model })
}

/// The header, and whether the file is as long as the header says.
fn header_of(path: &Path) -> Result<(Header, bool), ModelError> {
    let (file, bytes) = open(path)?;
    let header = Header::read(file).map_err(|problem| ModelError::in_file(path, problem))?;
    let is_complete = bytes as f64 >= header.least_file_bytes;
    Ok((header, is_complete))
}

/// The model's name, and its files in order. `x-00002-of-00003.gguf` is one of three files of `x`.
pub fn parts(path: &Path) -> (String, Vec<PathBuf>) {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = file.strip_suffix(".gguf").or(file.strip_suffix(".GGUF")).unwrap_or(&file);
    let split = || {
        let (rest, total) = stem.rsplit_once("-of-")?;
        let (name, number) = rest.rsplit_once('-').filter(|(_, number)| number.len() == 5)?;
        let (number, count): (u32, u32) = (number.parse().ok()?, total.parse().ok()?);
        ((1..=count).contains(&number) && count <= MOST_PARTS).then_some((name, count))
    };
    let Some((name, count)) = split() else { return (stem.to_owned(), vec![path.to_owned()]) };
    let part = |number: u32| path.with_file_name(format!("{name}-{number:05}-of-{count:05}.gguf"));
    (name.to_owned(), (1..=count).map(part).collect())
}

pub fn is_gguf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gguf"))
}

pub fn is_an_encoder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("mmproj"))
}

/// An encoder is often published in several formats. The one in F16 comes first, as llama.cpp takes that.
fn encoders_beside(model: &Path) -> Vec<PathBuf> {
    let folder = model.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut encoders: Vec<_> = files.filter(|path| is_gguf(path) && is_an_encoder(path)).collect();
    encoders.sort_by_cached_key(|path| {
        (!path.to_string_lossy().to_lowercase().ends_with("f16.gguf"), path.clone())
    });
    encoders
}

/// Adds the encoder, unless it is unreadable or belongs to another model. It belongs to another model if none
/// of its projector's matrices has this model's width.
pub fn add_encoder(model: &mut Model, path: &Path) -> bool {
    let Ok((header, _)) = header_of(path) else { return false };
    let projector = header.tensors.iter().filter(|entry| entry.name.starts_with("mm."));
    let mut widths = projector.flat_map(|entry| &entry.dimensions).peekable();
    let fits = widths.peek().is_none() || widths.any(|&width| width as f64 == model.anatomy.width);
    if fits {
        let tensors =
            header.tensors.iter().map(|entry| Tensor { place: Place::Encoder, ..meaning::tensor(entry) });
        model.anatomy.tensors.extend(tensors);
    }
    fits
}
