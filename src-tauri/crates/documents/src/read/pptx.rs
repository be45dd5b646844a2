//! PowerPoint decks, and the charts and diagrams that Word shares with them.

use std::collections::{BTreeMap, HashMap};

use super::blocks::{self, Block};
use super::grid::{Grid, Slot};
use super::numerals::numeral;
use super::package::{Package, Relation};
use super::xml::{Node, Tree};
use super::{Part, Position};
use crate::{Error, Result};

pub fn read(bytes: &[u8]) -> Result<Vec<Part>> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?.ok_or_else(|| Error::damaged("it holds no presentation"))?;
    let slides: HashMap<_, _> = package.relations(&main)?.into_iter().map(|r| (r.id, r.part)).collect();
    let xml = package.required(&main)?;
    let tree = Tree::parse(&xml)?;
    let order = tree.root().all("sldIdLst").flat_map(Node::children);
    let parts = order.zip(1..).map(|(entry, number)| {
        let part = entry.relation().and_then(|id| slides.get(&*id));
        let part = part.ok_or_else(|| Error::damaged(format!("slide {number} is missing")))?;
        Ok(Part { position: Position::Slide(number), text: slide(&mut package, part)? })
    });
    parts.collect()
}

fn slide(package: &mut Package, part: &str) -> Result<String> {
    let relations = package.relations(part)?;
    let mut graphics = HashMap::new();
    for relation in &relations {
        graphics.insert(relation.id.as_str(), graphic(package, relation)?);
    }
    let mut content = Vec::new();
    shapes(Tree::parse(&package.required(part)?)?.root(), &mut graphics, &mut content);
    // The title leads, wherever it lies in the stack of shapes.
    content.sort_by_key(|block| !matches!(block, Block::Heading(..)));

    let xml = package.related(&relations, "notesSlide")?;
    let mut notes = Vec::new();
    for shape in Tree::parse(&xml)?.root().find("sp").filter(|shape| !is_furniture(*shape)) {
        notes.extend(paragraphs(shape, false));
    }
    Ok(with_notes(content, &notes))
}

/// A slide's text, followed by its speaker's notes.
pub fn with_notes(mut content: Vec<Block>, notes: &[Block]) -> String {
    let notes = blocks::markdown(notes);
    if !notes.is_empty() {
        content.push(Block::Line(format!("Notes: {notes}")));
    }
    blocks::markdown(&content)
}

fn shapes(parent: Node, graphics: &mut HashMap<&str, Vec<Block>>, out: &mut Vec<Block>) {
    for node in parent.children() {
        match node.name() {
            "sp" if is_furniture(node) => {}
            "sp" => match placeholder(node).as_deref() {
                Some("title" | "ctrTitle") => {
                    out.extend(blocks::heading(1, &blocks::inline(&paragraphs(node, false))));
                }
                role => out.extend(paragraphs(node, matches!(role, Some("body" | "obj")))),
            },
            "tbl" => out.push(Block::Table(table(node))),
            "chart" | "relIds" => {
                let id = node.attribute("dm").or(node.relation()).unwrap_or_default();
                out.extend(graphics.remove(&*id).unwrap_or_default());
            }
            "AlternateContent" => node.children().take(1).for_each(|branch| shapes(branch, graphics, out)),
            _ => shapes(node, graphics, out),
        }
    }
}

fn placeholder(shape: Node) -> Option<String> {
    Some(shape.at(&["nvSpPr", "nvPr", "ph"])?.attribute("type").unwrap_or("obj".into()).into())
}

/// What the master repeats on every slide.
fn is_furniture(shape: Node) -> bool {
    matches!(placeholder(shape).as_deref(), Some("sldNum" | "dt" | "hdr" | "sldImg"))
}

