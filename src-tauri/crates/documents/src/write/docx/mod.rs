//! Turns Markdown into a Word document that uses Word's own styles and numbering.

mod parts;

use pulldown_cmark::{Alignment, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::escape;
use crate::Result;

/// Neither a space nor punctuation to the parser, and dropped on the way into XML.
const FILLER: char = '\u{fffe}';

pub fn docx(markdown: &str) -> Result<Vec<u8>> {
    let markdown = loosen_bold(markdown.trim_start_matches('\u{feff}'));
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut body = Body::default();
    for event in Parser::new_ext(&markdown, options) {
        match event {
            Event::Start(tag) => body.start(tag),
            Event::End(tag) => body.end(tag),
            Event::Code(text) => body.run(&text, true),
            // A table cell has no other way to break a line.
            Event::InlineHtml(tag) if body.cell.is_some() && ["<br>", "<br/>", "<br />"].contains(&&*tag) => {
                body.run("\n", false)
            }
            Event::Text(text)
            | Event::Html(text)
            | Event::InlineHtml(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text)
            | Event::FootnoteReference(text) => body.run(&text, false),
            Event::SoftBreak | Event::HardBreak => body.run("\n", false),
            Event::TaskListMarker(done) => body.run(if done { "☑ " } else { "☐ " }, false),
            Event::Rule => {
                body.flush();
                body.xml += parts::RULE;
            }
        }
    }
    if !body.xml.ends_with("</w:p>") {
        body.xml += "<w:p/>";
    }
    parts::package(&body.xml, &body.lists, &body.links)
}

/// Markdown takes `**注意：**请` literally, as it expects a space beside the punctuation.
fn loosen_bold(markdown: &str) -> String {
    let mut pieces = markdown.split("**");
    let mut loose = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let sides = [loose.chars().next_back(), piece.chars().next()].map(|side| side.unwrap_or(' '));
        let chinese = sides.iter().any(|side| !side.is_ascii());
        let [before, after] = sides.map(|side| {
            (chinese && !side.is_alphanumeric() && !side.is_whitespace() && !"*\\".contains(side))
                .then_some(FILLER)
        });
        loose.extend(before.into_iter().chain("**".chars()).chain(after).chain(piece.chars()));
    }
    loose
}

/// Every list has numbering of its own, so that it starts at its own first number.
struct List {
    level: usize,
    first: Option<u64>,
}

#[derive(Default)]
struct Body {
    xml: String,
    /// The runs of the unfinished paragraph.
    runs: String,
    style: Option<String>,
    bold: usize,
    italic: usize,
    struck: usize,
    quotes: usize,
    lists: Vec<List>,
    /// Indices into `lists`, outermost first.
    open_lists: Vec<usize>,
    /// Whether the next paragraph is the first of a list item.
    item_starts: bool,
    links: Vec<String>,
    linked: bool,
    columns: Vec<Alignment>,
    /// The column, while inside a table.
    cell: Option<usize>,
}

