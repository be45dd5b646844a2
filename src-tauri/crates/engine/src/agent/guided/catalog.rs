//! The files that the model may choose from, each under a short name, and which of them the words of
//! a request point to.

use std::collections::HashMap;
use std::time::Duration;

use deskhand_documents::kind::is_document_name;
use deskhand_documents::table::{Holds, Shape};
use deskhand_protocol::Provider;

use crate::documents::Reader;
use crate::engine::Core;
use crate::mentions::words;
use crate::reach::{Place, Reach};
use crate::search::{self, Outline};
use crate::tools::Toolbox;
use crate::{Result, disk, tokens};

/// A larger folder is mostly indexed already, and an answer should not wait for the rest.
pub const PATIENCE: Duration = Duration::from_secs(8);
/// In a larger folder, the latest are listed, and others when a request points to them.
const STANDING_FILES: usize = 24;
const STANDING_BYTES: u64 = 20 << 20;
const FILES_KNOWN: usize = 20_000;
const LINE_TOKENS: usize = 60;
/// The weight of evidence from which a file is worth pointing out.
pub const LIKELY: f64 = 0.7;
/// The built-in tools that the guide does not drive itself, with words for the listing.
const OTHER_TOOLS: [(&str, &str); 5] = [
    ("current_time", "today's date"),
    ("list_files", "list a folder"),
    ("remember", "keep a note for later chats"),
    ("fill_template", "fill in a Word template"),
    ("run_command", "run a program"),
];

pub struct Catalog {
    pub items: Vec<Item>,
    /// How many of the items are in the opening.
    pub standing: usize,
    pub files: Vec<Place>,
    /// Names and descriptions of the tools in the opening.
    pub tools: Vec<(String, String)>,
}

/// A document, or those sheets of a workbook that have the same columns.
pub struct Item {
    pub id: String,
    pub file: Place,
    pub outline: Outline,
    /// A small later sheet that only explains codes.
    pub is_legend: bool,
}

/// For each file's real path, how strongly a request points to it.
pub type Weights = HashMap<String, f64>;

impl Catalog {
    pub async fn standing(core: &Core, toolbox: &Toolbox, context: usize) -> Result<Self> {
        let reach = core.reach(None).await?;
        search::catch_up(core, &reach, PATIENCE, |_, _| {}).await?;
        let (files, mut latest) = disk::blocking(move || Ok(documents(&reach))).await?;
        latest.truncate(STANDING_FILES.min(context / 8 / 32));
        latest.sort_by(|one, other| one.shown.cmp(&other.shown));
        let mut catalog = Self { items: Vec::new(), standing: 0, files, tools: tools(toolbox) };
        catalog.include(core, &latest).await?;
        catalog.standing = catalog.items.len();
        Ok(catalog)
    }

    pub async fn include(&mut self, core: &Core, files: &[Place]) -> Result<()> {
        let mut reader = Reader::new(&core.config);
        for file in files {
            if self.of(file).next().is_some() {
                continue;
            }
            match search::outline(core, &mut reader, file).await? {
                Outline::Tables(shapes) => {
                    for (place, alike) in alike(shapes).into_iter().enumerate() {
                        let Shape { name, columns, rows, .. } = &alike[0];
                        let is_legend = place > 0
                            && *rows <= 12
                            && columns.len() == 2
                            && columns.iter().all(|column| column.holds == Holds::Text);
                        let id = self.free_id(file, if place == 0 { "" } else { name });
                        self.items.push(Item {
                            id,
                            file: file.clone(),
                            outline: Outline::Tables(alike),
                            is_legend,
                        });
                    }
                }
                outline => self.items.push(Item {
                    id: self.free_id(file, ""),
                    file: file.clone(),
                    outline,
                    is_legend: false,
                }),
            }
        }
        Ok(())
    }

