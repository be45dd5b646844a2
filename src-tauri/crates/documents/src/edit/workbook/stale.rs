//! Removes the stored result of every formula that may depend on an edit, so that a reader which
//! does not calculate finds no value instead of an old one. Other results stay.

use std::collections::{BTreeMap, BTreeSet};

use super::address::Area;
use super::book::Book;
use super::formula::{Token, same_name, tokens};
use super::sheet::{Formula, Table};

/// Each pass follows the dependencies that run down the sheets, and one step of those that run back.
const PASSES: usize = 100;
/// Names that are defined through more names than this may be circular.
const NAME_DEPTH: usize = 4;

/// Changed rows by column.
#[derive(Default, Clone)]
struct Changed(BTreeMap<u32, BTreeSet<u32>>);

impl Changed {
    fn add(&mut self, area: Area) {
        area.columns().for_each(|column| self.0.entry(column).or_default().extend(area.rows()));
    }

    fn meets(&self, area: Area) -> bool {
        self.0.range(area.columns()).any(|(_, rows)| rows.range(area.rows()).next().is_some())
    }
}

/// `edited` holds areas with the index of their sheet.
pub fn forget_results(book: &mut Book, edited: &[(usize, Area)]) {
    let mut changed = vec![Changed::default(); book.sheets.len()];
    edited.iter().for_each(|&(sheet, area)| changed[sheet].add(area));
    let mut fresh = Vec::new();
    for (index, sheet) in book.sheets.iter().enumerate() {
        for formula in sheet.formulas() {
            fresh.push((index, formula.output, inputs(book, index, &formula, &formula.text, 0)));
        }
    }
    let mut stale = Vec::new();
    for pass in 0..=PASSES {
        let known = stale.len();
        fresh.retain(|(index, output, inputs)| {
            let untouched =
                |inputs: &Vec<(usize, Area)>| !inputs.iter().any(|&(sheet, area)| changed[sheet].meets(area));
            let keep =
                pass < PASSES && !changed[*index].meets(*output) && inputs.as_ref().is_some_and(untouched);
            if !keep {
                changed[*index].add(*output);
                stale.push((*index, *output));
            }
            keep
        });
        if stale.len() == known {
            break;
        }
    }
    for (index, output) in stale {
        let sheet = &mut book.sheets[index];
        let cells =
            sheet.rows.range_mut(output.rows()).flat_map(|(_, row)| row.cells.range_mut(output.columns()));
        for (_, cell) in cells.filter(|(_, cell)| cell.child("v").is_some()) {
            cell.remove(|child| child.name() == "v");
            cell.unset("t");
            cell.unset("vm");
            sheet.changed = true;
        }
    }
}

/// The areas that `text` reads, by sheet, or nothing if only calculating it would tell.
fn inputs(
    book: &Book,
    own: usize,
    formula: &Formula,
    text: &str,
    depth: usize,
) -> Option<Vec<(usize, Area)>> {
    // A what-if table has a formula with no text.
    if text.is_empty() || depth > NAME_DEPTH {
        return None;
    }
    let index_of = |name: &str| book.sheets.iter().position(|sheet| same_name(&sheet.name, name));
    let (mut found, mut resizes) = (Vec::new(), false);
    for token in tokens(text) {
        match token {
            Token::ComputedRange => return None,
            Token::Function(name) => match &*name.to_ascii_uppercase() {
                "INDIRECT" | "OFFSET" => return None,
                "SUMIF" | "AVERAGEIF" => resizes = true,
                _ => found.extend(defined(book, own, formula, name, depth)?),
            },
            // In a name, a reference without `$` moves with the cell that uses it.
            Token::Area { area, .. } if depth > 0 && area.copied(1, 1) != area => return None,
            Token::Area { sheet: None, area, .. } => found.push((own, area)),
            Token::Area { sheet: Some(name), .. } if name.contains('[') => {}
            Token::Area { sheet: Some(name), area, .. } => {
                let (first, last) = name.split_once(':').unwrap_or((&name, &name));
                found.extend((index_of(first)?..=index_of(last)?).map(|sheet| (sheet, area)));
            }
            Token::Name { name, selection } => {
                for (index, sheet) in book.sheets.iter().enumerate() {
                    let meant = |table: &&Table| match name {
                        "" => index == own && table.area().contains(formula.row, formula.column),
                        _ => same_name(&table.name(), name),
                    };
                    found.extend(
                        sheet
                            .tables
                            .iter()
                            .filter(meant)
                            .map(|table| (index, selected(table, selection, formula.row))),
                    );
                }
                found.extend(defined(book, own, formula, name, depth)?);
            }
        }
    }
    if resizes {
        // These functions stretch the range to be summed to the size of the range to be tested.
        let size = |(_, area): &(usize, Area)| (area.bottom() - area.top(), area.right() - area.left());
        let (down, across) =
            found.iter().map(size).fold((0, 0), |most, size| (size.0.max(most.0), size.1.max(most.1)));
        for (_, area) in &mut found {
            *area = Area::range(area.top()..=area.top() + down, area.left()..=area.left() + across);
        }
    }
    Some(found)
}

/// The inputs of every definition of `name`, whichever sheet it is defined for.
fn defined(
    book: &Book,
    own: usize,
    formula: &Formula,
    name: &str,
    depth: usize,
) -> Option<Vec<(usize, Area)>> {
    let definitions = book
        .root
        .list("definedNames")
        .filter(|entry| entry.get("name").is_some_and(|defined| same_name(&defined, name)));
    let each: Option<Vec<_>> =
        definitions.map(|entry| inputs(book, own, formula, &entry.text(), depth + 1)).collect();
    Some(each?.concat())
}

/// The part of a table that a selection such as `[[#This Row],[Price]]` reads, or more.
fn selected(table: &Table, selection: &str, row: u32) -> Area {
    let (area, selection) = (table.area(), selection.to_lowercase());
    let (first, last) = table.data_rows();
    let rows = match selection.contains('#') {
        true if selection.contains("[#this row]") => row..=row,
        true => area.rows(),
        false => first..=last,
    };
    let names =
        table.root.list("tableColumns").map(|column| column.get("name").unwrap_or_default().to_lowercase());
    let named: Vec<u32> = area
        .columns()
        .zip(names)
        .filter(|(_, name)| selection.contains(&format!("[{name}]")))
        .map(|(column, _)| column)
        .collect();
    let all_known = named.len() == selection.matches(':').count() + 1;
    Area::range(rows, if all_known { named[0]..=named[named.len() - 1] } else { area.columns() })
}