fn paragraphs(shape: Node, bulleted: bool) -> Vec<Block> {
    let mut counts = [0_u32; 9];
    let items = shape.find("p").filter_map(|paragraph| {
        let pieces = paragraph.children().map(|run| match run.name() {
            "br" => "\n".into(),
            _ => run.find("t").map(Node::text).collect::<String>(),
        });
        let text = Some(pieces.collect::<String>()).filter(|text| !text.trim().is_empty())?;
        let property = |name| paragraph.at(&["pPr", name]);
        let depth = paragraph.child("pPr").and_then(|p| p.number("lvl")).unwrap_or(0_usize).min(8);
        let earlier = counts[depth];
        counts[depth..].fill(0);
        let marker = if let Some(scheme) = property("buAutoNum") {
            counts[depth] = earlier + 1;
            let number = scheme.number("startAt").unwrap_or(1_u32).saturating_add(earlier);
            auto_number(&scheme.attribute("type").unwrap_or_default(), number)
        } else if property("buChar").is_some() || bulleted && property("buNone").is_none() {
            "-".into()
        } else {
            String::new()
        };
        blocks::item(depth, &marker, &text)
    });
    items.collect()
}

fn auto_number(scheme: &str, number: u32) -> String {
    let formats = [
        ("alphaLc", "lowerLetter"),
        ("alphaUc", "upperLetter"),
        ("romanLc", "lowerRoman"),
        ("romanUc", "upperRoman"),
        ("circleNum", "decimalEnclosedCircle"),
        ("ea1", "chineseCounting"),
    ];
    let format = formats.iter().find(|(prefix, _)| scheme.starts_with(prefix)).map_or("decimal", |f| f.1);
    let number = numeral(format, number);
    match scheme {
        _ if scheme.ends_with("ParenBoth") => format!("({number})"),
        _ if scheme.ends_with("ParenR") => format!("{number})"),
        _ if scheme.ends_with("Plain") => number,
        _ => format!("{number}."),
    }
}

fn table(table: Node) -> Grid {
    let slot = |cell: Node| {
        let is = |name| matches!(cell.attribute(name).as_deref(), Some("1" | "true"));
        match (is("hMerge"), is("vMerge")) {
            (true, _) => Slot::Left,
            (false, true) => Slot::Above,
            (false, false) => Slot::Text(blocks::inline(&paragraphs(cell, false))),
        }
    };
    Grid(table.all("tr").map(|row| row.all("tc").map(slot).collect()).collect())
}

/// The words of a SmartArt diagram, or the figures of a chart. Any other relation gives nothing.
pub fn graphic(package: &mut Package, relation: &Relation) -> Result<Vec<Block>> {
    if relation.role != "chart" && relation.role != "diagramData" {
        return Ok(Vec::new());
    }
    let xml = package.text(&relation.part)?.unwrap_or_default();
    let tree = Tree::parse(&xml)?;
    let mut content = paragraphs(tree.root(), relation.role == "diagramData");
    let mut rows = Vec::new();
    let mut shown = None;
    for series in tree.root().find("ser") {
        let points = |names: &[&str]| -> BTreeMap<u32, &str> {
            let cache = names.iter().filter_map(|name| series.child(name));
            // Of several levels of categories the first is the finest, and must win.
            let points: Vec<Node> = cache.flat_map(|cache| cache.find("pt")).collect();
            points.iter().rev().filter_map(|pt| Some((pt.number("idx")?, pt.child("v")?.text()))).collect()
        };
        let (categories, values) = (points(&["cat", "xVal"]), points(&["val", "yVal"]));
        let name = series.child("tx").and_then(|name| name.find("v").next()).map_or("", Node::text);
        let places = if categories.is_empty() { &values } else { &categories };
        let row = |name: &str, cells: &BTreeMap<u32, &str>| {
            let cells = places.keys().map(|index| cells.get(index).copied().unwrap_or_default());
            std::iter::once(name).chain(cells).map(|text| Slot::Text(blocks::squeeze(text))).collect()
        };
        if shown.as_ref() != Some(&categories) {
            rows.push(row("", &categories));
        }
        rows.push(row(name, &values));
        shown = Some(categories);
    }
    content.push(Block::Table(Grid(rows)));
    Ok(content)
}
