use std::path::{Path, PathBuf};
use std::time::Duration;

use deskhand_engine::Approver;
use deskhand_protocol::{CallStatus, Code, ServiceState, TurnStatus};
use deskhand_testkit::{call, living, puppet, until};
use serde_json::{Value, json};

use crate::desk::{Desk, notices, put};

pub fn server(manner: &str) -> Value {
    json!({"command": puppet(), "args": ["mcp", manner], "env": {"CRM_TOKEN": "tok-51f0c2"}})
}

pub fn official(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(format!("../../../node_modules/@modelcontextprotocol/server-{name}/dist/index.js"))
}

pub async fn desk_with(servers: Value) -> Desk {
    let desk = Desk::with(|config| config.approver = Approver::AllowAll).await;
    put(desk.data("mcp.json"), format!("\u{feff}{}", json!({"mcpServers": servers})));
    desk
}

#[tokio::test]
async fn the_official_servers_work() {
    let mut desk = desk_with(json!({})).await;
    put(desk.work("甲.txt"), "内容");
    let servers = json!({
        "fs": {"command": "node", "args": [official("filesystem"), desk.work("")]},
        "all": {"command": "node", "args": [official("everything")]},
    });
    put(desk.data("mcp.json"), json!({"mcpServers": servers}).to_string());
    desk.model.reply([
        call("fs__read_text_file", json!({"path": desk.work("甲.txt")})),
        call("get-sum", json!({"a": 2, "b": 40})),
        call("all__get-tiny-image", json!({})),
        call("fs__read_text_file", json!({"path": desk.data("mcp.json")})),
    ]);
    let turn = desk.ask("Go").await;
    assert_eq!(turn.notices, [], "these servers come with `npm install`");
    assert_eq!(desk.told().len(), 6);
    for (result, part) in desk.told()[2..].iter().zip(["内容", "42", "A picture", "Access denied"]) {
        assert!(result.contains(part), "{result}");
    }
}

#[tokio::test]
async fn every_mcp_tool_asks_first() {
    let desk = Desk::with(|config| config.approver = Approver::Nobody).await;
    put(desk.data("mcp.json"), json!({"mcpServers": {"crm": server("")}}).to_string());
    assert_eq!(desk.call("crm__echo", json!({"text": "hi"})).await.status, CallStatus::Denied);
}

#[tokio::test]
async fn bad_servers_are_explained_and_hold_up_no_other() {
    let servers = json!({
        "a": server("broken"), "b": {"command": "no-such-npx"}, "c": {"args": 1}, "d": server("mute"), "e": server(""),
        "off": {"command": "no-such-npx", "disabled": true},
    });
    let mut desk = desk_with(servers).await;
    desk.config.limits.mcp_wait = Duration::from_secs(3);
    desk.reopen().await;
    desk.model.reply([call("e__echo", json!({"text": "你好"})), call("e__fail", json!({}))]);
    let turn = desk.ask("Go").await;

    assert_eq!(notices(&turn), [Code::McpStopped, Code::ProgramMissing, Code::BadMcpEntry, Code::McpSlow]);
    assert!(turn.notices[0].detail.as_ref().unwrap().contains("无法连接到网络"), "{}", turn.notices[0]);
    assert!(turn.notices[1].message.zh.contains("no-such-npx"));
    assert_eq!(desk.told()[2..], ["你好", "Error: The tool reported an error.\nno such ticket"]);
    let status = desk.status_when(|status| status.mcp_servers[0].service.state == ServiceState::Failed).await;
    assert_eq!((status.mcp_servers[0].service.restarts, status.mcp_servers.len()), (4, 6));
}

#[tokio::test]
async fn a_server_that_crashes_in_a_call_gives_its_last_words_and_comes_back() {
    let desk = desk_with(json!({"crm": server("")})).await;
    let error = desk.call("crm__crash", json!({})).await.error.unwrap();
    assert!(error.code == Code::McpStopped && error.to_string().contains("lost its database"), "{error}");
    assert_eq!(desk.call("crm__echo", json!({"text": "back"})).await.result.unwrap(), "back");
    assert!(
        desk.rpc("get_log", json!({"mcp_server": "crm"}))
            .await
            .as_str()
            .unwrap()
            .contains("lost its database")
    );
}

#[tokio::test]
async fn a_call_that_hangs_times_out_or_is_stopped() {
    let mut entry = server("");
    entry["timeout"] = 1.into();
    let mut desk = desk_with(json!({"crm": entry, "other": server("")})).await;
    let hung = desk.call("crm__hang", json!({})).await;
    assert_eq!((hung.status, hung.log.unwrap().trim()), (CallStatus::TimedOut, "waiting for a lock"));

    // The second call ends while the first still runs.
    desk.model.reply([call("other__hang", json!({})), call("other__echo", json!({}))]);
    let turn = desk.send(None, "Go").await;
    desk.wait_for("other__echo Done").await;
    desk.rpc("stop", json!({"session_id": turn.session_id})).await;
    assert_eq!(desk.finished().await.status, TurnStatus::Cancelled);
    assert_eq!(desk.trace(&turn).await.tool_calls[0].status, CallStatus::Cancelled);
}

