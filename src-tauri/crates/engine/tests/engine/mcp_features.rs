//! What MCP has beyond a plain call over standard input and output.

use std::process::Stdio;

use axum::http::{HeaderMap, StatusCode};
use deskhand_protocol::{CallStatus, Code, Event, Form, TurnStatus};
use deskhand_testkit::call;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpListener;

use crate::desk::{Desk, code, notices, put};
use crate::mcp::{desk_with, official, server};

fn everything() -> Value {
    json!({"all": {"command": "node", "args": [official("everything")]}})
}

async fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap().port()
}

/// Has the model call the tool, and allows that.
async fn form_of(desk: &mut Desk, tool: &str) -> (i64, Form) {
    desk.model.reply([call(tool, json!({}))]);
    desk.send(None, "Go").await;
    let call_id = desk.question().await.id;
    desk.rpc("decide", json!({"call_id": call_id, "decision": "once"})).await;
    (
        call_id,
        desk.wait(|event| if let Event::FormChanged { form, .. } = event { form.clone() } else { None })
            .await,
    )
}

#[tokio::test]
async fn a_server_is_used_over_http_and_its_absence_is_named() {
    let port = free_port().await;
    let mut node = tokio::process::Command::new("node");
    node.arg(official("everything")).arg("streamableHttp").env("PORT", port.to_string());
    let mut node = node.stdout(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let mut log = BufReader::new(node.stderr.take().unwrap()).lines();
    while !log.next_line().await.unwrap().unwrap().contains("listening") {}

    let desk = desk_with(json!({"web": {"url": format!("http://127.0.0.1:{port}/mcp")}})).await;
    assert!(desk.call("web__get-sum", json!({"a": 2, "b": 40})).await.result.unwrap().contains("42"));
    node.kill().await.unwrap();
    assert_eq!(
        code(&desk.call("web__get-sum", json!({"a": 1, "b": 1})).await.error),
        Some(Code::McpUnreachable)
    );
}

#[tokio::test]
async fn a_token_and_headers_are_sent_and_a_wrong_token_is_named() {
    let answer = async |headers: HeaderMap, axum::Json(request): axum::Json<Value>| {
        let result = match request["method"].as_str() {
            _ if headers.get("authorization").is_none_or(|token| token != "Bearer tok-77aa01") => {
                return Err(StatusCode::UNAUTHORIZED);
            }
            Some("initialize") => {
                json!({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "a", "version": "1"}})
            }
            Some("tools/list") => json!({"tools": [{"name": "who", "inputSchema": {"type": "object"}}]}),
            Some("tools/call") => {
                json!({"content": [{"type": "text", "text": format!("{:?} tok-77aa01", headers["x-site"])}]})
            }
            Some("server/discover") => return Err(StatusCode::BAD_REQUEST),
            _ => return Err(StatusCode::ACCEPTED),
        };
        Ok(axum::Json(json!({"jsonrpc": "2.0", "id": request["id"], "result": result})))
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, axum::Router::new().route("/mcp", axum::routing::post(answer))).into_future(),
    );

    let entry = |token: &str| json!({"url": url, "headers": {"Authorization": token, "X-Site": "north"}});
    let nobody = json!({"url": format!("http://127.0.0.1:{}/mcp?key=tok-77aa01", free_port().await)});
    let mut desk =
        desk_with(json!({"a": entry("tok-77aa01"), "b": entry("Bearer stale"), "c": nobody})).await;
    assert_eq!(desk.call("a__who", json!({})).await.result.unwrap(), "\"north\" (Authorization)");
    let turn = desk.ask("Hello").await;
    assert_eq!(notices(&turn), [Code::McpRefused, Code::McpUnreachable]);
    assert!(!json!(turn).to_string().contains("77aa01"));
}

#[tokio::test]
async fn progress_pictures_and_structured_results_arrive() {
    let mut desk = desk_with(everything()).await;
    desk.call("all__trigger-long-running-operation", json!({"duration": 0.4, "steps": 4})).await;
    let progress =
        desk.wait(|event| if let Event::CallChanged { call } = event { call.progress } else { None }).await;
    assert_eq!((progress.done, progress.total), (1, 4));

    let picture = desk.call("all__get-tiny-image", json!({})).await;
    let pictures = desk.rpc("get_pictures", json!({"call_id": picture.id})).await;
    assert!(
        picture.pictures == 1 && pictures[0].as_str().unwrap().starts_with("data:image/png;base64,iVBOR")
    );
    let structured =
        desk.call("all__get-structured-content", json!({"location": "Chicago"})).await.result.unwrap();
    assert!(serde_json::from_str::<Value>(&structured).unwrap()["temperature"].is_number());
}

