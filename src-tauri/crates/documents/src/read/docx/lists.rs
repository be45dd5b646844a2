//! Reads the rules of a document's lists.

use std::collections::HashMap;

use crate::read::numbering::{Level, List, Numbering};
use crate::read::xml::Node;

pub fn numbering(root: Node) -> Numbering {
    let definitions: HashMap<u32, Node> =
        root.all("abstractNum").filter_map(|node| Some((node.number("abstractNumId")?, node))).collect();
    let by_style: HashMap<String, u32> =
        definitions.iter().filter_map(|(id, node)| Some((node.value("styleLink")?, *id))).collect();
    let lists = root.all("num").filter_map(|list| {
        let id = list.value("abstractNumId")?;
        let style = definitions.get(&id)?.value::<String>("numStyleLink");
        let definition = style.and_then(|style| by_style.get(&style).copied()).unwrap_or(id);
        let levels = std::array::from_fn(|depth| level(definitions[&definition], list, depth));
        Some((list.number("numId")?, List { definition, levels }))
    });
    Numbering::new(lists.collect())
}

fn level(definition: Node, list: Node, depth: usize) -> Level {
    let at_depth = |node: &Node| node.number("ilvl") == Some(depth);
    let change = list.all("lvlOverride").find(at_depth);
    let rules =
        change.and_then(|change| change.child("lvl")).or_else(|| definition.all("lvl").find(at_depth));
    let Some(rules) = rules else { return Level::default() };
    let new_start = change.and_then(|change| change.value("startOverride"));
    Level {
        start: new_start.or(rules.value("start")).unwrap_or(0),
        starts_afresh: new_start.is_some(),
        // A custom format comes with a plain fallback, which is the last.
        format: rules.find("numFmt").last().and_then(|format| format.number("val")).unwrap_or_default(),
        pattern: rules.value("lvlText").unwrap_or_default(),
        legal: rules.is_on("isLgl"),
        restarted_by: rules.value("lvlRestart"),
    }
}
