//! Finds the table for a routine's input, and which of its columns is which.

use deskhand_documents::query::quoted;
use deskhand_documents::table::{self, Shape, moment};
use deskhand_protocol::text;
use serde_json::{Map, Value};

use super::inputs::{Files, described, modified};
use super::{Going, Halt, Running};
use crate::documents::Reader;
use crate::mentions::words;
use crate::reach::Place;
use crate::skills::routine::{Column, Holds, Input};

/// A table that neither the request nor its own name points to is looked for among the latest small files.
const SEARCHED_FILES: usize = 100;
const SEARCHED_BYTES: u64 = 20 << 20;

struct Fit {
    file: Place,
    /// One table, or the sheets that have the same columns, each with its place in the file.
    tables: Vec<(usize, Shape)>,
    /// For each of the input's columns, its heading.
    headings: Vec<Option<String>>,
    is_marked: bool,
}

impl Running<'_> {
    pub(super) async fn table(&mut self, input: &Input, files: &mut Files) -> Going<()> {
        let core = self.run.core.clone();
        let mut reader = Reader::new(&core.config);
        let mut named: Vec<&Place> = files.named.iter().filter(|file| file.is_table()).collect();
        named.sort_by_key(|file| files.is_taken(file));
        for file in &named {
            let shapes = self.run.asking().unless_stopped(reader.tables(file)).await?.unwrap_or_default();
            match self.fit(input, file, &shapes, files) {
                Some(fit) => {
                    self.take(input, fit, files);
                    return Ok(());
                }
                None if files.is_taken(file) || input.columns.is_empty() => {}
                None => return Err(self.misfit(input, file, &shapes)),
            }
        }
        let mut all: Vec<&Place> =
            files.known.iter().filter(|file| file.is_table() && !files.is_taken(file)).collect();
        if input.columns.is_empty() {
            return Err(self.ask(input, all));
        }
        all.sort_by_cached_key(|file| std::cmp::Reverse(modified(file)));
        let (marked, mut others): (Vec<&Place>, Vec<&Place>) =
            all.iter().partition(|file| is_marked(input, &file.shown));
        others.retain(|file| file.real.metadata().is_ok_and(|metadata| metadata.len() <= SEARCHED_BYTES));
        let (mut fits, mut nearest) = (Vec::new(), None);
        for (group, is_likely) in [(marked, true), (others, false)] {
            for file in group.into_iter().take(if fits.is_empty() { SEARCHED_FILES } else { 0 }) {
                let tables =
                    self.run.asking().unless_stopped(async { Ok(reader.tables(file).await) }).await?;
                // The file that was meant may be the one that cannot be read.
                let shapes = if is_likely { tables? } else { tables.unwrap_or_default() }.unwrap_or_default();
                fits.extend(self.fit(input, file, &shapes, files));
                nearest = nearest.or(is_likely.then_some((file, shapes)));
            }
        }
        if fits.iter().any(|fit| fit.is_marked) {
            fits.retain(|fit| fit.is_marked);
        }
        match (&fits[..], nearest) {
            ([only], _) if only.is_marked || input.about.is_empty() => {
                self.take(input, fits.remove(0), files);
                Ok(())
            }
            ([], Some((file, shapes))) => Err(self.misfit(input, file, &shapes)),
            _ => Err(self.ask(input, fits.iter().map(|fit| &fit.file).collect())),
        }
    }

    /// A sheet that the request names comes first, then one that is marked, then the one with most of the columns.
    fn fit(&self, input: &Input, file: &Place, shapes: &[Shape], files: &Files) -> Option<Fit> {
        let said = crate::mentions::files::of(&self.wish.about, &files.known).rest.to_lowercase();
        let mention = |shape: &Shape| {
            Some(&shape.name)
                .filter(|name| name.chars().count() > 1)
                .and_then(|name| said.find(&name.to_lowercase()))
        };
        let is_free = |shape: &Shape| {
            !shape.is_hidden && !files.taken.contains(&(file.shown.clone(), shape.name.clone()))
        };
        let free = || shapes.iter().enumerate().filter(|(_, shape)| is_free(shape));
        let fitting = free().filter_map(|(place, shape)| Some((place, shape, headings(input, shape).ok()?)));
        let (place, shape, headings) = fitting.min_by_key(|(_, shape, headings)| {
            let found = headings.iter().flatten().count();
            (
                mention(shape).unwrap_or(usize::MAX),
                !is_marked(input, &shape.name),
                std::cmp::Reverse(found),
                shape.name.len() * usize::from(is_marked(input, &shape.name)),
            )
        })?;
        let names =
            |shape: &Shape| shape.columns.iter().map(|column| column.name.clone()).collect::<Vec<_>>();
        let is_part = |(other, alike): &(usize, &Shape)| {
            *other == place
                || (!input.columns.is_empty() && mention(shape).is_none() && names(alike) == names(shape))
        };
        Some(Fit {
            file: file.clone(),
            tables: free().filter(is_part).map(|(place, shape)| (place, shape.clone())).collect(),
            is_marked: is_marked(
                input,
                &format!("{} {} {} {}", file.shown, shape.name, shape.title, names(shape).join(" ")),
            ),
            headings,
        })
    }

    fn take(&mut self, input: &Input, fit: Fit, files: &mut Files) {
        let source = |(place, shape): &(usize, Shape)| match &*shape.name {
            "" if *place == 0 => "data".into(),
            name if name.is_empty() || name.eq_ignore_ascii_case("data") || name.contains('"') => {
                format!("table_{}", place + 1)
            }
            name => quoted(name),
        };
        let table = match &fit.tables[..] {
            [only] => source(only),
            // A row that is on two sheets, as in a copy of one, counts once.
            several => format!(
                "({})",
                several
                    .iter()
                    .map(|one| format!("SELECT * FROM {}", source(one)))
                    .collect::<Vec<_>>()
                    .join(" UNION ")
            ),
        };
        let sheets: Vec<&str> = fit.tables.iter().map(|(_, shape)| shape.name.as_str()).collect();
        let columns = input.columns.iter().map(|column| column.name.clone()).zip(&fit.headings);
        let mut value = described(&fit.file);
        value["sheet"] = sheets.join(", ").into();
        value["headings"] = columns
            .clone()
            .map(|(name, heading)| (name, heading.clone().into()))
            .collect::<Map<_, Value>>()
            .into();
        let sql = columns.map(|(name, heading)| (name, heading.as_deref().map_or("NULL".into(), quoted)));
        self.values.set_with_sql(&input.name, value, sql.chain([("table".into(), table)]).collect());
        files.taken.extend(sheets.iter().map(|sheet| (fit.file.shown.clone(), (*sheet).into())));
    }

    fn misfit(&self, input: &Input, file: &Place, shapes: &[Shape]) -> Halt {
        let lacks = shapes.iter().filter_map(|shape| Some((shape, headings(input, shape).err()?)));
        let Some((shape, lacking)) = lacks.min_by_key(|(_, lacking)| lacking.len()) else {
            return self.ask(input, Vec::new());
        };
        let is_chinese = self.wish.language == deskhand_protocol::Language::Zh;
        let example = |column: &&Column| {
            let own = column
                .headings
                .iter()
                .find(|heading| heading.is_ascii() != is_chinese)
                .or(column.headings.first());
            format!("“{}”", own.unwrap_or(&column.name).replace('*', "").trim())
        };
        let (file, wanted) = (&file.shown, lacking.iter().map(example).collect::<Vec<_>>().join(", "));
        let has = shape.columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(", ");
        let question = text!(
            "{file} has no column like {wanted}. Its columns are: {has}. Rename the column, add its heading to this skill on the Skills page, or attach another file.",
            "{file} 中没有类似 {wanted} 的列。它的列有：{has}。请修改列名、在“技能”页面把该列名加入此技能，或添加其他文件。"
        );
        Halt::Ask(question.get(self.wish.language).into(), Vec::new())
    }
}

