//! A table as the model sees it: one flat list of columns under plain names, with those of a table
//! that its rows can be looked up in, and with the meaning of its codes.

use std::collections::{HashMap, HashSet};

use deskhand_documents::query::{Ask, Operation, Plan, Query, Show, shown};
use deskhand_documents::table::{Column, Holds};

use crate::Result;
use crate::agent::guided::catalog::{Catalog, Item, alias};
use crate::documents::Reader;
use crate::engine::Core;
use crate::mentions::{figures, periods, words};

const COLUMNS: usize = 40;
const VALUES: u64 = 50_000;

pub struct View<'a> {
    pub item: &'a Item,
    pub sheet: Option<String>,
    pub fields: Vec<Field>,
    pub join: Option<Join<'a>>,
    /// The columns that are named for the request's period, once the others are taken out.
    pub for_period: Vec<String>,
}

pub struct Join<'a> {
    pub item: &'a Item,
    pub sheet: Option<String>,
    /// Its column in the main table, and in the other.
    pub on: (String, String),
    /// The column that says who or what the key stands for.
    pub label: Option<String>,
}

#[derive(Clone)]
pub struct Field {
    pub alias: String,
    pub column: Column,
    /// Each different one, for text and serials. For dates, the months.
    pub values: Vec<String>,
    pub meanings: HashMap<String, String>,
    pub repeats: bool,
    pub is_joined: bool,
}

impl Field {
    pub fn is_text(&self) -> bool {
        matches!(self.column.holds, Holds::Text | Holds::Serials)
    }

    pub fn is_date(&self) -> bool {
        matches!(self.column.holds, Holds::Dates | Holds::UnclearDates)
    }

    pub fn is_amount(&self) -> bool {
        self.column.holds == Holds::Figures && !self.is_joined
    }

    /// Whether it has so few values that the model may be shown them all.
    pub fn is_category(&self, most: usize) -> bool {
        self.is_text()
            && self.repeats
            && (2..=most).contains(&self.values.len())
            && self.values.iter().all(|value| value.chars().count() <= 30)
    }

    pub fn explained(&self, value: &str) -> String {
        self.meanings
            .get(value)
            .map_or_else(|| format!("'{value}'"), |meaning| format!("'{value}' ({meaning})"))
    }
}

impl<'a> View<'a> {
    /// `partners` are the other tables that the model chose.
    pub async fn open(
        core: &Core,
        catalog: &'a Catalog,
        item: &'a Item,
        sheet: Option<String>,
        request: &str,
        partners: &[&Item],
    ) -> Result<Self> {
        let mut reader = Reader::new(&core.config);
        let mut fields = survey(core, &mut reader, item, &sheet).await?;
        let mut best: Option<(usize, Join, Vec<Field>)> = None;
        for other in catalog.items.iter().filter(|other| other.id != item.id) {
            let Some((ours, theirs)) = key(&fields, other) else { continue };
            // Those who have left are looked up too, unless that makes a key stand twice.
            let mut found = None;
            for sheet in [sheets(other), other.shapes().first().map(|shape| shape.name.clone())] {
                let Ok(more) = survey(core, &mut reader, other, &sheet).await else { continue };
                let keys: HashSet<&String> = more[theirs].values.iter().collect();
                let known = fields[ours].values.iter().filter(|value| keys.contains(value)).count();
                if !more[theirs].repeats && known * 2 > fields[ours].values.len() {
                    found = Some((sheet, more));
                    break;
                }
            }
            let Some((sheet, mut more)) = found else { continue };
            let on = (fields[ours].column.name.clone(), more.remove(theirs).column.name);
            if other.is_legend {
                fields[ours].meanings = legend(core, &mut reader, other, theirs).await?;
                continue;
            }
            more.retain(|field| fields.iter().all(|own| own.alias != field.alias));
            let label = more
                .iter()
                .find(|field| field.column.holds == Holds::Text && !field.repeats)
                .map(|field| field.column.name.clone());
            let request = &periods::without(request);
            let terms = words::telling(request);
            let is_named = |field: &Field| !words::found_in(&terms, &field.column.name).is_empty();
            let (asked, is_partner) =
                (words::of(request), partners.iter().any(|partner| partner.id == other.id));
            let is_mentioned = |field: &Field| {
                is_named(field)
                    || (field.is_text()
                        && field.values.iter().any(|value| words::names(&asked, value).is_some()))
            };
            more.retain(|field| match field.column.holds {
                Holds::Figures => {
                    is_named(field) && figures::of(request).iter().any(|figure| figure.len() > 1)
                }
                _ => is_mentioned(field) || field.is_text(),
            });
            let rank = more.iter().filter(|field| is_mentioned(field)).count() + 2 * usize::from(is_partner);
            if !more.is_empty() && best.as_ref().is_none_or(|(old, ..)| rank > *old) {
                best = Some((
                    rank,
                    Join { item: other, sheet: sheet.filter(|name| !name.is_empty()), on, label },
                    more,
                ));
            }
        }
        let join = best.map(|(_, join, more)| {
            fields.extend(more.into_iter().map(|field| Field { is_joined: true, ..field }));
            join
        });
        Ok(Self { item, sheet, fields, join, for_period: Vec::new() })
    }

