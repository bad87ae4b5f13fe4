//! Text files as people really save them.

use super::Source;
use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io::Read;
use std::path::Path;

/// A feature-length screenplay is about 0.2 MB.
const TEXT_LIMIT_MB: u64 = 32;

/// Reads a whole file, unless it is larger than `limit_mb`.
pub fn read_bytes(path: &Path, limit_mb: u64) -> Result<Vec<u8>> {
    let name = path.display();
    let found = match std::fs::metadata(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            bail!("there is no file {name}: check its name and folder")
        }
        found => found.with_context(|| format!("cannot read {name}"))?,
    };
    ensure!(!found.is_dir(), "{name} is a folder: name a file in it");
    let limit = limit_mb << 20;
    let mut bytes = Vec::new();
    if found.len() <= limit {
        let read = std::fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {name}"))?;
    }
    ensure!(found.len().max(bytes.len() as u64) <= limit, "{name} is larger than the limit of {limit_mb} MB");
    Ok(bytes)
}

/// By the byte-order mark; else UTF-16 where zero bytes alternate; else UTF-8 if it mostly is; else Windows-1252.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let zeros = |first: usize| bytes.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding,
        None if zeros(1) * 4 > bytes.len() && zeros(0) * 8 < zeros(1) => UTF_16LE,
        None if zeros(0) * 4 > bytes.len() && zeros(1) * 8 < zeros(0) => UTF_16BE,
        None if is_mostly_utf8(bytes) => UTF_8,
        None => WINDOWS_1252,
    }
}

fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let letters: usize = bytes.utf8_chunks().map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count()).sum();
    letters >= bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum()
}

/// Stray bytes in UTF-8 were pasted from Windows-1252.
fn decoded(bytes: &[u8]) -> String {
    let encoding = encoding_of(bytes);
    if encoding != UTF_8 {
        return encoding.decode(bytes).0.into_owned();
    }
    let chunks = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks();
    chunks
        .flat_map(|chunk| [chunk.valid().into(), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0])
        .collect()
}

/// A file that was once converted as Latin-1 holds control characters for its curly quotes and dashes.
fn without_control(letter: char) -> char {
    let byte = u8::try_from(letter).ok().filter(|byte| (0x80..0xa0).contains(byte));
    byte.and_then(|byte| WINDOWS_1252.decode_without_bom_handling(&[byte]).0.chars().next()).unwrap_or(letter)
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path, &read_bytes(path, TEXT_LIMIT_MB)?)
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let text: String = decoded(bytes).chars().map(without_control).collect();
        let binary = text.contains('\0') || text.starts_with("%PDF") || text.starts_with("{\\rtf");
        ensure!(!binary, "{} is not a plain text file: save or export it as Fountain or Final Draft", path.display());
        // A DOS end-of-file mark is no part of the text.
        Ok(Self::new(path, &text.trim_end_matches('\x1a').replace("\r\n", "\n").replace(['\r', '\u{2028}'], "\n")))
    }
}

/// Replaces a text file's words, and keeps its encoding, its byte-order mark, and the endings of unchanged lines.
pub fn rewrite_text(path: &Path, text: &str) -> Result<()> {
    let bytes = read_bytes(path, TEXT_LIMIT_MB)?;
    let (encoding, mark) = (encoding_of(&bytes), Encoding::for_bom(&bytes).map_or(0, |(_, length)| length));
    let old = decoded(&bytes);
    let mut endings: std::collections::HashMap<&str, Vec<&str>> = std::collections::HashMap::new();
    for line in old.split_inclusive('\n').rev().filter(|line| line.ends_with('\n')) {
        let words = line.trim_end_matches(['\r', '\n']);
        endings.entry(words).or_default().push(&line[words.len()..]);
    }
    let usual = ["\r\n", "\n", "\r"].into_iter().find(|ending| old.contains(ending)).unwrap_or("\n");
    let end = |line: &str| {
        line.strip_suffix('\n').map_or(line.to_owned(), |words| {
            words.to_owned() + endings.get_mut(words).and_then(Vec::pop).unwrap_or(usual)
        })
    };
    let text: String = text.split_inclusive('\n').map(end).collect();
    let encoded = match encoding.encode(&text) {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        (encoded, _, false) => encoded.into_owned(),
        // The old encoding cannot hold a new letter.
        _ => text.as_bytes().to_vec(),
    };
    // A script that is a link stays one.
    super::write_atomically(&path.canonicalize()?, [&bytes[..mark], &encoded].concat())
}
