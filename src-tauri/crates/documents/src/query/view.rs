//! A stored table's columns as a query sees them, and finding one from the name that was written.

use super::database::Stored;
use super::{literal, quoted};
use crate::table::{Column, Holds};
use crate::{Error, Result};

#[derive(Clone)]
pub struct Field<'a> {
    pub table: &'a Stored,
    pub column: &'a Column,
    /// The cell as it is stored.
    pub stored: String,
}

impl Stored {
    /// `alias` is what the statement calls this table.
    pub fn fields(&self, alias: &str) -> Vec<Field<'_>> {
        let name = |place: usize, column: &Column| {
            if self.is_copy { format!("c{place}") } else { quoted(&column.name) }
        };
        let columns = self.shape.columns.iter().enumerate();
        columns
            .map(|(place, column)| Field {
                table: self,
                column,
                stored: format!("{alias}.{}", name(place, column)),
            })
            .collect()
    }
}

impl Field<'_> {
    /// The cell to compute with. One that is not of the column's kind is null, and a formula with
    /// no stored value stops the query, since leaving it out would be taking it for zero.
    pub fn value(&self) -> Result<String> {
        let Column { name, holds, first_misfit, uncalculated, .. } = self.column;
        if let (Holds::UnclearDates, Some((row, text))) = (holds, first_misfit) {
            return Err(Error::Unfit(format!(
                "The dates in “{name}” could be day/month or month/day, such as {text} in row {row}. Save them as YYYY-MM-DD."
            )));
        }
        if *uncalculated == 0 {
            return Ok(self.lenient_value());
        }
        let cause = format!(
            "“{name}” has {uncalculated} formula(s) with no stored value. Open the file in Excel or WPS, save it, and ask again."
        );
        Ok(format!("iif({} = x'', refuse({}), {})", self.stored, literal(&cause), self.lenient_value()))
    }

    /// For a column that is only shown.
    pub fn lenient_value(&self) -> String {
        let is_clean = self.column.misfits == 0 && self.column.uncalculated == 0;
        if is_clean {
            self.stored.clone()
        } else {
            format!("iif(typeof({0}) = 'blob', NULL, {0})", self.stored)
        }
    }
}

/// The field that has this name, apart from case, spacing and a unit in brackets.
pub fn named<'a>(fields: &[Field<'a>], written: &str) -> Option<Field<'a>> {
    let without_unit = |name: &str| bare(name.split(['(', '（']).next().unwrap_or(name));
    let exactly = |wanted: &str| {
        let same = fields.iter().find(|field| field.column.name == wanted.trim());
        let wanted = Some(bare(wanted)).filter(|wanted| !wanted.is_empty())?;
        let mut alike = fields.iter().filter(|field| without_unit(&field.column.name) == wanted);
        same.or(fields.iter().find(|field| bare(&field.column.name) == wanted))
            .or(alike.next().filter(|_| alike.next().is_none()))
    };
    // `orders.amount` names the table too.
    exactly(written).or_else(|| exactly(written.rsplit_once('.')?.1)).cloned()
}

/// Like [`named`], or else the only field whose name holds what was written.
pub fn find<'a>(fields: &[Field<'a>], written: &str) -> Result<Field<'a>> {
    let wanted = bare(written);
    let mut holding =
        fields.iter().filter(|field| wanted.len() >= 3 && bare(&field.column.name).contains(&wanted));
    let only = holding.next().filter(|_| holding.next().is_none()).cloned();
    named(fields, written).or(only).ok_or_else(|| {
        Error::Unfit(format!("There is no column “{written}”. The columns are: {}.", names(fields)))
    })
}

pub fn names(fields: &[Field]) -> String {
    fields.iter().map(|field| field.column.name.as_str()).collect::<Vec<_>>().join(", ")
}

pub fn bare(name: &str) -> String {
    name.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
