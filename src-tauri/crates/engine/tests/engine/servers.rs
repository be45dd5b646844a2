//! The requests of the Servers page.

use std::fs;

use deskhand_protocol::{Code, ServerSetup, ServiceState};
use deskhand_testkit::puppet;
use serde_json::{Value, json};

use crate::desk::{Desk, code, put, trusting, zip};
use crate::mcp::server;

fn setup(name: &str, token: &str) -> Value {
    let mut setup = json!(ServerSetup { name: name.into(), args: vec!["mcp".into()], ..Default::default() });
    setup["command"] = format!("\"{}\"", puppet().display()).into();
    setup["variables"] = json!([{"name": "CRM_TOKEN", "value": token, "secret": true}]);
    setup
}

fn secrets(desk: &Desk) -> usize {
    fs::read_dir(desk.data("secrets")).unwrap().count()
}

#[tokio::test]
async fn a_server_is_added_renamed_switched_and_removed_and_its_secret_stays_out_of_the_file() {
    let desk = trusting().await;
    put(desk.data("mcp.json"), r#"{"note": "ours", "mcpServers": {}}"#);
    desk.rpc("save_server", json!({"setup": setup("crm", "tok-30d9be")})).await;
    desk.rpc("switch_tool", json!({"name": "crm__echo", "enabled": false})).await;
    let mut shown = desk.rpc("get_server", json!({"name": "crm"})).await;
    assert_eq!(shown["variables"][0]["value"], "");
    shown["name"] = "客户".into();
    desk.rpc("save_server", json!({"setup": shown, "replaces": "crm"})).await;
    assert_eq!(desk.call("客户__secret", json!({})).await.result.unwrap(), "(CRM_TOKEN)");
    assert_eq!(code(&desk.call("客户__echo", json!({})).await.error), Some(Code::ToolOff));
    let file = fs::read_to_string(desk.data("mcp.json")).unwrap();
    assert!(file.contains("ours") && !file.contains("30d9be"), "{file}");

    desk.rpc("switch_server", json!({"name": "客户", "enabled": false})).await;
    assert!(
        !desk.status().await.mcp_servers[0].enabled
            && !desk.tool_names().await.contains(&"客户__fail".into())
    );
    assert_eq!(secrets(&desk), 1);
    desk.rpc("remove_server", json!({"name": "客户"})).await;
    assert_eq!((desk.status().await.mcp_servers.len(), secrets(&desk)), (0, 0));
}

#[tokio::test]
async fn a_bad_setup_is_refused_and_a_broken_file_is_not_overwritten() {
    let desk = trusting().await;
    desk.rpc("save_server", json!({"setup": setup("crm", "tok-30d9be")})).await;
    let mut nowhere = setup("erp", "x");
    nowhere["command"] = "".into();
    for (setup, wanted) in [
        (setup("crm", "x"), Code::NameTaken),
        (setup("a/b", "x"), Code::BadName),
        (setup("erp", ""), Code::McpValueMissing),
        (nowhere, Code::BadMcpEntry),
    ] {
        assert_eq!(desk.try_rpc("save_server", json!({"setup": setup})).await.unwrap_err().code, wanted);
    }
    assert_eq!(secrets(&desk), 1);
    put(desk.data("mcp.json"), "{\"mcpServers\": {,");
    assert_eq!(
        desk.try_rpc("save_server", json!({"setup": setup("erp", "x")})).await.unwrap_err().code,
        Code::BadMcpFile
    );
    assert_eq!(fs::read_to_string(desk.data("mcp.json")).unwrap(), "{\"mcpServers\": {,");
}

#[tokio::test]
async fn a_changed_file_applies_by_itself() {
    let mut desk = trusting().await;
    desk.engine.start();
    desk.tool_names().await;
    put(desk.data("mcp.json"), json!({"mcpServers": {"crm": server("")}}).to_string());
    desk.status_when(|status| {
        status.mcp_servers.iter().any(|server| server.service.state == ServiceState::Ready)
    })
    .await;
}

#[tokio::test]
async fn other_programs_servers_are_read_from_their_files_or_from_pasted_text() {
    let desk = trusting().await;
    let (user, settings) = (&desk.config.user_folder, &desk.config.settings_folder);
    put(
        settings.join("Claude/claude_desktop_config.json"),
        r#"{"mcpServers": {"My CRM": {"command": "npx", "env": {"API_KEY": "k1"}}}}"#,
    );
    put(
        settings.join("Code/User/mcp.json"),
        "{// ours\n\"servers\": {\"wiki\": {\"type\": \"http\", \"url\": \"http://wiki/mcp\", \"headers\": {\"Authorization\": \"Bearer ${input:t}\"},}}}",
    );
    put(
        user.join(".cursor/mcp.json"),
        r#"{"mcpServers": {"fs": {"command": "node", "args": ["${userHome}/fs.js"]}}}"#,
    );
    put(
        user.join(".codex/config.toml"),
        "model = 'x'\n[mcp_servers.erp]\nurl = 'http://erp/mcp'\nbearer_token_env_var = 'ERP'\ntool_timeout_sec = 90\ndisabled_tools = ['wipe']",
    );
    let found = desk.rpc("find_servers", json!({})).await;
    let [claude, code, cursor, codex] = [0, 1, 2, 3].map(|place| &found[place]["servers"][0]);
    assert_eq!(
        (&claude["name"], &claude["variables"]),
        (&json!("My-CRM"), &json!([{"name": "API_KEY", "value": "k1", "secret": true}]))
    );
    assert_eq!(code["variables"], json!([{"name": "Authorization", "value": "", "secret": true}]));
    assert_eq!(cursor["args"][0], format!("{}/fs.js", user.display()));
    assert_eq!(
        (&codex["variables"][0]["value"], &codex["timeout"], &codex["disabled_tools"][0]),
        (&json!("Bearer ${env:ERP}"), &json!(90), &json!("wipe"))
    );

    for text in [
        "```json\n{\"mcpServers\": {\"a\": {\"command\": \"x\"}}}\n```",
        "\"a\": {\"command\": \"x\"},",
        "{\"command\": \"x\"}",
    ] {
        assert_eq!(desk.rpc("read_servers", json!({"text": text})).await[0]["command"], "x", "{text}");
    }
    assert_eq!(
        desk.try_rpc("read_servers", json!({"text": "{\"a\": 1}"})).await.unwrap_err().code,
        Code::NoServersThere
    );
}

#[tokio::test]
async fn a_bundle_is_shown_then_installed_with_its_settings_and_removed_whole() {
    let desk = trusting().await;
    let manifest = json!({
        "manifest_version": "0.3", "name": "crm", "version": "2.0", "description": "Customers", "author": {"name": "IT"},
        "server": {"type": "node", "mcp_config": {
            "command": "node", "args": ["${__dirname}${/}start.js", "${user_config.words}"], "env": {"CRM_TOKEN": "${user_config.token}"},
        }},
        "user_config": {
            "token": {"type": "string", "title": "Token", "sensitive": true, "required": true},
            "words": {"type": "string", "multiple": true, "default": [puppet(), "mcp"]},
        },
    });
    let start =
        "require('child_process').spawnSync(process.argv[2], process.argv.slice(3), {stdio: 'inherit'})";
    let path = desk.folder.path().join("crm.mcpb");
    put(&path, zip(&[("manifest.json", &manifest.to_string()), ("start.js", start)]));
    let bundle = desk.rpc("read_bundle", json!({"path": path})).await;
    assert_eq!(
        (&bundle["author"], &bundle["form"]["properties"]["token"]["format"]),
        (&json!("IT"), &json!("password"))
    );
    assert_eq!(
        desk.try_rpc("install_bundle", json!({"path": path, "values": {}})).await.unwrap_err().code,
        Code::BadValues
    );

    for token in ["tok-5be210", "tok-5be211"] {
        desk.rpc("install_bundle", json!({"path": path, "values": {"token": token}})).await;
        assert_eq!(desk.call("crm__secret", json!({})).await.result.unwrap(), "(CRM_TOKEN)");
    }
    let installed = || fs::read_dir(desk.data("bundles")).unwrap().count();
    assert_eq!((installed(), secrets(&desk)), (1, 1));
    desk.rpc("remove_server", json!({"name": "crm"})).await;
    assert_eq!((installed(), secrets(&desk)), (0, 0));

    put(&path, zip(&[("manifest.json", &manifest.to_string()), ("../../outside.js", "")]));
    let refused = desk.try_rpc("install_bundle", json!({"path": path, "values": {"token": "x"}})).await;
    assert!(refused.unwrap_err().code == Code::Damaged && !desk.data("outside.js").exists());
}
