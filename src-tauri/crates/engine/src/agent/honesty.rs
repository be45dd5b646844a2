//! Holds an answer in the model's own words against the trace of its turn.

use std::sync::LazyLock;

use deskhand_protocol::{Chat, Fault, Message, Role, Text, text};
use regex::Regex;

use crate::mentions::{self, figures, files, pattern};

/// "Was updated" is left out, since a true answer may say that of a document.
static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"(?:(?-u:\b)i(?:['’]ve| have)?|ha(?:s|ve) been) (?:now |just |successfully )?(?:saved|written|created|updated|appended|exported)|(?:^|[.!,] |is |was )(?:now )?saved (?:it )?(?:to|as|in) ";
    let chinese = "已经?(?:为你|为您|帮你|帮您|成功)?(?:[将把][^，。]{1,30})?(?:保存|写入|创建|生成|导出|存[到为入]|添加到)|保存(?:成功|好了)";
    pattern(&format!("{english}|{chinese}"))
});

/// The answer to show in place of one that says a file was saved when none was.
pub fn false_receipt(answer: &str, request: &Message, chat: &Chat) -> Option<String> {
    let names = files::of(answer, &[]).missing;
    let has_changed_something = chat.calls.iter().any(|call| {
        let is_meant = call.turn_id == Some(request.turn_id)
            || call
                .saved
                .as_ref()
                .is_some_and(|saved| answer.contains(&deskhand_documents::file_name(saved.file.as_ref())));
        // What another program's tool did cannot be told from here.
        let is_foreign =
            call.provider.as_ref().is_some_and(|provider| *provider != deskhand_protocol::Provider::BuiltIn);
        is_meant
            && call.error.is_none()
            && (call.saved.is_some() || is_foreign || call.name == "remember" || call.name == "run_command")
    });
    let is_quoted = |claim: regex::Match| {
        results(chat).any(|result| result.contains(claim.as_str().trim_start_matches(['.', '!', ',', ' '])))
    };
    let is_about_a_file = !names.is_empty() || !files::of(&request.content, &[]).missing.is_empty();
    let is_claimed = is_about_a_file && CLAIM.find_iter(answer).any(|claim| !is_quoted(claim));
    (is_claimed && !has_changed_something)
        .then(|| correction().get(mentions::language(&request.content)).into())
}

pub fn is_correction(answer: &str) -> bool {
    let Text { en, zh } = correction();
    answer == en || answer == zh
}

fn correction() -> Text {
    text!(
        "Nothing was saved or changed. Please ask again, and say what the file should hold and be called.",
        "没有保存或修改任何文件。请再说一次，并说明文件的内容和名称。"
    )
}

/// In a turn that used the user's files or tools, the figures that came from neither.
pub fn unsourced(answer: &str, request: &Message, chat: &Chat) -> Option<Fault> {
    chat.calls.iter().find(|call| call.turn_id == Some(request.turn_id))?;
    let said = chat
        .messages
        .iter()
        .filter(|message| message.role == Role::User)
        .flat_map(|message| [&message.content, &message.briefing]);
    let sources: String = said.chain(results(chat)).flat_map(|text| [text.as_str(), "\n"]).collect();
    let figures = figures::unsourced(answer, &sources);
    (!figures.is_empty()).then(|| Fault::figure_unsourced(figures.join(", ")))
}

fn results(chat: &Chat) -> impl Iterator<Item = &String> {
    chat.calls.iter().filter_map(|call| call.result_for_model.as_ref().or(call.result.as_ref()))
}
