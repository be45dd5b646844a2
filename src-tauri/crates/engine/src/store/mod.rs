//! The database. Only this module holds SQL, with one file for each kind of record.
//!
//! The window and the command line may have it open at once. A database from a newer version is
//! refused before anything is written to it.

mod calls;
mod changes;
mod checks;
mod figures;
mod grants;
mod index;
mod messages;
mod notes;
mod requests;
mod reruns;
mod search;
mod sessions;
mod turns;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use calls::{Detail, abridge};
pub use changes::FileChange;
use deskhand_protocol::{Chat, Fault, Message, ModelRequest, Role, ToolCall, Trace, Turn};
pub use figures::Sample;
pub use index::{Hit, IndexStore, IndexedFile, NewPassage};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteRow};
use sqlx::{Row, Sqlite, SqlitePool, Transaction};

use crate::Result;
use crate::presence::Presence;

const TURNS_A_PAGE: usize = 50;

#[derive(Clone)]
pub struct Store {
    pool: SqlitePool,
    presence: Arc<Presence>,
}

/// Everything recorded for one turn.
#[derive(Serialize)]
pub struct Records {
    pub turn: Turn,
    pub messages: Vec<Message>,
    pub model_requests: Vec<ModelRequest>,
    pub tool_calls: Vec<ToolCall>,
}

impl Records {
    pub fn request(&self) -> &str {
        self.messages.first().map_or("", |message| &message.content)
    }

    pub fn answer(&self) -> &str {
        let last = self.messages.last().filter(|message| message.role == Role::Assistant);
        last.map_or("", |message| &message.content)
    }
}

impl Store {
    pub async fn open(path: &Path, presence: Arc<Presence>) -> Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .busy_timeout(Duration::from_secs(15))
            .pragma("secure_delete", "on");
        let pool = SqlitePoolOptions::new().max_connections(4).test_before_acquire(false);
        let store = Self { pool: pool.connect_with(options).await.stored()?, presence };
        if let Err(error) = sqlx::migrate!("../../../migrations").run(&store.pool).await {
            store.close().await;
            return Err(match error {
                MigrateError::VersionMissing(_) => Fault::newer_database(path.display()),
                MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => fault(error),
                other => Fault::database_unusable().because(other),
            });
        }
        // Old chats must stay readable on a full disk, so tidying may fail.
        if let Err(fault) = store.interrupt_abandoned().await.and(store.purge_deleted().await) {
            tracing::warn!(code = ?fault.code, "could not tidy the database");
        }
        Ok(store)
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    /// The latest page of a chat, or the page before the turn `before`.
    pub async fn chat(&self, session_id: &str, before: Option<i64>) -> Result<Chat> {
        let session = self.session(session_id).await?;
        let mut turns = self.latest_turns(session_id, before, TURNS_A_PAGE + 1).await?;
        let has_earlier = turns.len() > TURNS_A_PAGE;
        turns.drain(..usize::from(has_earlier));
        let (messages, calls) = (self.messages(&turns).await?, self.calls(&turns, Detail::Abridged).await?);
        Ok(Chat { session, turns, messages, calls, has_earlier })
    }

    /// A whole chat, as the model was told it.
    pub async fn history(&self, session_id: &str) -> Result<Chat> {
        let session = self.session(session_id).await?;
        let turns = self.latest_turns(session_id, None, usize::MAX).await?;
        let (messages, calls) = (self.messages(&turns).await?, self.calls(&turns, Detail::ForModel).await?);
        Ok(Chat { session, turns, messages, calls, has_earlier: false })
    }

    pub async fn trace(&self, session_id: &str) -> Result<Trace> {
        let session = self.session(session_id).await?;
        let turns = self.all_turns(session_id).await?;
        Ok(Trace {
            session,
            messages: self.messages(&turns).await?,
            model_requests: self.requests(&turns).await?,
            tool_calls: self.calls(&turns, Detail::Whole).await?,
            turns,
        })
    }

    pub async fn records(&self, turn: Turn, detail: Detail) -> Result<Records> {
        let turns = std::slice::from_ref(&turn);
        Ok(Records {
            messages: self.messages(turns).await?,
            model_requests: self.requests(turns).await?,
            tool_calls: self.calls(turns, detail).await?,
            turn,
        })
    }

    /// Takes the write lock at once: a transaction that upgrades to it later fails without waiting.
    async fn begin(&self) -> sqlx::Result<Transaction<'static, Sqlite>> {
        self.pool.begin_with("BEGIN IMMEDIATE").await
    }
}

trait Stored<T> {
    fn stored(self) -> Result<T>;
}

impl<T> Stored<T> for sqlx::Result<T> {
    fn stored(self) -> Result<T> {
        self.map_err(fault)
    }
}

fn fault(error: sqlx::Error) -> Fault {
    // SQLITE_FULL, and SQLITE_IOERR_SHMSIZE, which is how a full disk shows when the file is opened.
    match error.as_database_error().and_then(|error| error.code()).as_deref() {
        Some("13" | "4874") => Fault::disk_full(),
        _ => Fault::database_unusable().because(error),
    }
}

/// The text of a JSON column, where JSON's null is SQL's.
fn to_json(value: &impl Serialize) -> Option<String> {
    serde_json::to_string(value).ok().filter(|json| json != "null")
}

fn from_json<T: DeserializeOwned>(row: &SqliteRow, column: &str) -> sqlx::Result<T> {
    let json: Option<&str> = row.try_get(column)?;
    serde_json::from_str(json.unwrap_or("null")).map_err(|error| sqlx::Error::Decode(error.into()))
}

/// The name that an enum's variant has in the protocol.
fn to_name(value: impl Serialize) -> Option<String> {
    to_json(&value).map(|json| json.trim_matches('"').to_owned())
}

fn from_name<T: DeserializeOwned>(row: &SqliteRow, column: &str) -> sqlx::Result<T> {
    let name: String = row.try_get(column)?;
    serde_json::from_value(name.into()).map_err(|error| sqlx::Error::Decode(error.into()))
}

/// The ids of some turns, for `json_each`.
fn ids(turns: &[Turn]) -> Option<String> {
    to_json(&turns.iter().map(|turn| turn.id).collect::<Vec<_>>())
}
