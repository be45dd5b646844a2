//! An XML part as a flat tree that borrows from its text, built in one pass.
//!
//! Names are compared without their prefixes, so strict and transitional Office files read alike.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use crate::{Error, Result};

/// The readers recurse, so this bounds their stack. Real files stay under a hundred.
const DEPTH: usize = 200;

pub struct Tree<'a>(Vec<Entry<'a>>);

/// An element, followed in the tree by everything inside it.
struct Entry<'a> {
    name: &'a str,
    attributes: &'a str,
    text: Cow<'a, str>,
    descendants: usize,
}

#[derive(Clone, Copy)]
pub struct Node<'a>(&'a [Entry<'a>]);

impl<'a> Tree<'a> {
    /// An empty text gives an empty root, so that a missing part needs no case of its own.
    pub fn parse(xml: &'a str) -> Result<Self> {
        let xml = xml.trim_start_matches('\u{feff}');
        let mut reader = Reader::from_str(xml);
        let mut entries: Vec<Entry> = Vec::new();
        let mut open = Vec::new();
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(Error::damaged)?;
            let text = match event {
                Event::Start(ref tag) | Event::Empty(ref tag) => {
                    if matches!(event, Event::Start(_)) {
                        open.push(entries.len());
                    }
                    if open.len() > DEPTH {
                        return Err(Error::damaged("its XML is nested too deeply"));
                    }
                    // The event lends its text only briefly, so the same span is cut from the source.
                    let source = xml.get(start + 1..start + 1 + tag.len());
                    let split = source.and_then(|source| source.split_at_checked(tag.name().0.len()));
                    let (name, attributes) = split.ok_or_else(|| Error::damaged("a tag is malformed"))?;
                    entries.push(Entry { name: local(name), attributes, text: "".into(), descendants: 0 });
                    continue;
                }
                Event::End(_) => {
                    if let Some(index) = open.pop() {
                        entries[index].descendants = entries.len() - index - 1;
                    }
                    continue;
                }
                Event::Text(text) => text.into_inner(),
                Event::CData(text) => text.into_inner(),
                Event::GeneralRef(name) => match name.resolve_char_ref() {
                    Ok(Some(c)) => c.to_string().into(),
                    _ => resolve_predefined_entity(&name).unwrap_or_default().into(),
                },
                Event::Eof if open.is_empty() => break,
                Event::Eof => return Err(Error::damaged("its XML ends early")),
                _ => continue,
            };
            match open.last().map(|index| &mut entries[*index].text) {
                Some(held) if held.is_empty() => *held = text,
                Some(held) => held.to_mut().push_str(&text),
                None => {}
            }
        }
        if entries.is_empty() {
            entries.push(Entry { name: "", attributes: "", text: "".into(), descendants: 0 });
        }
        Ok(Self(entries))
    }

    pub fn root(&self) -> Node<'_> {
        Node::first_of(&self.0)
    }
}

impl<'a> Node<'a> {
    fn first_of(entries: &'a [Entry<'a>]) -> Self {
        Self(&entries[..=entries[0].descendants])
    }

    pub fn name(self) -> &'a str {
        self.0[0].name
    }

    /// The text directly inside.
    pub fn text(self) -> &'a str {
        &self.0[0].text
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let child = (!rest.is_empty()).then(|| Self::first_of(rest))?;
            rest = &rest[child.0.len()..];
            Some(child)
        })
    }

    pub fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    pub fn at(self, path: &[&str]) -> Option<Self> {
        path.iter().try_fold(self, |node, name| node.child(name))
    }

    /// The elements of a name at any depth.
    pub fn find(self, name: &str) -> impl Iterator<Item = Self> {
        let found = (1..self.0.len()).filter(move |index| self.0[*index].name == name);
        found.map(move |index| Self::first_of(&self.0[index..]))
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.attribute_where(|key| local(key) == name)
    }

    /// The `r:id`, which may stand beside a plain `id`.
    pub fn relation(self) -> Option<Cow<'a, str>> {
        self.attribute_where(|key| key.ends_with(":id"))
    }

    pub fn number<T: FromStr>(self, name: &str) -> Option<T> {
        self.attribute(name)?.parse().ok()
    }

    /// The `val` of a child, which is how Word writes a property.
    pub fn value<T: FromStr>(self, child: &str) -> Option<T> {
        self.child(child)?.number("val")
    }

    /// Whether a child is there and not switched off.
    pub fn is_on(self, child: &str) -> bool {
        self.child(child)
            .is_some_and(|c| !matches!(c.attribute("val").as_deref(), Some("0" | "false" | "off")))
    }

    fn attribute_where(self, wanted: impl Fn(&str) -> bool) -> Option<Cow<'a, str>> {
        let mut attributes = Attributes::new(self.0[0].attributes, 0);
        let raw = attributes.with_checks(false).flatten().find(|attribute| wanted(attribute.key.0))?.value;
        if raw.contains('&') { Some(unescape(&raw).ok()?.into_owned().into()) } else { Some(raw) }
    }
}

fn local(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}
