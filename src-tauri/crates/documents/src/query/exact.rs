//! Replaces SQLite's `sum`, `total`, `avg` and `round` with ones that work in decimals, so that
//! money adds up to the cent and 2.675 rounds as it does on paper. Adds `local_time`.

use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result};
use rust_decimal::{Decimal, RoundingStrategy};

use crate::sheet::tidy;
use crate::table::{moment, number};

pub fn install(connection: &Connection) -> Result<()> {
    let flags =
        FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    for (name, function) in [("sum", Function::Sum), ("total", Function::Total), ("avg", Function::Average)] {
        connection.create_window_function(name, 1, flags, function)?;
    }
    for arguments in [1, 2] {
        connection.create_scalar_function("round", arguments, flags, |context| {
            let places = if context.len() == 2 { context.get::<f64>(1)?.clamp(0.0, 28.0) as u32 } else { 0 };
            let rounded =
                |value: Decimal| value.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero);
            Ok(decimal(context.get_raw(0))?.map(rounded).map(float))
        })?;
    }
    connection.create_scalar_function("local_time", 1, flags, |context| match context.get_raw(0) {
        ValueRef::Null => Ok(None),
        ValueRef::Integer(number) => moment(&number.to_string()).map_err(refusal),
        ValueRef::Real(number) => moment(&number.to_string()).map_err(refusal),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            moment(&String::from_utf8_lossy(bytes)).map_err(refusal)
        }
    })?;
    // Not deterministic, so that it is not run ahead of the condition around it.
    connection.create_scalar_function("refuse", 1, FunctionFlags::SQLITE_UTF8, |context| {
        Err::<Value, _>(refusal(context.get(0)?))
    })
}

#[derive(Clone, Copy)]
enum Function {
    Sum,
    Total,
    Average,
}

#[derive(Default)]
struct Tally {
    sum: Decimal,
    count: i64,
}

impl Tally {
    fn add(&mut self, context: &Context, sign: i64) -> Result<()> {
        if let Some(value) = decimal(context.get_raw(0))? {
            let sum = self.sum.checked_add(if sign < 0 { -value } else { value });
            (self.sum, self.count) =
                (sum.ok_or_else(|| refusal("The sum is too large.".into()))?, self.count + sign);
        }
        Ok(())
    }
}

impl Aggregate<Tally, Option<f64>> for Function {
    fn init(&self, _: &mut Context) -> Result<Tally> {
        Ok(Tally::default())
    }

    fn step(&self, context: &mut Context, tally: &mut Tally) -> Result<()> {
        tally.add(context, 1)
    }

    fn finalize(&self, _: &mut Context, mut tally: Option<Tally>) -> Result<Option<f64>> {
        self.value(tally.as_mut())
    }
}

impl WindowAggregate<Tally, Option<f64>> for Function {
    fn value(&self, tally: Option<&mut Tally>) -> Result<Option<f64>> {
        Ok(match (self, tally.filter(|tally| tally.count > 0)) {
            (Self::Total, None) => Some(0.0),
            (Self::Sum | Self::Average, None) => None,
            (Self::Sum | Self::Total, Some(tally)) => Some(float(tally.sum)),
            (Self::Average, Some(tally)) => Some(float(tally.sum / Decimal::from(tally.count))),
        })
    }

    fn inverse(&self, context: &mut Context, tally: &mut Tally) -> Result<()> {
        tally.add(context, -1)
    }
}

/// SQLite would count text as zero.
fn decimal(value: ValueRef) -> Result<Option<Decimal>> {
    let number = match value {
        ValueRef::Null | ValueRef::Text([]) => return Ok(None),
        ValueRef::Integer(number) => return Ok(Some(number.into())),
        ValueRef::Real(number) => number,
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            let text = String::from_utf8_lossy(bytes);
            number::parse(&text, number::Decimal::Point)
                .ok_or_else(|| refusal(format!("“{text:.40}” is not a figure.")))?
                .value
        }
    };
    let cents = (number * 100.0).round();
    if cents / 100.0 == number && cents.abs() < 9e15 {
        return Ok(Some(Decimal::new(cents as i64, 2)));
    }
    tidy(number).to_string().parse().map(Some).map_err(|_| refusal(format!("{number:e} is too large.")))
}

/// Through text, which gives the nearest float.
fn float(value: Decimal) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

fn refusal(cause: String) -> Error {
    Error::UserFunctionError(cause.into())
}
