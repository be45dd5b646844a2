use std::fs;
use std::path::Path;

use deskhand_engine::Approver;
use deskhand_protocol::{CallStatus, Code};
use deskhand_testkit::{call, puppet};
use serde_json::json;

use crate::desk::{Desk, code, put, trusting};

fn put_script(desk: &Desk, name: &str, more_yaml: &str, body: &str) {
    put(
        desk.data(&format!("skills/{name}/tool.yaml")),
        format!("name: {name}\ndescription: For tests\n{more_yaml}"),
    );
    put(
        desk.data(&format!("skills/{name}/tool.py")),
        format!("import os, time\ndef {name}(**given):\n    {body}\n"),
    );
}

#[tokio::test]
async fn the_example_skills_work() {
    let mut desk = trusting().await;
    for file in ["meeting-minutes/SKILL.md", "workdays/workdays.yaml", "workdays/workdays.py"] {
        put(
            desk.data("skills").join(file),
            fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../skills").join(file)).unwrap(),
        );
    }
    desk.model.reply([
        call("use_skill", json!({"name": "meeting-minutes"})),
        call(
            "count_workdays",
            json!({"start": "2027-01-01", "end": "2027-01-31", "holidays": ["2027-01-01"]}),
        ),
        call("count_workdays", json!({"start": "soon", "end": "later"})),
        call("count_workdays", json!({"start": "2027-01-01"})),
    ]);
    desk.ask("Go").await;

    let first = desk.model.requests("chat")[0].to_string();
    assert!(first.contains("rough meeting notes") && !first.contains("## Decisions"));
    assert_eq!(desk.told().len(), 6);
    for (result, part) in desk.told()[2..].iter().zip([
        "## Decisions",
        r#"{"workdays":20}"#,
        "YYYY-MM-DD",
        "\"end\" is a required",
    ]) {
        assert!(result.contains(part), "{result}");
    }
}

#[tokio::test]
async fn added_changed_and_removed_skills_are_live() {
    let mut desk = trusting().await;
    desk.engine.start();
    desk.tool_names().await;
    let file = desk.data("skills/请假/SKILL.md");
    for description in ["Leave", "Use when: someone asks for leave"] {
        put(&file, format!("\u{feff}---\r\nname: 请假\r\ndescription: {description}\r\n---\r\nSteps"));
        desk.status_when(|status| status.skills.iter().any(|skill| skill.description == description)).await;
    }
    assert_eq!(desk.call("use_skill", json!({"name": "请假"})).await.result.unwrap(), "Steps");

    fs::remove_dir_all(desk.data("skills")).unwrap();
    desk.status_when(|status| status.skills.is_empty()).await;
    assert!(!desk.tool_names().await.contains(&"use_skill".into()));
    put_script(&desk, "fresh", "", "return {}");
    desk.status_when(|status| {
        status.skills.iter().any(|skill| skill.name == "fresh" && skill.error.is_none())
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
        .filter_map(|skill| Some(skill.error.as_ref()?.to_string()))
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
    assert_eq!(code(&desk.status().await.skills[1].error), Some(Code::ProgramMissing));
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
