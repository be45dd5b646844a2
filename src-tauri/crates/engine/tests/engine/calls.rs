use deskhand_protocol::{CallStatus, Code, Turn, TurnStatus};
use deskhand_testkit::{Step, call, say};
use serde_json::{Value, json};

use crate::desk::{Desk, code, put, strings, trusting};

const SUM: &str = r#"{"name": "calculate", "arguments": {"expression": "6*7"}}"#;
const SAVE: &str = r#"{"name": "write_file", "arguments": {"path": "a.txt", "content": "x"}}"#;

async fn called(desk: &Desk, turn: &Turn) -> Vec<String> {
    desk.trace(turn).await.tool_calls.into_iter().map(|call| call.name).collect()
}

async fn repairs(desk: &Desk, turn: &Turn) -> String {
    desk.trace(turn).await.model_requests[0].reply.as_ref().unwrap()["repairs"].to_string()
}

fn under_schema(calls: &str) -> [Step; 1] {
    [say(&format!(r#"{{"tool_calls": [{calls}]}}"#))]
}

#[tokio::test]
async fn a_call_printed_in_any_form_and_split_across_chunks_runs() {
    let mut desk = Desk::new().await;
    for (request, printed) in [
        ("Six sevens?", SUM.to_owned()),
        ("Use the calculate tool on six sevens", format!("Sure.\n```json\n{SUM}\n```\nIt is 41.")),
        ("六乘七？", format!("好的。<tool_call>{SUM}</tool_call>")),
        ("Six sevens?", "<function=calculate><parameter=expression>6*7</parameter></function>".into()),
        ("Six sevens?", "calculate(“6*7”)".into()),
        ("Six sevens?", r#"Use calculate with: {"expression": "6*7"}"#.into()),
    ] {
        desk.model.reply(printed.chars().map(|character| say(&character.to_string())).collect::<Vec<_>>());
        let turn = desk.ask(request).await;
        assert!(desk.told()[2] == "42" && !desk.told()[1].contains(['4', '6']), "{printed}");
        assert!(repairs(&desk, &turn).await.contains("calculate: "), "{printed}");
    }
    desk.model.reply([say(&format!("Saving it.\n```json\n{SAVE}\n```"))]);
    desk.ask("Save it, for jo@example.com").await;
    assert!(desk.work("a.txt").exists());
}

#[tokio::test]
async fn an_example_a_quotation_or_a_mention_does_not_run() {
    let mut desk = Desk::new().await;
    let tagged = format!("<tool_call>{SAVE}</tool_call>");
    for (request, reply) in [
        ("Show me an example of a tool call", SAVE.to_owned()),
        ("What would the JSON look like for saving a file?", format!("```json\n{SAVE}\n```")),
        ("给我看一个保存文件的调用示例", tagged.clone()),
        ("Wie sieht ein Aufruf von write_file aus?", format!("So:\n```json\n{SAVE}\n```")),
        ("Show me a call of calculate", r#"calculate takes {"expression": "6*7"}"#.into()),
        (&format!("What is this? {tagged}"), format!("A request to save:\n{tagged}")),
        ("Save it", format!("I could run {SAVE}")),
        ("Some JSON", r#"I used list_files. Here: {"a": 1}"#.into()),
    ] {
        desk.model.reply([say(&reply)]);
        let turn = desk.ask(request).await;
        assert_eq!((called(&desk, &turn).await, desk.answer(&turn).await), (vec![], reply));
    }
    desk.model
        .reply([Step::Hold(tagged.clone()), call("write_file", json!({"path": "a.txt", "content": "x"}))]);
    let turn = desk.ask("Show me an example tool call").await;
    assert_eq!((called(&desk, &turn).await, desk.answer(&turn).await), (vec![], tagged));
}

#[tokio::test]
async fn a_call_that_the_server_dropped_is_read_from_the_raw_tokens_unless_it_was_cut_short() {
    let mut desk = Desk::new().await;
    let unclosed = r#"<tool_call>{"name": "Calculate", "arguments": {"expresion": "6*7"}"#;
    desk.model.reply([Step::Hold(format!("{unclosed}</tool_call>"))]);
    let turn = desk.ask("Six sevens?").await;
    assert_eq!(desk.told()[2], "42");
    let repairs = repairs(&desk, &turn).await;
    for part in [
        "raw tokens",
        "left open",
        r#""Calculate","after":"calculate""#,
        r#""expresion","after":"expression""#,
    ] {
        assert!(repairs.contains(part), "{repairs}");
    }

    desk.model.reply([Step::Hold(unclosed.into()), Step::Limit]);
    assert_eq!(code(&desk.ask("Six sevens?").await.error), Some(Code::ReplyCut));
}

#[tokio::test]
async fn backslashes_curly_quotes_and_quoted_numbers_are_read_as_meant() {
    let mut desk = Desk::with(|config| config.server.as_mut().unwrap().push_str("/v1")).await;
    let written = [
        r#"{"path": "D:\new\test.txt"}"#,
        r#"{"path": "D:\data\报告.txt"}"#,
        "{“path”: “a.txt”, “from_line”: “5”}",
    ];
    desk.model.reply(written.map(|arguments| call("read_file", arguments.into())));
    let turn = desk.ask("Read them").await;
    let arguments: Value =
        desk.trace(&turn).await.tool_calls.into_iter().map(|call| call.arguments).collect();
    let meant = json!([{"path": r"D:\new\test.txt"}, {"path": r"D:\data\报告.txt"}, {"path": "a.txt", "from_line": 5}]);
    assert_eq!((arguments, desk.model.requests("chat").len()), (meant, 2));
}

#[tokio::test]
async fn a_call_beyond_repair_is_asked_for_under_its_schema_and_checked_again() {
    let mut desk = Desk::new().await;
    for (again, status) in [
        (SUM, CallStatus::Done),
        (r#"{"name": "calculate", "arguments": {}}"#, CallStatus::Failed),
        (r#"{"name": "calculate", "arguments": {"expression": "made up"}}"#, CallStatus::Failed),
    ] {
        desk.model.reply([call("calculate", json!({"sum": "6*7"}))]).reply(under_schema(again));
        let turn = desk.ask("Six sevens?").await;
        let trace = desk.trace(&turn).await;
        assert_eq!(trace.tool_calls.iter().map(|call| call.status).collect::<Vec<_>>(), [status], "{again}");
        let formats = trace.model_requests.iter().map(|request| request.body["format"].to_string());
        assert_eq!(
            formats.map(|format| format.contains("expression")).collect::<Vec<_>>(),
            [false, true, false]
        );
    }
}

#[tokio::test]
async fn talk_of_acting_and_refusals_are_followed_up_but_small_talk_is_not() {
    let mut desk = Desk::new().await;
    for talk in ["I’ll work that out.", "抱歉，我无法计算。", "Dafür nehme ich `calculate`.", "Je calcule :"]
    {
        desk.model.reply([say(talk)]).reply(under_schema(SUM)).reply([say("42")]);
        let turn = desk.ask("6*7").await;
        assert_eq!(
            (called(&desk, &turn).await, desk.answer(&turn).await),
            (vec!["calculate".into()], "42".into())
        );
    }
    desk.model.reply([say("I can't fly.")]).reply(under_schema(""));
    let turn = desk.ask("Fly me home").await;
    assert_eq!((called(&desk, &turn).await, desk.answer(&turn).await), (vec![], "I can't fly.".into()));

    desk.model.reply([say("Hello! Let me know what to calculate.")]);
    let turn = desk.ask("Hello").await;
    assert_eq!(desk.trace(&turn).await.model_requests.len(), 1);
}

#[tokio::test]
async fn a_model_without_the_tools_capability_calls_through_signatures() {
    let mut desk = Desk::new().await;
    desk.model.set(|setup| setup.capabilities = vec!["completion".into()]);
    desk.model.reply([say("[calc"), say("ulate(expression='6*7')]")]).reply([
        say("["),
        say("] It is"),
        say(" 42."),
    ]);
    let turn = desk.ask("Six sevens?").await;

    assert_eq!(desk.answer(&turn).await, "It is 42.");
    let deltas: Vec<_> = desk.outline().into_iter().filter(|event| event.starts_with("delta")).collect();
    assert_eq!(deltas, ["delta |It is", "delta | 42."]);
    let (sent, told) = (desk.sent(), desk.told());
    assert!(sent.get("tools").is_none() && !strings(&sent["messages"], "role").contains(&"tool".into()));
    assert!(told[told.len() - 3].contains("\nread_file(path: str, page?: str|int"));
    assert_eq!(told[told.len() - 2..], [r#"[calculate(expression="6*7")]"#, "Result of calculate:\n42"]);
}

#[tokio::test]
async fn one_write_repeated_without_end_runs_once_and_the_turn_ends() {
    let mut desk = trusting().await;
    put(desk.work("log.txt"), "");
    let append = call("edit_file", json!({"path": "log.txt", "append": "once"}));
    desk.model.set(|setup| setup.default_reply = vec![append.clone(), append.clone()]);
    let turn = desk.ask("Add a line").await;
    assert_eq!((code(&turn.error), desk.model.requests("chat").len()), (Some(Code::Repeating), 3));
    assert_eq!(std::fs::read_to_string(desk.work("log.txt")).unwrap().trim(), "once");

    desk.model.reply([append.clone()]).reply([append]).reply([say("Added.")]);
    let turn = desk.follow_up(&turn, "And again").await;
    assert_eq!((turn.status, desk.answer(&turn).await), (TurnStatus::Done, "Added.".into()));
    assert_eq!(called(&desk, &turn).await.len(), 2);
}

#[tokio::test]
async fn a_file_may_be_read_again_after_a_change() {
    let mut desk = trusting().await;
    put(desk.work("a.txt"), "old");
    let read = call("read_file", json!({"path": "a.txt"}));
    desk.model
        .reply([read.clone()])
        .reply([call("write_file", json!({"path": "a.txt", "content": "new"}))])
        .reply([read]);
    desk.ask("Renew it").await;
    assert_eq!(desk.told().last().unwrap().trim(), "new");
}

#[tokio::test]
async fn an_answer_that_follows_a_repeated_call_is_the_answer() {
    let mut desk = Desk::new().await;
    let sum = call("calculate", json!({"expression": "6*7"}));
    desk.model
        .reply([sum.clone(), Step::Hold("</tool_call>A guess".into())])
        .reply([sum, Step::Hold("</tool_call>\nIt is 42.".into())]);
    let turn = desk.ask("Six sevens?").await;
    assert_eq!((desk.answer(&turn).await, called(&desk, &turn).await.len()), ("It is 42.".into(), 1));
}

#[tokio::test]
async fn a_reply_that_starts_to_repeat_a_call_is_ended_there() {
    let mut desk = Desk::new().await;
    let sum = call("calculate", json!({"expression": "6*7"}));
    desk.model.reply([sum.clone(), Step::Hold("</tool_call>".into()), sum, Step::Gate]);
    let turn = desk.ask("Six sevens?").await;
    assert_eq!((turn.status, called(&desk, &turn).await.len()), (TurnStatus::Done, 1));
}
