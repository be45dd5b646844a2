//! Between the `documents` crate and the user: running it where it can be stopped, and putting
//! what it finds into words.

pub mod direct;
mod reader;
pub mod wording;
pub mod working;

pub use reader::{Reader, Recent};