    pub fn of<'a>(&'a self, file: &Place) -> impl Iterator<Item = &'a Item> + use<'a> {
        let real = file.real.clone();
        self.choices().filter(move |item| item.file.real == real)
    }

    pub fn choices(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| !item.is_legend)
    }

    pub fn listing(&self) -> String {
        let tools: Vec<String> =
            self.tools.iter().map(|(name, about)| format!("use {name}: {about}\n")).collect();
        format!("{}\nThe user's files:{}", tools.concat(), lines(&self.items[..self.standing]))
    }

    /// A word counts for more the fewer files have it, and for most in a name or a heading.
    pub async fn weigh(&self, core: &Core, reach: &Reach, request: &str) -> Result<Weights> {
        const COMMON: usize = 8;
        let (terms, mut weights) = (words::telling(request), Weights::new());
        for term in terms
            .iter()
            .filter(|term| term.parse::<u16>().is_err() && !is_document_name(&format!(".{term}")))
            .take(40)
        {
            let mut paths = search::files_with(core, reach, term, COMMON + 1).await?;
            // A misspelt word is in no file, but may be near to the name of one.
            if paths.is_empty() {
                let near = self.choices().filter(|item| words::has(&item.id, term));
                paths.extend(near.map(|item| item.file.real.display().to_string()));
            }
            let rarity = if words::is_spaceless(term) { 0.6 } else { 1.0 } / (paths.len() as f64).sqrt();
            let is_a_name = words::is_capitalised(request, term) && term.len() > 2;
            for path in paths.iter().filter(|_| paths.len() <= COMMON) {
                let file = reach.place(path.into());
                let about: String = self.of(&file).map(Item::line).collect();
                let (item, is_named) = (self.of(&file).next(), words::has(&file.shown, term));
                let place = match item.map(|item| &item.outline) {
                    _ if is_named && item.is_some_and(|item| !item.is_table()) => 1.0,
                    _ if is_named => 1.5,
                    Some(Outline::Document { .. }) if words::has(&about, term) => 0.8,
                    Some(Outline::Document { .. }) if is_a_name => 1.2,
                    Some(Outline::Document { tokens: 600.., .. }) => 0.2,
                    Some(Outline::Document { .. }) => 0.6,
                    _ if words::has(&about, term) => 1.5,
                    // A name in a cell is the surest sign of all.
                    _ if is_a_name => 2.5,
                    _ => 1.0,
                };
                *weights.entry(path.clone()).or_default() += rarity * place;
            }
        }
        Ok(weights)
    }

    fn free_id(&self, file: &Place, sheet: &str) -> String {
        let stem = file.real.file_stem().unwrap_or_default().to_string_lossy();
        let plain = stem.split(['(', '（']).find(|part| !part.trim().is_empty()).unwrap_or_default();
        let wordy: Vec<&str> = plain
            .split(|sign: char| !sign.is_alphanumeric())
            .filter(|word| {
                !word.starts_with(|sign: char| sign.is_ascii())
                    || !word.contains(|sign: char| sign.is_ascii_digit())
            })
            .collect();
        // Asked "which file", the model would take a name that starts with that word.
        let start = wordy
            .iter()
            .position(|word| !words::is_empty(&word.to_lowercase()))
            .filter(|start| wordy[*start].len() > 2);
        let names = [wordy[start.unwrap_or(0)..].join(" "), stem.to_string()]
            .map(|name| alias(&format!("{} {sheet}", tokens::prefix(&name, 12))));
        let numbered = (2..).map(|number| format!("{}_{number}", names[1]));
        let is_free = |id: &String| !id.is_empty() && self.items.iter().all(|item| item.id != *id);
        names.iter().cloned().chain(numbered).find(is_free).unwrap_or_default()
    }
}

impl Item {
    pub fn is_table(&self) -> bool {
        !self.shapes().is_empty()
    }

    pub fn shapes(&self) -> &[Shape] {
        if let Outline::Tables(shapes) = &self.outline { shapes } else { &[] }
    }

    pub fn rows(&self) -> u64 {
        self.shapes().iter().map(|shape| shape.rows).sum()
    }

