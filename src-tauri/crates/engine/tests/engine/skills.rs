use std::fs;

use deskhand_engine::Approver;
use deskhand_protocol::{CallStatus, Code, Skill, SkillOrigin, Status};
use deskhand_testkit::{call, puppet};
use serde_json::json;

use crate::desk::{Desk, code, put, trusting};

pub fn put_script(desk: &Desk, name: &str, more_yaml: &str, body: &str) {
    put(
        desk.data(&format!("skills/{name}/tool.yaml")),
        format!("name: {name}\ndescription: For tests\n{more_yaml}"),
    );
    put(
        desk.data(&format!("skills/{name}/tool.py")),
        format!("import os, time\ndef {name}(**given):\n    {body}\n"),
    );
}

pub fn own(status: &Status) -> Vec<&Skill> {
    status.skills.iter().filter(|skill| skill.origin != SkillOrigin::Shipped).collect()
}

#[tokio::test]
async fn added_changed_and_removed_skills_are_live() {
    let mut desk = trusting().await;
    desk.engine.start();
    desk.tool_names().await;
    let file = desk.data("skills/请假/SKILL.md");
    for description in ["Leave", "Use when: someone asks for leave"] {
        put(&file, format!("\u{feff}---\r\nname: 请假\r\ndescription: {description}\r\n---\r\nSteps"));
        desk.status_when(|status| status.skills.iter().any(|skill| skill.description.en == description))
            .await;
    }
    assert!(desk.call("use_skill", json!({"name": "请假"})).await.result.unwrap().ends_with("]\nSteps"));

    fs::remove_dir_all(desk.data("skills")).unwrap();
    desk.status_when(|status| own(status).is_empty()).await;
    assert_eq!(desk.call("use_skill", json!({"name": "请假"})).await.status, CallStatus::Failed);
    put_script(&desk, "fresh", "", "return {}");
    desk.status_when(|status| {
        status.skills.iter().any(|skill| skill.name == "fresh" && skill.errors.is_empty())
    })
    .await;
}

