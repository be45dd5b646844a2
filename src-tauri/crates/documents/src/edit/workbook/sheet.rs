//! One worksheet, with its rows and cells at hand by number.

use std::collections::{BTreeMap, HashMap};

use super::address::Area;
use super::formula::copied;
use crate::Result;
use crate::edit::package::Package;
use crate::edit::xml::Element;

pub struct Sheet {
    pub name: String,
    pub part: String,
    pub hidden: bool,
    /// Everything but the rows.
    pub root: Element,
    pub rows: BTreeMap<u32, Row>,
    pub tables: Vec<Table>,
    /// An unchanged sheet is copied as it was.
    pub changed: bool,
}

pub struct Row {
    pub element: Element,
    pub cells: BTreeMap<u32, Element>,
}

/// A range that was formatted as a table in Excel.
pub struct Table {
    pub part: String,
    pub root: Element,
}

pub struct Formula {
    pub row: u32,
    pub column: u32,
    /// As it reads in this cell, even if it is shared with others.
    pub text: String,
    /// The cells that hold its result.
    pub output: Area,
}

impl Sheet {
    pub fn read(package: &mut Package, entry: &Element, part: &str) -> Result<Self> {
        let mut root = package.read(part)?;
        let (mut rows, mut number) = (BTreeMap::new(), 0u32);
        for mut element in root.child_mut("sheetData").into_iter().flat_map(Element::take_elements) {
            number = element.number("r").unwrap_or(number.saturating_add(1));
            let (mut cells, mut column) = (BTreeMap::new(), 0);
            for cell in element.take_elements().filter(|child| child.name() == "c") {
                column = area_in(&cell, "r").map_or(column + 1, |area| area.left());
                cells.insert(column, cell);
            }
            rows.insert(number, Row { element, cells });
        }
        let mut tables = Vec::new();
        for part in package.related(part, "table")? {
            tables.push(Table { root: package.read(&part)?, part });
        }
        let name = entry.get("name").unwrap_or_default();
        let hidden = entry.get("state").is_some_and(|state| state != "visible");
        Ok(Self { name, part: part.into(), hidden, root, rows, tables, changed: false })
    }

    pub fn into_xml(mut self) -> Element {
        let used = self.cells().fold((1, 1), |used, (row, column, _)| (row, column.max(used.1)));
        if let Some(dimension) = self.root.child_mut("dimension") {
            let (top, left) = area_in(dimension, "ref").map_or((1, 1), |old| (old.top(), old.left()));
            let first = self.rows.iter().filter_map(|(row, cells)| Some((*row, *cells.cells.keys().next()?)));
            let (top, left) =
                first.fold((top, left), |first, cell| (first.0.min(cell.0), first.1.min(cell.1)));
            dimension.set("ref", Area::range(top..=used.0, left..=used.1));
        }
        if let Some(data) = self.root.child_mut("sheetData") {
            for (number, Row { mut element, cells }) in self.rows {
                // `spans` is only a hint for loading, and may no longer be true.
                element.unset("spans");
                for (column, cell) in cells {
                    element.push(cell.with("r", Area::cell(number, column)));
                }
                data.push(element.with("r", number));
            }
        }
        self.root
    }

    pub fn place(&self, row: u32, column: u32) -> String {
        format!("{}!{}", self.name, Area::cell(row, column))
    }

    pub fn cells(&self) -> impl Iterator<Item = (u32, u32, &Element)> {
        self.rows
            .iter()
            .flat_map(|(&number, row)| row.cells.iter().map(move |(&column, cell)| (number, column, cell)))
    }

    pub fn cell(&self, row: u32, column: u32) -> Option<&Element> {
        self.rows.get(&row)?.cells.get(&column)
    }

    pub fn row_mut(&mut self, row: u32) -> &mut Row {
        self.changed = true;
        self.rows.entry(row).or_insert_with(|| Row { element: self.root.make("row"), cells: BTreeMap::new() })
    }

    pub fn cell_mut(&mut self, row: u32, column: u32) -> &mut Element {
        let blank = self.root.make("c");
        self.row_mut(row).cells.entry(column).or_insert(blank)
    }

    /// A cell that is not stored has the style of its row, or else of its column.
    pub fn style(&self, row: u32, column: u32) -> u32 {
        if let Some(cell) = self.cell(row, column) {
            return cell.number("s").unwrap_or(0);
        }
        let of_row = self
            .rows
            .get(&row)
            .filter(|row| row.element.is_on("customFormat"))
            .and_then(|row| row.element.number("s"));
        let covers =
            |columns: &&Element| (columns.number("min")..=columns.number("max")).contains(&Some(column));
        of_row.or_else(|| self.root.list("cols").find(covers)?.number("style")).unwrap_or(0)
    }

    pub fn merges(&self) -> impl Iterator<Item = Area> {
        self.root.list("mergeCells").filter_map(|merge| area_in(merge, "ref"))
    }

    pub fn is_protected(&self) -> bool {
        self.root.child("sheetProtection").is_some_and(|protection| protection.is_on("sheet"))
    }

    pub fn formulas(&self) -> Vec<Formula> {
        let all = || self.cells().filter_map(|(row, column, cell)| Some((row, column, cell.child("f")?)));
        let shared: HashMap<u32, _> = all()
            .filter(|(.., formula)| !formula.children.is_empty())
            .filter_map(|(row, column, formula)| Some((group(formula)?, (formula.text(), (row, column)))))
            .collect();
        let read = |(row, column, formula): (u32, u32, &Element)| {
            let text = match group(formula).and_then(|group| shared.get(&group)) {
                Some((text, from)) if formula.children.is_empty() => copied(text, *from, (row, column)),
                _ => formula.text(),
            };
            let output = area_in(formula, "ref").filter(|_| group(formula).is_none());
            Formula { row, column, text, output: output.unwrap_or(Area::cell(row, column)) }
        };
        all().map(read).collect()
    }

    /// Writes the chosen groups of shared formulas out in each of their cells, which can then change
    /// one by one.
    pub fn unshare(&mut self, chosen: impl Fn(u32) -> bool) {
        for Formula { row, column, text, .. } in self.formulas() {
            let formula = self.rows.get_mut(&row).and_then(|row| row.cells.get_mut(&column)?.child_mut("f"));
            if let Some(formula) = formula.filter(|formula| group(formula).is_some_and(&chosen)) {
                *formula = formula.make("f").with_text(&text);
            }
        }
    }
}

impl Table {
    pub fn name(&self) -> String {
        self.root.get("displayName").unwrap_or_default()
    }

    pub fn area(&self) -> Area {
        area_in(&self.root, "ref").unwrap_or(Area::cell(1, 1))
    }

    /// Its first and last rows, without the header and the totals.
    pub fn data_rows(&self) -> (u32, u32) {
        let count = |name, default| self.root.number(name).unwrap_or(default).min(1);
        (self.area().top() + count("headerRowCount", 1), self.area().bottom() - count("totalsRowCount", 0))
    }
}

/// The number that a shared formula's cells have in common.
pub fn group(formula: &Element) -> Option<u32> {
    formula.number("si").filter(|_| formula.get("t").as_deref() == Some("shared"))
}

pub fn area_in(element: &Element, attribute: &str) -> Option<Area> {
    Area::parse(&element.get(attribute)?)
}
