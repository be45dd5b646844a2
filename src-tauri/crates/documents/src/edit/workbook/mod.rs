//! Adds rows to a workbook or changes its cells, by editing the XML of the sheets concerned. Other
//! parts, such as macros and pictures, are copied as they are. Given values never become formulas.

mod address;
mod book;
mod formula;
mod grow;
mod layout;
mod sheet;
mod stale;
mod styles;
mod survey;

use self::address::Area;
use self::book::Book;
use self::formula::{same_name, tokens};
use self::layout::Layout;
use self::sheet::{Formula, Sheet, group};
use super::{Edited, unfit};
use crate::Result;

/// Sets cells by address, such as `B4`. An empty value clears the cell and keeps its style.
pub fn set_cells(bytes: &[u8], sheet: Option<&str>, cells: &[(String, String)]) -> Result<Edited> {
    if cells.is_empty() {
        return unfit("No cells were given. Give an address such as B4 and its new value.");
    }
    let mut book = Book::open(bytes)?;
    let default = sheet.filter(|name| !name.trim().is_empty()).or_else(|| split_address(&cells[0].0).0);
    let mut edited = Vec::new();
    let mut arrays = vec![None; book.sheets.len()];
    for (address, value) in cells {
        let (name, cell) = split_address(address);
        let index = book.find(name.or(default))?;
        let Some(area) = Area::parse(cell).filter(|area| area.end.is_none()) else {
            return unfit(format!("{address} is not a cell. Give one address such as B4 for each value."));
        };
        let (row, column, sheet) = (area.top(), area.left(), &book.sheets[index]);
        let arrays = arrays[index].get_or_insert_with(|| array_areas(&sheet.formulas()));
        check_writable(&book, sheet, arrays, row, column)?;
        let sheet = &mut book.sheets[index];
        if let Some(shared) = sheet.cell(row, column).and_then(|cell| group(cell.child("f")?)) {
            sheet.unshare(|group| group == shared);
        }
        book.put(index, row, column, value)?;
        edited.push((index, area));
    }
    stale::forget_results(&mut book, &edited);
    book.save()
}

/// Adds rows after the last record of the sheet's table, and above its totals. Values are in the
/// order of the columns; where one is empty or missing, a calculated column gets its formula.
pub fn add_rows(bytes: &[u8], sheet: Option<&str>, rows: &[Vec<String>]) -> Result<Edited> {
    let mut book = Book::open(bytes)?;
    let index = book.find(sheet)?;
    let sheet = &book.sheets[index];
    let width =
        |row: &Vec<String>| row.iter().rposition(|value| !value.is_empty()).map_or(0, |last| last + 1);
    let widest = rows.iter().map(width).max().unwrap_or(0);
    let layout = Layout::find(&book, sheet, &sheet.formulas(), widest.min(address::LAST_COLUMN as usize))?;
    let columns = layout.headings.join(", ");
    if widest > layout.columns.clone().count() {
        return unfit(format!("A row has {widest} values, which is too many. The columns are: {columns}."));
    }
    let rows: Vec<_> =
        under_headings(rows, &layout.headings).into_iter().filter(|row| width(row) > 0).collect();
    if rows.is_empty() {
        return unfit(format!("No rows were given. Give values for the columns: {columns}."));
    }
    if sheet.is_protected() {
        return unfit(format!("Sheet {} is protected. Ask the user to unprotect it.", sheet.name));
    }
    let bottom = layout.last.saturating_add(u32::try_from(rows.len()).unwrap_or(u32::MAX));
    let mut edited = Vec::new();
    if bottom > layout.end {
        edited = grow::grow(&mut book, index, &layout, bottom - layout.end)?;
    }
    let formulas = book.sheets[index].formulas();
    let arrays = array_areas(&formulas);
    let model = layout.last.max(layout.first.min(layout.end));
    let model = Some(model).filter(|&model| model >= layout.first);
    let calculated: Vec<&Formula> =
        formulas.iter().filter(|formula| Some(formula.row) == model && calculates(formula)).collect();
    for (row, values) in (layout.last + 1..).zip(&rows) {
        if let Some(model) = model {
            copy_look(&mut book.sheets[index], &layout, model, row);
        }
        for (offset, column) in layout.columns.clone().enumerate() {
            let sheet = &mut book.sheets[index];
            let old = sheet.cell(row, column);
            if let Some(value) = values.get(offset).filter(|value| !value.is_empty()) {
                if let Some(shared) = old.and_then(|cell| group(cell.child("f")?)) {
                    sheet.unshare(|group| group == shared);
                }
                check_writable(&book, &book.sheets[index], &arrays, row, column)?;
                book.put(index, row, column, value)?;
            } else if old.is_none_or(|cell| cell.children.is_empty())
                && let Some(formula) = calculated.iter().find(|formula| formula.column == column)
            {
                carry_down(&mut book, index, formula, row);
            }
        }
    }
    edited.push((index, Area::range(layout.last + 1..=bottom, layout.columns)));
    stale::forget_results(&mut book, &edited);
    book.save()
}