#[tokio::test]
async fn a_huge_result_is_stored_whole_but_shown_and_sent_short() {
    let mut desk = desk_with(json!({"crm": server("")})).await;
    desk.model.reply([call("crm__flood", json!({}))]);
    let turn = desk.ask("Go").await;
    assert_eq!(notices(&turn), [Code::ResultCut]);
    desk.seen.retain(|event| !matches!(event, deskhand_protocol::Event::StatusChanged { .. }));
    assert!(desk.told()[2].len() < 10_000 && json!(desk.seen).to_string().len() < 30_000);

    let listed = &desk.rpc("get_chat", json!({"session_id": turn.session_id})).await["calls"][0];
    assert_eq!(listed["abridged"], true);
    let whole = desk.rpc("get_call", json!({"call_id": listed["id"]})).await;
    assert_eq!(whole["result"].as_str().unwrap().lines().count(), 50_000);
}

#[tokio::test]
async fn a_servers_secret_stays_out_of_the_trace() {
    let desk = desk_with(json!({"crm": server("")})).await;
    assert_eq!(desk.call("crm__secret", json!({})).await.result.unwrap(), "(CRM_TOKEN)");
}

#[tokio::test]
async fn tools_that_a_server_adds_later_are_offered() {
    let mut desk = desk_with(json!({"crm": server("")})).await;
    desk.call("crm__grow", json!({})).await;
    desk.status_when(|status| status.mcp_servers[0].tools == 8).await;
    assert!(desk.tool_names().await.contains(&"crm__grown".into()));
}

#[tokio::test]
async fn five_quick_restarts_leave_exactly_one_child() {
    let mut desk = desk_with(json!({"crm": server("slow")})).await;
    desk.engine.start();
    for _ in 0..5 {
        let before = living(&desk.config.home, "mcp");
        desk.rpc("restart_server", json!({"name": "crm"})).await;
        until("it has started again", || {
            let now = living(&desk.config.home, "mcp");
            assert!(now.len() <= 1);
            !now.is_empty() && now != before
        })
        .await;
    }
    desk.status_when(|status| status.mcp_servers[0].service.state == ServiceState::Ready).await;
    assert_eq!(living(&desk.config.home, "mcp").len(), 1);
}

#[tokio::test]
async fn closing_ends_a_stubborn_server_and_its_grandchild() {
    let desk = desk_with(json!({"crm": server("stubborn")})).await;
    let count = || ["mcp", "grandchild"].map(|role| living(&desk.config.home, role).len());
    desk.engine.start();
    until("both run", || count() == [1, 1]).await;
    desk.engine.close().await;
    until("both are gone", || count() == [0, 0]).await;
}

#[tokio::test]
async fn a_malformed_file_names_its_line_and_leaves_running_servers_alone() {
    let mut desk = desk_with(json!({"crm": server("")})).await;
    desk.engine.start();
    desk.tool_names().await;
    put(desk.data("mcp.json"), "{\n\"mcpServers\": {\n\"crm\": {\"command\": \"C:\\tools\\x.exe\"}}}");
    let fault = desk.status_when(|status| status.mcp_error.is_some()).await.mcp_error.unwrap();
    assert!(fault.message.en.contains("line 3") && fault.message.zh.contains("第 3 行"), "{fault}");
    assert_eq!(desk.call("crm__echo", json!({})).await.status, CallStatus::Done);
    assert_eq!(notices(&desk.ask("Hello").await), [Code::BadMcpFile]);

    put(desk.data("mcp.json"), "{}");
    until("it is gone", || living(&desk.config.home, "mcp").is_empty()).await;
}

#[tokio::test]
async fn a_bare_name_is_found_as_a_shell_would_find_it() {
    let mut desk = desk_with(json!({"crm": {"command": "npx", "args": ["mcp"]}})).await;
    let folder = desk.folder.path().join("nodejs");
    #[cfg(windows)]
    put(folder.join("npx.cmd"), format!("@\"{}\" %*", puppet().display()));
    #[cfg(unix)]
    {
        std::fs::create_dir(&folder).unwrap();
        std::os::unix::fs::symlink(puppet(), folder.join("npx")).unwrap();
    }
    desk.config.search_path = vec![folder];
    desk.reopen().await;
    assert_eq!(desk.call("echo", json!({"text": "found"})).await.result.unwrap(), "found");
}