fn is_marked(input: &Input, text: &str) -> bool {
    input.about.iter().any(|word| words::has(text, &word.to_lowercase()))
}

/// The heading for each of the input's columns, or the columns that are needed and not there.
fn headings<'a>(input: &'a Input, shape: &Shape) -> Result<Vec<Option<String>>, Vec<&'a Column>> {
    let mut found: Vec<Option<String>> = Vec::new();
    for wanted in &input.columns {
        let is_free = |column: &&table::Column| !found.iter().flatten().any(|taken| *taken == column.name);
        let fitting = wanted
            .headings
            .iter()
            .flat_map(|heading| shape.columns.iter().filter(|column| is_headed(&column.name, heading)));
        let fitting =
            fitting.filter(is_free).filter(|column| wanted.holds.is_none_or(|holds| has_only(column, holds)));
        found.push(fitting.min_by_key(|column| column.examples.is_empty()).map(|column| column.name.clone()));
    }
    let lacking =
        input.columns.iter().zip(&found).filter(|(column, found)| !column.optional && found.is_none());
    let lacking: Vec<_> = lacking.map(|(column, _)| column).collect();
    if lacking.is_empty() { Ok(found) } else { Err(lacking) }
}

fn has_only(column: &table::Column, holds: Holds) -> bool {
    let mostly = |is_one: &dyn Fn(&str) -> bool| {
        let filled = column.examples.iter().filter(|example| !example.trim().is_empty());
        2 * filled.clone().filter(|example| is_one(example)).count() >= filled.count()
    };
    match (holds, column.holds) {
        (Holds::Dates, table::Holds::Dates | table::Holds::UnclearDates)
        | (Holds::Figures, table::Holds::Figures) => true,
        (Holds::Dates, _) => mostly(&|example| moment(example) != Ok(None)),
        (Holds::Figures, _) => mostly(&|example| example.parse::<f64>().is_ok()),
    }
}

/// Case, spacing and a unit in brackets do not count.
fn is_headed(name: &str, pattern: &str) -> bool {
    let bare = |text: &str| words::of(text).concat();
    let parts: Vec<String> = pattern.split('*').map(bare).collect();
    let fits = |name: &str| match &parts[..] {
        [first, middle @ .., last] => {
            let rest = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
            rest.and_then(|rest| middle.iter().try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
                .is_some()
        }
        whole => whole.concat() == name,
    };
    [name, name.split(['(', '（', '[']).next().unwrap_or(name)].into_iter().any(|name| fits(&bare(name)))
}
