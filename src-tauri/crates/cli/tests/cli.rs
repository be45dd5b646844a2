//! The `deskhand` program itself: its output, its variables, and what survives a hard kill.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use deskhand_testkit::{ScriptedModel, Step, call, living, puppet, say, until};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

struct Pc {
    folder: TempDir,
    model: ScriptedModel,
}

struct Ran {
    ok: bool,
    out: String,
    err: String,
}

impl Pc {
    async fn new() -> Self {
        let pc = Self {
            folder: tempfile::Builder::new().prefix("张 三").tempdir().unwrap(),
            model: ScriptedModel::start().await,
        };
        ["data", "work"].iter().for_each(|name| fs::create_dir(pc.path(name)).unwrap());
        pc
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deskhand"));
        command
            .args(arguments)
            .stdin(Stdio::null())
            .kill_on_drop(true)
            .env("LANGUAGE", "en")
            .env_remove("DESKHAND_MODEL");
        command.env("DESKHAND_HOME", self.path("data")).env("DESKHAND_WORKSPACE", self.path("work"));
        command.env("DESKHAND_SERVER", &self.model.address);
        command
    }

    async fn run(&self, arguments: &[&str]) -> Ran {
        ran(&mut self.command(arguments)).await
    }

    async fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(arguments).await.out).unwrap()
    }
}

