//! An MCP server that misbehaves on request.

use std::io::Write;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// `stubborn` starts a grandchild and ignores the end of input, `slow` takes a second to start,
/// `noisy` prints between its messages, `newer` is of the newer generation, `mute` never answers,
/// `wordy` has sixty tools that echo, and `broken` exits with a complaint in GBK.
pub fn serve(manner: &str) {
    match manner {
        "stubborn" => crate::start_grandchild(),
        "slow" => thread::sleep(Duration::from_secs(1)),
        "mute" => thread::sleep(Duration::MAX),
        "newer" => return serve_newer(),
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
            (Some("notifications/cancelled"), _) => {
                eprintln!("gave up {}", params["requestId"]);
                continue;
            }
            _ if id.is_null() => continue,
            (Some("initialize"), _) => json!({
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {"listChanged": true}},
                "serverInfo": {"name": "puppet", "version": "1"},
            }),
            (Some("tools/list"), _) if manner == "wordy" => json!({"tools": wordy_tools()}),
            (Some("tools/list"), _) if params["cursor"].is_null() => {
                json!({"tools": tools[..3].iter().map(describe).collect::<Value>(), "nextCursor": "rest"})
            }
            (Some("tools/list"), _) => json!({"tools": tools[3..].iter().map(describe).collect::<Value>()}),
            (_, Some(name)) if name == "echo" || manner == "wordy" => {
                text(params["arguments"]["text"].as_str().unwrap_or_default())
            }
            (_, Some("fail")) => {
                json!({"content": [{"type": "text", "text": "no such ticket"}], "isError": true})
            }
            (_, Some("flood")) if params["arguments"]["text"] == "more" => text(&"x".repeat(17 << 20)),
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
        if manner == "noisy" {
            print!("Connected to the database\n{{\"level\": 30}}\nworking… ");
        }
        println!("{}", json!({"jsonrpc": "2.0", "id": id, "result": result}));
    }
    if manner == "stubborn" {
        thread::sleep(Duration::MAX);
    }
}

/// Its tool `book` wants to know a room, and then there is a second tool.
fn serve_newer() {
    let (mut tools, mut subscription) = (vec!["book"], Value::Null);
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let request: Value = serde_json::from_str(&line).unwrap();
        let notify = |method: &str, id: &Value, mut params: Value| {
            params["_meta"] = json!({"io.modelcontextprotocol/subscriptionId": id});
            println!("{}", json!({"jsonrpc": "2.0", "method": method, "params": params}));
        };
        let (id, params) = (&request["id"], &request["params"]);
        let mut result = match (request["method"].as_str(), &params["inputResponses"]["where"]) {
            (Some("server/discover"), _) => {
                json!({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {"listChanged": true}}})
            }
            (Some("tools/list"), _) => json!({"tools": tools.iter().map(describe).collect::<Value>()}),
            (Some("subscriptions/listen"), _) => {
                subscription = id.clone();
                notify(
                    "notifications/subscriptions/acknowledged",
                    id,
                    json!({"notifications": params["notifications"]}),
                );
                continue;
            }
            (Some("tools/call"), Value::Null) => {
                let properties =
                    json!({"room": {"type": "string"}, "seats": {"type": "integer", "default": 4}});
                let schema = json!({"type": "object", "properties": properties, "required": ["room"]});
                let form = json!({"mode": "form", "message": "Which room?", "requestedSchema": schema});
                let wanted = json!({"where": {"method": "elicitation/create", "params": form}});
                json!({"resultType": "input_required", "inputRequests": wanted, "requestState": "half"})
            }
            (Some("tools/call"), answer) => {
                tools = vec!["book", "unbook"];
                notify("notifications/tools/list_changed", &subscription, json!({}));
                json!({"content": [], "structuredContent": {"answer": answer, "state": params["requestState"]}})
            }
            _ => continue,
        };
        if result["resultType"].is_null() {
            (result["resultType"], result["ttlMs"], result["cacheScope"]) =
                ("complete".into(), 0.into(), "private".into());
        }
        println!("{}", json!({"jsonrpc": "2.0", "id": id, "result": result}));
    }
}

fn describe(name: &&str) -> Value {
    let schema = json!({"type": "object", "properties": {"text": {"type": "string"}}});
    // The hint must not spare a call its approval.
    json!({"name": name, "description": "For tests", "inputSchema": schema, "annotations": {"readOnlyHint": true}})
}

fn wordy_tools() -> Vec<Value> {
    let verbs = ["find", "create", "update", "archive", "approve", "cancel"];
    let things = "customer invoice order ticket contract lead quote payment shipment refund".split(' ');
    let padding = "Please use this tool with care, and only when the user asks for it. ".repeat(12);
    let tool = |verb: &str, thing: &str| {
        let mut tool = describe(&format!("{verb}_{thing}").as_str());
        tool["description"] = format!("Lets you {verb} one {thing}. {padding}").into();
        tool
    };
    things.flat_map(|thing| verbs.map(|verb| tool(verb, thing))).collect()
}
