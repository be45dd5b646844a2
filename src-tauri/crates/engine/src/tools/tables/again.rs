//! Runs a call's query again, to show the rows behind it or to save all of its result. The files
//! must be as they were, or the rows would not be the ones that gave the figure.

use std::path::PathBuf;

use deskhand_documents::query::{Answer, Query, Show};
use deskhand_documents::{file_name, write};
use deskhand_protocol::{Fault, RowSet, Table, text};
use serde_json::{Value, json};

use crate::documents::{Reader, direct, wording, working};
use crate::engine::Core;
use crate::{Result, disk};

const ROWS_A_PAGE: u64 = 200;

pub async fn rows(core: &Core, call_id: i64, rows: RowSet, offset: u64) -> Result<Table> {
    let language = core.settings.language();
    let word = |text: deskhand_protocol::Text| text.get(language).to_owned();
    if rows == RowSet::Used {
        let mut answer = again(core, call_id, Show::RowsUsed, offset, ROWS_A_PAGE).await?;
        answer.columns[0] = word(text!("Row", "行号"));
        return Ok(Table { columns: answer.columns, rows: answer.rows, total: answer.total });
    }
    let answer = again(core, call_id, Show::RowsWithoutValue, 0, offset + ROWS_A_PAGE).await?;
    let by_layout = answer.tables.iter().flat_map(|used| &used.shape.left_out);
    let total = by_layout.clone().count() as u64 + answer.total;
    let by_layout = by_layout
        .map(|left| vec![json!(left.row), json!(word(working::reason(left.reason))), json!(left.text)]);
    let without_value = answer.rows.iter().map(|row| {
        let cells: Vec<String> = row[1..].iter().map(deskhand_documents::query::shown).collect();
        vec![row[0].clone(), json!(word(text!("no value", "没有数值"))), Value::from(cells.join(" | "))]
    });
    let columns = [text!("Row", "行号"), text!("Why", "原因"), text!("Content", "内容")].map(word).into();
    Ok(Table {
        columns,
        rows: by_layout.chain(without_value).skip(offset as usize).take(ROWS_A_PAGE as usize).collect(),
        total,
    })
}

pub async fn save(core: &Core, call_id: i64, path: PathBuf) -> Result<()> {
    let answer = again(core, call_id, Show::Result, 0, direct::MOST_ROWS).await?;
    disk::blocking(move || {
        let fault = |error| wording::fault(&file_name(&path), error);
        let bytes = match path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("csv")) {
            _ if answer.total > direct::MOST_ROWS => {
                return Err(fault(deskhand_documents::Error::TooManyCells));
            }
            true => direct::csv(&answer.columns, &answer.rows),
            false => write::xlsx_typed(&answer.columns, &answer.rows).map_err(fault)?,
        };
        disk::write(&path, &bytes, disk::Mode::Replace)
    })
    .await
}

/// Every row of the result.
pub async fn whole(core: &Core, call_id: i64) -> Result<Answer> {
    let answer = again(core, call_id, Show::Result, 0, direct::MOST_ROWS).await?;
    if answer.total > direct::MOST_ROWS {
        return Err(wording::fault("CSV", deskhand_documents::Error::TooManyCells));
    }
    Ok(answer)
}

pub async fn csv(core: &Core, call_id: i64) -> Result<String> {
    let answer = whole(core, call_id).await?;
    Ok(deskhand_documents::text::decode(&direct::csv(&answer.columns, &answer.rows)))
}

async fn again(core: &Core, call_id: i64, show: Show, offset: u64, limit: u64) -> Result<Answer> {
    let (query, version) = core.store.query(call_id).await?;
    let shown = query.files.iter().map(|file| file_name(file)).collect::<Vec<_>>().join(", ");
    let query = Query { show, offset, limit, cache: core.config.tables_folder(), ..query };
    let answer = Reader::new(&core.config).query(query, &shown).await?;
    if answer.version == version { Ok(answer) } else { Err(Fault::file_changed(shown)) }
}
