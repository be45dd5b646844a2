//! Which table of a file a plan is about. Sheets with the same columns can be taken as one.

use super::database::{Database, Stored};
use super::literal;
use super::view::bare;
use crate::table::{Column, Shape};
use crate::{Error, Result};

/// `written` is a sheet's name, several parted by commas, or `all` for those like the first.
pub fn table(database: &Database, file: usize, written: Option<&str>) -> Result<Stored> {
    let tables: Vec<&Stored> = database.tables.iter().filter(|table| table.file == file).collect();
    // A file with one table has nothing else that could be meant.
    let Some(written) = written.filter(|_| tables.len() > 1) else { return Ok(tables[0].clone()) };
    let named = |name: &str| tables.iter().copied().find(|table| bare(&table.shape.name) == bare(name));
    let chosen = match named(written) {
        Some(table) => Some(vec![table]),
        None if ["all", "", "全部", "所有"].contains(&&*bare(written)) => Some(
            tables
                .iter()
                .copied()
                .filter(|table| !table.shape.is_hidden && table.shape.is_like(&tables[0].shape))
                .collect(),
        ),
        None => written.split([',', '，', '、']).map(named).collect(),
    };
    match chosen.as_deref() {
        Some([only]) => Ok((*only).clone()),
        Some(several @ [first, ..])
            if several.iter().all(|table| table.is_copy && table.shape.is_like(&first.shape)) =>
        {
            Ok(together(several))
        }
        Some([_, ..]) => {
            Err(Error::Unfit("Those sheets do not have the same columns. Take one at a time.".into()))
        }
        _ => {
            let names: Vec<&str> = tables.iter().map(|table| table.shape.name.as_str()).collect();
            Err(Error::Unfit(format!("There is no sheet “{written}”. The sheets are: {}.", names.join(", "))))
        }
    }
}

/// Their rows one after another, with a last column that names the sheet.
fn together(tables: &[&Stored]) -> Stored {
    let mut shape = tables[0].shape.clone();
    for Shape { name, columns, rows, left_out, hidden_rows, .. } in
        tables[1..].iter().map(|table| &table.shape)
    {
        (shape.name, shape.rows) = (format!("{} + {name}", shape.name), shape.rows + rows);
        shape.left_out.extend(left_out.iter().cloned());
        shape.hidden_rows.extend(hidden_rows);
        for (all, one) in shape.columns.iter_mut().zip(columns) {
            (all.misfits, all.uncalculated) =
                (all.misfits + one.misfits, all.uncalculated + one.uncalculated);
            all.first_misfit = all.first_misfit.take().or_else(|| one.first_misfit.clone());
        }
    }
    let last = shape.columns.len();
    shape.columns.push(Column { name: "sheet".into(), ..Column::default() });
    let each = tables
        .iter()
        .map(|table| format!("SELECT *, {} AS c{last} FROM {}", literal(&table.shape.name), table.source));
    Stored { source: format!("({})", each.collect::<Vec<_>>().join(" UNION ALL ")), shape, ..*tables[0] }
}
