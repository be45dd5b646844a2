//! Finds the sections of a long document that a request is about, whatever its wording or language.

use serde_json::json;

use super::asking::result;
use super::catalog::{Item, unnumbered};
use super::follow_up::Request;
use super::{Guide, Step};
use crate::{search, tokens};

pub const SECTION_TOKENS: usize = 500;
/// No further section is read once those before it are this long, or this likely to have the answer.
const ENOUGH: (usize, f64) = (400, 0.85);
const MOST_SECTIONS: usize = 3;
/// Its start says what a section is about.
const START_TOKENS: usize = 200;
/// Embedding models put even unrelated texts close together, so a small lead in nearness means much.
const SHARPNESS: f64 = 40.0;

struct Section {
    heading: String,
    /// Counted from one, as `read_file` takes them.
    part: usize,
    line: usize,
    start: String,
}

impl Guide<'_> {
    pub(super) async fn sections(
        &mut self,
        item: &Item,
        headings: &[String],
        request: &Request,
    ) -> Step<String> {
        let opened = self.run.core.recent.open(&item.file, &self.run.core.config).await?;
        let parts: Vec<String> = opened.document.parts.iter().map(|part| part.marked().to_string()).collect();
        let sections = locate(&parts, headings);
        let mut ranked: Vec<(&Section, f64)> =
            sections.iter().zip(self.likelihoods(&sections, request).await?).collect();
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));

        let (mut text, mut covered) = (String::new(), 0.0);
        for (Section { part, line, .. }, chance) in ranked.into_iter().take(MOST_SECTIONS) {
            if tokens::estimate(&text) >= ENOUGH.0 || covered >= ENOUGH.1 {
                break;
            }
            let arguments =
                json!({"path": item.file.shown, "page": format!("{part}-{}", part + 1), "from_line": line});
            let read = result(self.call("read_file", arguments, SECTION_TOKENS).await?);
            (text, covered) = (format!("{text}{}\n\n", own_lines(read.lines())), covered + chance);
        }
        Ok(text.trim().into())
    }

    /// An embedding model goes by the text, and the chat model by the headings alone.
    async fn likelihoods(&self, sections: &[Section], request: &Request) -> Step<Vec<f64>> {
        let starts: Vec<String> = sections.iter().map(|section| section.start.clone()).collect();
        let nearness = async { Ok(search::nearness(&self.run.core, &request.rest, &starts).await) };
        if let Some(nearness) = self.run.asking().unless_stopped(nearness).await? {
            let odds = nearness.into_iter().map(|near| (f64::from(near) * SHARPNESS).exp());
            let total: f64 = odds.clone().sum();
            return Ok(odds.map(|odds| odds / total).collect());
        }
        let names: Vec<&str> = sections.iter().map(|section| unnumbered(&section.heading)).collect();
        let list = names.iter().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(", ");
        let task =
            format!("The sections: {list}\n\nRequest: {}\nWhich section has the answer?", request.text);
        self.chances(task, &names).await
    }
}

fn locate(parts: &[String], headings: &[String]) -> Vec<Section> {
    let mut sections = Vec::new();
    for (text, part) in parts.iter().zip(1..) {
        let lines: Vec<&str> = text.lines().collect();
        for (place, line) in lines.iter().enumerate().filter(|(_, line)| line.starts_with('#')) {
            let heading = line.trim_matches(['#', ' ']).to_owned();
            if headings.contains(&heading) && sections.len() < headings.len() {
                let start = tokens::prefix(&own_lines(lines[place..].iter().copied()), START_TOKENS).into();
                sections.push(Section { heading, part, line: place + 1, start });
            }
        }
    }
    sections
}

/// From a heading up to the next, without the marks of pages.
fn own_lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let lines = lines.filter(|line| !line.starts_with('[')).enumerate();
    let own = lines.take_while(|(place, line)| *place < 2 || !line.starts_with('#'));
    own.map(|(_, line)| line).collect::<Vec<_>>().join("\n")
}
