//! Fills the placeholders of a Word document. A value takes the formatting of its placeholder's
//! first character, and is never searched for placeholders itself.

use std::ops::Range;

use super::package::Package;
use super::xml::Element;
use super::{Change, Edited, unfit};
use crate::Result;

/// Opening and closing marks, and whether they can only mean a placeholder. Longer marks come first.
const FORMS: [(&str, &str, bool); 6] = [
    ("{{", "}}", true),
    ("${", "}", true),
    ("«", "»", true),
    ("{", "}", false),
    ("【", "】", false),
    ("[", "]", false),
];
/// Anything longer between brackets is a remark.
const NAME_CHARACTERS: usize = 60;

/// The names that [`fill`] needs values for, each once, in the order of the document.
pub fn placeholders(bytes: &[u8]) -> Result<Vec<String>> {
    let template = Template::open(bytes)?;
    Ok(names(template.required()))
}

/// Names match whatever their case, and may be given with their brackets.
pub fn fill(bytes: &[u8], values: &[(String, String)]) -> Result<Edited> {
    let mut template = Template::open(bytes)?;
    let values: Vec<(String, &str)> = values.iter().map(|(key, value)| (bare(key), &**value)).collect();
    let value_of = |name: &str| {
        let exact = values.iter().find(|(key, _)| key == name);
        exact.or_else(|| values.iter().find(|(key, _)| same(key, name))).map(|&(_, value)| value)
    };
    if template.found.is_empty() {
        return unfit("The document has no placeholders such as {{name}}. Write a new document instead.");
    }
    let missing = names(template.required().filter(|found| value_of(&found.name).is_none()));
    let is_unknown = |key: &&str| !template.found.iter().any(|found| same(key, &found.name));
    let unknown: Vec<&str> = values.iter().map(|(key, _)| &**key).filter(is_unknown).collect();
    if !missing.is_empty() || !unknown.is_empty() {
        let lists = [
            ("No value was given for", missing.join(", ")),
            ("The document has no placeholder called", unknown.join(", ")),
            ("Give one value for each of", names(template.required()).join(", ")),
        ];
        let sentences =
            lists.iter().filter(|(_, list)| !list.is_empty()).map(|(lead, list)| format!("{lead}: {list}."));
        return unfit(sentences.collect::<Vec<_>>().join(" "));
    }
    let mut changes: Vec<Change> = Vec::new();
    for (part, root) in &mut template.parts {
        let mut touched = false;
        each_paragraph(root, &mut |paragraph| {
            let text = text_of(paragraph);
            let mut fills = Vec::new();
            for found in scan(&text) {
                let Some(value) = value_of(&found.name) else { continue };
                let place = text[found.span.clone()].to_owned();
                if changes.iter().all(|change| change.place != place) {
                    changes.push(Change { before: place.clone(), place, after: value.into() });
                }
                fills.push((found.span, value));
            }
            touched |= !fills.is_empty();
            substitute(paragraph, &fills);
        });
        if touched {
            template.package.write(part, root);
        }
    }
    Ok(Edited { bytes: template.package.finish()?, changes })
}

struct Template<'a> {
    package: Package<'a>,
    parts: Vec<(String, Element)>,
    found: Vec<Placeholder>,
}

struct Placeholder {
    span: Range<usize>,
    name: String,
    certain: bool,
}

impl<'a> Template<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self> {
        let advice = "Only a .docx file can be filled in. Ask the user to save the template as .docx.";
        let (mut package, main, document) = Package::open(bytes, "document", advice)?;
        let relations = package.relations(&main)?;
        let mut parts = vec![(main, document)];
        for link in relations {
            if ["header", "footer", "footnotes", "endnotes"].contains(&&*link.kind) {
                let root = package.read(&link.part)?;
                parts.push((link.part, root));
            }
        }
        let mut found = Vec::new();
        for (_, root) in &mut parts {
            each_paragraph(root, &mut |paragraph| found.extend(scan(&text_of(paragraph))));
        }
        Ok(Self { package, parts, found })
    }

    /// Single brackets are ordinary punctuation in a document that has a surer form.
    fn required(&self) -> impl Iterator<Item = &Placeholder> {
        let any_certain = self.found.iter().any(|found| found.certain);
        self.found.iter().filter(move |found| found.certain || !any_certain)
    }
}

