use std::fs;

use deskhand_protocol::Code;
use deskhand_testkit::{call, say};
use serde_json::{Value, json};

use crate::desk::{Desk, strings};

async fn titles(desk: &Desk, search: Option<&str>) -> Vec<String> {
    strings(&desk.rpc("list_sessions", json!({"search": search})).await, "title")
}

#[tokio::test]
async fn search_finds_short_chinese_words_and_takes_any_text_literally() {
    let mut desk = Desk::new().await;
    desk.model.reply([say("本季度合同金额统计见Q3报表")]).reply([say("同意合并 Invoices \"A\" AND 100%")]);
    desk.ask("甲").await;
    desk.ask("乙 Budget").await;
    for (search, wanted) in [
        ("合同", vec!["甲"]),
        ("同", vec!["乙 Budget", "甲"]),
        ("q3 金额", vec!["甲"]),
        ("invoice", vec!["乙 Budget"]),
        ("udge", vec!["乙 Budget"]),
        ("\"A\" AND", vec!["乙 Budget"]),
        ("合同 OR 同意", vec![]),
        ("%", vec![]),
        ("*\"(", vec![]),
        (" ", vec!["乙 Budget", "甲"]),
    ] {
        assert_eq!(titles(&desk, Some(search)).await, wanted, "{search}");
    }
    assert_eq!(
        desk.rpc("list_sessions", json!({"search": "合同"})).await[0]["snippet"],
        "本季度合同金额统计见Q3报表"
    );
}

#[tokio::test]
async fn chats_are_renamed_pinned_deleted_and_restored() {
    let mut desk = Desk::new().await;
    desk.model.reply([call("current_time", json!({}))]);
    let id = desk.ask("First").await.session_id;
    desk.ask(&"长".repeat(50)).await;
    let long = "长".repeat(40) + "…";
    desk.rpc("rename_session", json!({"session_id": id, "title": " 周报\n草稿 "})).await;
    desk.rpc("pin_session", json!({"session_id": id, "pinned": true})).await;
    assert_eq!(titles(&desk, None).await, ["周报 草稿", &long]);

    let calls = async |desk: &Desk| {
        desk.rpc("list_calls", json!({"filter": {"statuses": []}})).await["calls"].as_array().unwrap().len()
    };
    desk.rpc("delete_session", json!({"session_id": id})).await;
    assert_eq!((titles(&desk, Some("First")).await.len(), calls(&desk).await), (0, 0));
    assert_eq!(
        desk.try_rpc("send", json!({"session_id": id, "text": "Hi"})).await.unwrap_err().code,
        Code::NotFound
    );
    desk.rpc("restore_session", json!({"session_id": id})).await;
    assert_eq!((titles(&desk, Some("First")).await.len(), calls(&desk).await), (1, 1));
}

#[tokio::test]
async fn a_long_chat_and_the_monitor_come_in_pages() {
    let mut desk = Desk::new().await;
    let turn = desk.ask("0").await;
    for number in 1..55 {
        desk.model.reply([call("calculate", json!({"expression": "1"})), call("nothing", json!({}))]);
        desk.follow_up(&turn, &number.to_string()).await;
    }
    let latest = desk.rpc("get_chat", json!({"session_id": turn.session_id})).await;
    let earlier = desk
        .rpc("get_chat", json!({"session_id": turn.session_id, "before": latest["turns"][0]["id"]}))
        .await;
    let shape = |chat: &Value| {
        json!([chat["messages"][0]["content"], chat["calls"].as_array().unwrap().len(), chat["has_earlier"]])
    };
    assert_eq!([shape(&latest), shape(&earlier)], [json!(["5", 100, true]), json!(["0", 8, false])]);

    for (filter, count, has_more) in [
        (json!({"statuses": []}), 100, true),
        (json!({"statuses": [], "before": 9}), 8, false),
        (json!({"statuses": ["failed", "denied"], "session_id": turn.session_id}), 54, false),
        (json!({"statuses": ["failed"], "name": "calculate"}), 0, false),
    ] {
        let page = desk.rpc("list_calls", json!({"filter": filter})).await;
        assert_eq!(
            (page["calls"].as_array().unwrap().len(), page["has_more"] == true),
            (count, has_more),
            "{filter}"
        );
    }
}

#[tokio::test]
async fn a_chat_exports_as_markdown_or_as_its_trace() {
    let mut desk = Desk::new().await;
    desk.model.reply([call("calculate", json!({"expression": "6*7"}))]).reply([say("是 **42**")]);
    let turn = desk.ask("六乘七").await;
    let [markdown, trace] = ["chat.md", "chat.json"].map(|name| desk.folder.path().join(name));
    for path in [&markdown, &trace] {
        desk.rpc("export_session", json!({"session_id": turn.session_id, "path": path})).await;
    }
    assert!(
        fs::read_to_string(markdown)
            .unwrap()
            .ends_with("六乘七\n\n## Deskhand\n\n> Calculating 6*7 (= 42)\n\n是 **42**\n")
    );
    assert_eq!(
        serde_json::from_slice::<Value>(&fs::read(trace).unwrap()).unwrap(),
        json!(desk.trace(&turn).await)
    );
}
