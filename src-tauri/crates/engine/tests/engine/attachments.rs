use deskhand_protocol::{CallStatus, Code};
use deskhand_testkit::{call, pdf};
use serde_json::json;

use crate::desk::{Desk, code, notices, put};

#[tokio::test]
async fn an_attachment_is_described_and_reachable_in_its_own_chat_alone() {
    let mut desk = Desk::new().await;
    let [report, costs, broken, beside] = ["report.pdf", "costs.csv", "broken.docx", "beside.txt"]
        .map(|name| desk.folder.path().join("桌面").join(name));
    put(&report, pdf(&["Heron", "Crane"]));
    put(&costs, "Team,Cost\nA,1\nB,2\n");
    put(&broken, b"PK\x03\x04 cut short");
    put(&beside, "private");
    desk.rpc("send", json!({"text": "Look", "attachments": [report, costs, broken]})).await;
    let turn = desk.finished().await;
    let told = desk.told().remove(0);
    assert!(told.starts_with("[Attached file: \"report.pdf\" (2 pages)]\n[Attached file: \"costs.csv\" (2 rows, columns: Team (A, B); Cost (1))]"), "{told}");
    assert_eq!(notices(&turn), [Code::Damaged]);

    let reads = [json!({"path": "report.pdf"}), json!({"path": report}), json!({"path": beside})]
        .map(|arguments| call("read_file", arguments));
    for (chat, wanted) in [
        (Some(&turn), [CallStatus::Done, CallStatus::Done, CallStatus::Failed]),
        (None, [CallStatus::Failed; 3]),
    ] {
        desk.model.reply(reads.clone()).reply([call("search_files", json!({"query": "heron"}))]);
        desk.send(chat, "Read").await;
        let turn = desk.finished().await;
        assert_eq!(
            desk.trace(&turn).await.tool_calls[..3].iter().map(|call| call.status).collect::<Vec<_>>(),
            wanted
        );
        assert_eq!(
            (desk.told()[0] == told, desk.told().pop().unwrap().contains("Heron")),
            (chat.is_some(), chat.is_some())
        );
    }
    assert_eq!(
        desk.try_rpc("get_passage", json!({"path": report, "part": 0})).await.unwrap_err().code,
        Code::OutsideWorkspace
    );
}

#[tokio::test]
async fn what_cannot_be_attached_is_refused_before_anything_is_stored() {
    let desk = Desk::new().await;
    for (path, wanted) in [
        (desk.data("deskhand.db"), Code::InDataFolder),
        (desk.work("absent.pdf"), Code::FileMissing),
        (desk.work(""), Code::NotAFile),
    ] {
        assert_eq!(
            desk.try_rpc("send", json!({"text": "Look", "attachments": [path]})).await.unwrap_err().code,
            wanted
        );
    }
    assert_eq!(desk.rpc("list_sessions", json!({})).await, json!([]));
}

#[tokio::test]
async fn a_pasted_file_gets_a_safe_name_of_its_own_and_can_be_found() {
    let desk = Desk::new().await;
    for _ in 0..2 {
        desk.rpc("keep_file", json!({"name": "../../名单?.txt", "base64": "aGk="})).await;
    }
    let found = desk.rpc("find_files", json!({"text": "名单"})).await;
    let contents: Vec<_> = found
        .as_array()
        .unwrap()
        .iter()
        .map(|path| std::fs::read_to_string(path.as_str().unwrap()).unwrap())
        .collect();
    assert!(contents == ["hi", "hi"] && desk.work("Attachments/名单 (2).txt").exists());
}

#[tokio::test]
async fn an_added_folder_is_within_reach_until_it_is_removed() {
    let desk = Desk::new().await;
    let share = desk.folder.path().join("share");
    put(share.join("policy.txt"), "Quorum is five");
    let set = async |folders| {
        desk.rpc("change_setting", json!({"change": {"setting": "folders", "value": folders}})).await
    };
    set(json!([share])).await;
    assert_eq!(desk.call("list_files", json!({})).await.result.unwrap(), "share/");
    assert!(
        desk.call("search_files", json!({"query": "quorum"}))
            .await
            .result
            .unwrap()
            .starts_with("[share/policy.txt]")
    );
    assert_eq!(
        desk.call("read_file", json!({"path": "share/policy.txt"})).await.result.unwrap(),
        "Quorum is five"
    );
    assert_eq!(
        code(&desk.call("list_files", json!({"path": "share/.."})).await.error),
        Some(Code::OutsideWorkspace)
    );

    set(json!([desk.folder.path()])).await;
    assert_eq!(
        code(&desk.call("read_file", json!({"path": desk.data("settings.toml")})).await.error),
        Some(Code::InDataFolder)
    );
    set(json!([])).await;
    assert!(
        desk.call("search_files", json!({"query": "quorum"})).await.result.unwrap().starts_with("Nothing")
    );
}
