//! Turns a model's Jinja chat template into the Go template that Ollama needs.
//!
//! The Jinja is not translated. It is run on small conversations made of marker words, and what it
//! puts between the markers becomes the text of the Go template. So no model is known by name, and
//! each keeps its own wording for tools.

use serde_json::{Value, json};

use super::gguf::Metadata;
use super::jinja::{Jinja, TODAY};

const SYSTEM: &str = "QQsystemQQ";
const USER: [&str; 2] = ["QQuser1QQ", "QQuser2QQ"];
const ANSWER: &str = "QQanswerQQ";
const TOOL: [&str; 2] = ["QQtool1QQ", "QQtool2QQ"];
const RESULT: [&str; 2] = ["QQresult1QQ", "QQresult2QQ"];

/// For a model whose own template has no tools. Most have met this form in training.
const TOOL_PROMPT: &str = "\n\nYou can call these tools:\n<tools>\n{{ range .Tools }}{{ json .Function }}\n{{ end }}</tools>\n\
    To call one, reply with only:\n<tool_call>\n{\"name\": \"its name\", \"arguments\": {\"parameter\": \"value\"}}\n</tool_call>\n\
    When you have its result, or need no tool, answer in plain text.";

/// The fields to add to Ollama's create request.
pub fn derive(metadata: &Metadata) -> Option<Value> {
    let source = metadata.chat_template.as_deref()?;
    // Ollama reads calls written as XML only through a parser of its own.
    if source.contains("<function=") && metadata.architecture.starts_with("qwen3") {
        let family = if source.contains("<think>") { "qwen3.5" } else { "qwen3-coder" };
        return Some(json!({"renderer": family, "parser": family}));
    }
    let jinja = Jinja::new(source, &metadata.end_token)?;
    let turns = Turns::probe(&jinja)?;
    let head_with_tools = probe_tool_list(&jinja, &turns);
    let calls = head_with_tools
        .as_ref()
        .and_then(|_| Calls::probe(&jinja, &turns))
        .unwrap_or_else(|| Calls::usual(&turns));

    let head = go_text(&turns.head);
    let head_with_tools =
        head_with_tools.unwrap_or_else(|| head.replace(SYSTEM, &format!("{SYSTEM}{TOOL_PROMPT}")));
    let template = [
        &format!("{{{{ if .Tools }}}}{head_with_tools}{{{{ else }}}}{head}{{{{ end }}}}")
            .replace(SYSTEM, "{{ .System }}"),
        r#"{{ $last := "" }}{{ range .Messages }}{{ if eq .Role "user" }}{{ .Content }}"#,
        r#"{{ else if eq .Role "tool" }}{{ if eq $last "tool" }}"#,
        &go_text(&calls.between_results),
        r#"{{ end }}{{ .Content }}{{ else if eq .Role "assistant" }}{{ if eq $last "tool" }}"#,
        &go_text(&calls.after_results),
        "{{ else }}",
        &go_text(&turns.before_answer),
        // Ollama takes the first text in this block for the tag that opens a call.
        "{{ end }}{{ .Content }}{{ if .ToolCalls }}",
        &go_text(&calls.open),
        "{{ range $i, $call := .ToolCalls }}{{ if $i }}",
        &go_text(&calls.between),
        r#"{{ end }}{"name": "{{ $call.Function.Name }}", ""#,
        calls.arguments_key,
        r#"": {{ $call.Function.Arguments }}}{{ end }}"#,
        &go_text(&calls.before_results),
        "{{ else }}",
        &go_text(&turns.after_answer),
        r#"{{ end }}{{ end }}{{ $last = .Role }}{{ end }}{{ if eq $last "tool" }}"#,
        &go_text(&calls.prompt),
        "{{ else }}",
        &go_text(&turns.prompt),
        "{{ end }}",
    ];
    let mut request = json!({"template": template.concat().replace(TODAY, "{{ currentDate }}")});
    // The tag that closes an answer is not always the file's end token.
    if let Some(tag) =
        turns.after_answer.trim_start().split_inclusive('>').next().filter(|tag| tag.starts_with('<'))
    {
        request["parameters"] = json!({"stop": [tag]});
    }
    Some(request)
}

/// The text around plain messages: `head` user `before_answer` answer `after_answer` user `prompt`.
struct Turns {
    system: Vec<Value>,
    head: String,
    before_answer: String,
    after_answer: String,
    prompt: String,
}

