//! Stand-ins for tests: a model server that follows a script, and child processes that misbehave.
//!
//! They make faults quick to provoke. They never show that a feature works on a real model.

mod gguf;
pub mod mcp;
mod model;
mod pdf;
mod puppet;
mod script;

pub use gguf::gguf;
pub use model::{ScriptedModel, Setup};
pub use pdf::pdf;
pub use puppet::{living, puppet, show_life, start_grandchild, until};
pub use script::{Step, call, say};
