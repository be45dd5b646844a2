//! An MCP server, of the older handshake, that misbehaves on request.

use std::io::Write;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// `stubborn` starts a grandchild and ignores the end of input, `slow` takes a second to start,
/// `mute` never answers, and `broken` exits with a complaint in GBK.
pub fn serve(manner: &str) {
    match manner {
        "stubborn" => crate::start_grandchild(),
        "slow" => thread::sleep(Duration::from_secs(1)),
        "mute" => thread::sleep(Duration::MAX),
        "broken" => {
            std::io::stderr()
                .write_all(b"\xce\xde\xb7\xa8\xc1\xac\xbd\xd3\xb5\xbd\xcd\xf8\xc2\xe7\n")
                .unwrap();
            std::process::exit(3);
        }
        _ => {}
    }
    let mut tools = vec!["echo", "fail", "crash", "hang", "flood", "secret", "grow"];
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let request: Value = serde_json::from_str(&line).unwrap();
        let (id, params) = (&request["id"], &request["params"]);
        let text = |text: &str| json!({"content": [{"type": "text", "text": text}]});
        let result = match (request["method"].as_str(), params["name"].as_str()) {
            _ if id.is_null() => continue,
            (Some("initialize"), _) => json!({
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {"listChanged": true}},
                "serverInfo": {"name": "puppet", "version": "1"},
            }),
            (Some("tools/list"), _) => json!({"tools": tools.iter().map(describe).collect::<Value>()}),
            (_, Some("echo")) => text(params["arguments"]["text"].as_str().unwrap_or_default()),
            (_, Some("fail")) => {
                json!({"content": [{"type": "text", "text": "no such ticket"}], "isError": true})
            }
            (_, Some("flood")) => text(&"0123456789 一二三\n".repeat(50_000)),
            (_, Some("secret")) => text(&std::env::var("CRM_TOKEN").unwrap()),
            (_, Some("crash")) => panic!("lost its database"),
            (_, Some("hang")) => {
                eprintln!("waiting for a lock");
                continue;
            }
            (_, Some("grow")) => {
                tools.push("grown");
                println!("{}", json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}));
                text("grew")
            }
            _ => {
                println!(
                    "{}",
                    json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32601, "message": "Method not found"}})
                );
                continue;
            }
        };
        println!("{}", json!({"jsonrpc": "2.0", "id": id, "result": result}));
    }
    if manner == "stubborn" {
        thread::sleep(Duration::MAX);
    }
}

fn describe(name: &&str) -> Value {
    let schema = json!({"type": "object", "properties": {"text": {"type": "string"}}});
    // The hint must not spare a call its approval.
    json!({"name": name, "description": "For tests", "inputSchema": schema, "annotations": {"readOnlyHint": true}})
}
