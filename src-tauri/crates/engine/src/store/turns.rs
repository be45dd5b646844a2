//! Turns. A chat has at most one running, whichever process runs it.

use deskhand_protocol::{Fault, Message, Role, Session, Turn};
use sqlx::sqlite::SqliteRow;
use sqlx::{QueryBuilder, Row, Sqlite, SqliteConnection, query, query_scalar};

use super::{Store, Stored, from_json, from_name, messages, sessions, to_json, to_name};
use crate::{Result, now};

const TURNS_LISTED: u32 = 100;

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
        let insert = query(
            "INSERT INTO turns (session_id, owner, status, started_at, is_rerun)
             SELECT id, ?, 'running', ?, rerun_of IS NOT NULL FROM sessions WHERE id = ? RETURNING *",
        );
        let insert = insert.bind(&self.presence.id).bind(now()).bind(session_id);
        let turn = insert.try_map(turn).fetch_one(&mut *database).await.stored()?;
        if let Some(first) = replaces {
            let supersede = query(
                "UPDATE turns SET replaced_by = ?3
                 WHERE session_id = ?1 AND id >= ?2 AND id < ?3 AND replaced_by IS NULL
                 AND EXISTS (SELECT 1 FROM turns WHERE session_id = ?1 AND id = ?2 AND replaced_by IS NULL)",
            );
            let supersede = supersede.bind(session_id).bind(first).bind(turn.id);
            if supersede.execute(&mut *database).await.stored()?.rows_affected() == 0 {
                return Err(Fault::not_found(first));
            }
        }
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
        query("UPDATE turns SET status = ?, error = ?, notices = ?, skill = ?, diagnosis = ?, sent = ?, finished_at = ? WHERE id = ?")
            .bind(to_name(turn.status))
            .bind(to_json(&turn.error))
            .bind(to_json(&turn.notices))
            .bind(to_json(&turn.skill))
            .bind(to_json(&turn.diagnosis)).bind(to_json(&turn.sent))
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

    /// Notes which tools a turn has, and whether they are another program's.
    pub async fn save_tools(&self, turn: &Turn, tools: &[&str], is_relayed: bool) -> Result<()> {
        let update = query("UPDATE turns SET tools = ?, is_relayed = ? WHERE id = ?");
        update
            .bind(to_json(&tools))
            .bind(is_relayed)
            .bind(turn.id)
            .execute(&self.pool)
            .await
            .stored()
            .map(drop)
    }

    pub async fn tools_of(&self, turn_id: i64) -> Result<(Vec<String>, bool)> {
        let select = query("SELECT tools, is_relayed FROM turns WHERE id = ?").bind(turn_id);
        let select =
            select.try_map(|row: SqliteRow| Ok((from_json(&row, "tools")?, row.try_get("is_relayed")?)));
        select.fetch_one(&self.pool).await.stored()
    }

    pub async fn turn(&self, id: i64) -> Result<Turn> {
        let select = query(
            "SELECT turns.* FROM turns JOIN sessions ON sessions.id = session_id
             WHERE turns.id = ? AND deleted_at IS NULL",
        );
        let found = select.bind(id).try_map(turn).fetch_optional(&self.pool).await.stored()?;
        found.ok_or_else(|| Fault::not_found(id))
    }

    /// Newest first, each with the start of its request.
    pub async fn list_turns(&self, only_failed: bool, before: Option<i64>) -> Result<Vec<(Turn, String)>> {
        let mut select = QueryBuilder::<Sqlite>::new(
            "SELECT *, (SELECT substr(content, 1, 300) FROM messages WHERE turn_id = turns.id ORDER BY id) AS request
             FROM turns WHERE NOT is_rerun
             AND NOT EXISTS (SELECT 1 FROM sessions WHERE id = session_id AND deleted_at IS NOT NULL)",
        );
        if only_failed {
            select.push(" AND (diagnosis IS NOT NULL OR status = 'interrupted')");
        }
        select.push(" AND id < ").push_bind(before.unwrap_or(i64::MAX));
        select.push(" ORDER BY id DESC LIMIT ").push(TURNS_LISTED);
        let listed = |row: SqliteRow| {
            let request = row.try_get("request")?;
            Ok((turn(row)?, request))
        };
        select.build().try_map(listed).fetch_all(&self.pool).await.stored()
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
            "SELECT * FROM (SELECT * FROM chat_turns WHERE chat = ? AND id < ?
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
        diagnosis: from_json(&row, "diagnosis")?,
        sent: from_json(&row, "sent")?,
        is_rerun: row.try_get("is_rerun")?,
        superseded: row.try_get::<Option<i64>, _>("replaced_by")?.is_some(),
        started_at: row.try_get("started_at")?,
        finished_at: row.try_get("finished_at")?,
    })
}
