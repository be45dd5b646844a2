use std::fs;

use deskhand_engine::Engine;
use deskhand_protocol::{Code, TurnStatus};
use deskhand_testkit::{Step, say};
use serde_json::json;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Connection, SqliteConnection};

use crate::desk::{Desk, put, rpc};

async fn database(desk: &Desk) -> SqliteConnection {
    SqliteConnection::connect_with(&SqliteConnectOptions::new().filename(desk.data("deskhand.db")))
        .await
        .unwrap()
}

#[tokio::test]
async fn a_newer_or_damaged_database_is_refused_untouched() {
    let mut desk = Desk::new().await;
    desk.ask("Hello").await;
    desk.engine.close().await;
    let mut newer = database(&desk).await;
    let migration = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) VALUES (9999, '', 1, x'00', 0)";
    sqlx::query(migration).execute(&mut newer).await.unwrap();
    newer.close().await.unwrap();

    let file = desk.data("deskhand.db");
    for (content, wanted) in
        [(fs::read(&file).unwrap(), Code::NewerDatabase), (vec![7; 9000], Code::DatabaseUnusable)]
    {
        put(&file, &content);
        assert_eq!(Engine::open(desk.config.clone()).await.err().unwrap().code, wanted);
        assert!(fs::read(&file).unwrap() == content);
    }
}

#[tokio::test]
async fn a_second_copy_leaves_the_first_ones_running_turn_alone() {
    let mut desk = Desk::new().await;
    desk.model.reply([say("Half"), Step::Gate]);
    let turn = desk.send(None, "Hello").await;
    desk.wait_for("delta |Half").await;

    let second = Engine::open(desk.config.clone()).await.unwrap();
    assert_eq!(second.trace(&turn.session_id).await.unwrap().turns[0].status, TurnStatus::Running);
    let send = rpc(&second, "send", json!({"session_id": turn.session_id, "text": "Me too"})).await;
    assert_eq!(send.unwrap_err().code, Code::ChatBusy);

    desk.reopen().await;
    assert_eq!(
        (desk.trace(&turn).await.turns[0].status, desk.answer(&turn).await),
        (TurnStatus::Interrupted, "Half".into())
    );
}

#[tokio::test]
async fn a_deleted_chat_is_gone_for_good_once_undo_has_lapsed() {
    let mut desk = Desk::new().await;
    let (gone, kept) = (desk.ask("A private matter").await, desk.ask("Keep").await);
    desk.rpc("delete_session", json!({"session_id": gone.session_id})).await;
    let mut direct = database(&desk).await;
    sqlx::query("UPDATE sessions SET deleted_at = deleted_at - 601000").execute(&mut direct).await.unwrap();
    assert_eq!(
        sqlx::query_scalar::<_, String>("PRAGMA journal_mode").fetch_one(&mut direct).await.unwrap(),
        "wal"
    );
    direct.close().await.unwrap();
    desk.reopen().await;

    assert_eq!(
        desk.try_rpc("restore_session", json!({"session_id": gone.session_id})).await.unwrap_err().code,
        Code::NotFound
    );
    assert_eq!(desk.answer(&kept).await, "Unscripted.");
    desk.engine.close().await;
    assert!(
        !String::from_utf8_lossy(&fs::read(desk.data("deskhand.db")).unwrap()).contains("A private matter")
    );
}
