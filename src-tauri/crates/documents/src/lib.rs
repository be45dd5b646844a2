//! Reads and writes the files that offices keep. It knows nothing of models, chats or permissions.

pub mod csv;
pub mod text;
