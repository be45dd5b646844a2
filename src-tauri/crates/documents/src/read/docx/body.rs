//! Walks the paragraphs, runs and tables of a Word part.

use std::collections::HashMap;
use std::mem::take;

use super::styles::Styles;
use crate::read::blocks::{self, Block};
use crate::read::grid::{self, Grid, Slot};
use crate::read::numbering::Numbering;
use crate::read::xml::Node;

pub struct Body {
    styles: Styles,
    numbering: Numbering,
    embedded: HashMap<String, String>,
    /// The notes not yet cited, by the name of the element that cites them and their id.
    notes: HashMap<(String, i64), String>,
    notes_cited: usize,
    /// Cited notes, waiting for the end of their paragraph or table.
    due_notes: Vec<Block>,
    /// For each open field, whether its code has ended and its result begun.
    fields: Vec<bool>,
    open_tables: usize,
}

/// A paragraph's own text, and the text boxes and charts anchored in it.
#[derive(Default)]
struct Paragraph {
    text: String,
    anchored: Vec<Block>,
}

impl Body {
    pub fn new(styles: Styles, numbering: Numbering, embedded: HashMap<String, String>) -> Self {
        let (notes, due_notes, fields) = Default::default();
        Self { styles, numbering, embedded, notes, notes_cited: 0, due_notes, fields, open_tables: 0 }
    }

    pub fn learn_notes(&mut self, root: Node) {
        for note in root.children() {
            let text = blocks::inline(&self.blocks(note));
            self.notes.extend(note.number("id").map(|id| ((format!("{}Reference", note.name()), id), text)));
        }
    }

    pub fn blocks(&mut self, container: Node) -> Vec<Block> {
        let outer_fields = take(&mut self.fields);
        let (mut out, mut open) = (Vec::new(), Paragraph::default());
        self.walk(container, &mut open, &mut out);
        out.extend(blocks::paragraph(&open.text));
        out.append(&mut open.anchored);
        self.fields = outer_fields;
        out
    }

    fn walk(&mut self, container: Node, open: &mut Paragraph, out: &mut Vec<Block>) {
        for node in container.children() {
            match node.name() {
                "p" => self.paragraph(node, open, out),
                "tbl" => out.push(Block::Table(self.table(node))),
                "altChunk" => out.extend(self.take_embedded(node)),
                "AlternateContent" => node.children().take(1).for_each(|branch| self.walk(branch, open, out)),
                "del" | "moveFrom" | "sdtPr" | "tcPr" | "sectPr" => {}
                _ => self.walk(node, open, out),
            }
            if self.open_tables == 0 && open.text.is_empty() && container.name() != "txbxContent" {
                out.append(&mut self.due_notes);
            }
        }
    }

    fn paragraph(&mut self, node: Node, open: &mut Paragraph, out: &mut Vec<Block>) {
        self.runs(node, open);
        let properties = node.child("pPr");
        // With its mark deleted, a paragraph runs on into the next and takes no number.
        let mark = properties.and_then(|properties| properties.child("rPr"));
        if mark.is_some_and(|mark| mark.child("del").or(mark.child("moveFrom")).is_some()) {
            return;
        }
        let Paragraph { text, anchored } = take(open);
        let role = self.styles.role(properties);
        let depth = role.depth.unwrap_or(0);
        let marker = role.list.and_then(|list| self.numbering.next(list, depth)).unwrap_or_default();
        out.extend(match role.outline.filter(|level| *level < 9) {
            Some(level) if marker == "-" || text.trim().is_empty() => blocks::heading(level + 1, &text),
            Some(level) => blocks::heading(level + 1, &format!("{marker} {text}")),
            // A table's column of serial numbers is made of empty numbered paragraphs.
            None if self.open_tables > 0 && marker != "-" && text.is_empty() => blocks::paragraph(&marker),
            None => blocks::item(depth, &marker, &text),
        });
        out.extend(anchored);
    }

    fn runs(&mut self, parent: Node, open: &mut Paragraph) {
        for node in parent.children() {
            match node.name() {
                "pPr" | "rPr" | "sdtPr" | "del" | "moveFrom" | "rt" => {}
                "fldChar" => self.field_mark(node, open),
                "r" if node.child("rPr").is_some_and(|looks| looks.is_on("vanish")) => {
                    node.all("fldChar").for_each(|mark| self.field_mark(mark, open));
                }
                "t" | "tab" | "br" | "sym" if self.fields.last() == Some(&false) => {}
                "t" => open.text.push_str(node.text()),
                "tab" | "ptab" => open.text.push(' '),
                "br" | "cr" => open.text.push('\n'),
                "noBreakHyphen" => open.text.push('-'),
                "sym" => open.text.extend(symbol(node)),
                "footnoteReference" | "endnoteReference" => self.cite(node, open),
                "txbxContent" => open.anchored.extend(self.blocks(node)),
                "chart" | "relIds" => open.anchored.extend(self.take_embedded(node)),
                // The branches say the same thing for different versions of Word.
                "AlternateContent" => {
                    let before = (open.text.len(), open.anchored.len());
                    for branch in node.children() {
                        if before == (open.text.len(), open.anchored.len()) {
                            self.runs(branch, open);
                        }
                    }
                }
                _ => self.runs(node, open),
            }
        }
    }

