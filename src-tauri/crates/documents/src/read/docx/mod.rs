//! Word documents, read as they would stand with every tracked change accepted.

mod body;
mod lists;
mod styles;

use std::collections::HashMap;

use self::body::Body;
use self::styles::Styles;
use super::package::{Package, Relation};
use super::xml::Tree;
use super::{Part, blocks, pptx};
use crate::kind::{self, Kind};
use crate::{Error, Result};

pub fn read(bytes: &[u8]) -> Result<Vec<Part>> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?.ok_or_else(|| Error::damaged("it holds no document"))?;
    let relations = package.relations(&main)?;
    let styles = Styles::new(Tree::parse(&package.related(&relations, "styles")?)?.root());
    let numbering = lists::numbering(Tree::parse(&package.related(&relations, "numbering")?)?.root());
    let mut body = Body::new(styles, numbering, embedded(&mut package, &relations)?);
    for role in ["footnotes", "endnotes"] {
        body.learn_notes(Tree::parse(&package.related(&relations, role)?)?.root());
    }

    let xml = package.required(&main)?;
    let tree = Tree::parse(&xml)?;
    let content = tree.root().child("body").ok_or_else(|| Error::damaged("the document has no body"))?;
    let mut parts = blocks::sections(body.blocks(content));

    let mut margins = Vec::new();
    for (role, label) in [("header", "Header"), ("footer", "Footer")] {
        for relation in relations.iter().filter(|relation| relation.role == role) {
            let xml = package.text(&relation.part)?.unwrap_or_default();
            margins.push((label, blocks::inline(&body.blocks(Tree::parse(&xml)?.root()))));
        }
    }
    parts.extend(blocks::margins(margins));
    Ok(parts)
}

/// The text of the charts, diagrams and imported pages, by the id of their relation.
fn embedded(package: &mut Package, relations: &[Relation]) -> Result<HashMap<String, String>> {
    let mut texts = HashMap::new();
    for relation in relations {
        let text = if relation.role == "aFChunk" {
            let bytes = package.bytes(&relation.part)?.unwrap_or_default();
            match kind::detect(&relation.part, &bytes).map(|detected| detected.kind) {
                Ok(kind @ (Kind::Html | Kind::Eml | Kind::Rtf | Kind::Text)) => {
                    super::read(kind, &bytes)?.parts.into_iter().map(|part| part.text + "\n").collect()
                }
                _ => continue,
            }
        } else {
            blocks::markdown(&pptx::graphic(package, relation)?)
        };
        texts.insert(relation.id.clone(), text);
    }
    texts.retain(|_, text| !text.is_empty());
    Ok(texts)
}
