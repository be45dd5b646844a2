//! What a paragraph's style says of its structure: whether it is a heading, and in which list.

use std::collections::HashMap;

use crate::read::xml::Node;

/// Styles may be based on each other in a circle.
const ANCESTORS: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Role {
    /// From zero. Nine is body text.
    pub outline: Option<usize>,
    pub list: Option<u32>,
    pub depth: Option<usize>,
}

impl Role {
    fn of(properties: Option<Node>) -> Self {
        let numbering = properties.and_then(|properties| properties.child("numPr"));
        Self {
            outline: properties.and_then(|properties| properties.value("outlineLvl")),
            list: numbering.and_then(|numbering| numbering.value("numId")),
            depth: numbering.and_then(|numbering| numbering.value("ilvl")),
        }
    }

    fn or(self, base: Self) -> Self {
        Self {
            outline: self.outline.or(base.outline),
            list: self.list.or(base.list),
            depth: self.depth.or(base.depth),
        }
    }
}

pub struct Styles(HashMap<String, Role>);

impl Styles {
    pub fn new(root: Node) -> Self {
        let by_id: HashMap<String, Node> =
            root.all("style").filter_map(|style| Some((style.attribute("styleId")?.into(), style))).collect();
        let roles = by_id.iter().map(|(id, style)| {
            let base = |style: &Node| by_id.get(&style.value::<String>("basedOn")?).copied();
            let line = std::iter::successors(Some(*style), base).take(ANCESTORS);
            (id.clone(), line.map(own_role).fold(Role::default(), Role::or))
        });
        Self(roles.collect())
    }

    pub fn role(&self, properties: Option<Node>) -> Role {
        let style = properties.and_then(|properties| self.0.get(&properties.value::<String>("pStyle")?));
        Role::of(properties).or(style.copied().unwrap_or_default())
    }
}

/// A built-in style keeps its English name in every language, though its id changes.
fn own_role(style: Node) -> Role {
    let name = style.value::<String>("name").unwrap_or_default().to_ascii_lowercase();
    let level = name.strip_prefix("heading ").and_then(|level| level.parse::<usize>().ok()?.checked_sub(1));
    let outline = level.or((name == "title").then_some(0));
    Role::of(style.child("pPr")).or(Role { outline, ..Role::default() })
}
