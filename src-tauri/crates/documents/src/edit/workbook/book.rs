//! A workbook opened for editing: its sheets, and the reading and writing of single cells.

use rust_xlsxwriter::ExcelDateTime;

use super::formula::same_name;
use super::sheet::Sheet;
use super::styles::{Shows, Styles};
use crate::edit::package::Package;
use crate::edit::xml::Element;
use crate::edit::{Change, Edited, unfit};
use crate::write::cell::{Typed, check_length};
use crate::{Error, Result};

/// How many days later the 1904 date system starts.
const DAYS_TO_1904: f64 = 1462.0;
/// The children of a workbook that come before `calcPr`.
const BEFORE_CALCULATION: [&str; 4] = ["sheets", "functionGroups", "externalReferences", "definedNames"];

pub struct Book<'a> {
    pub package: Package<'a>,
    pub part: String,
    pub root: Element,
    pub sheets: Vec<Sheet>,
    pub styles: Styles,
    styles_part: Option<String>,
    strings: Vec<String>,
    pub changes: Vec<Change>,
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let advice = "Only .xlsx and .xlsm workbooks can be changed. Ask the user to save it as .xlsx.";
        let (mut package, part, root) = Package::open(bytes, "workbook", advice)?;
        let relations = package.relations(&part)?;
        let mut sheets = Vec::new();
        for entry in root.list("sheets") {
            let link = relations.iter().find(|link| Some(&link.id) == entry.get("id").as_ref());
            if let Some(link) = link.filter(|link| link.kind == "worksheet") {
                let sheet = Sheet::read(&mut package, entry, &link.part)?;
                if sheet.root.child("sheetData").is_none() {
                    return Err(Error::damaged(format!("{} has no sheetData", link.part)));
                }
                sheets.push(sheet);
            }
        }
        let part_of = |kind| relations.iter().find(|link| link.kind == kind).map(|link| link.part.clone());
        let mut read = |kind| part_of(kind).map_or(Ok(Element::default()), |part| package.read(&part));
        let strings = read("sharedStrings")?.elements().map(rich_text).collect();
        let styles = Styles::new(read("styles")?);
        Ok(Self {
            package,
            part,
            root,
            sheets,
            styles,
            styles_part: part_of("styles"),
            strings,
            changes: Vec::new(),
        })
    }

    pub fn save(mut self) -> Result<Edited> {
        self.root.child_or_insert("calcPr", &BEFORE_CALCULATION).set("fullCalcOnLoad", 1);
        self.package.write(&self.part, &self.root);
        // Excel rebuilds a missing calculation chain silently, but calls an outdated one damage.
        for chain in self.package.related(&self.part, "calcChain")? {
            self.package.remove(&self.part, &chain)?;
        }
        if let Some(part) = self.styles_part.filter(|_| self.styles.changed()) {
            self.package.write(&part, &self.styles.root);
        }
        for sheet in self.sheets.into_iter().filter(|sheet| sheet.changed) {
            self.package.write(&sheet.part.clone(), &sheet.into_xml());
        }
        Ok(Edited { bytes: self.package.finish()?, changes: self.changes })
    }

    /// The index of the named sheet. Without a name, there must be only one that could be meant.
    pub fn find(&self, name: Option<&str>) -> Result<usize> {
        let name = name.map(str::trim).filter(|name| !name.is_empty());
        let mut found: Vec<usize> = (0..self.sheets.len()).collect();
        match name {
            Some(name) => found.retain(|&index| same_name(self.sheets[index].name.trim(), name)),
            None => {
                found.retain(|&index| !self.sheets[index].hidden);
                let first = found.first().copied();
                found.retain(|&index| self.sheets[index].cells().next().is_some());
                found.extend(first.filter(|_| found.is_empty()));
            }
        }
        if let [only] = found[..] {
            return Ok(only);
        }
        let problem =
            name.map_or("Say which sheet".into(), |name| format!("There is no sheet called {name}"));
        let names: Vec<&str> = self.sheets.iter().map(|sheet| &*sheet.name).collect();
        unfit(format!("{problem}. The sheets are: {}.", names.join(", ")))
    }

    /// The text of a cell that holds text and no formula.
    pub fn text(&self, cell: &Element) -> Option<String> {
        match &*cell.get("t").filter(|_| cell.child("f").is_none())? {
            "s" => self.strings.get(cell.child("v")?.text().parse::<usize>().ok()?).cloned(),
            "inlineStr" => cell.child("is").map(rich_text),
            "str" => cell.child("v").map(Element::text),
            _ => None,
        }
    }

    /// What was typed into a cell, unless that is a formula or nothing.
    pub fn constant(&self, cell: &Element) -> Option<String> {
        if let Some(text) = self.text(cell) {
            return Some(text).filter(|text| !text.trim().is_empty());
        }
        cell.child("v")
            .filter(|_| cell.child("f").is_none())
            .map(Element::text)
            .filter(|value| !value.is_empty())
    }

    /// A cell's contents as the user would recognise them.
    fn shown(&self, cell: &Element) -> String {
        if let Some(formula) = cell.child("f") {
            return format!("={}", formula.text());
        }
        let value = self.constant(cell).unwrap_or_default();
        let rounded = |number: f64| format!("{number:.14e}").parse().unwrap_or(number);
        match (cell.get("t").as_deref(), value.parse::<f64>()) {
            (Some("b"), _) => if value == "1" { "TRUE" } else { "FALSE" }.into(),
            (None | Some("n"), Ok(number)) => match self.styles.shows(cell.number("s").unwrap_or(0)) {
                Shows::Date => iso_date(number + self.epoch()).unwrap_or(value),
                Shows::Percent => format!("{}%", rounded(number * 100.0)),
                Shows::General | Shows::Text | Shows::Number => rounded(number).to_string(),
            },
            _ => value,
        }
    }

    fn epoch(&self) -> f64 {
        if self.root.child("workbookPr").is_some_and(|book| book.is_on("date1904")) {
            DAYS_TO_1904
        } else {
            0.0
        }
    }

    /// Types `text` into a cell. The cell keeps its number format, unless that would misrepresent it.
    pub fn put(&mut self, sheet: usize, row: u32, column: u32, text: &str) -> Result<()> {
        check_length(text)?;
        let style = self.sheets[sheet].style(row, column);
        let shows = self.styles.shows(style);
        let (number, format) = match Typed::of(text) {
            _ if shows == Shows::Text => (None, None),
            Typed::Date(days, format) if days >= self.epoch() => {
                (Some(days - self.epoch()), (shows != Shows::Date).then(|| format.to_owned()))
            }
            Typed::Number(value, format) => {
                let is_percent = text.trim_end().ends_with('%');
                let format = match shows {
                    Shows::Date => format.or(Some("General".into())),
                    Shows::General => format,
                    Shows::Number => format.filter(|_| is_percent),
                    Shows::Percent | Shows::Text => None,
                };
                (Some(value), format)
            }
            Typed::Date(..) | Typed::Text => (None, None),
        };
        let style = format.map_or(style, |format| self.styles.with_format(style, &format));
        let mut cell = self.sheets[sheet].root.make("c").with("s", style);
        if let Some(number) = number {
            cell.push(cell.make("v").with_text(&number.to_string()));
        } else if !text.is_empty() {
            // Excel reads `_x0041_` as an escaped character.
            let stored = text.replace("\r\n", "\n");
            let escapes =
                stored.match_indices("_x").any(|(at, _)| stored.as_bytes().get(at + 6) == Some(&b'_'));
            let stored = if escapes { stored.replace("_x", "_x005F_x") } else { stored };
            let mut inline = cell.make("is");
            inline.push(cell.make("t").with("xml:space", "preserve").with_text(&stored));
            cell.set("t", "inlineStr");
            cell.push(inline);
        }
        self.replace(sheet, row, column, cell, text.into());
        Ok(())
    }

    /// Stores a cell, and records the change as `after`.
    pub fn replace(&mut self, sheet: usize, row: u32, column: u32, cell: Element, after: String) {
        let old = std::mem::replace(self.sheets[sheet].cell_mut(row, column), cell);
        let before = self.shown(&old);
        self.changes.push(Change { place: self.sheets[sheet].place(row, column), before, after });
    }
}

/// The text of a string, without its phonetic guides.
fn rich_text(string: &Element) -> String {
    let runs = string.elements().filter(|child| child.name() == "r");
    std::iter::once(string).chain(runs).filter_map(|holder| holder.child("t")).map(Element::text).collect()
}

fn iso_date(days: f64) -> Option<String> {
    let minutes = (days * 1440.0).round();
    let (day, minute) = ((minutes / 1440.0).floor(), minutes.rem_euclid(1440.0) as u32);
    let time = format!("{:02}:{:02}", minute / 60, minute % 60);
    if day == 0.0 {
        return Some(time);
    }
    let about = ((day / 365.2425) as u16).checked_add(1900)?;
    let months =
        (about - 1..=about.saturating_add(1)).flat_map(|year| (1..=12).map(move |month| (year, month)));
    let starts = months.filter_map(|(year, month)| {
        Some((year, month, ExcelDateTime::from_ymd(year, month, 1).ok()?.to_excel()))
    });
    let (year, month, start) = starts.take_while(|&(.., start)| start <= day).last()?;
    let date = format!("{year}-{month:02}-{:02}", day - start + 1.0);
    Some(if minute == 0 { date } else { format!("{date} {time}") })
}