async fn ran(command: &mut Command) -> Ran {
    let output = command.output().await.unwrap();
    Ran {
        ok: output.status.success(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

#[tokio::test]
async fn ask_sessions_and_trace_share_one_chat() {
    let pc = Pc::new().await;
    pc.model
        .reply([say("Let me see."), call("calculate", json!({"expression": "9*8"}))])
        .reply([say("合计 72")]);
    let report = pc.json(&["ask", "九乘八", "--json"]).await;
    let id = report["session"].as_str().unwrap();
    let wanted = json!({
        "session": id, "status": "done", "answer": "合计 72",
        "tool_calls": [{"name": "calculate", "arguments": {"expression": "9*8"}, "status": "done", "result": "72"}],
        "sources": [{"file": null, "detail": "9*8 = 72"}], "notices": [], "diagnosis": null, "error": null,
    });
    assert_eq!(report, wanted);

    pc.model.reply([say("lost"), Step::Cut]).reply([say("144")]);
    assert_eq!(pc.run(&["ask", "-twice that?", "--session", id]).await.out, "144\n");
    assert_eq!(
        pc.json(&["sessions", "--search", "合计", "--json"]).await,
        json!([{"id": id, "title": "九乘八"}])
    );
    let trace = pc.json(&["trace", id]).await;
    assert_eq!(
        ["messages", "model_requests", "tool_calls"].map(|part| trace[part].as_array().unwrap().len()),
        [5, 4, 1]
    );
    let log = fs::read_to_string(pc.path("data/logs/cli.log")).unwrap();
    assert!(log.contains("a turn ended") && !log.contains("九乘八"));
}

#[tokio::test]
async fn tools_and_call_need_no_model_and_approval_needs_yes() {
    let pc = Pc::new().await;
    let tools = pc.json(&["tools", "--json"]).await;
    assert_eq!(
        tools[0].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["name", "description", "input_schema"]
    );
    assert_eq!(pc.run(&["call", "calculate", r#"{"expression": "0.1+0.2"}"#]).await.out, "0.3\n");
    assert!(!pc.run(&["call", "calculate", "1+1"]).await.ok);

    let write = ["call", "write_file", r#"{"path": "a.sh", "content": "x"}"#, "--yes"];
    let denied = pc.run(&write[..3]).await;
    assert!(!denied.ok && denied.err.contains("--yes") && !pc.path("work/a.sh").exists());
    assert!(pc.run(&write).await.ok && pc.path("work/a.sh").exists());
    assert_eq!(pc.model.requests(""), [] as [Value; 0]);
}

#[tokio::test]
async fn a_failure_exits_non_zero_with_its_cause_in_the_users_language() {
    let pc = Pc::new().await;
    fs::write(pc.path("data/settings.toml"), "language = 'zh'").unwrap();
    let failed = ran(pc.command(&["ask", "你好", "--json"]).env("DESKHAND_MODEL", "absent")).await;
    let report: Value = serde_json::from_str(&failed.out).unwrap();
    assert!(!failed.ok && failed.err.contains("模型“absent”未安装"));
    assert_eq!((&report["status"], &report["error"]["code"]), (&json!("failed"), &json!("model_missing")));

    fs::write(pc.path("data/settings.toml"), "language =").unwrap();
    assert_eq!(pc.json(&["ask", "你好", "--json"]).await["error"]["code"], "bad_settings");
}

#[tokio::test]
async fn read_query_attach_and_undo_work_on_files_anywhere() {
    let pc = Pc::new().await;
    let [report, costs, fake] =
        ["report.pdf", "费用.csv", "fake.pdf"].map(|name| pc.path(name).display().to_string());
    fs::write(&report, deskhand_testkit::pdf(&["First page", "Second page"])).unwrap();
    fs::write(&costs, "项目;金额\n\"甲, 乙\";0,1\n丙;0,2\n合计;0,3\n").unwrap();
    fs::write(&fake, "only text").unwrap();
    assert!(
        pc.run(&["read", &report]).await.out.starts_with("[Page 1]\nFirst page\n\n[Page 2]\nSecond page\n")
    );
    let refused = pc.run(&["read", &fake]).await;
    assert!(!refused.ok && refused.err.contains("wrongly named"));

    let query = pc.run(&["query", &costs, "SELECT max(项目) AS last, sum(金额) AS total FROM data"]).await;
    assert_eq!(query.out, "last,total\n\"甲, 乙\",0.3\n");
    assert!(query.err.contains("total or subtotal (row 4)"), "{}", query.err);
    assert!(!pc.run(&["query", &costs, "DELETE FROM data"]).await.ok);

    pc.model.reply([
        call("read_file", json!({"path": "report.pdf", "page": 2})),
        call("draft_email", json!({"to": "Jo", "subject": "Hi", "body": "Text"})),
    ]);
    let asked = pc.json(&["ask", "Go", "--attach", &report, "--json"]).await;
    assert_eq!(asked["sources"][0], json!({"file": "report.pdf", "detail": "p. 2"}));
    assert!(
        pc.path("work/Hi.eml").exists() && pc.run(&["undo"]).await.ok && !pc.path("work/Hi.eml").exists()
    );
    assert!(!pc.run(&["undo"]).await.ok);
}

#[tokio::test]
async fn a_proxy_variable_is_ignored() {
    let (pc, proxy) = (Pc::new().await, ScriptedModel::start().await);
    let mut command = pc.command(&["ask", "Hello"]);
    command
        .envs(["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name, &proxy.address)))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy");
    assert!(ran(&mut command).await.ok);
    assert_eq!((pc.model.requests("chat").len(), proxy.requests("").len()), (1, 0));
}

#[tokio::test]
async fn after_a_hard_kill_no_child_lives_and_the_turn_is_interrupted() {
    let pc = Pc::new().await;
    let (home, server) = (pc.path("data"), json!({"command": puppet(), "args": ["mcp", "stubborn"]}));
    fs::write(home.join("mcp.json"), json!({"mcpServers": {"crm": server}}).to_string()).unwrap();
    fs::write(home.join("puppet.json"), json!({"default_reply": [{"call": ["crm__hang", {}]}]}).to_string())
        .unwrap();
    let mut bystander =
        Command::new(puppet()).arg("bystander").current_dir(&home).kill_on_drop(true).spawn().unwrap();
    let mut app = pc
        .command(&["ask", "Keep me", "--yes"])
        .env_remove("DESKHAND_SERVER")
        .env("DESKHAND_OLLAMA", puppet())
        .spawn()
        .unwrap();
    let count = || ["serve", "mcp", "grandchild"].map(|role| living(&home, role).len());
    until("all run", || count() == [1, 1, 2]).await;
    let id = pc.json(&["sessions", "--json"]).await[0]["id"].as_str().unwrap().to_owned();
    while pc.json(&["trace", &id]).await["tool_calls"][0]["status"] != "running" {
        assert!(app.try_wait().unwrap().is_none());
    }

    app.kill().await.unwrap();
    until("all are gone", || count() == [0, 0, 0]).await;
    assert!(bystander.try_wait().unwrap().is_none());
    let trace = pc.json(&["trace", &id]).await;
    assert_eq!(
        [&trace["messages"][0]["content"], &trace["turns"][0]["status"], &trace["tool_calls"][0]["status"]],
        ["Keep me", "interrupted", "interrupted"]
    );

    fs::remove_file(home.join("mcp.json")).unwrap();
    assert!(pc.run(&["ask", "Go on", "--session", &id]).await.ok);
    assert_eq!(pc.model.requests("chat")[0]["messages"][3]["role"], "tool");
}

#[tokio::test]
async fn copies_that_start_together_on_a_new_folder_all_work() {
    let pc = Pc::new().await;
    let copies: Vec<_> =
        (0..6).map(|_| pc.command(&["ask", "Hello"]).stdout(Stdio::null()).spawn().unwrap()).collect();
    for mut copy in copies {
        assert!(copy.wait().await.unwrap().success());
    }
    assert_eq!(pc.json(&["sessions", "--json"]).await.as_array().unwrap().len(), 6);
}

#[tokio::test]
async fn a_kill_at_any_moment_of_the_first_start_leaves_a_database_that_opens() {
    for milliseconds in (0..45).step_by(3) {
        let pc = Pc::new().await;
        let mut first = pc.command(&["sessions"]).spawn().unwrap();
        tokio::time::sleep(std::time::Duration::from_millis(milliseconds)).await;
        first.kill().await.unwrap();
        let second = pc.run(&["ask", "Hello"]).await;
        assert!(second.ok, "{}", second.err);
    }
}

#[tokio::test]
async fn mcp_serves_the_given_folder_and_denies_what_was_not_allowed() {
    use tokio::io::AsyncWriteExt;

    let pc = Pc::new().await;
    let shared = pc.path("shared");
    fs::create_dir(&shared).unwrap();
    fs::write(pc.path("work/private.txt"), "not for others").unwrap();
    let start = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let use_tool = |name: &str, arguments| ("tools/call", json!({"name": name, "arguments": arguments}));
    let requests = [
        ("initialize", start),
        ("tools/list", json!({})),
        use_tool("read_file", json!({"path": pc.path("work/private.txt")})),
        use_tool("remember", json!({"note": "x"})),
        use_tool("write_file", json!({"path": "a.sh", "content": "x"})),
    ];
    let lines = requests.iter().enumerate().map(|(id, (method, params))| {
        format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
    });
    let mut command = pc.command(&["mcp", shared.to_str().unwrap(), "--allow", "write_file"]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    server.stdin.take().unwrap().write_all(lines.collect::<String>().as_bytes()).await.unwrap();
    let output = String::from_utf8(server.wait_with_output().await.unwrap().stdout).unwrap();

    let mut replies: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    replies.sort_by_key(|reply| reply["id"].as_u64());
    let said = |id: usize| replies[id]["result"].to_string();
    assert!(said(1).contains("query_table") && !said(1).contains("run_command"));
    assert!(said(2).contains("outside the folders") && said(3).contains("--allow remember"), "{output}");
    assert_eq!([2, 3, 4].map(|id| replies[id]["result"]["isError"] == true), [true, true, false]);
    assert!(shared.join("a.sh").exists() && pc.run(&["undo"]).await.ok);
}

#[tokio::test]
async fn doctor_tests_the_model_unless_told_not_to_and_fails_without_one() {
    let pc = Pc::new().await;
    assert_eq!(pc.json(&["doctor", "--quick", "--json"]).await["test"], Value::Null);
    assert_eq!(pc.json(&["doctor", "--json"]).await["test"]["format"], json!({"passed": 0, "of": 2}));
    pc.model.set(|setup| setup.models.clear());
    let ran = pc.run(&["doctor"]).await;
    assert!(
        !ran.ok && ran.out.contains("x Model: There is no model") && ran.out.contains("Memory"),
        "{}",
        ran.out
    );
}