impl Turns {
    fn probe(jinja: &Jinja) -> Option<Self> {
        let talk = [say("user", USER[0]), say("assistant", ANSWER), say("user", USER[1])];
        // A model without a system role gets the instructions at the start of the first message.
        [vec![say("system", SYSTEM)], vec![]].into_iter().find_map(|system| {
            let text = jinja.render(&[&system[..], &talk].concat(), &[])?;
            let [head, before_answer, after_answer, prompt] =
                cut(&text, &[USER[0], ANSWER, USER[1]])?.try_into().ok()?;
            let head = if system.is_empty() { format!("{head}{SYSTEM}\n\n") } else { head.into() };
            head.contains(SYSTEM).then(|| Self {
                system,
                head,
                before_answer: before_answer.into(),
                after_answer: after_answer.into(),
                prompt: leave_thinking_to_the_model(prompt),
            })
        })
    }
}

/// The text around calls and their results: `open` call `between` call `before_results` result
/// `between_results` result, then `after_results` and an answer, or `prompt`.
struct Calls {
    open: String,
    arguments_key: &'static str,
    between: String,
    before_results: String,
    between_results: String,
    after_results: String,
    prompt: String,
}

impl Calls {
    fn probe(jinja: &Jinja, turns: &Turns) -> Option<Self> {
        let render = |count: usize, sequel: &[Value]| {
            let id = |index: usize| format!("call0000{index}");
            let call = |index| json!({"id": id(index), "type": "function", "function": {"name": TOOL[index], "arguments": {"x": 1}}});
            let result = |index| json!({"role": "tool", "tool_call_id": id(index), "name": "tool", "content": RESULT[index]});
            let mut messages = turns.system.clone();
            messages.push(say("user", USER[0]));
            messages.push(json!({"role": "assistant", "content": "", "tool_calls": (0..count).map(call).collect::<Value>()}));
            messages.extend((0..count).map(result).chain(sequel.iter().cloned()));
            jinja.render(&messages, &[]).and_then(|text| Some(text.split_once(USER[0])?.1.to_owned()))
        };
        let sequel = [say("assistant", ANSWER), say("user", USER[1])];
        let one = render(1, &sequel)?;
        let call = object_around(&one, TOOL[0])?;
        let fields: Value = serde_json::from_str(call).ok()?;
        let arguments_key = ["arguments", "parameters"]
            .into_iter()
            .find(|key| fields["name"] == TOOL[0] && fields[key].is_object())?;
        let [before, before_results, after_results, _] =
            cut(&one, &[call, RESULT[0], ANSWER])?.try_into().ok()?;
        let open = before.strip_prefix(turns.before_answer.trim_end())?.trim_start();

        let two = render(2, &sequel).unwrap_or_default();
        let gaps = || {
            cut(&two, &[object_around(&two, TOOL[0])?, object_around(&two, TOOL[1])?, RESULT[0], RESULT[1]])
        };
        let (between, between_results) = gaps().map_or(("\n", "\n"), |gaps| (gaps[1], gaps[3]));
        Some(Self {
            open: open.into(),
            arguments_key,
            between: between.into(),
            before_results: before_results.into(),
            between_results: between_results.into(),
            after_results: after_results.into(),
            prompt: leave_thinking_to_the_model(render(1, &[])?.split_once(RESULT[0])?.1),
        })
    }

    /// The form that [`TOOL_PROMPT`] teaches, with results in a message from the user.
    fn usual(turns: &Turns) -> Self {
        Self {
            open: "<tool_call>\n".into(),
            arguments_key: "arguments",
            between: "\n</tool_call>\n<tool_call>\n".into(),
            before_results: format!("\n</tool_call>{}<tool_response>\n", turns.after_answer),
            between_results: "\n</tool_response>\n<tool_response>\n".into(),
            after_results: format!("\n</tool_response>{}", turns.before_answer),
            prompt: format!("\n</tool_response>{}", turns.prompt),
        }
    }
}

