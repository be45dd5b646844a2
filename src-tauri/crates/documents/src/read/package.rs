//! The zip of an Office file: its parts, and the relations that lead from one to another.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::xml::Tree;
use crate::{Error, Result, UNPACKED_BYTES, text};

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Office ignores the case of a part's name, and the direction of its slashes.
    indices: HashMap<String, usize>,
    /// Counts a part each time that it is read, as many slides may point to one.
    unpacked: u64,
}

pub struct Relation {
    pub id: String,
    /// The last word of its type, such as `styles`.
    pub role: String,
    pub part: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
        let mut indices = HashMap::new();
        let mut size = 0_u64;
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(Error::damaged)?;
            size = size.saturating_add(entry.size());
            if let Ok(name) = entry.name() {
                indices.insert(key(&name), index);
            }
        }
        if size > UNPACKED_BYTES {
            return Err(Error::UnpacksTooLarge);
        }
        Ok(Self { archive, indices, unpacked: 0 })
    }

    /// The name of the part that holds the document, the deck or the workbook.
    pub fn main_part(&mut self) -> Result<Option<String>> {
        let named = self.relations("")?.into_iter().find(|relation| relation.role == "officeDocument");
        let usual = ["word/document.xml", "ppt/presentation.xml", "xl/workbook.xml", "xl/workbook.bin"];
        let usual = usual.into_iter().find(|part| self.indices.contains_key(*part));
        Ok(named.map(|relation| relation.part).or(usual.map(Into::into)))
    }

    pub fn relations(&mut self, part: &str) -> Result<Vec<Relation>> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let xml = self.text(&format!("{folder}/_rels/{file}.rels"))?.unwrap_or_default();
        let tree = Tree::parse(&xml)?;
        let relations = tree.root().children().filter_map(|node| {
            Some(Relation {
                id: node.attribute("Id")?.into(),
                role: node.attribute("Type")?.rsplit('/').next()?.into(),
                part: resolve(folder, &node.attribute("Target")?),
            })
        });
        Ok(relations.collect())
    }

    /// The first related part of a role, or an empty text.
    pub fn related(&mut self, relations: &[Relation], role: &str) -> Result<String> {
        let Some(relation) = relations.iter().find(|relation| relation.role == role) else {
            return Ok(String::new());
        };
        Ok(self.text(&relation.part)?.unwrap_or_default())
    }

    pub fn required(&mut self, part: &str) -> Result<String> {
        let text = self.text(part)?.filter(|text| !text.is_empty());
        text.ok_or_else(|| Error::damaged(format!("{part} is missing")))
    }

    pub fn text(&mut self, part: &str) -> Result<Option<String>> {
        Ok(self.bytes(part)?.map(|bytes| text::decode(&bytes)))
    }

    pub fn bytes(&mut self, part: &str) -> Result<Option<Vec<u8>>> {
        let Some(&index) = self.indices.get(&key(part)) else { return Ok(None) };
        let entry = self.archive.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Error::PasswordProtected,
            other => Error::damaged(other),
        })?;
        let declared = entry.size();
        self.unpacked += declared;
        if self.unpacked > UNPACKED_BYTES {
            return Err(Error::UnpacksTooLarge);
        }
        let mut bytes = Vec::new();
        entry.take(declared + 1).read_to_end(&mut bytes).map_err(Error::damaged)?;
        if bytes.len() as u64 > declared {
            return Err(Error::damaged(format!("{part} is larger than it declares")));
        }
        Ok(Some(bytes))
    }
}

fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}

fn resolve(folder: &str, target: &str) -> String {
    let base = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in base.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}
