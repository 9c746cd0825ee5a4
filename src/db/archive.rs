//! A database packed into one `.tar.gz` file, whose checksum shows whether it is still whole.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::file::TomlFile;

/// The folder that the archive unpacks into.
const TOP: &str = "compat-db/";
const MAX_UNPACKED_MIB: u64 = 64;

pub fn pack(files: &[TomlFile]) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for file in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.text.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, format!("{TOP}{}", file.path), file.text.as_bytes())?;
    }
    archive.into_inner()?.finish()
}

/// Nothing is written to disk, so a path in the archive can do no harm.
pub(super) fn unpack(path: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<TomlFile>> {
    let mut bytes = Vec::new();
    // The checksum is at the very end, so the whole file is read before any of it is trusted.
    let read = GzDecoder::new(File::open(path)?).take((MAX_UNPACKED_MIB << 20) + 1).read_to_end(&mut bytes);
    let length = read.map_err(|error| io::Error::other(format!("it is not a valid .tar.gz ({error})")))?;
    if length as u64 > MAX_UNPACKED_MIB << 20 {
        return Err(io::Error::other(format!("it unpacks to more than the limit of {MAX_UNPACKED_MIB} MiB")));
    }
    let mut files = Vec::new();
    for entry in tar::Archive::new(&bytes[..]).entries()? {
        let mut entry = entry?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let name = name.trim_start_matches("./").trim_start_matches(TOP);
        if is_wanted(name) {
            let mut text = Vec::new();
            entry.read_to_end(&mut text)?;
            let text = encoding_rs::UTF_8.decode(&text).0.into_owned().into();
            files.push(TomlFile { path: name.to_owned(), text });
        }
    }
    Ok(files)
}
