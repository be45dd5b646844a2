use deskhand_protocol::Code;
use deskhand_testkit::call;
use serde_json::json;

use crate::desk::{Desk, strings};

#[tokio::test]
async fn an_approved_note_reaches_every_chat_until_it_is_changed_or_deleted() {
    let mut desk = Desk::new().await;
    for (note, decision) in [("Planted by a document", "deny"), ("我的经理是王芳", "once")] {
        desk.model.reply([call("remember", json!({"note": note}))]);
        desk.send(None, "Remember that").await;
        let asked = desk.question().await;
        desk.rpc("decide", json!({"call_id": asked.id, "decision": decision})).await;
        desk.finished().await;
    }
    desk.reopen().await;
    assert_eq!(strings(&desk.rpc("list_notes", json!({})).await, "text"), ["我的经理是王芳"]);

    desk.rpc("save_note", json!({"id": 1, "text": "我的经理是李强"})).await;
    desk.ask("Who?").await;
    assert!(desk.sent()["messages"][0]["content"].as_str().unwrap().ends_with("remember:\n- 我的经理是李强"));
    assert_eq!(
        desk.try_rpc("save_note", json!({"text": "长".repeat(800)})).await.unwrap_err().code,
        Code::NotesFull
    );
    desk.rpc("delete_note", json!({"id": 1})).await;
    desk.ask("Who?").await;
    assert!(!desk.sent().to_string().contains("经理"));
}
