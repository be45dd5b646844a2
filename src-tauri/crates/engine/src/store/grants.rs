//! Standing approvals. One holds only while the tool's fingerprint is the one that was approved.

use sqlx::{query, query_scalar};

use super::{Store, Stored};
use crate::Result;

impl Store {
    /// Approves a tool for one chat or, without one, for all.
    pub async fn grant(&self, tool: &str, fingerprint: &str, session_id: Option<&str>) -> Result<()> {
        let insert = query("INSERT INTO grants (tool, fingerprint, session_id) VALUES (?, ?, ?)");
        insert.bind(tool).bind(fingerprint).bind(session_id).execute(&self.pool).await.stored()?;
        Ok(())
    }

    pub async fn is_granted(&self, tool: &str, fingerprint: &str, session_id: Option<&str>) -> Result<bool> {
        let select = query_scalar(
            "SELECT EXISTS (SELECT 1 FROM grants
             WHERE tool = ? AND fingerprint = ? AND (session_id IS NULL OR session_id = ?))",
        );
        select.bind(tool).bind(fingerprint).bind(session_id).fetch_one(&self.pool).await.stored()
    }

    pub async fn revoke(&self, tool: &str) -> Result<()> {
        query("DELETE FROM grants WHERE tool = ?").bind(tool).execute(&self.pool).await.stored()?;
        Ok(())
    }
}
