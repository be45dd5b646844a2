//! Tells a table's records from its totals and notes, looking only at the table's columns.

use std::ops::RangeInclusive;

use super::address::Area;
use super::book::Book;
use super::formula::{Token, copied, same_name, tokens};
use super::layout::{Layout, USE_CELLS};
use super::sheet::{Formula, Sheet};
use crate::Result;
use crate::edit::unfit;
use crate::edit::xml::Element;
use crate::write::cell::Typed;

const TOTALS_WORDS: [&str; 8] = ["合计", "总计", "小计", "共计", "合計", "總計", "小計", "共計"];

pub struct Survey<'a> {
    pub book: &'a Book<'a>,
    pub sheet: &'a Sheet,
    /// In the order of the sheet.
    pub formulas: &'a [Formula],
    pub columns: RangeInclusive<u32>,
}

impl Survey<'_> {
    /// The rows from `first` to `last` that hold anything.
    pub fn rows(&self, first: u32, last: u32) -> impl Iterator<Item = u32> {
        let rows = self.sheet.rows.range(first..).map(|(&row, _)| row).take_while(move |&row| row <= last);
        rows.filter(|&row| self.constants(row).next().is_some() || self.formulas(row).next().is_some())
    }

    fn constants(&self, row: u32) -> impl Iterator<Item = (u32, &Element)> {
        let cells =
            self.sheet.rows.get(&row).into_iter().flat_map(|row| row.cells.range(self.columns.clone()));
        cells.filter(|(_, cell)| self.book.constant(cell).is_some()).map(|(&column, cell)| (column, cell))
    }

    pub fn texts(&self, row: u32) -> impl Iterator<Item = String> {
        self.constants(row).filter_map(|(_, cell)| self.book.text(cell))
    }

    fn formulas(&self, row: u32) -> impl Iterator<Item = &Formula> {
        let from = &self.formulas[self.formulas.partition_point(|formula| formula.row < row)..];
        from.iter()
            .take_while(move |formula| formula.row == row)
            .filter(|formula| self.columns.contains(&formula.column))
    }

    fn own_areas(&self, formula: &Formula) -> impl Iterator<Item = Area> {
        tokens(&formula.text).into_iter().filter_map(|token| match token {
            Token::Area { sheet, area, .. }
                if sheet.as_ref().is_none_or(|name| same_name(name, &self.sheet.name)) =>
            {
                Some(area)
            }
            _ => None,
        })
    }

    /// Whether the row is labelled as a total, or sums a column above it as the row above does not.
    pub fn is_totals(&self, row: u32, first: u32) -> bool {
        let labelled = self.texts(row).next().is_some_and(|text| {
            let label = text
                .split(['(', '（', ':', '：'])
                .next()
                .unwrap_or("")
                .to_lowercase()
                .replace(|c: char| c.is_whitespace() || c == '-', "");
            ["total", "totals", "subtotal", "grandtotal"].contains(&&*label)
                || TOTALS_WORDS.iter().any(|word| label.ends_with(word))
        });
        let sums = |formula: &Formula| {
            let text = formula.text.to_ascii_uppercase();
            let above = |area: Area| {
                area.end.is_some()
                    && area.bottom() < row
                    && area.bottom() + 1 >= first
                    && area.columns().contains(&formula.column)
            };
            let continues = |other: &Formula| {
                copied(&other.text, (other.row, other.column), (row, formula.column)) == formula.text
                    && other.column == formula.column
            };
            ["SUM", "SUBTOTAL(", "AVERAGE"].iter().any(|name| text.contains(name))
                && self.own_areas(formula).any(above)
                && !self.formulas(row - 1).chain(self.formulas(row + 1)).any(continues)
        };
        labelled || self.formulas(row).any(sums)
    }

    /// Whether the row is a record, and not a running number or a note such as `制表人：张三`.
    pub fn is_data(&self, row: u32, first: u32) -> bool {
        let (cells, texts) = (self.constants(row).collect::<Vec<_>>(), self.texts(row).collect::<Vec<_>>());
        let width = self.columns.clone().count();
        if width == 1 || !self.sheet.tables.is_empty() || cells.is_empty() {
            return !cells.is_empty();
        }
        let small = |cell| {
            self.book
                .constant(cell)
                .and_then(|value| value.parse::<u32>().ok())
                .is_some_and(|number| number <= row)
        };
        let running_number = matches!(cells[..], [(column, cell)] if column == *self.columns.start() && texts.is_empty() && small(cell));
        let apart = row > first && self.rows(row - 1, row - 1).next().is_none();
        let remark = texts.len() == cells.len()
            && cells.len() < width
            && (texts.iter().all(|text| text.contains([':', '：'])) || (apart && cells.len() == 1));
        !running_number && !remark
    }

    /// Whether most of what is typed in `model` has a counterpart of the same kind in `row`.
    pub fn are_alike(&self, row: u32, model: u32) -> bool {
        let kinds = |row| {
            self.constants(row)
                .map(|(column, cell)| (column, self.book.text(cell).is_some()))
                .collect::<Vec<_>>()
        };
        let (kinds, wanted) = (kinds(row), kinds(model));
        let shared = wanted.iter().filter(|kind| kinds.contains(kind)).count();
        shared >= 2
            && shared * 3 >= wanted.len() * 2
            && !self.texts(row).next().is_some_and(|text| text.contains([':', '：']))
    }

    /// The last row that every formula in the totals row covers, if they can all take in more rows.
    pub fn covered(&self, totals: u32, layout: &Layout) -> Result<u32> {
        let refuse = |column| {
            unfit(format!(
                "The total in {} would not include new rows. {USE_CELLS}",
                self.sheet.place(totals, column)
            ))
        };
        let is_amount =
            |cell| self.book.text(cell).is_none_or(|text| matches!(Typed::of(&text), Typed::Number(..)));
        if let Some((column, _)) =
            self.constants(totals).find(|&(column, cell)| column > *self.columns.start() && is_amount(cell))
        {
            return refuse(column);
        }
        let mut bottoms = Vec::new();
        for formula in self.formulas(totals) {
            if tokens(&formula.text).iter().any(|token| matches!(token, Token::Function("INDIRECT"))) {
                return refuse(formula.column);
            }
            let in_data = |area: &Area| {
                area.meets_columns(&self.columns) && area.bottom() >= layout.first && area.top() < totals
            };
            for area in self.own_areas(formula).filter(in_data) {
                if area.end.is_none() || area.bottom() < layout.last {
                    return refuse(formula.column);
                }
                bottoms.push(area.bottom().min(totals - 1));
            }
        }
        Ok(bottoms.into_iter().min().unwrap_or(layout.last))
    }
}