    pub fn field(&self, alias: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.alias == alias)
    }

    /// The words that stand for the table itself, and so for no value in it.
    pub fn own_words(&self) -> String {
        let columns = self.fields.iter().map(|field| field.column.name.as_str());
        let titles = self.item.shapes().iter().map(|shape| shape.title.as_str());
        [self.item.file.shown.as_str()].into_iter().chain(titles).chain(columns).collect::<Vec<_>>().join(" ")
    }

    pub fn describe(&self) -> String {
        let describe = |field: &Field| match field.column.holds {
            Holds::Figures => format!("{} NUMBER", field.alias),
            Holds::Dates | Holds::UnclearDates => format!("{} DATE", field.alias),
            Holds::Text | Holds::Serials => field.alias.clone(),
        };
        format!(
            "Table t ({}): {}",
            self.item.id,
            self.fields.iter().map(describe).collect::<Vec<_>>().join(", ")
        )
    }
}

/// All of the item's sheets, as the query tool takes them.
pub fn sheets(item: &Item) -> Option<String> {
    let names: Vec<&str> = item.shapes().iter().map(|shape| shape.name.as_str()).collect();
    Some(names.join(", ")).filter(|names| !names.is_empty())
}

/// The places of two columns that seem to hold the same things.
fn key(fields: &[Field], other: &Item) -> Option<(usize, usize)> {
    let columns = other.shapes().first()?.columns.iter().take(COLUMNS).enumerate();
    let pairs = columns.flat_map(|theirs| fields.iter().enumerate().map(move |ours| (ours, theirs)));
    pairs.into_iter().find_map(|((ours, field), (theirs, column))| {
        let may_be_key = field.column.holds == column.holds
            && (column.holds == Holds::Text || (field.is_text() && field.alias == alias(&column.name)));
        let shared = column.examples.iter().filter(|example| field.values.contains(example)).count();
        let is_distinct = column.examples.len() as u64 >= other.shapes()[0].rows.min(5);
        (may_be_key && is_distinct && shared >= 2).then_some((ours, theirs))
    })
}

async fn survey(
    core: &Core,
    reader: &mut Reader<'_>,
    item: &Item,
    sheet: &Option<String>,
) -> Result<Vec<Field>> {
    let mut fields: Vec<Field> = Vec::new();
    for column in item.shapes()[0].columns.iter().take(COLUMNS) {
        let group_by = match column.holds {
            Holds::Text | Holds::Serials if column.uncalculated == 0 => Some(column.name.clone()),
            Holds::Dates if column.uncalculated == 0 => Some(format!("month({})", column.name)),
            _ => None,
        };
        let plan = Plan { sheet: sheet.clone(), operation: Operation::Count, group_by, ..Plan::default() };
        let mut rows =
            if plan.group_by.is_some() { fetch(core, reader, item, plan).await? } else { Vec::new() };
        rows.retain(|row| !row[0].is_empty());
        let name = Some(alias(&column.name))
            .filter(|name| !name.is_empty() && fields.iter().all(|field| field.alias != *name));
        fields.push(Field {
            alias: name.unwrap_or_else(|| format!("{}_{}", alias(&column.name), fields.len() + 1)),
            column: column.clone(),
            repeats: rows.iter().any(|row| row[1] != "1"),
            values: rows.into_iter().map(|mut row| row.swap_remove(0)).collect(),
            meanings: HashMap::new(),
            is_joined: false,
        });
    }
    Ok(fields)
}

async fn legend(
    core: &Core,
    reader: &mut Reader<'_>,
    item: &Item,
    key: usize,
) -> Result<HashMap<String, String>> {
    let rows = fetch(core, reader, item, Plan { sheet: sheets(item), ..Plan::default() }).await?;
    Ok(rows
        .into_iter()
        .map(|row| (row[key].clone(), crate::tokens::prefix(&row[1 - key], 16).into()))
        .collect())
}

async fn fetch(core: &Core, reader: &mut Reader<'_>, item: &Item, plan: Plan) -> Result<Vec<Vec<String>>> {
    let (files, cache) = (vec![item.file.real.clone()], core.config.tables_folder());
    let query = Query { files, cache, ask: Ask::Plan(plan), show: Show::Result, offset: 0, limit: VALUES };
    let rows = reader.query(query, &item.file.shown).await?.rows;
    Ok(rows.iter().map(|row| row.iter().map(shown).collect()).collect())
}
