//! The tools that read and write files.

pub mod edit;
pub mod email;
pub mod list;
pub mod read;
pub mod save;
pub mod summarise;
pub mod template;
pub mod write;
