//! The zip file around an Office document. Parts that are not replaced are copied byte for byte.

use std::collections::HashMap;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::unfit;
use super::xml::Element;
use crate::{Error, Result};

/// The most XML that one edit reads. Its tree takes about eight times as much memory.
const XML_BYTES: u64 = 128 << 20;

pub struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    allowance: u64,
    /// New contents by part name. `None` removes the part.
    replaced: HashMap<String, Option<String>>,
}

pub struct Relation {
    pub id: String,
    /// The last word of its type, such as `worksheet`.
    pub kind: String,
    pub part: String,
}

impl<'a> Package<'a> {
    /// Opens the package and names its main part, whose root element must be `root`. Any other file
    /// is refused with `advice`.
    pub fn open(bytes: &'a [u8], root: &str, advice: &str) -> Result<(Self, String, Element)> {
        if !bytes.starts_with(b"PK") {
            let stream: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
            let encrypted = bytes.windows(stream.len()).any(|window| window == stream);
            return if encrypted { Err(Error::PasswordProtected) } else { unfit(advice) };
        }
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
        let mut package = Self { zip, allowance: XML_BYTES, replaced: HashMap::new() };
        let Some(main) = package.related("", "officeDocument")?.pop().filter(|part| !part.ends_with(".bin"))
        else {
            return unfit(advice);
        };
        let element = package.read(&main)?;
        if element.name() == root { Ok((package, main, element)) } else { unfit(advice) }
    }

    pub fn read(&mut self, part: &str) -> Result<Element> {
        let entry = self.zip.by_name(part).map_err(|cause| Error::damaged(format!("{part}: {cause}")))?;
        let (mut bytes, claimed) = (Vec::new(), entry.size());
        if claimed < self.allowance {
            entry.take(self.allowance).read_to_end(&mut bytes).map_err(Error::damaged)?;
        }
        self.allowance = self.allowance.saturating_sub(claimed.max(bytes.len() as u64));
        if self.allowance == 0 {
            return unfit("The file is too large to change. Write a new file instead.");
        }
        Element::parse(str::from_utf8(&bytes).map_err(Error::damaged)?)
    }

    pub fn relations(&mut self, part: &str) -> Result<Vec<Relation>> {
        let list = relations_of(part);
        if self.zip.index_for_name(&list).is_none() {
            return Ok(Vec::new());
        }
        let list = self.read(&list)?;
        let inside = list.elements().filter(|link| link.get("TargetMode").as_deref() != Some("External"));
        let relation = |link: &Element| {
            let kind = link.get("Type")?.rsplit('/').next()?.into();
            Some(Relation { id: link.get("Id")?, kind, part: resolve(part, &link.get("Target")?) })
        };
        Ok(inside.filter_map(relation).collect())
    }

    /// The parts of one kind that `part` refers to.
    pub fn related(&mut self, part: &str, kind: &str) -> Result<Vec<String>> {
        Ok(self.relations(part)?.into_iter().filter(|link| link.kind == kind).map(|link| link.part).collect())
    }

    pub fn write(&mut self, part: &str, root: &Element) {
        let xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\r\n{root}");
        self.replaced.insert(part.into(), Some(xml));
    }

    /// Removes a part, along with its content type and the reference to it from `owner`.
    pub fn remove(&mut self, owner: &str, part: &str) -> Result<()> {
        for (list, key) in [(relations_of(owner), "Target"), ("[Content_Types].xml".into(), "PartName")] {
            let mut root = self.read(&list)?;
            root.remove(|entry| entry.get(key).is_some_and(|target| resolve(owner, &target) == part));
            self.write(&list, &root);
        }
        self.replaced.insert(part.into(), None);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        let mut out = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.zip.len() {
            let entry = self.zip.by_index_raw(index).map_err(Error::damaged)?;
            let name = entry.name().map_err(Error::damaged)?.into_owned();
            match self.replaced.get(&name) {
                None => out.raw_copy_file(entry).map_err(Error::damaged)?,
                Some(None) => {}
                Some(Some(xml)) => {
                    out.start_file(name, SimpleFileOptions::default()).map_err(Error::damaged)?;
                    out.write_all(xml.as_bytes()).map_err(Error::damaged)?;
                }
            }
        }
        Ok(out.finish().map_err(Error::damaged)?.into_inner())
    }
}

fn relations_of(part: &str) -> String {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{file}.rels")
}

fn resolve(from: &str, target: &str) -> String {
    let mut path: Vec<&str> = if target.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    path.pop();
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}
