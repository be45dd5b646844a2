//! Models, and the servers that run them: our own Ollama, someone else's, or an OpenAI-style one.

mod catalogue;
mod context_size;
mod http;
mod import;
mod library;
pub mod odds;
mod ollama;
mod openai;
mod own;
mod prompt;
pub mod residence;
mod roles;
mod schema;
mod server;
mod servers;
mod stream;
mod thinking;

pub use catalogue::{fits, memory_bytes, overview};
pub use http::normalise;
pub use import::import;
pub use library::{Progress, download};
pub use prompt::{Call, Entry, Prompt, ToolSpec, wire_id};
pub use server::{ChatModel, Server};
pub use servers::Servers;
pub use stream::{Piece, Reply};
