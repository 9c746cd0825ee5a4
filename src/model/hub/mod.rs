//! Reads a model as Hugging Face publishes it: a folder with `config.json`, and perhaps its safetensors files.

mod config;
mod safetensors;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use config::Config;
use serde_json::Value;

use super::anatomy::{Caveat, Model};
use super::architecture::Architecture;
use super::error::{ModelError, open};
use super::tensor::Tensor;

pub const CONFIG: &str = "config.json";
/// The index of the largest mixtures of experts, which names every tensor, has about 15 MiB.
pub(super) const MOST_JSON_MIB: u64 = 64;

/// If any of the safetensors files is missing, the tensors are worked out from the configuration alone.
pub fn read(config_file: &Path, architectures: &[Architecture]) -> Result<Model, ModelError> {
    let json = read_json(config_file)?;
    let config = Config::new(&json, architectures);
    let shape = config.shape().map_err(|why| {
        ModelError::in_file(
            config_file,
            format!("this is not the configuration of a model that writes text ({why})"),
        )
    })?;
    let folder = std::path::absolute(config_file).ok().and_then(|file| Some(file.parent()?.to_owned()));
    let folder = folder.unwrap_or_default();
    let unknown =
        config.architecture.is_none().then(|| Caveat::UnknownArchitecture(config.model_type.to_owned()));
    let method = config.value("quantization_config").and_then(|it| it["quant_method"].as_str());
    let is_f16 =
        ["dtype", "torch_dtype"].iter().any(|key| config.value(key).is_some_and(|it| it == "float16"));
    let mut model = Model {
        name: name_of(&folder),
        quant: if is_f16 { "F16" } else { "BF16" }.to_owned(),
        is_from_disk: true,
        trained_context: config.number("max_position_embeddings n_positions"),
        caveats: unknown.into_iter().chain([Caveat::NotConverted]).collect(),
        anatomy: shape.anatomy(),
        ..Model::default()
    };
    if let (Some("mxfp4"), Ok(mxfp4)) = (method, "MXFP4".parse()) {
        return Ok(model.quantised(mxfp4));
    }
    let mut stored = stored_tensors(&folder)?;
    stored.retain(|(tensor, _)| tensor.layer() < Some(shape.layers as usize));
    let largest =
        stored.iter().filter(|(it, _)| it.layer().is_some()).max_by(|a, b| a.0.bytes.total_cmp(&b.0.bytes));
    if let Some(format) = largest.map(|(_, format)| format.clone()) {
        // AWQ, GPTQ and MLX pack several weights into each integer, so a tensor's shape does not count them.
        let packing = ["quantization_config", "quantization"]
            .iter()
            .find_map(|key| config.value(key)?["bits"].as_u64());
        let (is_packed, bits) =
            (|format: &str| matches!(format, "I32" | "U32" | "U8"), packing.unwrap_or(4).max(1));
        let unpacked = |(tensor, format): (Tensor, String)| match is_packed(&format) && tensor.values > 0.0 {
            true => Tensor { values: tensor.bytes * 8.0 / bits as f64, row: shape.width.into(), ..tensor },
            false => tensor,
        };
        model.quant =
            if is_packed(&format) { method.map_or(format!("{bits}-bit"), str::to_uppercase) } else { format };
        model.anatomy.tensors = stored.into_iter().map(unpacked).collect();
    }
    Ok(model)
}

/// In Hugging Face's cache, a model lies in `models--OWNER--NAME/snapshots/COMMIT`.
fn name_of(folder: &Path) -> String {
    let mut names = folder.iter().rev().map(|name| name.to_string_lossy());
    let own = names.next().unwrap_or_default();
    let cached =
        names.nth(1).and_then(|name| Some(name.strip_prefix("models--")?.rsplit("--").next()?.to_owned()));
    cached.unwrap_or_else(|| own.into_owned())
}

/// Empty unless every file of the weights is there.
fn stored_tensors(folder: &Path) -> Result<Vec<(Tensor, String)>, ModelError> {
    let index = folder.join("model.safetensors.index.json");
    let files: BTreeSet<PathBuf> = if index.is_file() {
        let index = read_json(&index)?;
        let names =
            index["weight_map"].as_object().into_iter().flatten().filter_map(|(_, file)| file.as_str());
        names.filter_map(|name| Some(folder.join(Path::new(name).file_name()?))).collect()
    } else {
        [folder.join("model.safetensors")].into()
    };
    let mut tensors = Vec::new();
    if files.iter().all(|file| file.is_file()) {
        for path in &files {
            tensors.extend(
                safetensors::tensors(open(path)?.0).map_err(|problem| ModelError::in_file(path, problem))?,
            );
        }
    }
    Ok(tensors)
}

pub(super) fn read_json(path: &Path) -> Result<Value, ModelError> {
    let (mut file, length) = open(path)?;
    if length > MOST_JSON_MIB << 20 {
        return Err(ModelError::in_file(
            path,
            format!("the file is larger than the limit of {MOST_JSON_MIB} MiB"),
        ));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| ModelError::unreadable(path, &error))?;
    serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .map_err(|error| ModelError::in_file(path, format!("the file is not valid JSON ({error})")))
}
