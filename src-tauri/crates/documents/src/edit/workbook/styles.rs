//! The workbook's cell styles: what each one shows, and copies of them with another number format.

use std::collections::HashMap;

use crate::edit::xml::Element;

/// Lower numbers belong to Excel's built-in formats.
const FIRST_CUSTOM_FORMAT: u32 = 164;

pub struct Styles {
    pub root: Element,
    /// The copies made so far, by original style and number format.
    copies: HashMap<(u32, String), u32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shows {
    General,
    Text,
    Date,
    Percent,
    Number,
}

impl Styles {
    pub fn new(root: Element) -> Self {
        Self { root, copies: HashMap::new() }
    }

    pub fn changed(&self) -> bool {
        !self.copies.is_empty()
    }

    pub fn shows(&self, style: u32) -> Shows {
        let id = self.style(style).and_then(|style| style.number("numFmtId")).unwrap_or(0);
        let custom = self.root.list("numFmts").find(|format| format.number("numFmtId") == Some(id));
        match (custom.and_then(|format| format.get("formatCode")), id) {
            (Some(code), _) => shown_by(&code),
            (None, 0) => Shows::General,
            (None, 49) => Shows::Text,
            (None, 9 | 10) => Shows::Percent,
            (None, 14..=22 | 27..=36 | 45..=47 | 50..=58) => Shows::Date,
            (None, _) => Shows::Number,
        }
    }

    pub fn is_locked(&self, style: u32) -> bool {
        let protection = self.style(style).and_then(|style| style.child("protection"));
        protection.is_none_or(|protection| protection.get("locked").is_none() || protection.is_on("locked"))
    }

    /// A style like `style` in all but its number format.
    pub fn with_format(&mut self, style: u32, code: &str) -> u32 {
        let key = (style, code.to_owned());
        if let Some(&copy) = self.copies.get(&key) {
            return copy;
        }
        let Some(original) = self.style(style).cloned() else { return style };
        let copy = original.with("numFmtId", self.format_id(code)).with("applyNumberFormat", 1);
        let index = self.root.child_mut("cellXfs").map_or(style, |styles| styles.push_counted(copy) as u32);
        self.copies.insert(key, index);
        index
    }

    fn style(&self, style: u32) -> Option<&Element> {
        self.root.list("cellXfs").nth(style as usize)
    }

    fn format_id(&mut self, code: &str) -> u32 {
        let same = self.root.list("numFmts").find(|format| format.get("formatCode").as_deref() == Some(code));
        if let Some(id) = same.and_then(|format| format.number("numFmtId")) {
            return id;
        }
        // Conditional formats define number formats too, from the same run of numbers.
        let mut id = FIRST_CUSTOM_FORMAT;
        self.root.walk(&mut |element| id = id.max(element.number("numFmtId").unwrap_or(0).saturating_add(1)));
        let format = self.root.make("numFmt").with("numFmtId", id).with("formatCode", code);
        self.root.child_or_insert("numFmts", &[]).push_counted(format);
        id
    }
}

fn shown_by(code: &str) -> Shows {
    let (mut symbols, mut chars) = (String::new(), code.chars());
    while let Some(c) = chars.next() {
        match c {
            '"' => drop(chars.find(|&c| c == '"')),
            '[' => drop(chars.find(|&c| c == ']')),
            '\\' | '_' | '*' => drop(chars.next()),
            _ => symbols.push(c.to_ascii_lowercase()),
        }
    }
    match &*symbols {
        "general" => Shows::General,
        "@" => Shows::Text,
        _ if symbols.contains(['y', 'm', 'd', 'h', 's']) => Shows::Date,
        _ if symbols.contains('%') => Shows::Percent,
        _ => Shows::Number,
    }
}
