//! Makes room for rows at the end of a table. Whatever lies below moves down, and ranges that cover
//! the table's data grow with it, in formulas, names, rules, charts and pivot tables.

use std::collections::HashSet;

use super::address::{Area, Corner, LAST_ROW};
use super::book::Book;
use super::formula::{Token, rewrite, same_name, tokens};
use super::layout::Layout;
use super::sheet::{Sheet, area_in, group};
use crate::Result;
use crate::edit::xml::Element;
use crate::edit::{Change, unfit};

struct Growth<'a> {
    sheet: String,
    layout: &'a Layout,
    count: u32,
    /// Whether whole rows are inserted, as opposed to blank ones being taken over.
    inserts: bool,
}

/// Adds `count` rows after `layout.end`, and gives the formula cells whose results may differ, by sheet.
pub fn grow(book: &mut Book, index: usize, layout: &Layout, count: u32) -> Result<Vec<(usize, Area)>> {
    let sheet = &book.sheets[index];
    let below = |row, column| row > layout.end && layout.columns.contains(&column);
    let inserts = sheet.cells().any(|(row, column, cell)| {
        below(row, column) && (cell.child("f").is_some() || book.constant(cell).is_some())
    }) || sheet.tables.iter().any(|table| table.area().bottom() > layout.end);
    let lowest = sheet.rows.keys().next_back().copied().filter(|_| inserts).unwrap_or(0).max(layout.end);
    if lowest.saturating_add(count) > LAST_ROW {
        return unfit("The sheet has no room for more rows. Write a new workbook.");
    }
    let growth = Growth { sheet: sheet.name.clone(), layout, count, inserts };
    if inserts {
        growth.check_movable(book, index)?;
        growth.move_drawings(book, index)?;
    }
    let mut affected = Vec::new();
    for (other, sheet) in book.sheets.iter_mut().enumerate() {
        affected.extend(growth.update_cells(sheet, &mut book.changes).into_iter().map(|area| (other, area)));
        let own = other == index;
        sheet.changed |= growth.update_tree(&mut sheet.root, own);
        for table in &mut sheet.tables {
            if growth.update_tree(&mut table.root, own) {
                book.package.write(&table.part, &table.root);
            }
        }
    }
    growth.update_tree(&mut book.root, false);
    growth.update_charts_and_pivots(book)?;
    let sheet = &mut book.sheets[index];
    if inserts {
        let moved = sheet.rows.split_off(&(layout.end + 1));
        sheet.rows.extend(moved.into_iter().map(|(number, row)| (number + count, row)));
    }
    Ok(affected)
}

