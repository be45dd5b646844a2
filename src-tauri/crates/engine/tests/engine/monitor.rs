//! One turn laid open, the overview, and what is exported.

use deskhand_testkit::{Step, call, say, until};
use serde_json::{Value, json};

use crate::desk::{Desk, put, strings};
use crate::mcp::{desk_with, server};

#[tokio::test]
async fn the_waterfall_follows_a_turn_as_it_runs() {
    let mut desk = Desk::new().await;
    desk.model.set(|setup| setup.loaded = false);
    desk.model.reply([Step::Gate, say("Noting."), Step::Gate, call("remember", json!({"note": "x"}))]);
    let turn = desk.send(None, "Remember x").await;
    let stages = async |desk: &Desk| {
        let spans = desk.rpc("inspect_turn", json!({"turn_id": turn.id})).await["spans"].take();
        let stage = |span: &Value| {
            format!("{}{}", span["stage"].as_str().unwrap(), if span["end"].is_null() { "…" } else { "" })
        };
        let all = spans.as_array().unwrap().iter().map(stage).enumerate();
        all.filter(|(place, stage)| *place == 0 || stage != "gathering")
            .map(|(_, stage)| stage)
            .collect::<Vec<_>>()
            .join(" ")
    };
    until("the model is asked", || desk.model.open_streams() == 1).await;
    assert_eq!(stages(&desk).await, "gathering loading reading…");
    desk.model.release();
    desk.wait_for("Writing").await;
    assert_eq!(stages(&desk).await, "gathering loading reading writing…");
    desk.model.release();
    let call = desk.question().await;
    assert_eq!(stages(&desk).await, "gathering loading reading writing approval…");
    desk.rpc("decide", json!({"call_id": call.id, "decision": "once"})).await;
    desk.finished().await;
    assert_eq!(stages(&desk).await, "gathering loading reading writing approval tool reading writing");
}

#[tokio::test]
async fn what_the_model_saw_and_what_was_made_of_its_reply_are_kept() {
    let mut desk = desk_with(json!({"crm": server("wordy")})).await;
    let printed = r#"{"name": "crm__find_invoise", "arguments": {"text": "tok-51f0c2"}}"#;
    desk.model.reply([say(printed)]);
    let turn = desk.ask("Find the invoice").await;
    let inspection = desk.rpc("inspect_turn", json!({"turn_id": turn.id})).await;
    let seen = desk.rpc("inspect_request", json!({"request_id": inspection["requests"][0]["id"]})).await;
    let sent = &desk.model.requests("chat")[0];
    assert_eq!(strings(&seen["messages"], "content"), strings(&sent["messages"], "content"));
    assert_eq!(
        (&seen["tools"], &seen["options"]["options"], &seen["raw"]),
        (&sent["tools"], &sent["options"], &json!(printed))
    );
    let count = |list: &Value| list.as_array().unwrap().len();
    assert!(count(&seen["left_out"]) > 40 && count(&seen["offered"]) == count(&sent["tools"]));
    assert!(seen["filling"]["tools"].as_u64() > Some(2000) && seen["filling"]["request"].as_u64() < Some(20));
    assert_eq!(strings(&seen["calls"], "name"), ["crm__find_invoice"]);
    assert_eq!(strings(&seen["repairs"], "before"), [printed, "crm__find_invoise"]);

    let evidence = desk.rpc("get_evidence", json!({"call_id": inspection["calls"][0]["id"]})).await;
    let messages = strings(&evidence["messages"], "text");
    assert!(messages[0].contains("tools/call") && messages[1].contains("\"result\""), "{messages:?}");
    assert!(!evidence.to_string().contains("51f0c2"));
}

#[tokio::test]
async fn calls_are_tallied_found_and_flagged_when_failures_rise() {
    let desk = desk_with(json!({"crm": server("plain")})).await;
    for number in 0..12 {
        desk.call("calculate", json!({"expression": if number < 8 { "1+1" } else { "1+" }})).await;
        desk.call("crm__fail", json!({"text": format!("华东仓库 {number}")})).await;
    }
    let overview = desk.rpc("get_overview", json!({"days": 7})).await;
    let tally = |tally: &Value| {
        json!([tally["name"], tally["calls"], tally["failures"], tally["rising"], tally["daily"][6]["calls"]])
    };
    assert_eq!(tally(&overview["tools"][0]), json!(["calculate", 12, 4, true, 12]));
    assert_eq!(tally(&overview["servers"][0]), json!(["crm", 12, 12, false, 12]));

    for (filter, count) in [
        (json!({"server": "crm"}), 12),
        (json!({"text": "仓库 11"}), 1),
        (json!({"text": "such TICK"}), 12),
        (json!({"text": "\"calc*"}), 12),
        (json!({"text": "仓东"}), 0),
    ] {
        let mut filter = filter;
        filter["statuses"] = json!([]);
        assert_eq!(
            desk.rpc("list_calls", json!({"filter": filter})).await["calls"].as_array().unwrap().len(),
            count,
            "{filter}"
        );
    }
}

#[tokio::test]
async fn exports_hold_the_turn_and_no_secret() {
    let mut desk = Desk::with(|config| config.api_key = Some("model-7c1d9e".into())).await;
    let off = json!({"command": "x", "args": ["--password", "plain-22ab"], "env": {"DSN": "plain-33cd"}, "disabled": true});
    put(desk.data("mcp.json"), json!({"mcpServers": {"crm": server("plain"), "off": off}}).to_string());
    desk.ask("Another chat's words").await;
    desk.model.reply([call("calculate", json!({"expression": "6*7"}))]);
    let turn = desk.ask("With model-7c1d9e, tok-51f0c2 and password: plain-44ef, six sevens?").await;

    let export = async |form: &str| {
        let path = desk.folder.path().join(form);
        desk.rpc("export_turn", json!({"turn_id": turn.id, "form": form, "path": path})).await;
        serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap()
    };
    let (trace, otel) = (export("json").await, export("open_telemetry").await);
    assert_eq!(trace["tool_calls"][0]["result"], "42");
    let spans = &otel["resourceSpans"][0]["scopeSpans"][0]["spans"];
    assert_eq!(
        strings(spans, "name"),
        ["invoke_agent Deskhand", "chat tiny", "chat tiny", "execute_tool calculate"]
    );
    assert_eq!(spans[3]["parentSpanId"], spans[0]["spanId"]);

    let files = desk.rpc("preview_support", json!({"turn_id": turn.id})).await;
    assert_eq!(strings(&files, "name")[..3], ["check-up.txt", "turn.json", "mcp.json"]);
    let all = json!([trace, otel, files]).to_string();
    for unwanted in ["7c1d9e", "51f0c2", "plain-22", "plain-33", "plain-44", "Another chat"] {
        assert!(!all.contains(unwanted), "{unwanted}");
    }
    let path = desk.folder.path().join("support.zip");
    desk.rpc("save_support", json!({"files": [files[1]], "path": path})).await;
    let mut archive = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    assert_eq!(archive.len(), 1);
    assert_eq!(std::io::read_to_string(archive.by_name("turn.json").unwrap()).unwrap(), files[1]["text"]);
}
