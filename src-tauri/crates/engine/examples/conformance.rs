//! The client for MCP's conformance suite, which gives it a server's address. It adds that server to an
//! ordinary engine, and uses each of its tools, prompts and resources once.

use deskhand_engine::{Approver, Config, Engine};
use serde_json::{Value, json};

#[tokio::main]
async fn main() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config {
        approver: Approver::AllowAll,
        ..Config::new(folder.path().join("data"), folder.path().join("work"))
    };
    std::fs::create_dir(&config.home).unwrap();
    let servers = json!({"mcpServers": {"it": {"url": std::env::args().next_back()}}});
    std::fs::write(config.home.join("mcp.json"), servers.to_string()).unwrap();
    let engine = Engine::open(config).await.unwrap();
    let rpc = async |method: &str, params: Value| {
        let reply =
            engine.handle(serde_json::from_value(json!({"method": method, "params": params})).unwrap()).await;
        reply
            .inspect_err(|fault| eprintln!("{method}: {fault}"))
            .map(|reply| json!(reply)["reply"].take())
            .unwrap_or_default()
    };
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();

    let mut tools = items(&rpc("list_tools", json!({})).await);
    tools.retain(|tool| tool["provider"]["kind"] == "mcp");
    let context: Value =
        serde_json::from_str(&std::env::var("MCP_CONFORMANCE_CONTEXT").unwrap_or("{}".into())).unwrap();
    for tool in &tools {
        let name = tool["name"].as_str().unwrap();
        let given =
            items(&context["toolCalls"]).into_iter().find(|call| call["name"] == name["it__".len()..]);
        let arguments = given.map_or_else(
            || sample(&tool["input_schema"], &tools[0]["input_schema"]),
            |call| call["arguments"].clone(),
        );
        let (call, _) = engine.call(name, arguments).await.unwrap();
        eprintln!("{name}: {}", call.result.unwrap_or_default());
    }
    let server = rpc("get_status", json!({})).await["mcp_servers"][0].take();
    eprintln!("{}", server["service"]);
    for prompt in items(&server["prompts"]) {
        rpc("get_prompt", json!({"server": "it", "name": prompt["name"], "values": {}})).await;
    }
    if server["has_resources"] == true {
        for resource in items(&rpc("list_resources", json!({"server": "it"})).await) {
            rpc("keep_resource", json!({"server": "it", "resource": resource})).await;
        }
    }
    engine.close().await;
}

/// One scenario wants its first tool's schema handed back to it, as an object.
fn sample(schema: &Value, first_schema: &Value) -> Value {
    let value = |name: &Value| {
        let name = name.as_str().unwrap();
        let value = match schema["properties"][name]["type"].as_str() {
            Some("number" | "integer") => json!(5),
            Some("object") => first_schema.clone(),
            _ => json!("a"),
        };
        (name.to_owned(), value)
    };
    Value::Object(schema["required"].as_array().into_iter().flatten().map(value).collect())
}
