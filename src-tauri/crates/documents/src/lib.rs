//! Reads, queries and writes the files that offices keep. It knows nothing of models, chats or
//! permissions.

pub mod csv;
pub mod edit;
mod error;
mod file;
pub mod job;
pub mod kind;
pub mod passage;
pub mod picture;
pub mod query;
pub mod read;
pub mod sentences;
mod sheet;
pub mod table;
pub mod text;
pub mod write;

pub use error::{Error, FILE_BYTES, Result, UNPACKED_BYTES};
pub use file::{Opened, bytes_of, file_name, open, version};
pub use sheet::MOST_CELLS;

/// Compiles a pattern that is written in this crate, ignoring case.
fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(&format!("(?i){source}")).expect("the crate's own patterns are valid")
}

/// Makes a property test try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