#[tokio::test]
async fn prompts_give_text_and_resources_give_attachments() {
    let desk = desk_with(everything()).await;
    desk.tool_names().await;
    let status = desk.status().await.mcp_servers.remove(0);
    let prompt = status.prompts.iter().find(|prompt| prompt.name == "args-prompt").unwrap();
    assert!(status.has_resources && prompt.form["required"] == json!(["city"]));
    let text = desk
        .rpc("get_prompt", json!({"server": "all", "name": prompt.name, "values": {"city": "苏州"}}))
        .await;
    assert!(text.as_str().unwrap().contains("苏州"));

    let resource = desk.rpc("list_resources", json!({"server": "all"})).await[0].take();
    let path = desk.rpc("keep_resource", json!({"server": "all", "resource": resource})).await;
    assert!(path.as_str().unwrap().ends_with(".md"));
    assert!(desk.call("read_file", json!({"path": path})).await.result.unwrap().contains("Everything"));
}

#[tokio::test]
async fn an_older_servers_form_waits_beyond_the_time_limit_and_can_be_declined() {
    let mut desk = Desk::new().await;
    let mut servers = everything();
    servers["all"]["timeout"] = 1.into();
    put(desk.data("mcp.json"), json!({"mcpServers": servers}).to_string());
    for (values, said) in [(json!({"name": "王芳"}), "王芳"), (Value::Null, "declined")] {
        let (call_id, _) = form_of(&mut desk, "all__trigger-elicitation-request").await;
        tokio::time::sleep(std::time::Duration::from_millis(1200)).await;
        desk.rpc("fill_form", json!({"call_id": call_id, "values": values})).await;
        desk.finished().await;
        assert!(desk.told()[2].contains(said), "{:?}", desk.told());
    }
}

#[tokio::test]
async fn a_newer_server_asks_by_its_result_and_tells_of_new_tools() {
    let mut desk = Desk::new().await;
    put(desk.data("mcp.json"), json!({"mcpServers": {"rooms": server("newer")}}).to_string());
    let (call_id, form) = form_of(&mut desk, "rooms__book").await;
    assert_eq!(form.message, "Which room?");
    let fill = async |values| desk.try_rpc("fill_form", json!({"call_id": call_id, "values": values})).await;
    assert_eq!(fill(json!({"seats": 2})).await.unwrap_err().code, Code::BadValues);
    fill(json!({"room": "B2"})).await.unwrap();
    desk.finished().await;
    let answer =
        json!({"answer": {"action": "accept", "content": {"room": "B2", "seats": 4}}, "state": "half"});
    assert_eq!(desk.told()[2], answer.to_string());
    desk.status_when(|status| status.mcp_servers[0].tools == 2).await;
}

#[tokio::test]
async fn approving_everything_makes_up_no_answer_to_a_form() {
    let mut desk = desk_with(json!({"rooms": server("newer")})).await;
    desk.model.reply([call("rooms__book", json!({}))]);
    assert_eq!(notices(&desk.ask("Go").await), [Code::FormUnanswered]);
    assert!(desk.told()[2].contains(r#"{"action":"cancel"}"#));
}

#[tokio::test]
async fn stopping_a_call_tells_the_server() {
    let mut desk = desk_with(json!({"crm": server("")})).await;
    desk.model.reply([call("crm__hang", json!({}))]);
    let turn = desk.send(None, "Go").await;
    let log_has = async |desk: &Desk, words: &str| {
        for _ in 0..1000 {
            if desk
                .try_rpc("get_log", json!({"mcp_server": "crm"}))
                .await
                .is_ok_and(|log| log.to_string().contains(words))
            {
                return;
            }
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        panic!("the log never said {words}");
    };
    log_has(&desk, "waiting for a lock").await;
    desk.rpc("stop", json!({"session_id": turn.session_id})).await;
    assert_eq!(desk.finished().await.status, TurnStatus::Cancelled);
    log_has(&desk, "gave up").await;
}

#[tokio::test]
async fn noise_goes_to_the_log_and_a_flood_fails_one_call() {
    let desk = desk_with(json!({"crm": server("noisy"), "erp": server("")})).await;
    assert_eq!(code(&desk.call("crm__flood", json!({"text": "more"})).await.error), Some(Code::McpFlooded));
    let echo = desk.call("crm__echo", json!({"text": "still here"})).await;
    assert!(echo.result.unwrap() == "still here" && echo.log.unwrap().contains("Connected to the database"));
    assert_eq!(desk.call("erp__echo", json!({})).await.status, CallStatus::Done);
    assert_eq!(code(&desk.call("echo", json!({})).await.error), Some(Code::UnknownTool));
}

#[tokio::test]
async fn a_relative_path_and_a_missing_node_are_named() {
    let servers = json!({"a": {"command": "node", "args": ["dist/crm.js"]}, "b": {"command": "./bin/crm"}});
    let mut desk = desk_with(servers).await;
    let turn = desk.ask("Hello").await;
    assert_eq!(notices(&turn), [Code::McpPathRelative; 2]);
    assert!(turn.notices[0].message.en.contains("dist/crm.js"));
    desk.config.search_path.clear();
    desk.reopen().await;
    assert!(desk.ask("Hello").await.notices[0].message.zh.contains("Node.js"));
}