fn split_address(address: &str) -> (Option<&str>, &str) {
    let address = address.trim();
    address.rsplit_once('!').map_or((None, address), |(sheet, cell)| (Some(sheet.trim_matches('\'')), cell))
}

/// If the first row only names columns, drops it and puts the other rows in the table's order.
fn under_headings(rows: &[Vec<String>], headings: &[String]) -> Vec<Vec<String>> {
    let Some((names, records)) = rows.split_first() else { return Vec::new() };
    let same = |a: &String, b: &String| same_name(a.trim(), b.trim());
    if names.len() <= headings.len() && names.iter().zip(headings).all(|(name, heading)| same(name, heading))
    {
        return records.to_vec();
    }
    let sources: Vec<_> =
        headings.iter().map(|heading| names.iter().position(|name| same(name, heading))).collect();
    let all_placed =
        (0..names.len()).all(|source| sources.iter().filter(|&&other| other == Some(source)).count() == 1);
    if !all_placed || records.iter().any(|record| record.len() > names.len()) {
        return rows.to_vec();
    }
    let arrange = |record: &Vec<String>| {
        sources
            .iter()
            .map(|&source| source.and_then(|at| record.get(at)).cloned().unwrap_or_default())
            .collect()
    };
    records.iter().map(arrange).collect()
}

fn array_areas(formulas: &[Formula]) -> Vec<Area> {
    formulas
        .iter()
        .map(|formula| formula.output)
        .filter(|area| (area.top(), area.left()) != (area.bottom(), area.right()))
        .collect()
}

/// Tells a column's formula from arithmetic typed into one record, such as `=12*3`.
fn calculates(formula: &Formula) -> bool {
    array_areas(std::slice::from_ref(formula)).is_empty() && !tokens(&formula.text).is_empty()
}

fn check_writable(book: &Book, sheet: &Sheet, arrays: &[Area], row: u32, column: u32) -> Result<()> {
    let place = sheet.place(row, column);
    let merge = sheet.merges().find(|merge| merge.contains(row, column));
    if let Some(merge) = merge.filter(|merge| (merge.top(), merge.left()) != (row, column)) {
        let first = Area::cell(merge.top(), merge.left());
        return unfit(format!(
            "{place} is hidden in the merged cells {merge}. Put the value in {first} and leave the others empty."
        ));
    }
    if let Some(array) = arrays.iter().find(|array| array.contains(row, column)) {
        return unfit(format!(
            "{place} is calculated by the array formula in {array}. Change its inputs instead."
        ));
    }
    for table in sheet.tables.iter().filter(|table| table.area().contains(row, column)) {
        let (first, last) = table.data_rows();
        if !(first..=last).contains(&row) {
            return unfit(format!(
                "{place} is a heading or total of the table {}. Only rows {first} to {last} can change.",
                table.name()
            ));
        }
    }
    if sheet.is_protected() && book.styles.is_locked(sheet.style(row, column)) {
        return unfit(format!("{place} is locked. Ask the user to unprotect the sheet."));
    }
    Ok(())
}

/// Gives a new row the height, styles and merged cells of the row `model`. A prepared row keeps the
/// styles that it has.
fn copy_look(sheet: &mut Sheet, layout: &Layout, model: u32, row: u32) {
    for key in ["ht", "customHeight"] {
        if let Some(value) = sheet.rows.get(&model).and_then(|model| model.element.get(key)) {
            sheet.row_mut(row).element.set(key, value);
        }
    }
    for column in layout.columns.clone() {
        let style = sheet.style(model, column);
        if row > layout.end {
            *sheet.cell_mut(row, column) = sheet.root.make("c").with("s", style);
        } else if sheet.style(row, column) == 0 {
            sheet.cell_mut(row, column).set("s", style);
        }
    }
    let within =
        |merge: &Area| layout.columns.contains(&merge.left()) && layout.columns.contains(&merge.right());
    let free = |merge: &Area| {
        !sheet.merges().any(|other| other.rows().contains(&row) && other.meets_columns(&merge.columns()))
    };
    let merges: Vec<Area> =
        sheet.merges().filter(|merge| merge.rows() == (model..=model)).filter(within).filter(free).collect();
    if let Some(list) = sheet.root.child_mut("mergeCells") {
        for merge in merges {
            list.push_counted(list.make("mergeCell").with("ref", Area::range(row..=row, merge.columns())));
        }
    }
}

fn carry_down(book: &mut Book, index: usize, formula: &Formula, row: u32) {
    let (sheet, column) = (&book.sheets[index], formula.column);
    let text = formula::copied(&formula.text, (formula.row, column), (row, column));
    let mut cell = sheet.root.make("c").with("s", sheet.style(row, column));
    let mut copy = cell.make("f").with_text(&text);
    let kind = sheet.cell(formula.row, column).and_then(|model| model.child("f")?.get("t"));
    if kind.as_deref() == Some("array") {
        copy = copy.with("t", "array").with("ref", Area::cell(row, column));
    }
    cell.push(copy);
    book.replace(index, row, column, cell, format!("={text}"));
}
