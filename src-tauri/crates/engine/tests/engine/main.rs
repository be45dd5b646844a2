//! The engine through its public API, against a scripted model server, real children and real SQLite.

mod approvals;
mod attachments;
mod calls;
mod changes;
mod context;
mod desk;
mod documents;
mod files;
mod gateway;
mod guided;
mod guided_tables;
mod honesty;
mod mcp;
mod models;
mod notes;
mod ollama;
mod search;
mod sessions;
mod settings;
mod skills;
mod storage;
mod streams;
mod tables;
mod turns;
