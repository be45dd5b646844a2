//! An XML tree that writes back whatever it was not asked to change, prefixes and all.

use std::borrow::Cow;
use std::fmt;

use quick_xml::Reader;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};

use crate::write::escape;
use crate::{Error, Result};

/// Far deeper than Office nests, and shallow enough to recurse through.
const DEEPEST: usize = 200;

#[derive(Debug, Clone, Default)]
pub struct Element {
    name: String,
    /// As written, with the leading space.
    attributes: String,
    pub children: Vec<Node>,
}

#[derive(Debug, Clone)]
pub enum Node {
    Element(Element),
    /// Text, still escaped.
    Text(String),
}

impl Element {
    /// Gives the root element.
    pub fn parse(xml: &str) -> Result<Self> {
        let mut reader = Reader::from_str(xml.trim_start_matches('\u{feff}'));
        let opened = |tag: &BytesStart| Self {
            name: tag.name().0.into(),
            attributes: tag.attributes_raw().into(),
            children: Vec::new(),
        };
        let mut open: Vec<Self> = Vec::new();
        loop {
            let node = match reader.read_event().map_err(Error::damaged)? {
                Event::Start(_) if open.len() == DEEPEST => {
                    return Err(Error::damaged("XML nested too deeply"));
                }
                Event::Start(tag) => {
                    open.push(opened(&tag));
                    continue;
                }
                Event::Empty(tag) => Node::Element(opened(&tag)),
                Event::End(_) => {
                    let mut element = open.pop().ok_or_else(|| Error::damaged("stray XML end tag"))?;
                    element.children.shrink_to_fit();
                    Node::Element(element)
                }
                Event::Text(text) => Node::Text(text.into_inner().into()),
                Event::GeneralRef(name) => Node::Text(format!("&{};", name.into_inner())),
                Event::CData(text) => Node::Text(escape(&text.into_inner())),
                Event::Eof => return Err(Error::damaged("XML ends early")),
                _ => continue,
            };
            match (open.last_mut(), node) {
                (Some(parent), node) => parent.children.push(node),
                (None, Node::Element(root)) => return Ok(root),
                (None, Node::Text(_)) => {}
            }
        }
    }

    /// A new element in the same namespace as this one.
    pub fn make(&self, name: &str) -> Self {
        let prefix = &self.name[..self.name.len() - self.name().len()];
        Self { name: format!("{prefix}{name}"), ..Self::default() }
    }

    /// The name without its prefix.
    pub fn name(&self) -> &str {
        local(&self.name)
    }

    /// An attribute's value, whatever its prefix.
    pub fn get(&self, name: &str) -> Option<String> {
        let found = Attributes::new(&self.attributes, 0)
            .flatten()
            .find(|attribute| local(attribute.key.0) == name)?;
        Some(unescape(&found.value).into())
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }

    pub fn is_on(&self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        let value = escape(&value.to_string());
        if !self.rewrite(name, Some(&value)) {
            self.attributes += &format!(" {name}=\"{value}\"");
        }
    }

    /// Sets an attribute in the element's own namespace, where Word keeps them.
    pub fn set_prefixed(&mut self, name: &str, value: &str) {
        self.set(&self.make(name).name, value);
    }

    pub fn unset(&mut self, name: &str) {
        self.rewrite(name, None);
    }

    /// Replaces or drops an attribute, and tells whether it was there.
    fn rewrite(&mut self, name: &str, value: Option<&str>) -> bool {
        let (mut written, mut found) = (String::new(), false);
        for attribute in Attributes::new(&self.attributes, 0).flatten() {
            let key = attribute.key.0;
            found |= key == name;
            if let Some(value) = if key == name { value } else { Some(&*attribute.value) } {
                written += &format!(" {key}=\"{}\"", value.replace('"', "&quot;"));
            }
        }
        self.attributes = written;
        found
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set(name, value);
        self
    }

    pub fn with_text(mut self, text: &str) -> Self {
        self.set_text(text);
        self
    }

    /// The text directly inside.
    pub fn text(&self) -> String {
        let pieces = self.children.iter().filter_map(|node| match node {
            Node::Text(text) => Some(unescape(text)),
            Node::Element(_) => None,
        });
        pieces.collect()
    }

    pub fn set_text(&mut self, text: &str) {
        self.children = vec![Node::Text(escape(text))];
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.children.iter_mut().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub fn take_elements(&mut self) -> impl Iterator<Item = Self> + use<> {
        std::mem::take(&mut self.children).into_iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.elements().find(|child| child.name() == name)
    }

    pub fn child_mut(&mut self, name: &str) -> Option<&mut Self> {
        self.elements_mut().find(|child| child.name() == name)
    }

    /// The child called `name`. If there is none, it is added after the last child named in `after`.
    pub fn child_or_insert(&mut self, name: &str, after: &[&str]) -> &mut Self {
        let last = |names: &[&str]| {
            self.children
                .iter()
                .rposition(|node| matches!(node, Node::Element(child) if names.contains(&child.name())))
        };
        let (found, place) = (last(&[name]), last(after).map_or(0, |at| at + 1));
        if found.is_none() {
            self.children.insert(place, Node::Element(self.make(name)));
        }
        self.child_mut(name).expect("the child was found or inserted")
    }

    /// The elements inside the child called `name`.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &Self> + use<'_> {
        self.child(name).into_iter().flat_map(Self::elements)
    }

    pub fn push(&mut self, child: Self) {
        self.children.push(Node::Element(child));
    }

    /// Adds a child to a list that states its own length, and gives the child's index.
    pub fn push_counted(&mut self, child: Self) -> usize {
        let index = self.elements().count();
        self.push(child);
        self.set("count", index + 1);
        index
    }

    pub fn remove(&mut self, unwanted: impl Fn(&Self) -> bool) {
        self.children.retain(|node| !matches!(node, Node::Element(child) if unwanted(child)));
    }

    /// Visits this element and all below it.
    pub fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.elements_mut().for_each(|child| child.walk(visit));
    }
}

impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.children.is_empty() {
            return write!(out, "<{}{}/>", self.name, self.attributes);
        }
        write!(out, "<{}{}>", self.name, self.attributes)?;
        for node in &self.children {
            match node {
                Node::Element(child) => child.fmt(out)?,
                Node::Text(text) => out.write_str(text)?,
            }
        }
        write!(out, "</{}>", self.name)
    }
}

fn local(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, local)| local)
}

fn unescape(text: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(text).unwrap_or(text.into())
}
