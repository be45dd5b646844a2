//! Everything Deskhand does, without a window: requests go into an [`Engine`], events come out.

mod agent;
mod archive;
mod calls;
mod checkup;
mod config;
mod disk;
mod documents;
mod engine;
mod events;
mod export;
mod files;
mod gateway;
pub mod logs;
mod mcp;
mod mentions;
mod model;
mod monitor;
mod net;
mod notes;
mod presence;
mod process;
mod reach;
mod requests;
mod search;
mod secrets;
mod settings;
mod skills;
mod store;
mod tokens;
mod tools;
mod watch;
mod workers;

pub use config::{Approver, Config, Launcher, Limits};
pub use deskhand_documents::job::serve_if_asked;
pub use documents::direct;
pub use engine::Engine;
pub use settings::language_for;

type Result<T> = std::result::Result<T, deskhand_protocol::Fault>;

/// Milliseconds since 1970, in UTC.
fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// Makes a property test try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