    pub fn weight(&self, weights: &Weights) -> f64 {
        weights.get(&self.file.real.display().to_string()).copied().unwrap_or_default()
    }

    pub fn opening(&self) -> Option<&str> {
        if let Outline::Document { opening, .. } = &self.outline { Some(opening) } else { None }
    }

    pub fn line(&self) -> String {
        let about = match &self.outline {
            Outline::Tables(shapes) => {
                let names: Vec<&str> = shapes
                    .iter()
                    .take(1)
                    .flat_map(|shape| &shape.columns)
                    .map(|column| column.name.as_str())
                    .collect();
                format!("table of {}", names.join(", "))
            }
            Outline::Document { headings, .. } if headings.len() >= 3 => {
                headings.iter().map(|heading| unnumbered(heading)).collect::<Vec<_>>().join(", ")
            }
            Outline::Document { opening, .. } => {
                let lines = opening
                    .lines()
                    .map(|line| line.trim_matches(['#', '-', '*', ' ']))
                    .filter(|line| !line.is_empty());
                whole_words(&lines.collect::<Vec<_>>().join("; "), LINE_TOKENS / 2).into()
            }
            Outline::Unreadable => "a document".into(),
        };
        format!("\n- \"{}\": {}", self.id, whole_words(&about, LINE_TOKENS).replace('\n', " "))
    }
}

pub fn lines(items: &[Item]) -> String {
    items.iter().filter(|item| !item.is_legend).map(Item::line).collect()
}

/// A name that needs no quotation marks.
pub fn alias(name: &str) -> String {
    let words = name.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

pub fn unnumbered(heading: &str) -> &str {
    heading.trim_start_matches(|sign: char| sign.is_ascii_digit() || ". 、".contains(sign))
}

fn whole_words(text: &str, room: usize) -> &str {
    let start = tokens::prefix(text, room);
    start.rsplit_once([',', ';']).filter(|_| start.len() < text.len()).map_or(start, |(whole, _)| whole)
}

/// Every document, and those that are quick to outline with the latest first.
fn documents(reach: &Reach) -> (Vec<Place>, Vec<Place>) {
    let files: Vec<Place> =
        reach.files().filter(|file| is_document_name(&file.shown)).take(FILES_KNOWN).collect();
    let dated = files.iter().filter_map(|file| {
        let metadata = file.real.metadata().ok().filter(|metadata| metadata.len() <= STANDING_BYTES)?;
        Some((metadata.modified().ok(), file))
    });
    let mut dated: Vec<_> = dated.collect();
    dated.sort_by_key(|(modified, _)| std::cmp::Reverse(*modified));
    let latest = dated.into_iter().take(STANDING_FILES).map(|(_, file)| file.clone()).collect();
    (files, latest)
}

fn alike(shapes: Vec<Shape>) -> Vec<Vec<Shape>> {
    let mut groups: Vec<Vec<Shape>> = Vec::new();
    for shape in shapes.into_iter().filter(|shape| !shape.is_hidden && shape.rows > 0) {
        match groups.iter_mut().find(|group| group[0].is_like(&shape)) {
            Some(group) => group.push(shape),
            None => groups.push(vec![shape]),
        }
    }
    groups.truncate(6);
    groups
}

/// The company's own tools are listed too, as long as they are few.
fn tools(toolbox: &Toolbox) -> Vec<(String, String)> {
    let built_in = OTHER_TOOLS.iter().map(|(name, about)| (name.to_string(), about.to_string()));
    let added: Vec<_> = toolbox.tools.iter().filter(|tool| tool.provider != Provider::BuiltIn).collect();
    let listed = added
        .iter()
        .filter(|_| added.len() <= 16)
        .map(|tool| (tool.name.clone(), briefly(&tool.description)));
    built_in.chain(listed).filter(|(name, _)| !toolbox.disabled.contains(name)).collect()
}

pub fn briefly(description: &str) -> String {
    tokens::prefix(description, 20).replace('\n', " ")
}
