//! Looks each row of one table up in another. No row is ever lost or counted twice by it.

use super::Joined;
use super::database::{Database, Stored};
use super::view::{self, Field, bare};
use crate::table::Holds;
use crate::{Error, Result};

/// The clause that joins `other`, as `b`, to `main`, which is `a`.
pub fn join(
    database: &Database,
    main: &Stored,
    other: &Stored,
    on: Option<&str>,
) -> Result<(String, Joined)> {
    let (ours, theirs) = (main.fields("a"), other.fields("b"));
    let (left, right) = match on.map(|on| on.split_once('=').unwrap_or((on, on))) {
        Some((one, two)) => {
            let pair = |left, right| Ok((view::find(&ours, left)?, view::find(&theirs, right)?));
            pair(one, two).or_else(|error: Error| pair(two, one).map_err(|_| error))?
        }
        None => find_key(database, &ours, &theirs)?,
    };
    if !is_unique(database, &right)? {
        let name = &right.column.name;
        return Err(Error::Unfit(format!(
            "“{name}” repeats in the joined table, so rows would count twice. Swap the two tables, or give another column in “on”."
        )));
    }
    let clause =
        format!(" LEFT JOIN {} AS b ON {} = {} COLLATE NOCASE", other.source, right.value()?, left.value()?);
    let unmatched = database
        .count(&format!("count(*) FROM {} AS a{clause} WHERE {} IS NULL", main.source, right.stored))?;
    Ok((clause, Joined { on: format!("{} = {}", left.column.name, right.column.name), unmatched }))
}

/// The pair of columns in which most values find their counterpart, those of one name first.
fn find_key<'a>(
    database: &Database,
    ours: &[Field<'a>],
    theirs: &[Field<'a>],
) -> Result<(Field<'a>, Field<'a>)> {
    let mut best = None;
    for right in theirs {
        let may_be_key = |field: &Field| matches!(field.column.holds, Holds::Text | Holds::Serials);
        let is_namesake = |left: &Field| bare(&left.column.name) == bare(&right.column.name);
        if !is_unique(database, right)? {
            continue;
        }
        for left in ours.iter().filter(|left| is_namesake(left) || (may_be_key(left) && may_be_key(right))) {
            let sample = format!("SELECT {} AS key FROM {} AS a LIMIT 200", left.stored, left.table.source);
            let keys = format!("SELECT {} FROM {} AS b", right.stored, right.table.source);
            let found =
                database.count(&format!("count(*) FROM ({sample}) WHERE key COLLATE NOCASE IN ({keys})"))?;
            let rank = (is_namesake(left), found);
            if found * 2 > left.table.shape.rows.min(200) && best.as_ref().is_none_or(|(old, _)| rank > *old)
            {
                best = Some((rank, (left.clone(), right.clone())));
            }
        }
    }
    best.map(|(_, pair)| pair).ok_or_else(|| {
        let (ours, theirs) = (view::names(ours), view::names(theirs));
        Error::Unfit(format!("No column links the tables. The joined one must have each key once. Give “on” as one of ({ours}) = one of ({theirs})."))
    })
}

fn is_unique(database: &Database, field: &Field) -> Result<bool> {
    let repeats = format!(
        "count({0}) - count(DISTINCT {0} COLLATE NOCASE) FROM {1} AS b",
        field.stored, field.table.source
    );
    Ok(database.count(&repeats)? == 0)
}