/// The head, in Go, as the model's own template writes it when there are tools.
fn probe_tool_list(jinja: &Jinja, turns: &Turns) -> Option<String> {
    let parameters =
        json!({"type": "object", "properties": {"x": {"type": "integer", "description": "A number"}}});
    let tools = TOOL.map(|name| json!({"type": "function", "function": {"name": name, "description": "A tool", "parameters": parameters}}));
    let text = jinja.render(&[&turns.system[..], &[say("user", USER[0])]].concat(), &tools)?;
    let head = text.split_once(USER[0]).filter(|(head, _)| head.contains(SYSTEM))?.0;
    // Its wording is only of use if calls can then be read in the form that it asks for.
    if Calls::probe(jinja, turns).is_none()
        && !(head.contains("<tool_call>") && head.contains("\"arguments\""))
    {
        return None;
    }
    let first = object_around(head, TOOL[0])?;
    let [before, between, after] = cut(head, &[first, object_around(head, TOOL[1])?])?.try_into().ok()?;
    let [before, between, after] = [before, between, after].map(go_text);
    let tool = if first.contains("function") {
        r#"{"type": "function", "function": {{ json $tool.Function }}}"#
    } else {
        "{{ json $tool.Function }}"
    };
    Some(
        [
            &before,
            "{{ range $i, $tool := .Tools }}{{ if $i }}",
            &between,
            "{{ end }}",
            tool,
            "{{ end }}",
            &after,
        ]
        .concat(),
    )
}

fn say(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}

/// The text before, between and after the markers, which must all be there in order.
fn cut<'a>(mut text: &'a str, markers: &[&str]) -> Option<Vec<&'a str>> {
    let mut parts = Vec::new();
    for marker in markers {
        let (before, after) = text.split_once(marker)?;
        parts.push(before);
        text = after;
    }
    parts.push(text);
    Some(parts)
}

/// The outermost pair of braces around a marker.
fn object_around<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    let place = text.find(marker)?;
    let mut openings = Vec::new();
    for (index, brace) in text.match_indices(['{', '}']) {
        if brace == "{" {
            openings.push(index);
        } else if let Some(start) =
            openings.pop().filter(|start| openings.is_empty() && (*start..index).contains(&place))
        {
            return Some(&text[start..=index]);
        }
    }
    None
}

/// A prompt that opens the thinking would make it impossible to tell from the answer.
fn leave_thinking_to_the_model(prompt: &str) -> String {
    prompt.trim_end().strip_suffix("<think>").unwrap_or(prompt).into()
}

/// Keeps a brace in the model's text from starting a Go action.
fn go_text(text: &str) -> String {
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, characters.peek()) {
            ('{', Some('{') | None) => escaped.push_str(r#"{{ "{" }}"#),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn go(source: &str) -> Option<String> {
        let metadata =
            Metadata { chat_template: Some(source.into()), end_token: "<end>".into(), ..Default::default() };
        Some(derive(&metadata)?["template"].as_str()?.to_owned())
    }

    #[test]
    fn a_model_keeps_its_own_wording_for_tools() {
        let template = go("{% if tools %}[USE]{{ tools | tojson }}[/USE]{% endif %}\
            {% for m in messages %}<{{ m.role }}>{{ m.content }}{% for c in m.tool_calls or [] %}\
            [RUN]{{ {'name': c.function.name, 'parameters': c.function.arguments} | tojson }}{% endfor %}\
            {{ eos_token }}{% endfor %}<assistant>")
        .unwrap();
        assert!(template.starts_with("{{ if .Tools }}[USE][{{ range $i, $tool := .Tools }}"), "{template}");
        assert!(template.contains("{{ if .ToolCalls }}[RUN]{{ range"));
        assert!(template.contains(r#""parameters": {{ $call.Function.Arguments }}}{{ end }}<end><tool>"#));
        assert!(!template.contains("QQ") && !template.contains("<tool_call>"));
    }

    #[test]
    fn a_model_without_tools_or_a_system_role_is_taught_both() {
        let template =
            go("{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}{% endif %}\
            <{{ m.role }}>{{ m.content | trim }}<end>{% endfor %}<assistant><think>\n")
            .unwrap();
        assert!(
            template.starts_with("{{ if .Tools }}<user>{{ .System }}\n\nYou can call these tools"),
            "{template}"
        );
        assert!(template.ends_with("{{ else }}<end><assistant>{{ end }}"));
    }

    #[test]
    fn the_date_stays_live_and_braces_stay_text() {
        let template = go(
            "{{ strftime_now('%Y') }} {{ '{{ .Oops }}' }}{% for m in messages %}<{{ m.content }}>{% endfor %}",
        );
        assert!(template.unwrap().contains(r#"{{ currentDate }} {{ "{" }}{ .Oops }}"#));
    }

    #[test]
    fn a_broken_or_endless_template_gives_nothing() {
        assert_eq!(go("{% for m in messages %}"), None);
        assert_eq!(go("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}"), None);
        assert_eq!(go("no messages here"), None);
    }
}