    fn field_mark(&mut self, mark: Node, open: &mut Paragraph) {
        match mark.attribute("fldCharType").as_deref() {
            Some("begin") => self.fields.push(false),
            Some("separate") => {
                // A field inside another's code has no result to show.
                self.fields.pop();
                self.fields.push(self.fields.last() != Some(&false));
            }
            _ => drop(self.fields.pop()),
        }
        if let Some(tick) = mark.at(&["ffData", "checkBox"]) {
            let state = if tick.child("checked").is_some() { "checked" } else { "default" };
            open.text.push(if tick.is_on(state) { '☑' } else { '☐' });
        }
        if let Some(menu) = mark.at(&["ffData", "ddList"]) {
            let chosen = menu.all("listEntry").nth(menu.value("result").unwrap_or(0));
            open.text.extend(chosen.and_then(|entry| entry.attribute("val")));
        }
    }

    fn cite(&mut self, reference: Node, open: &mut Paragraph) {
        let note = reference.number("id").and_then(|id| self.notes.remove(&(reference.name().into(), id)));
        if let Some(note) = note {
            self.notes_cited += 1;
            let mark = format!("[^{}]", self.notes_cited);
            self.due_notes.push(Block::Line(format!("{mark}: {note}")));
            open.text.push_str(&mark);
        }
    }

    fn take_embedded(&mut self, node: Node) -> Option<Block> {
        let id = node.attribute("dm").or(node.relation())?;
        self.embedded.remove(&*id).map(Block::Line)
    }

    fn table(&mut self, table: Node) -> Grid {
        self.open_tables += 1;
        let mut rows = Vec::new();
        for row in members(table, "tr").into_iter().filter(|row| row.at(&["trPr", "del"]).is_none()) {
            let mut slots = Vec::new();
            let skipped = row.child("trPr").and_then(|properties| properties.value("gridBefore"));
            if let Some(columns @ 1..) = skipped {
                grid::push(&mut slots, Slot::Text(String::new()), columns);
            }
            for cell in members(row, "tc").into_iter().filter(|cell| cell.at(&["tcPr", "cellDel"]).is_none())
            {
                let continues = |merge| {
                    cell.at(&["tcPr", merge])
                        .is_some_and(|m| m.attribute("val").as_deref() != Some("restart"))
                };
                let slot = match blocks::inline(&self.blocks(cell)) {
                    text if text.is_empty() && continues("vMerge") => Slot::Above,
                    text if text.is_empty() && continues("hMerge") => Slot::Left,
                    text => Slot::Text(text),
                };
                let columns = cell.child("tcPr").and_then(|properties| properties.value("gridSpan"));
                grid::push(&mut slots, slot, columns.unwrap_or(1));
            }
            rows.push(slots);
        }
        self.open_tables -= 1;
        Grid(rows)
    }
}

/// The rows of a table or the cells of a row, which content controls may wrap.
fn members<'a>(parent: Node<'a>, name: &str) -> Vec<Node<'a>> {
    let mut found = Vec::new();
    for child in parent.children() {
        match child.name() {
            "sdt" | "sdtContent" | "customXml" | "ins" | "moveTo" => found.extend(members(child, name)),
            other if other == name => found.push(child),
            _ => {}
        }
    }
    found
}

/// Forms draw their tick boxes, and prices their signs, from symbol fonts.
fn symbol(node: Node) -> Option<char> {
    let code = u32::from_str_radix(&node.attribute("char")?, 16).ok()?;
    match (&*node.attribute("font")?, code & 0xFF) {
        ("Wingdings", 0xFE) | ("Wingdings 2", 0x52) => Some('☑'),
        ("Wingdings", 0xFD) | ("Wingdings 2", 0x53 | 0x54) => Some('☒'),
        ("Wingdings", 0x6F | 0xA8) | ("Wingdings 2", 0xA3) => Some('☐'),
        ("Wingdings", 0xFC) | ("Wingdings 2", 0x50) => Some('✓'),
        ("Symbol", 0x2D) => Some('-'),
        ("Symbol", 0xA3) => Some('≤'),
        ("Symbol", 0xB3) => Some('≥'),
        ("Symbol", 0xB4) => Some('×'),
        ("Symbol", sign @ (0xB0 | 0xB1)) => char::from_u32(sign),
        _ => char::from_u32(code).filter(|_| (0x100..0xE000).contains(&code)),
    }
}
