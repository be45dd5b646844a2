//! Web pages and HTML mail, read from a stream of tags, many of which may never be closed.

use std::mem::take;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::blocks::{self, Block};
use super::grid::{Cell, Grid};
use super::numerals::numeral;

/// Each table hands its blocks to the one around it, so deeper ones are read as plain paragraphs.
const NESTED_TABLES: usize = 32;
const VOID: [&str; 11] = ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"];
const UNSEEN: [&str; 8] = ["script", "style", "title", "template", "noscript", "iframe", "svg", "xml"];

pub fn blocks(html: &str) -> Vec<Block> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => page.start(utf8(&tag.name), &tag),
            Token::EndTag(tag) => page.end(utf8(&tag.name)),
            Token::String(text) if page.hidden.is_none() => page.write(utf8(&text)),
            _ => {}
        }
    }
    page.flush();
    while !page.tables.is_empty() {
        page.end_table();
    }
    page.out
}

/// The tokenizer was given text, and cuts it only between characters.
fn utf8(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

fn attribute<'a>(tag: &'a StartTag<()>, name: &str) -> Option<&'a str> {
    tag.attributes.get(name.as_bytes()).map(|value| utf8(value).trim())
}

#[derive(Default)]
struct Page {
    out: Vec<Block>,
    text: String,
    heading: Option<usize>,
    marker: String,
    preformatted: bool,
    /// Each open list's number format and next number, or nothing for bullets.
    lists: Vec<Option<(&'static str, u32)>>,
    tables: Vec<Table>,
    ignored_tables: usize,
    /// The element being skipped, and how many of its name are open.
    hidden: Option<(String, usize)>,
}

#[derive(Default)]
struct Table {
    rows: Vec<Vec<OpenCell>>,
    in_row: bool,
    in_cell: bool,
}

struct OpenCell {
    content: Vec<Block>,
    columns: usize,
    rows: usize,
}

impl Page {
    fn start(&mut self, name: &str, tag: &StartTag<()>) {
        if let Some((hidden, open)) = &mut self.hidden {
            *open += usize::from(hidden == name);
            return;
        }
        if !tag.self_closing && !VOID.contains(&name) && is_hidden(name, tag) {
            self.hidden = Some((name.into(), 1));
            return;
        }
        self.separate(name);
        let number = |name| attribute(tag, name).and_then(|value| value.parse::<u32>().ok());
        match (name, self.tables.last_mut().filter(|_| self.ignored_tables == 0)) {
            ("br", _) => self.text.push('\n'),
            ("pre", _) => self.preformatted = true,
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", _) => self.heading = name[1..].parse().ok(),
            ("ul", _) => self.lists.push(None),
            ("ol", _) => self.lists.push(Some((list_format(tag), number("start").unwrap_or(1)))),
            ("li", _) => {
                self.marker = "-".into();
                if let Some(Some((format, next))) = self.lists.last_mut() {
                    let value = number("value").unwrap_or(*next);
                    self.marker = numeral(format, value) + ".";
                    *next = value.saturating_add(1);
                }
            }
            ("tr", Some(table)) => {
                (table.in_row, table.in_cell) = (true, false);
                table.rows.push(Vec::new());
            }
            ("td" | "th", Some(table)) => {
                if !std::mem::replace(&mut table.in_row, true) {
                    table.rows.push(Vec::new());
                }
                table.in_cell = true;
                let [columns, rows] =
                    ["colspan", "rowspan"].map(|name| number(name).unwrap_or(1).max(1) as usize);
                if let Some(row) = table.rows.last_mut() {
                    row.push(OpenCell { content: Vec::new(), columns, rows });
                }
            }
            ("table", _) => match self.tables.len() {
                NESTED_TABLES => self.ignored_tables += 1,
                _ => self.tables.push(Table::default()),
            },
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        if let Some((hidden, open)) = &mut self.hidden {
            *open -= usize::from(hidden == name);
            if *open == 0 {
                self.hidden = None;
            }
            return;
        }
        self.separate(name);
        match (name, self.tables.last_mut().filter(|_| self.ignored_tables == 0)) {
            ("pre", _) => self.preformatted = false,
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", _) => self.heading = None,
            ("ul" | "ol", _) => drop(self.lists.pop()),
            ("li", _) => self.marker.clear(),
            ("tr", Some(table)) => (table.in_row, table.in_cell) = (false, false),
            ("td" | "th", Some(table)) => table.in_cell = false,
            ("table", Some(_)) => self.end_table(),
            ("table", None) => self.ignored_tables = self.ignored_tables.saturating_sub(1),
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        let keep_lines = self.preformatted;
        self.text.extend(text.chars().map(|c| if c == '\n' && !keep_lines { ' ' } else { c }));
    }

    /// Ends the paragraph if the element is one that a browser sets on lines of its own.
    fn separate(&mut self, name: &str) {
        match name {
            "p" | "div" | "li" | "ul" | "ol" | "dl" | "dt" | "dd" | "pre" | "blockquote" | "hr" | "table"
            | "tr" | "td" | "th" | "caption" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "section"
            | "article" | "header" | "footer" | "nav" | "aside" | "main" | "figure" | "figcaption"
            | "address" | "center" | "form" | "fieldset" | "legend" | "details" | "summary" => self.flush(),
            "option" | "button" | "label" => self.text.push(' '),
            _ => {}
        }
    }

    fn flush(&mut self) {
        let text = take(&mut self.text);
        let block = match self.heading {
            _ if text.trim().is_empty() => return,
            Some(level) => blocks::heading(level, &text),
            None if self.preformatted => Some(Block::Line(text.trim_matches('\n').trim_end().into())),
            None => blocks::item(self.lists.len().saturating_sub(1), &self.marker, &text),
        };
        self.heading = None;
        self.marker.clear();
        self.sink().extend(block);
    }

    /// The innermost open cell, or the page. What a table holds outside its cells goes before it.
    fn sink(&mut self) -> &mut Vec<Block> {
        let table = self.tables.iter_mut().rev().find(|table| table.in_cell);
        match table.and_then(|table| table.rows.last_mut()?.last_mut()) {
            Some(cell) => &mut cell.content,
            None => &mut self.out,
        }
    }

    fn end_table(&mut self) {
        let Some(Table { rows, .. }) = self.tables.pop() else { return };
        // Mail and old pages use tables for layout. Those hold tables or headings, and are unwrapped.
        let holds = |wanted: fn(&Block) -> bool| rows.iter().flatten().any(|c| c.content.iter().any(wanted));
        let is_narrow = rows.len() == 1 || rows.iter().all(|row| row.len() <= 1);
        if holds(|b| matches!(b, Block::Table(_))) || is_narrow && holds(|b| matches!(b, Block::Heading(..)))
        {
            self.sink().extend(rows.into_iter().flatten().flat_map(|cell| cell.content));
        } else if !rows.is_empty() {
            let close =
                |c: OpenCell| Cell { text: blocks::inline(&c.content), columns: c.columns, rows: c.rows };
            let rows = rows.into_iter().map(|row| row.into_iter().map(close).collect()).collect();
            self.sink().push(Block::Table(Grid::of_cells(rows)));
        }
    }
}

/// Only elements that must be closed are skipped, since an open one would hide the rest of the page.
fn is_hidden(name: &str, tag: &StartTag<()>) -> bool {
    let by_style = |style: &str| style.replace(' ', "").to_ascii_lowercase().contains("display:none");
    UNSEEN.contains(&name)
        || matches!(name, "div" | "span")
            && (attribute(tag, "hidden").is_some() || attribute(tag, "style").is_some_and(by_style))
}

fn list_format(tag: &StartTag<()>) -> &'static str {
    match attribute(tag, "type") {
        Some("a") => "lowerLetter",
        Some("A") => "upperLetter",
        Some("i") => "lowerRoman",
        Some("I") => "upperRoman",
        _ => "decimal",
    }
}