#[tokio::test]
async fn a_broken_skill_names_its_file_line_and_cause_while_the_rest_work() {
    let desk = trusting().await;
    put(desk.data("skills/a/SKILL.md"), "---\nname: a\ndescription: fine\ntools: [one, two}\n---\n");
    put(desk.data("skills/b/SKILL.md"), "# No front matter");
    put_script(&desk, "c", "", "return {]");
    put_script(&desk, "calculate", "", "return {}");
    put_script(&desk, "d", "input_schema:\n  x: {type: text}\n", "return {}");
    put_script(&desk, "good", "", "return {'ok': True}");
    put(desk.data("skills/good/options.yaml"), "colour: red");
    assert_eq!(desk.call("good", json!({})).await.result.unwrap(), r#"{"ok":true}"#);

    let faults: Vec<String> = desk
        .status()
        .await
        .skills
        .iter()
        .flat_map(|skill| skill.errors.iter().map(ToString::to_string))
        .collect();
    let wanted = [
        ("SKILL.md", 4, ""),
        ("SKILL.md", 1, "---"),
        ("tool.py", 3, "]"),
        ("tool.yaml", 1, "in use"),
        ("tool.yaml", 3, "text"),
    ];
    assert_eq!(faults.len(), wanted.len(), "{faults:?}");
    for (fault, (file, line, cause)) in faults.iter().zip(wanted) {
        assert!(
            fault.contains(&format!("{file} has a mistake on line {line},"))
                && fault.split_once('\n').unwrap().1.contains(cause),
            "{fault}"
        );
    }
}

#[tokio::test]
async fn what_a_script_prints_goes_to_the_trace_and_arguments_stay_text() {
    let desk = trusting().await;
    put(desk.work("json.py"), "raise SystemExit('the work folder was imported from')");
    put_script(&desk, "noisy", "", "print('进度 50%'); os.system('echo child'); return given");
    let arguments = json!({"text": "$(touch pwned); \"引号\" 𠮷"});
    let call = desk.call("noisy", arguments.clone()).await;
    assert_eq!(call.result.unwrap(), arguments.to_string());
    assert_eq!(call.log.unwrap().lines().collect::<Vec<_>>(), ["进度 50%", "child"]);
}

#[tokio::test]
async fn a_scripts_failures_are_results() {
    let desk = trusting().await;
    put_script(&desk, "raises", "", "raise KeyError('工号')");
    put_script(&desk, "misfit", "output_schema:\n  total: number\n", "return {'total': 'many'}");
    put_script(&desk, "endless", "", "while True: os.write(3, b'x' * 65536)");
    put_script(&desk, "slow", "timeout: 2\n", "print('started'); time.sleep(60)");
    for (name, cause) in
        [("raises", "KeyError: '工号'"), ("misfit", "total: "), ("endless", "more than 16 MB")]
    {
        let call = desk.call(name, json!({})).await;
        assert!(
            call.status == CallStatus::Failed && call.result.as_ref().unwrap().contains(cause),
            "{call:?}"
        );
    }
    let slow = desk.call("slow", json!({})).await;
    assert_eq!((slow.status, slow.log.unwrap().trim()), (CallStatus::TimedOut, "started"));
}

#[tokio::test]
async fn a_command_skill_needs_no_python_and_a_python_one_says_that_it_does() {
    let desk =
        Desk::with(|config| (config.approver, config.search_path) = (Approver::AllowAll, Vec::new())).await;
    let command = json!(format!("\"{}\" skill 'D:\\my files'", puppet().display()));
    put(
        desk.data("skills/a/any.yaml"),
        format!("name: mirror\ndescription: For tests\ncommand: {command}\n"),
    );
    put_script(&desk, "needy", "", "return {}");
    let call = desk.call("mirror", json!({"a": "甲"})).await;
    assert_eq!(
        (call.result.unwrap().as_str(), call.log.unwrap().as_str()),
        (r#"{"a":"甲"}"#, "working in D:\\my files\n")
    );
    assert_eq!(desk.status().await.skills[1].errors[0].code, Code::PythonMissing);
}

#[tokio::test]
async fn always_lapses_when_the_script_changes() {
    let mut desk = Desk::new().await;
    put_script(&desk, "job", "", "return {}");
    desk.model.reply([call("job", json!({}))]);
    desk.send(None, "Go").await;
    let call_id = desk.question().await.id;
    desk.rpc("decide", json!({"call_id": call_id, "decision": "always"})).await;
    desk.finished().await;

    desk.config.approver = Approver::Nobody;
    desk.reopen().await;
    assert_eq!(desk.call("job", json!({})).await.status, CallStatus::Done);
    put_script(&desk, "job", "", "return {'changed': True}");
    assert_eq!(desk.call("job", json!({})).await.status, CallStatus::Denied);
}

/// It fails while the file `down` exists, and counts its runs.
const FLAKY: &str =
    "open('runs', 'a').write('x'); return {'error': 'no route'} if os.path.exists('down') else {'rate': 7}";

#[tokio::test]
async fn a_fallback_chain_is_followed_link_by_link() {
    let desk = trusting().await;
    let chain =
        "read_only: true\nfallback:\n- retry: 2\n- last_good: 1\n- tool: spare\n- message: Ask Finance.\n";
    put_script(&desk, "rate", chain, FLAKY);
    put_script(
        &desk,
        "spare",
        "read_only: true\nfallback:\n- tool: rate\n",
        "return {'rate': 6} if given['of'] == 'JPY' else {'error': 'unknown'}",
    );
    assert_eq!(desk.call("rate", json!({"of": "EUR"})).await.fallback, None);

    put(desk.work("down"), "");
    for _ in 0..2 {
        let old = desk.call("rate", json!({"of": "EUR"})).await;
        assert_eq!((old.status, code(&old.fallback)), (CallStatus::Done, Some(Code::OldResult)));
        let result = old.result.unwrap();
        assert!(result.ends_with("s ago.]\n{\"rate\":7}") && result.matches("ago").count() == 1, "{result}");
    }
    assert_eq!(fs::read_to_string(desk.work("runs")).unwrap().len(), 1 + 2 * 3);

    let other = desk.call("rate", json!({"of": "JPY"})).await;
    assert!(
        code(&other.fallback) == Some(Code::OtherTool) && other.result.unwrap().ends_with(r#"{"rate":6}"#)
    );
    let last = desk.call("rate", json!({"of": "CHF"})).await.error.unwrap();
    assert!(last.message.en == "Ask Finance." && last.detail.unwrap().contains("no route"));
}

#[tokio::test]
async fn what_may_change_data_is_run_again_only_if_it_says_that_is_safe() {
    let desk = trusting().await;
    let chain = "fallback:\n- retry: 2\n- last_good: 1\n";
    put_script(&desk, "pay", chain, FLAKY);
    put_script(&desk, "sync", &format!("safe_to_retry: true\n{chain}"), FLAKY);
    for (name, runs) in [("pay", 1), ("sync", 3)] {
        assert_eq!(desk.call(name, json!({})).await.status, CallStatus::Done);
        put(desk.work("down"), "");
        put(desk.work("runs"), "");
        assert_eq!(desk.call(name, json!({})).await.status, CallStatus::Failed);
        assert_eq!(fs::read_to_string(desk.work("runs")).unwrap().len(), runs);
        fs::remove_file(desk.work("down")).unwrap();
    }
}

#[tokio::test]
async fn a_skills_password_reaches_its_script_and_nothing_else() {
    let desk = trusting().await;
    let settings = "settings:\n  user: string\n  key: {type: string, format: password}\n";
    put_script(
        &desk,
        "login",
        settings,
        "key = os.environ['DESKHAND_SETTING_KEY']; print(key); return {'length': len(key), 'key': key}",
    );
    assert_eq!(code(&desk.call("login", json!({})).await.error), Some(Code::UnknownTool));
    for values in [json!({"user": "jo", "key": "pw-\"91c4e"}), json!({"user": "li"})] {
        desk.rpc("save_skill_settings", json!({"id": "login", "values": values})).await;
    }
    let call = desk.call("login", json!({})).await;
    assert_eq!(
        (call.result.unwrap().as_str(), call.log.unwrap().trim()),
        (r#"{"length":9,"key":"(key)"}"#, "(key)")
    );
    assert_eq!(desk.rpc("get_skill_settings", json!({"id": "login"})).await, json!({"user": "li"}));
    assert!(!fs::read_to_string(desk.data("settings.toml")).unwrap().contains("91c4e"));
}