impl Body {
    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong => self.bold += 1,
            Tag::Emphasis => self.italic += 1,
            Tag::Strikethrough => self.struck += 1,
            Tag::Link { link_type, dest_url, .. } => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                self.link(&format!("{scheme}{dest_url}"));
            }
            Tag::Image { .. } => {}
            block => {
                // An item's marker waits for the item's first paragraph.
                if !self.runs.is_empty() || matches!(block, Tag::List(_) | Tag::Table(_)) {
                    self.flush();
                }
                self.start_block(block);
            }
        }
    }

    fn start_block(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { level, .. } => self.style = Some(format!("Heading{}", level as usize)),
            Tag::CodeBlock(_) => self.style = Some("Code".into()),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(first) => {
                self.lists.push(List { level: self.open_lists.len().min(parts::LEVELS - 1), first });
                self.open_lists.push(self.lists.len() - 1);
            }
            Tag::Item => self.item_starts = true,
            Tag::Table(columns) => {
                self.xml += &parts::table_start(columns.len());
                self.columns = columns;
            }
            Tag::TableHead => {
                self.xml += "<w:tr><w:trPr><w:tblHeader/></w:trPr>";
                self.bold += 1;
            }
            Tag::TableRow => self.xml += "<w:tr>",
            Tag::TableCell => {
                self.xml += "<w:tc>";
                self.cell = Some(self.cell.map_or(0, |column| column + 1));
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong => self.bold -= 1,
            TagEnd::Emphasis => self.italic -= 1,
            TagEnd::Strikethrough => self.struck -= 1,
            TagEnd::Link => self.linked = false,
            TagEnd::Image => {}
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => drop(self.open_lists.pop()),
            TagEnd::TableCell => {
                self.paragraph();
                self.xml += "</w:tc>";
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                self.bold -= usize::from(tag == TagEnd::TableHead);
                self.cell = None;
                self.xml += "</w:tr>";
            }
            // Without a paragraph between them, Word joins neighbouring tables.
            TagEnd::Table => self.xml += r#"</w:tbl><w:p><w:pPr><w:spacing w:after="0"/></w:pPr></w:p>"#,
            _ => self.flush(),
        }
    }

    /// Only web and mail addresses become links, so that a click cannot start a program.
    fn link(&mut self, target: &str) {
        self.linked = ["http://", "https://", "mailto:"].iter().any(|scheme| target.starts_with(scheme));
        if self.linked {
            self.links.push(target.replace(' ', "%20"));
        }
    }

    fn run(&mut self, text: &str, code: bool) {
        let looks = [
            (self.linked, r#"<w:rStyle w:val="Hyperlink"/>"#),
            (code && !self.linked, r#"<w:rStyle w:val="InlineCode"/>"#),
            (self.bold > 0, "<w:b/>"),
            (self.italic > 0, "<w:i/>"),
            (self.struck > 0, "<w:strike/>"),
        ];
        let looks: String = looks.into_iter().filter_map(|(on, look)| on.then_some(look)).collect();
        let mut run = format!("<w:r><w:rPr>{looks}</w:rPr>");
        for piece in text.split_inclusive(['\n', '\t']) {
            let words = escape(piece.trim_end_matches(['\n', '\r', '\t']));
            if !words.is_empty() {
                run += &format!(r#"<w:t xml:space="preserve">{words}</w:t>"#);
            }
            match piece.chars().next_back() {
                Some('\n') => run += "<w:br/>",
                Some('\t') => run += "<w:tab/>",
                _ => {}
            }
        }
        run += "</w:r>";
        if self.linked {
            run = format!(r#"<w:hyperlink r:id="link{}">{run}</w:hyperlink>"#, self.links.len() - 1);
        }
        self.runs += &run;
    }

    fn flush(&mut self) {
        if !self.runs.is_empty() || self.item_starts {
            self.paragraph();
        }
        self.style = None;
    }

    fn paragraph(&mut self) {
        let list = self.open_lists.last().copied().filter(|_| self.cell.is_none());
        let style = match (self.style.as_deref(), list) {
            (Some(style), _) => style,
            _ if self.cell.is_some() => "TableText",
            _ if self.quotes > 0 => "Quote",
            (None, Some(_)) => "ListParagraph",
            (None, None) => "Normal",
        };
        let layout = match (list, self.cell.and_then(|column| self.columns.get(column))) {
            (Some(list), _) if self.item_starts => {
                let (level, id) = (self.lists[list].level, list + 1);
                format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{id}"/></w:numPr>"#)
            }
            (Some(list), _) => format!(r#"<w:ind w:left="{}"/>"#, parts::indent(self.lists[list].level)),
            (None, Some(Alignment::Center)) => r#"<w:jc w:val="center"/>"#.into(),
            (None, Some(Alignment::Right)) => r#"<w:jc w:val="right"/>"#.into(),
            (None, _) => String::new(),
        };
        let mut runs = std::mem::take(&mut self.runs);
        // The last line of a code block ends in a break, which would show as an empty line.
        if let Some(kept) = runs.strip_suffix("<w:br/></w:r>") {
            runs = format!("{kept}</w:r>");
        }
        self.xml += &format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/>{layout}</w:pPr>{runs}</w:p>"#);
        self.item_starts = false;
    }
}
