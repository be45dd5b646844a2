//! Turns. A chat has at most one running, whichever process runs it.

use deskhand_protocol::{Fault, Message, Role, Session, Turn};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, SqliteConnection, query, query_scalar};

use super::{Store, Stored, from_json, from_name, messages, sessions, to_json, to_name};
use crate::{Result, now};

impl Store {
    /// Stores the user's message with its turn, and the chat too when `is_new`. The caller has made
    /// sure that this process runs no other turn in the chat.
    pub async fn start_turn(
        &self,
        session_id: &str,
        is_new: bool,
        text: &str,
        attachments: &[String],
        replaces: Option<i64>,
    ) -> Result<(Session, Turn, Message)> {
        let mut database = self.begin().await.stored()?;
        let session = match is_new {
            true => sessions::create(&mut database, session_id, text).await?,
            false => sessions::touch(&mut database, session_id).await?,
        };
        let running = query_scalar("SELECT owner FROM turns WHERE session_id = ? AND finished_at IS NULL");
        if let Some::<String>(owner) =
            running.bind(session_id).fetch_optional(&mut *database).await.stored()?
        {
            if owner != self.presence.id && self.presence.is_alive(&owner) {
                return Err(Fault::chat_busy());
            }
            interrupt(&mut database, &owner, Some(session_id)).await.stored()?;
        }
        if let Some(first) = replaces {
            let supersede = query(
                "UPDATE turns SET superseded = 1 WHERE session_id = ?1 AND id >= ?2
                 AND EXISTS (SELECT 1 FROM turns WHERE session_id = ?1 AND id = ?2 AND NOT superseded)",
            );
            if supersede.bind(session_id).bind(first).execute(&mut *database).await.stored()?.rows_affected()
                == 0
            {
                return Err(Fault::not_found(first));
            }
        }
        let insert = query(
            "INSERT INTO turns (session_id, owner, status, started_at) VALUES (?, ?, 'running', ?) RETURNING *",
        );
        let insert = insert.bind(session_id).bind(&self.presence.id).bind(now());
        let turn = insert.try_map(turn).fetch_one(&mut *database).await.stored()?;
        let message =
            messages::insert(&mut database, &turn, Role::User, text, "", attachments).await.stored()?;
        database.commit().await.stored()?;
        Ok((session, turn, message))
    }

    /// A request that a stopped tool had made ends with the turn.
    pub async fn save_turn(&self, turn: &Turn) -> Result<()> {
        let end = query(
            "UPDATE model_requests SET status = 'cancelled', finished_at = ? WHERE turn_id = ? AND finished_at IS NULL",
        );
        end.bind(turn.finished_at).bind(turn.id).execute(&self.pool).await.stored()?;
        query("UPDATE turns SET status = ?, error = ?, notices = ?, skill = ?, finished_at = ? WHERE id = ?")
            .bind(to_name(turn.status))
            .bind(to_json(&turn.error))
            .bind(to_json(&turn.notices))
            .bind(to_json(&turn.skill))
            .bind(turn.finished_at)
            .bind(turn.id)
            .execute(&self.pool)
            .await
            .stored()?;
        Ok(())
    }

    pub async fn save_skill_use(&self, turn: &Turn) -> Result<()> {
        let update =
            query("UPDATE turns SET skill = ? WHERE id = ?").bind(to_json(&turn.skill)).bind(turn.id);
        update.execute(&self.pool).await.stored().map(drop)
    }

    /// The turn of the chat that came just before this one.
    pub async fn turn_before(&self, turn: &Turn) -> Result<Option<Turn>> {
        Ok(self.latest_turns(&turn.session_id, Some(turn.id), 1).await?.pop())
    }

    pub(super) async fn latest_turns(
        &self,
        session_id: &str,
        before: Option<i64>,
        count: usize,
    ) -> Result<Vec<Turn>> {
        query(
            "SELECT * FROM (SELECT * FROM turns WHERE session_id = ? AND id < ? AND NOT superseded
             ORDER BY id DESC LIMIT ?) ORDER BY id",
        )
        .bind(session_id)
        .bind(before.unwrap_or(i64::MAX))
        .bind(i64::try_from(count).unwrap_or(i64::MAX))
        .try_map(turn)
        .fetch_all(&self.pool)
        .await
        .stored()
    }

    pub(super) async fn all_turns(&self, session_id: &str) -> Result<Vec<Turn>> {
        let select = query("SELECT * FROM turns WHERE session_id = ? ORDER BY id").bind(session_id);
        select.try_map(turn).fetch_all(&self.pool).await.stored()
    }

    /// Marks what ended processes left unfinished. The work of living ones is left alone.
    pub(super) async fn interrupt_abandoned(&self) -> Result<()> {
        let owners = query_scalar(
            "SELECT owner FROM turns WHERE finished_at IS NULL
             UNION SELECT owner FROM tool_calls WHERE finished_at IS NULL",
        );
        let owners: Vec<String> = owners.fetch_all(&self.pool).await.stored()?;
        for owner in owners.iter().filter(|owner| !self.presence.is_alive(owner)) {
            let mut database = self.begin().await.stored()?;
            interrupt(&mut database, owner, None).await.stored()?;
            database.commit().await.stored()?;
        }
        Ok(())
    }
}

async fn interrupt(
    database: &mut SqliteConnection,
    owner: &str,
    session_id: Option<&str>,
) -> sqlx::Result<()> {
    for statement in [
        "UPDATE model_requests SET status = 'interrupted', error = ?1, finished_at = ?2
         WHERE finished_at IS NULL AND turn_id IN
         (SELECT id FROM turns WHERE finished_at IS NULL AND owner = ?3 AND (?4 IS NULL OR session_id = ?4))",
        "UPDATE tool_calls SET status = 'interrupted', error = ?1, finished_at = ?2
         WHERE finished_at IS NULL AND owner = ?3 AND (?4 IS NULL OR session_id = ?4)",
        "UPDATE turns SET status = 'interrupted', error = ?1, finished_at = ?2
         WHERE finished_at IS NULL AND owner = ?3 AND (?4 IS NULL OR session_id = ?4)",
    ] {
        let update =
            query(statement).bind(to_json(&Fault::interrupted())).bind(now()).bind(owner).bind(session_id);
        update.execute(&mut *database).await?;
    }
    Ok(())
}

pub(super) fn turn(row: SqliteRow) -> sqlx::Result<Turn> {
    Ok(Turn {
        id: row.try_get("id")?,
        session_id: row.try_get("session_id")?,
        status: from_name(&row, "status")?,
        error: from_json(&row, "error")?,
        notices: from_json(&row, "notices")?,
        skill: from_json(&row, "skill")?,
        superseded: row.try_get("superseded")?,
        started_at: row.try_get("started_at")?,
        finished_at: row.try_get("finished_at")?,
    })
}
