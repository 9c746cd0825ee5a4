//! Reads the header of a GGUF file: its metadata and its list of tensors. The weights that follow are not
//! read.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};

use crate::model::anatomy::MOST_LAYERS;
use crate::model::element::Element;

/// The largest published headers, which are mostly the tokenizer, have about 15 MiB.
const MOST_HEADER_MIB: u64 = 128;
const MOST_ENTRIES: u64 = 1 << 17;
/// Longer texts, such as chat templates, are skipped.
const LONGEST_KEPT_TEXT: u64 = 256;
const MOST_DIMENSIONS: u32 = 4;
/// More values than any one tensor has. DeepSeek's largest has 3.8 billion.
const MOST_VALUES: f64 = 1e13;
const TEXT: u32 = 8;
const LIST: u32 = 9;

#[derive(Debug, Default)]
pub struct Header {
    pub metadata: HashMap<String, Value>,
    pub tensors: Vec<Entry>,
    /// Where the last tensor ends, counted from the start of the file and without the header's padding.
    pub least_file_bytes: f64,
}

#[derive(Debug)]
pub enum Value {
    Number(f64),
    Text(String),
    /// A short list, such as one with a number for each layer.
    Numbers(Vec<f64>),
    Skipped,
}

#[derive(Debug)]
pub struct Entry {
    pub name: String,
    /// The length of a row first.
    pub dimensions: Vec<u64>,
    pub element: Element,
}

impl Entry {
    pub fn values(&self) -> f64 {
        self.dimensions.iter().map(|&length| length as f64).product()
    }
}

impl Header {
    pub fn read(file: impl Read) -> Result<Self, String> {
        let mut reader = Reader(BufReader::with_capacity(1 << 16, file).take(MOST_HEADER_MIB << 20));
        if reader.bytes().ok() != Some(*b"GGUF") {
            return Err("this is not a GGUF file, because it does not start with the letters GGUF".to_owned());
        }
        reader.header().map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof if reader.0.limit() == 0 => too_large().to_string(),
            io::ErrorKind::UnexpectedEof => {
                "the GGUF file is damaged or cut short (it ends within its header)".into()
            }
            _ => error.to_string(),
        })
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        if let Value::Text(text) = self.metadata.get(key)? { Some(text) } else { None }
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        if let Value::Number(number) = self.metadata.get(key)? { Some(*number) } else { None }
    }
}

fn damaged(how: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the GGUF file is damaged ({how})"))
}

fn too_large() -> io::Error {
    damaged(format_args!("its header is longer than the limit of {MOST_HEADER_MIB} MiB"))
}

struct Reader<R>(io::Take<BufReader<R>>);

impl<R: Read> Reader<R> {
    fn header(&mut self) -> io::Result<Header> {
        match self.u32()? {
            2 | 3 => {}
            version if matches!(version.swap_bytes(), 2 | 3) => {
                return Err(io::Error::other("the GGUF file is big-endian, which infercheck does not read"));
            }
            version => {
                return Err(io::Error::other(format!(
                    "the file has GGUF version {version}, and infercheck reads 2 and 3"
                )));
            }
        }
        let (tensors, keys) = (self.u64()?, self.u64()?);
        if tensors.max(keys) > MOST_ENTRIES {
            return Err(damaged(format_args!(
                "it lists more than the limit of {MOST_ENTRIES} tensors or keys"
            )));
        }
        let mut header = Header::default();
        for _ in 0..keys {
            let (key, kind) = (self.text()?, self.u32()?);
            let value = self.value(kind)?;
            header.metadata.extend(key.map(|key| (key, value)));
        }
        let mut data_bytes = 0_f64;
        for _ in 0..tensors {
            let (entry, offset) = (self.entry()?, self.u64()?);
            data_bytes = data_bytes.max(offset as f64 + entry.values() * entry.element.bytes_per_value());
            header.tensors.push(entry);
        }
        header.least_file_bytes = ((MOST_HEADER_MIB << 20) - self.0.limit()) as f64 + data_bytes;
        Ok(header)
    }

    fn entry(&mut self) -> io::Result<Entry> {
        let name = self.text()?.ok_or_else(|| damaged("a tensor's name is too long"))?;
        let count = self.u32()?;
        if !(1..=MOST_DIMENSIONS).contains(&count) {
            return Err(damaged(format_args!("the tensor {name:?} has {count} dimensions")));
        }
        let dimensions = (0..count).map(|_| self.u64()).collect::<Result<_, _>>()?;
        let format = self.u32()?;
        let element = Element::from_repr(format).ok_or_else(|| {
            io::Error::other(format!(
                "the tensor {name:?} has format number {format}, which infercheck does not know; the file is \
                 damaged, or was made for a newer llama.cpp or a fork of it"
            ))
        })?;
        let entry = Entry { name, dimensions, element };
        if entry.values() > MOST_VALUES {
            return Err(damaged(format_args!("the tensor {:?} is impossibly large", entry.name)));
        }
        Ok(entry)
    }

    fn value(&mut self, kind: u32) -> io::Result<Value> {
        if kind == TEXT {
            return Ok(self.text()?.map_or(Value::Skipped, Value::Text));
        } else if kind != LIST {
            return self.number(kind).map(Value::Number);
        }
        let (kind, length) = (self.u32()?, self.u64()?);
        if length > MOST_ENTRIES << 5 {
            return Err(damaged(format_args!("it has a list of {length} entries")));
        }
        match kind {
            LIST => return Err(damaged("it has a list within a list")),
            TEXT => (0..length).try_for_each(|_| self.u64().and_then(|bytes| self.skip(bytes)))?,
            _ if length <= MOST_LAYERS as u64 => {
                return (0..length).map(|_| self.number(kind)).collect::<Result<_, _>>().map(Value::Numbers);
            }
            _ => (0..length).try_for_each(|_| self.number(kind).map(drop))?,
        }
        Ok(Value::Skipped)
    }

    /// The kinds are numbered as in the format's specification. A boolean, kind 7, is 0 or 1.
    fn number(&mut self, kind: u32) -> io::Result<f64> {
        Ok(match kind {
            0 | 7 => u8::from_le_bytes(self.bytes()?).into(),
            1 => i8::from_le_bytes(self.bytes()?).into(),
            2 => u16::from_le_bytes(self.bytes()?).into(),
            3 => i16::from_le_bytes(self.bytes()?).into(),
            4 => self.u32()?.into(),
            5 => i32::from_le_bytes(self.bytes()?).into(),
            6 => f32::from_le_bytes(self.bytes()?).into(),
            10 => self.u64()? as f64,
            11 => i64::from_le_bytes(self.bytes()?) as f64,
            12 => f64::from_le_bytes(self.bytes()?),
            _ => return Err(damaged(format_args!("it has a value of the unknown kind {kind}"))),
        })
    }

    /// None if the text is too long to keep.
    fn text(&mut self) -> io::Result<Option<String>> {
        let length = self.u64()?;
        if length > LONGEST_KEPT_TEXT {
            return self.skip(length).map(|()| None);
        }
        let mut bytes = vec![0; length as usize];
        self.0.read_exact(&mut bytes)?;
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        if bytes > self.0.limit() {
            return Err(too_large());
        }
        let skipped = io::copy(&mut self.0.by_ref().take(bytes), &mut io::sink())?;
        if skipped == bytes { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    fn u32(&mut self) -> io::Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> io::Result<u64> {
        self.bytes().map(u64::from_le_bytes)
    }

    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.0.read_exact(&mut bytes).map(|()| bytes)
    }
}
