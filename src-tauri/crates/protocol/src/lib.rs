//! Every request, event, record and fault that crosses from the engine to a front end.
//!
//! This crate performs no I/O. `ui/src/backend/protocol.ts` is generated from it, and a test fails
//! when the two differ. Times are milliseconds since 1970, in UTC.

/// Declares types that travel as JSON and appear in the TypeScript.
macro_rules! wire {
    ($($item:item)*) => {
        $(
            #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
            #[serde(rename_all = "snake_case")]
            $item
        )*
    };
}

mod call;
mod chat;
mod checkup;
mod event;
mod fault;
mod inspect;
mod mcp;
mod overview;
mod request;
mod skill;
mod status;
mod table;
mod text;
mod tier;

pub use call::*;
pub use chat::*;
pub use checkup::*;
pub use event::*;
pub use fault::*;
pub use inspect::*;
pub use mcp::*;
pub use overview::*;
pub use request::*;
pub use skill::*;
pub use status::*;
pub use table::*;
pub use text::*;
pub use tier::*;
