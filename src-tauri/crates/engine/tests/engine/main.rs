//! The engine through its public API, against a scripted model server, real children and real SQLite.

mod approvals;
mod context;
mod desk;
mod files;
mod mcp;
mod models;
mod ollama;
mod sessions;
mod settings;
mod skills;
mod storage;
mod streams;
mod turns;