fn names<'a>(placeholders: impl Iterator<Item = &'a Placeholder>) -> Vec<String> {
    let mut names = Vec::new();
    for Placeholder { name, .. } in placeholders {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    names
}

fn same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

fn bare(key: &str) -> String {
    let key = key.trim();
    scan(key).into_iter().find(|found| found.span.len() == key.len()).map_or(key.into(), |found| found.name)
}

fn scan(text: &str) -> Vec<Placeholder> {
    let mut found: Vec<Placeholder> = Vec::new();
    for (at, _) in text.char_indices() {
        if found.last().is_some_and(|last| at < last.span.end) {
            continue;
        }
        found.extend(FORMS.iter().find_map(|&(open, close, certain)| {
            let rest = text[at..].strip_prefix(open)?;
            let (length, _) =
                rest.char_indices().take(NAME_CHARACTERS).find(|&(_, c)| "{}«»【】[]".contains(c))?;
            let name = rest[..length].trim();
            // `[1]` is a citation and `[ ]` a tick box.
            let named = name.contains(|c: char| c.is_alphabetic() || (certain && c.is_numeric()));
            let span = at..at + open.len() + length + close.len();
            (named && rest[length..].starts_with(close)).then(|| Placeholder {
                span,
                name: name.into(),
                certain,
            })
        }));
    }
    found
}

fn each_paragraph(root: &mut Element, visit: &mut impl FnMut(&mut Element)) {
    root.walk(&mut |element| {
        if element.name() == "p" {
            visit(element);
        }
    });
}

/// Visits a paragraph's own runs, and not those of the text boxes in them.
fn each_run(parent: &mut Element, visit: &mut impl FnMut(&mut Element)) {
    for child in parent.elements_mut() {
        match child.name() {
            "r" => visit(child),
            "p" | "del" | "moveFrom" => {}
            _ => each_run(child, visit),
        }
    }
}

fn text_of(paragraph: &mut Element) -> String {
    let mut text = String::new();
    each_run(paragraph, &mut |run| {
        text.extend(run.elements().filter(|child| child.name() == "t").map(Element::text))
    });
    text
}

/// Puts each value where its span starts, and removes the span from however many runs it covers.
fn substitute(paragraph: &mut Element, fills: &[(Range<usize>, &str)]) {
    if fills.is_empty() {
        return;
    }
    let mut offset = 0;
    each_run(paragraph, &mut |run| {
        for child in run.take_elements() {
            let old = if child.name() == "t" { child.text() } else { String::new() };
            let mut new = String::new();
            for (at, c) in old.char_indices() {
                match fills.iter().find(|(span, _)| span.contains(&(offset + at))) {
                    Some((span, value)) if span.start == offset + at => new += value,
                    Some(_) => {}
                    None => new.push(c),
                }
            }
            offset += old.len();
            if new == old {
                run.push(child);
                continue;
            }
            for piece in new.split_inclusive(['\n', '\t']) {
                let words = piece.trim_end_matches(['\n', '\r', '\t']);
                run.push(child.make("t").with("xml:space", "preserve").with_text(words));
                if piece.ends_with(['\n', '\t']) {
                    run.push(child.make(if piece.ends_with('\n') { "br" } else { "tab" }));
                }
            }
        }
    });
    lock_merge_fields(paragraph);
}

/// Word would put `«name»` back when it next updates the fields, as it may before printing.
fn lock_merge_fields(paragraph: &mut Element) {
    let mut merges = Vec::new();
    let opens = |element: &Element| {
        element.name() == "fldSimple" || element.get("fldCharType").as_deref() == Some("begin")
    };
    paragraph.walk(&mut |element| {
        if opens(element) {
            merges.push(element.get("instr").unwrap_or_default());
        } else if let Some(code) = merges.last_mut().filter(|_| element.name() == "instrText") {
            *code += &element.text();
        }
    });
    let mut merges = merges.into_iter();
    paragraph.walk(&mut |element| {
        if opens(element) && merges.next().is_some_and(|code| code.contains("MERGEFIELD")) {
            element.set_prefixed("fldLock", "1");
        }
    });
}