impl Growth<'_> {
    fn moved(&self, area: Area) -> Area {
        if self.inserts { area.shifted(self.layout.end, self.count) } else { area }
    }

    /// Like [`Self::moved`], but a range that reached the table's end still does.
    fn stretched(&self, area: Area) -> Area {
        let Layout { end, columns, .. } = self.layout;
        let short = area.bottom() >= *end && area.top() <= *end && area.meets_columns(columns);
        let moved = self.moved(area);
        if short && moved.bottom() < end + self.count { moved.down_to(end + self.count) } else { moved }
    }

    /// `row` is the formula's row, if it is in the table or below it.
    fn formula(&self, text: &str, own: bool, row: Option<u32>) -> String {
        let Layout { first, end, .. } = *self.layout;

        let under = row.is_some_and(|row| row > end);
        rewrite(text, |sheet, area| {
            if !sheet.map_or(own, |name| same_name(name, &self.sheet)) {
                return area;
            }
            // `B9:D9` and the running total `B$2:B9` are about one record, wherever they are written.
            let fixed = |corner: Corner| corner.row.is_some_and(|row| row.fixed);
            let open_ended = !area.end.is_some_and(fixed);
            let follows_record = !under
                && ((area.top() == area.bottom() && area.left() < area.right())
                    || (open_ended && (fixed(area.start) || row == Some(area.bottom()))));
            // One row of slack allows for an opening balance or a second row of headings.
            let whole = under || area.top() <= first || (area.top() == first + 1 && area.top() < end);
            if area.end.is_some() && whole && !follows_record {
                self.stretched(area)
            } else {
                self.moved(area)
            }
        })
    }

    /// Updates a sheet's formulas, and gives the cells, at their new places, whose results may differ.
    fn update_cells(&self, sheet: &mut Sheet, changes: &mut Vec<Change>) -> Vec<Area> {
        let own = sheet.name == self.sheet;
        let (mut updates, mut affected) = (Vec::new(), Vec::new());
        for old in sheet.formulas() {
            let in_line = own && (old.row > self.layout.end || self.layout.columns.contains(&old.column));
            let text = self.formula(&old.text, own, in_line.then_some(old.row));
            let output = if own { self.moved(old.output) } else { old.output };
            if heights(&text) != heights(&old.text) {
                let place = sheet.place(output.top(), old.column);
                changes.push(Change { place, before: format!("={}", old.text), after: format!("={text}") });
                affected.push(output);
            } else if (text != old.text || output != old.output) && text.to_uppercase().contains("ROW(") {
                affected.push(output);
            }
            if text != old.text || output != old.output {
                updates.push((old.row, old.column, text, output));
            }
        }
        let formula = |&(row, column, ..): &(u32, u32, String, Area)| sheet.cell(row, column)?.child("f");
        let groups: HashSet<u32> = updates.iter().filter_map(formula).filter_map(group).collect();
        if !groups.is_empty() {
            sheet.unshare(|group| groups.contains(&group));
        }
        for (row, column, text, output) in updates {
            let Some(formula) = sheet.cell_mut(row, column).child_mut("f") else { continue };
            formula.set_text(&text);
            if formula.get("ref").is_some() {
                formula.set("ref", output);
            }
        }
        affected
    }

    /// Updates every reference in a part, and tells whether any changed. In the growing sheet's `own`
    /// parts, references need not name the sheet.
    fn update_tree(&self, root: &mut Element, own: bool) -> bool {
        let mut changed = false;
        root.walk(&mut |element| {
            let name = element.name().to_owned();
            let old = element.text();
            let new = match &*name {
                "sqref" if own => self.areas(&old, true),
                // A rule's formula is written for the first cell that the rule applies to.
                "formula" | "formula1" | "formula2" | "calculatedColumnFormula" => {
                    self.formula(&old, own, own.then_some(self.layout.first))
                }
                "f" | "definedName" | "totalsRowFormula" => self.formula(&old, own, None),
                _ => old.clone(),
            };
            if new != old {
                element.set_text(&new);
                changed = true;
            }
            let source = name == "worksheetSource"
                && element.get("sheet").is_some_and(|sheet| same_name(&sheet, &self.sheet));
            let stretches = !["mergeCell", "hyperlink", "selection"].contains(&&*name);
            for key in ["ref", "sqref", "activeCell"].into_iter().filter(|_| own || source) {
                let Some(old) = element.get(key) else { continue };
                let new = self.areas(&old, stretches);
                changed |= new != old;
                element.set(key, new);
            }
            if own && self.inserts && name == "rowBreaks" {
                for page in element.elements_mut() {
                    if let Some(row) = page.number("id").filter(|&row| row > self.layout.end) {
                        page.set("id", row.saturating_add(self.count));
                    }
                }
            }
        });
        changed
    }

    fn areas(&self, list: &str, stretches: bool) -> String {
        rewrite(list, |_, area| if stretches { self.stretched(area) } else { self.moved(area) })
    }

    fn update_charts_and_pivots(&self, book: &mut Book) -> Result<()> {
        let mut parts = book.package.related(&book.part, "pivotCacheDefinition")?;
        for sheet in book.package.relations(&book.part)?.iter().filter(|link| link.kind.ends_with("sheet")) {
            for drawing in book.package.related(&sheet.part, "drawing")? {
                parts.extend(book.package.related(&drawing, "chart")?);
                parts.extend(book.package.related(&drawing, "chartEx")?);
            }
        }
        for part in parts {
            let mut root = book.package.read(&part)?;
            if self.update_tree(&mut root, false) {
                book.package.write(&part, &root);
            }
        }
        Ok(())
    }

    fn move_drawings(&self, book: &mut Book, index: usize) -> Result<()> {
        for part in book.package.related(&book.sheets[index].part, "drawing")? {
            let (mut root, mut moved) = (book.package.read(&part)?, false);
            root.walk(&mut |anchor| {
                // Anchors count rows from zero. A picture beside the table keeps its place and size.
                let row_of = |corner: &Element| corner.child("row")?.text().parse::<u32>().ok();
                if anchor.child("from").and_then(row_of).is_none_or(|row| row < self.layout.end) {
                    return;
                }
                for corner in anchor.elements_mut() {
                    if let (Some(number), Some(row)) = (row_of(corner), corner.child_mut("row")) {
                        row.set_text(&number.saturating_add(self.count).to_string());
                        moved = true;
                    }
                }
            });
            if moved {
                book.package.write(&part, &root);
            }
        }
        Ok(())
    }

    /// Refuses a sheet with something below the table that cannot be moved along with the rows.
    fn check_movable(&self, book: &mut Book, index: usize) -> Result<()> {
        let (sheet, end) = (&book.sheets[index], self.layout.end);
        let mut obstacle = ["controls", "oleObjects"]
            .iter()
            .any(|name| sheet.root.to_string().contains(&format!("{name}>")))
            .then_some("a control");
        for link in book.package.relations(&sheet.part)? {
            let what = match &*link.kind {
                "comments" | "threadedComment" => "a comment",
                "pivotTable" => "a pivot table",
                _ => continue,
            };
            book.package.read(&link.part)?.walk(&mut |element| {
                if area_in(element, "ref").is_some_and(|area| area.bottom() > end) {
                    obstacle = Some(what);
                }
            });
        }
        for formula in sheet.formulas() {
            if formula.output.bottom() > end && (formula.output.top() <= end || formula.text.is_empty()) {
                obstacle = Some("an array formula");
            }
        }
        for formula in book.sheets.iter().flat_map(Sheet::formulas) {
            let position = |name: &str| book.sheets.iter().position(|sheet| same_name(&sheet.name, name));
            let spans = |names: &str| {
                names.split_once(':').is_some_and(|(a, b)| (position(a)..=position(b)).contains(&Some(index)))
            };
            let across = |token: &Token| matches!(token, Token::Area { sheet: Some(names), area, .. } if spans(names) && self.moved(*area) != *area);
            if tokens(&formula.text).iter().any(across) {
                obstacle = Some("a cell that is summed across sheets");
            }
        }
        obstacle.map_or(Ok(()), |what| {
            unfit(format!("Rows cannot be inserted after row {end} of {}, because {what} would have to move. Ask the user to insert blank rows there first.", self.sheet))
        })
    }
}

/// How many rows each of a formula's references covers.
fn heights(formula: &str) -> Vec<u32> {
    let height = |token| match token {
        Token::Area { area, .. } => Some(area.bottom() - area.top()),
        Token::Name { .. } | Token::Function(_) | Token::ComputedRange => None,
    };
    tokens(formula).into_iter().filter_map(height).collect()
}
