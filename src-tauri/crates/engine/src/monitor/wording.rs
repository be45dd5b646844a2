//! Each cause's layer, its sentence for the chat, and its remedy.

use deskhand_protocol::{Cause, Code, Fault, Layer, Text, ToolCall, text};

/// The messages of these say less than the remedy of their cause.
pub const VAGUE: [Code; 9] = [
    Code::BadArguments,
    Code::Denied,
    Code::EmptyReply,
    Code::NoValidCall,
    Code::Repeating,
    Code::StepLimit,
    Code::ToolFailed,
    Code::ToolTimedOut,
    Code::UnknownTool,
];

pub fn of(cause: Cause, call: Option<&ToolCall>, fault: Option<&Fault>) -> (Layer, Text, Text) {
    let step = call.map_or(Text::verbatim(""), |call| call.label.clone());
    let (layer, sentence) = sentence(cause, &step);
    let own = fault.filter(|fault| !VAGUE.contains(&fault.code));
    (layer, sentence, own.map_or_else(|| remedy(cause), |fault| (*fault.message).clone()))
}

fn sentence(cause: Cause, Text { en, zh }: &Text) -> (Layer, Text) {
    match cause {
        Cause::CrowdedOut => (
            Layer::Understanding,
            text!(
                "There was more to read than the model could keep track of.",
                "要读的内容太多，模型顾不过来。"
            ),
        ),
        Cause::AskedForTask => (
            Layer::Understanding,
            text!("The model did not understand what was asked.", "模型没有理解你的要求。"),
        ),
        Cause::OnlyTalked => (
            Layer::Decision,
            text!("The model talked about the work and did not do it.", "模型只是说了说，并没有实际去做。"),
        ),
        Cause::MissingTool => (
            Layer::Decision,
            text!("The work needed a tool that is missing or switched off.", "需要的工具不存在或已关闭。"),
        ),
        Cause::Looped => (
            Layer::Decision,
            text!("The model went round in circles and was stopped.", "模型一直在兜圈子，已被停止。"),
        ),
        Cause::Malformed => (
            Layer::Format,
            text!(
                "The model tried to use a tool, but wrote something that could not be read.",
                "模型想使用工具，但写出的内容无法识别。"
            ),
        ),
        Cause::BadArguments => (
            Layer::Format,
            text!(
                "For the step “{en}”, the model gave values that do not fit.",
                "在“{zh}”这一步，模型给出的参数不符合要求。"
            ),
        ),
        Cause::Placeholder => (
            Layer::Format,
            text!(
                "For the step “{en}”, the model gave a placeholder and no real value.",
                "在“{zh}”这一步，模型给出的是占位符，而不是真实的值。"
            ),
        ),
        Cause::ToolError => (Layer::Tool, text!("The step “{en}” failed.", "“{zh}”这一步失败了。")),
        Cause::ToolTimeOut => (
            Layer::Tool,
            text!("The step “{en}” took too long and was stopped.", "“{zh}”这一步用时过长，已被停止。"),
        ),
        Cause::Denied => (Layer::Tool, text!("The step “{en}” was not allowed.", "“{zh}”这一步未获批准。")),
        Cause::DeadServer => (
            Layer::Tool,
            text!("A server that has tools for this is not working.", "提供相关工具的服务器无法使用。"),
        ),
        Cause::BrokenSkill => {
            (Layer::Tool, text!("The skill for this cannot run as it is.", "所需的技能目前无法运行。"))
        }
        Cause::NoModel => (Layer::Runtime, text!("The model is not there.", "找不到模型。")),
        Cause::NoServer => (
            Layer::Runtime,
            text!("The program that runs the model could not be used.", "无法使用运行模型的程序。"),
        ),
        Cause::OutOfMemory => {
            (Layer::Runtime, text!("There was not enough memory for the model.", "内存不足，模型无法运行。"))
        }
        Cause::Stalled => (
            Layer::Runtime,
            text!("The model stopped writing in the middle of its answer.", "模型回答到一半就不再输出了。"),
        ),
        Cause::CutOff => {
            (Layer::Runtime, text!("The answer was cut off before its end.", "回答在结束前被中断了。"))
        }
        Cause::Unknown => (Layer::Unknown, text!("The cause is unknown.", "原因不明。")),
    }
}

fn remedy(cause: Cause) -> Text {
    match cause {
        Cause::CrowdedOut => text!(
            "Start a new chat, ask about a smaller part, or switch off tools that you do not need.",
            "请新建对话、缩小提问范围，或关闭用不到的工具。"
        ),
        Cause::AskedForTask => text!(
            "Say in one sentence what to do and with which file, or try another model.",
            "请用一句话说明要做什么、用哪个文件，或换一个模型。"
        ),
        Cause::OnlyTalked => text!(
            "Rerun it with step-by-step help or another model, or name the file or tool to use.",
            "请开启逐步引导或换一个模型重新运行，也可以指明要用的文件或工具。"
        ),
        Cause::MissingTool => text!(
            "Switch the tool on in Settings, or add the server or skill that has it. If there is no such tool, try another model.",
            "请在设置中开启该工具，或添加提供它的服务器或技能。如果根本没有这个工具，请换一个模型。"
        ),
        Cause::Looped => text!(
            "Ask for one thing at a time, or rerun it with fewer tools or another model.",
            "请一次只提一个要求，或减少工具、换一个模型重新运行。"
        ),
        Cause::Malformed => {
            text!("Rerun it with step-by-step help or another model.", "请开启逐步引导或换一个模型重新运行。")
        }
        Cause::BadArguments => text!(
            "Run the call again with corrected values. If it happens often, make the tool's description clearer or try another model.",
            "请更正参数后重新运行该调用。如果经常出现，请把工具的说明写得更清楚，或换一个模型。"
        ),
        Cause::Placeholder => text!(
            "Put the real name or value in the request, and rerun it.",
            "请在要求中写明真实的名称或值，然后重新运行。"
        ),
        Cause::ToolError => text!(
            "Read the tool's own words, put right what they name, and run the call again.",
            "请查看工具给出的说明，解决其中的问题后重新运行该调用。"
        ),
        Cause::ToolTimeOut => text!(
            "Ask for less at once, or give its server or skill a longer time limit, and run the call again.",
            "请减少单次处理的内容，或延长其服务器或技能的时限，然后重新运行该调用。"
        ),
        Cause::Denied => text!(
            "If it should run, rerun with “Really run the tools” and allow it when asked.",
            "如果需要运行，请开启“实际运行工具”后重新运行，在询问时选择允许。"
        ),
        Cause::DeadServer
        | Cause::BrokenSkill
        | Cause::NoModel
        | Cause::NoServer
        | Cause::OutOfMemory
        | Cause::Stalled
        | Cause::CutOff
        | Cause::Unknown => text!(
            "Rerun it, perhaps with another model. If it fails again, send a support bundle to your administrator.",
            "请重新运行，也可以换一个模型。如果仍然失败，请把技术支持包发给管理员。"
        ),
    }
}
