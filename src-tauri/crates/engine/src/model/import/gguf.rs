//! Reads the header of a GGUF file, and checks that the weights which it lists are there.
//!
//! The format: github.com/ggml-org/ggml/blob/master/docs/gguf.md

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom};

const STRING: u64 = 8;
const ARRAY: u64 = 9;
const LONGEST_STRING: u64 = 16 << 20;

#[derive(Debug, Default)]
pub struct Metadata {
    pub architecture: String,
    /// In Jinja.
    pub chat_template: Option<String>,
    pub end_token: String,
}

pub fn read(mut file: impl Read + Seek) -> io::Result<Metadata> {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let mut header = Header(file);
    if header.number(4)? != u64::from(u32::from_le_bytes(*b"GGUF")) || header.number(4)? < 2 {
        return Err(io::Error::other("it does not start as a GGUF file does"));
    }
    let (tensors, entries) = (header.number(8)?, header.number(8)?);

    let (mut strings, mut numbers, mut tokens) = (HashMap::new(), HashMap::new(), Vec::new());
    for _ in 0..entries {
        let key = header.string()?;
        match header.number(4)? {
            STRING => drop(strings.insert(key, header.string()?)),
            ARRAY if key == "tokenizer.ggml.tokens" => tokens = header.array()?,
            ARRAY => drop(header.array()?),
            kind => drop(numbers.insert(key, header.number(width(kind)?)?)),
        }
    }

    let mut needed = 0;
    for _ in 0..tensors {
        header.string()?;
        let dimensions = header.number(4)?;
        let values =
            (0..dimensions).try_fold(1u64, |all, _| header.number(8).map(|size| all.saturating_mul(size)))?;
        let (_kind, offset) = (header.number(4)?, header.number(8)?);
        // No packing uses less than a bit for a value. Ollama checks the exact sizes.
        needed = needed.max(offset.saturating_add(values / 8));
    }
    if header.0.stream_position()?.saturating_add(needed) > length {
        return Err(io::Error::other("it ends before its last weights"));
    }

    let end_id = numbers.get("tokenizer.ggml.eos_token_id").and_then(|id| usize::try_from(*id).ok());
    Ok(Metadata {
        architecture: strings.remove("general.architecture").unwrap_or_default(),
        chat_template: strings.remove("tokenizer.chat_template"),
        end_token: end_id.and_then(|id| tokens.get(id).cloned()).unwrap_or_default(),
    })
}

struct Header<R>(R);

impl<R: Read> Header<R> {
    fn number(&mut self, width: usize) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.0.read_exact(&mut bytes[..width])?;
        Ok(u64::from_le_bytes(bytes))
    }

    fn string(&mut self) -> io::Result<String> {
        let length = self.number(8)?;
        if length > LONGEST_STRING {
            return Err(io::Error::other("its header is damaged"));
        }
        let mut bytes = vec![0; length as usize];
        self.0.read_exact(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The strings of an array. An array of numbers is passed over.
    fn array(&mut self) -> io::Result<Vec<String>> {
        let (kind, count) = (self.number(4)?, self.number(8)?);
        if kind == STRING {
            return (0..count).map(|_| self.string()).collect();
        }
        io::copy(&mut self.0.by_ref().take(count.saturating_mul(width(kind)? as u64)), &mut io::sink())?;
        Ok(Vec::new())
    }
}

fn width(kind: u64) -> io::Result<usize> {
    match kind {
        0 | 1 | 7 => Ok(1),
        2 | 3 => Ok(2),
        4..=6 => Ok(4),
        10..=12 => Ok(8),
        _ => Err(io::Error::other("its header is damaged")),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use deskhand_testkit::gguf;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_template_comes_back_as_written(template in "\\PC{0,40}") {
            let metadata = read(Cursor::new(gguf(Some(&template)))).unwrap();
            prop_assert_eq!(metadata.chat_template, Some(template));
            prop_assert_eq!((&*metadata.architecture, &*metadata.end_token), ("llama", "<end>"));
        }

        #[test]
        fn a_file_that_was_cut_short_is_refused(length in any::<prop::sample::Index>()) {
            let file = gguf(Some("{{ messages }}"));
            prop_assert!(read(Cursor::new(&file[..length.index(file.len())])).is_err());
        }

        #[test]
        fn damage_never_panics(place in any::<prop::sample::Index>(), byte: u8) {
            let mut file = gguf(Some("{{ messages }}"));
            let place = place.index(file.len());
            let was = std::mem::replace(&mut file[place], byte);
            prop_assert!(read(Cursor::new(file)).is_ok() || byte != was);
        }
    }
}
