//! The tools for text files, which reach the work folder and nothing else.

pub mod list;
pub mod read;
pub mod search;
mod workspace;
pub mod write;

pub use workspace::Workspace;
