//! Reads and writes the files that offices keep. It knows nothing of models, chats or permissions.

pub mod csv;
mod error;
pub mod kind;
pub mod read;
pub mod text;

pub use error::{Error, Result, UNPACKED_BYTES};
