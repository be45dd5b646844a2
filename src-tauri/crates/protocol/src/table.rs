//! The results of queries on tables.

use serde_json::Value;

use crate::Text;

wire! {
    pub struct Table {
        pub columns: Vec<String>,
        /// Each cell is null, a number or text.
        pub rows: Vec<Vec<Value>>,
        /// How many rows there are in all, of which `rows` may be only some.
        pub total: u64,
    }

    pub struct QueryResult {
        pub table: Table,
        /// Set when the first column holds labels and the others figures that read well as a chart.
        pub chart: Option<Chart>,
        /// What the figures are counted in, such as 万元.
        pub unit: Option<String>,
        /// What was computed, a line at a time: file, sheet, filter, rows used, rows left out and why.
        pub working: Vec<Text>,
        /// Not set for SQL, whose rows cannot be told.
        pub rows_used: Option<u64>,
        pub rows_left_out: u64,
    }

    #[derive(Copy, Eq)]
    pub enum Chart {
        Bar,
        Line,
        Pie,
    }

    /// The rows of a file behind a result. Each starts with its number in the sheet.
    #[derive(Copy, Eq)]
    pub enum RowSet {
        Used,
        /// The second column says why.
        LeftOut,
    }
}
