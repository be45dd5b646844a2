//! Every failure and notice: a stable code, and a message that names the cause and the remedy.

use std::fmt::{self, Display};

use crate::{Language, Text};

wire! {
    pub struct Fault {
        pub code: Code,
        pub message: Box<Text>,
        /// The technical evidence, untranslated: a server's own words, a child's last lines.
        pub detail: Option<String>,
    }
}

impl Fault {
    #[must_use]
    pub fn because(mut self, detail: impl Display) -> Self {
        let detail = detail.to_string();
        self.detail = Some(detail.trim().to_owned()).filter(|detail| !detail.is_empty());
        self
    }

    /// The message, then the evidence on a line of its own.
    pub fn describe(&self, language: Language) -> String {
        let message = self.message.get(language);
        self.detail.as_ref().map_or_else(|| message.to_owned(), |detail| format!("{message}\n{detail}"))
    }
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.describe(Language::En))
    }
}

impl std::error::Error for Fault {}

/// Gives each code a constructor. The build fails unless both languages use every argument.
macro_rules! faults {
    ($($code:ident $constructor:ident($($argument:ident),*) $en:literal $zh:literal)*) => {
        wire! {
            #[derive(Copy, Eq)]
            pub enum Code { $($code,)* PartlyRead, OldResult, SkillMessage }
        }

        impl Fault {
            $(pub fn $constructor($($argument: impl Display),*) -> Self {
                let message = Text {
                    en: format!($en $(, $argument = $argument)*),
                    zh: format!($zh $(, $argument = $argument)*),
                };
                Self { code: Code::$code, message: Box::new(message), detail: None }
            })*
        }
    };
}

impl Fault {
    /// Written out because the part is itself in both languages.
    pub fn partly_read(path: &str, Text { en, zh }: &Text) -> Self {
        let message = Text {
            en: format!(
                "The model was given only {en} of {path}. Ask it to read on, or to summarise the whole file."
            ),
            zh: format!("模型只读到了 {path} 的{zh}。可以让它继续读，或总结整个文件。"),
        };
        Self { code: Code::PartlyRead, message: Box::new(message), detail: None }
    }

    pub fn old_result(tool: &str, Text { en, zh }: &Text) -> Self {
        let message = Text {
            en: format!("{tool} failed just now, so this is its last good result, from {en} ago."),
            zh: format!("{tool} 刚才运行失败，这是它 {zh}前最后一次成功的结果。"),
        };
        Self { code: Code::OldResult, message: Box::new(message), detail: None }
    }

    /// In the words of the skill's author.
    pub fn skill_message(message: Text) -> Self {
        Self { code: Code::SkillMessage, message: Box::new(message), detail: None }
    }
}

faults! {
    // The model server.
    OllamaMissing ollama_missing()
        "Ollama, the program that runs models, is not on this PC. Install it from ollama.com or ask your administrator, or connect to a model server."
        "这台电脑上没有运行模型所需的 Ollama。请从 ollama.com 安装或联系管理员，也可以连接到模型服务器。"
    OllamaStopped ollama_stopped()
        "Ollama, the program that runs models, stopped working. Restart it in the tool monitor; if that does not help, reinstall it."
        "运行模型的程序 Ollama 已停止工作。请在工具监控中重启它；如果仍然不行，请重新安装。"
    NeedsOllama needs_ollama()
        "This server does not take new models from Deskhand. Ask its administrator, or switch to this PC in Settings."
        "无法通过 Deskhand 向此服务器添加模型。请联系服务器管理员，或在设置中改用本机。"
    BadAddress bad_address(address)
        "“{address}” is not a server address. Write it like http://192.168.1.20:11434, ending in /v1 for an OpenAI-style server, with no password in it."
        "“{address}”不是有效的服务器地址。请写成 http://192.168.1.20:11434 的形式（OpenAI 兼容服务器以 /v1 结尾），地址中不要包含密码。"
    ServerUnreachable server_unreachable(address)
        "The model server at {address} cannot be reached. Check that it is running and that the address is right, then try again."
        "无法连接到模型服务器 {address}。请确认它正在运行且地址正确，然后重试。"
    ServerUntrusted server_untrusted(address)
        "This PC does not trust the certificate of {address}. Ask your administrator to add it to the system's certificate store."
        "这台电脑不信任 {address} 的证书。请联系管理员将其加入系统证书库。"
    NotAModelServer not_a_model_server(address)
        "{address} answers, but not as a model server. Check the address: an OpenAI-style server's ends in /v1, and Ollama's does not."
        "{address} 有响应，但不是模型服务器。请检查地址：OpenAI 兼容服务器的地址以 /v1 结尾，Ollama 则不需要。"
    KeyRefused key_refused()
        "The model server wants a valid key. Enter it in Settings, or set DESKHAND_API_KEY."
        "模型服务器需要有效的密钥。请在设置中填写，或设置 DESKHAND_API_KEY。"
    ServerError server_error()
        "The model server reported an error. Try again; if it repeats, choose another model."
        "模型服务器报告了错误。请重试；如果反复出现，请换一个模型。"
    RequestRefused request_refused()
        "The model server refused the request. Choose another model, or show the details to your administrator."
        "模型服务器拒绝了请求。请换一个模型，或将详细信息提供给管理员。"
    StreamCut stream_cut()
        "The model's answer broke off before its end. Try again."
        "模型的回答中途断开了。请重试。"
    Stalled stalled(seconds)
        "The model wrote nothing more for {seconds} seconds. Try again; closing other programs may help."
        "模型已有 {seconds} 秒没有继续输出。请重试；关闭其他程序可能有帮助。"

    // Models.
    NoModel no_model()
        "There is no model yet. Download or import one, or connect to a server, in Settings."
        "还没有可用的模型。请在设置中下载或导入模型，或连接到服务器。"
    ModelMissing model_missing(model)
        "The model “{model}” is not installed. Choose another in Settings, or download or import it."
        "模型“{model}”未安装。请在设置中选择其他模型，或下载、导入该模型。"
    CloudModel cloud_model(model)
        "“{model}” runs on the internet, so Deskhand will not use it. Choose a model that runs locally."
        "“{model}”在互联网上运行，Deskhand 不会使用它。请选择在本地运行的模型。"
    OutOfMemory out_of_memory()
        "There is not enough free memory for this model. Close other programs, or choose a smaller model in Settings."
        "可用内存不足，无法运行此模型。请关闭其他程序，或在设置中选择更小的模型。"
    DownloadFailed download_failed(model)
        "“{model}” could not be downloaded. Check its name and the internet connection. On a PC with no internet, import a model file instead."
        "无法下载“{model}”。请检查名称和网络连接。如果这台电脑不能上网，请改为导入模型文件。"
    NotGguf not_gguf(path)
        "{path} is not a whole GGUF model file. Choose a file that ends in .gguf, or copy it to this PC again."
        "{path} 不是完整的 GGUF 模型文件。请选择以 .gguf 结尾的文件，或重新复制一份。"
    NoChatFormat no_chat_format(path)
        "The model in {path} has no chat format that Deskhand can use. Choose its “Instruct” or “Chat” edition."
        "{path} 中的模型没有 Deskhand 可用的对话格式。请选择它的 Instruct 或 Chat 版本。"

    // Turns.
    EmptyMessage empty_message()
        "There is nothing to send. Type a message first."
        "没有可发送的内容。请先输入消息。"
    ChatBusy chat_busy()
        "This chat is still working on the last message. Wait for it, or stop it first."
        "此对话仍在处理上一条消息。请稍候，或先停止。"
    ContextOverflow context_overflow()
        "This request is longer than the model can read at once, and nothing was cut from it. Send it in smaller parts, or choose a model with a larger context."
        "此请求超出了模型一次能阅读的长度，内容未被删减。请分成几部分发送，或选择上下文更大的模型。"
    TooManyTools too_many_tools(count)
        "The {count} tools that are switched on take up more than the model can read at once. Switch some off in Settings, or choose a model with a larger context."
        "已开启的 {count} 个工具的说明超出了模型一次能阅读的长度。请在设置中关闭一部分，或选择上下文更大的模型。"
    EmptyReply empty_reply()
        "The model gave no answer. Try again, or put the request another way."
        "模型没有给出回答。请重试，或换一种说法。"
    StepLimit step_limit(steps)
        "The model had not finished after {steps} steps, so it was stopped. Ask for one thing at a time."
        "模型在 {steps} 步之后仍未完成，已被停止。请一次只提一个要求。"
    Repeating repeating(tool)
        "The model kept repeating one call of {tool}, so it was stopped and the call was not made again. Check what was done, then ask for the rest."
        "模型反复发出同一个 {tool} 调用，已被停止，该调用没有再次执行。请查看已完成的部分，再提出其余要求。"
    HistoryLeftOut history_left_out(count)
        "This chat is long, so the model saw only a short account of its first {count} exchange(s). Repeat anything from them that matters."
        "对话较长，最早的 {count} 轮内容已压缩，模型只看到了概要。如有重要信息，请再说一遍。"
    ResultCut result_cut(tool)
        "The result of {tool} was too long, so the model saw only its start. Ask for a smaller part to see the rest."
        "{tool} 的结果太长，模型只看到了开头部分。如需其余内容，请缩小范围再问。"
    PagesUnread pages_unread(path, pages)
        "Page(s) {pages} of {path} are pictures, so their text was not read. Check them yourself."
        "{path} 的第 {pages} 页是图片，其中的文字未被读取。请自行查看。"
    FigureUnsourced figure_unsourced(figures)
        "No file or tool gave {figures}. The model may have made that up, so check it before you use it."
        "没有任何文件或工具给出 {figures}，这可能是模型编造的，使用前请核对。"
    PartlySearched partly_searched(count)
        "{count} file(s) had not been indexed yet and were not searched. Ask again in a while."
        "有 {count} 个文件尚未建立索引，因此没有被搜索。请稍后再问。"
    ReplyCut reply_cut()
        "The answer reached the model's length limit and is not complete. Ask it to continue."
        "回答达到了模型的长度上限，内容不完整。可以让它继续。"
    Cancelled cancelled()
        "It was stopped before it finished."
        "已在完成前停止。"
    Interrupted interrupted()
        "Deskhand closed before this finished. Try again."
        "Deskhand 在完成之前已关闭。请重试。"

    // Tools.
    UnknownTool unknown_tool(name)
        "There is no tool called “{name}”. Use one of the listed tools."
        "没有名为“{name}”的工具。请使用列表中的工具。"
    ToolOff tool_off(name)
        "The tool “{name}” is switched off. It can be switched on in Settings."
        "工具“{name}”已关闭。可以在设置中开启。"
    BadArguments bad_arguments()
        "The arguments do not fit this tool. Correct them and call it again."
        "参数不符合此工具的要求。请更正后重新调用。"
    Denied denied()
        "The user did not allow this, so it was not done."
        "用户未允许此操作，因此没有执行。"
    NobodyToAsk nobody_to_ask()
        "This needs approval and there was nobody to ask, so it was not done. Add --yes to allow it."
        "此操作需要批准，但当前无法询问，因此没有执行。加上 --yes 即可允许。"
    NotAllowed not_allowed(tool)
        "This needs approval and another program is calling, so it was not done. Start Deskhand with --allow {tool}, or answer “always” for this tool in the window."
        "此操作需要批准，而调用方是其他程序，因此没有执行。请在启动 Deskhand 时加上 --allow {tool}，或在窗口中对此工具选择“始终允许”。"
    ToolTimedOut tool_timed_out(seconds)
        "The tool did not finish within {seconds} seconds and was stopped. Ask for less at once."
        "工具在 {seconds} 秒内没有完成，已被停止。请减少单次处理的内容。"
    ToolFailed tool_failed()
        "The tool reported an error."
        "工具报告了错误。"
    BadExpression bad_expression()
        "This cannot be calculated as written. Use numbers, + - * / ^ %, brackets, and round, sum, avg, min, max, abs, sqrt, floor or ceil."
        "无法计算此算式。请使用数字、+ - * / ^ %、括号，以及 round、sum、avg、min、max、abs、sqrt、floor、ceil。"

    // Files.
    OutsideWorkspace outside_workspace(path)
        "{path} is outside the folders that may be used. Attach it, or add its folder in Settings."
        "{path} 不在允许使用的文件夹内。请将它添加为附件，或在设置中添加它所在的文件夹。"
    InDataFolder in_data_folder(path)
        "{path} is in Deskhand's own data folder, which tools may not touch. Use another folder."
        "{path} 位于 Deskhand 自己的数据文件夹中，工具不能访问。请使用其他文件夹。"
    FileMissing file_missing(path)
        "{path} does not exist. Check the name."
        "{path} 不存在。请检查名称。"
    FileAppeared file_appeared(path)
        "{path} already exists and was left as it is. Use another name."
        "{path} 已存在，未作改动。请使用其他名称。"
    NotAFile not_a_file(path)
        "{path} is a folder or a device, not a file. Name a file."
        "{path} 是文件夹或设备，不是文件。请指定一个文件。"
    BadFileName bad_file_name(path)
        "“{path}” cannot be a file name. Leave out < > : \" | ? * and names such as CON or NUL."
        "“{path}”不能用作文件名。请不要使用 < > : \" | ? * 以及 CON、NUL 等名称。"
    CannotWrite cannot_write(path)
        "Files like {path} cannot be written this way. Use .docx, .xlsx, .csv, .md, .txt or .eml."
        "无法以这种方式写入 {path} 这类文件。请使用 .docx、.xlsx、.csv、.md、.txt 或 .eml。"
    FileOpen file_open(path)
        "{path} is open in Excel, Word or another program, so it was not changed. Close it there and try again."
        "{path} 正在 Excel、Word 或其他程序中打开，因此未作改动。请先关闭它，然后重试。"
    FileChanged file_changed(path)
        "{path} has been changed since, so it was left as it is. Ask again to work on it as it is now."
        "{path} 此后已被改动，因此保持原样。如需处理现在的内容，请重新提出要求。"
    NothingToUndo nothing_to_undo()
        "There is no change to undo."
        "没有可以撤销的改动。"
    Scanned scanned(path)
        "{path} is scanned: its pages are pictures, with no text to read. Use the original, or ask about it in a chat with a vision model installed."
        "{path} 是扫描件，页面都是图片，没有可读取的文字。请使用原始文件，或安装视觉模型后在对话中提问。"
    PasswordProtected password_protected(path)
        "{path} is password-protected. Open it, save a copy without the password, and use that."
        "{path} 有密码保护。请打开它，另存一份不带密码的副本后再使用。"
    Damaged damaged(path)
        "{path} is damaged and cannot be read. Open it in its own program and save it again, or get a new copy."
        "{path} 已损坏，无法读取。请用原程序打开并重新保存，或重新获取一份。"
    WronglyNamed wrongly_named(path)
        "{path} is wrongly named: it is not the kind of file that its extension says. Get the real document, or correct its extension."
        "{path} 的名称有误：它的实际类型与扩展名不符。请获取真正的文档，或更正扩展名。"
    ReadAsOtherKind read_as_other_kind(path, kind)
        "{path} is wrongly named: it is really {kind}, and was read as that. Correct its extension."
        "{path} 的扩展名有误：它实际上是 {kind} 文件，已按该类型读取。请更正扩展名。"
    UnsupportedKind unsupported_kind(path)
        "{path} is not a kind of file that can be read. Save it as PDF, Word, Excel, PowerPoint or text."
        "无法读取 {path} 这类文件。请将它另存为 PDF、Word、Excel、PowerPoint 或文本。"
    TooHeavy too_heavy(path)
        "{path} takes too much time or memory to read, so it was given up. It may be damaged; save it again, or split it."
        "读取 {path} 所需的时间或内存过多，已放弃。文件可能已损坏，请重新保存或拆分。"
    TooManyCells too_many_cells(path, millions)
        "{path} has more than {millions} million cells in a sheet, or more than 2,000 columns. Split it into smaller files."
        "{path} 的一个工作表超过了 {millions} 百万个单元格或 2,000 列。请把它拆分成较小的文件。"
    Unfit unfit(path)
        "This cannot be done with {path} as asked."
        "无法按此要求处理 {path}。"
    CannotEdit cannot_edit(path)
        "Only text files and .xlsx workbooks can be changed in part, and {path} is neither. Save it as one of those, or write a new file."
        "只有文本文件和 .xlsx 工作簿可以局部修改，而 {path} 不是。请另存为这些格式，或写入一个新文件。"
    NotesFull notes_full()
        "The notes are full. Shorten or delete some on the Notes page."
        "备忘已满。请在“备忘”页面删减一些。"
    FileTooLarge file_too_large(path, megabytes)
        "{path} is larger than {megabytes} MB. Split it into smaller files."
        "{path} 超过 {megabytes} MB。请把它拆分成较小的文件。"
    FileUnusable file_unusable(path)
        "{path} could not be used. Close any program that has it open, and check that you may read and change it."
        "无法使用 {path}。请关闭正在使用它的程序，并确认你有读写权限。"
    LinkUnusable link_unusable(link)
        "{link} could not be opened. Copy it into your browser."
        "无法打开 {link}。请把它复制到浏览器中。"
    DiskFull disk_full()
        "The disk is full, so nothing more could be saved. Free some space and try again."
        "磁盘已满，无法继续保存。请释放一些空间后重试。"

    // MCP servers and skills.
    ProgramMissing program_missing(program)
        "The program “{program}” was not found. Install it, or give its full path."
        "找不到程序“{program}”。请先安装，或填写它的完整路径。"
    ProgramUnusable program_unusable(program)
        "The program “{program}” could not be started. Check that it is made for this PC and may be run."
        "无法启动程序“{program}”。请确认它适用于这台电脑且有运行权限。"
    BadMcpFile bad_mcp_file(path, line)
        "{path} has a mistake on line {line}, so it was not applied. Correct it and save it."
        "{path} 的第 {line} 行有错误，因此未生效。请更正并保存。"
    BadMcpEntry bad_mcp_entry(name)
        "The MCP server “{name}” is not set up properly. It needs a program or an http address; edit it on the Servers page."
        "MCP 服务器“{name}”的设置有误。它需要一个程序或一个 http 地址，请在“服务器”页面编辑。"
    McpValueMissing mcp_value_missing(name, variable)
        "The MCP server “{name}” needs a value for {variable}. Enter it in the server's settings."
        "MCP 服务器“{name}”需要 {variable} 的值。请在该服务器的设置中填写。"
    McpPathRelative mcp_path_relative(name, path, folder)
        "The MCP server “{name}” names {path} by a relative path, and that is not in {folder}. Give its full path, or set the server's folder."
        "MCP 服务器“{name}”使用了相对路径 {path}，但它不在 {folder} 中。请填写完整路径，或设置该服务器的运行文件夹。"
    McpStopped mcp_stopped(name)
        "The MCP server “{name}” stopped, so its tools cannot be used. Check its last lines, then restart it on the Servers page."
        "MCP 服务器“{name}”已停止，其工具暂时无法使用。请查看它最后的输出，然后在“服务器”页面重启。"
    McpSlow mcp_slow(name)
        "The MCP server “{name}” has not answered since it started, so its tools cannot be used. Check its last lines on the Servers page."
        "MCP 服务器“{name}”启动后一直没有响应，其工具暂时无法使用。请在“服务器”页面查看它最后的输出。"
    McpUnreachable mcp_unreachable(name)
        "The MCP server “{name}” cannot be reached at its address. Check that it is running and that the address is right, then reconnect on the Servers page."
        "无法通过所填地址连接到 MCP 服务器“{name}”。请确认它正在运行且地址正确，然后在“服务器”页面重新连接。"
    McpRefused mcp_refused(name)
        "The MCP server “{name}” wants a valid token. Enter it in the server's settings, on the Servers page."
        "MCP 服务器“{name}”需要有效的令牌。请在“服务器”页面该服务器的设置中填写。"
    McpFlooded mcp_flooded(name)
        "The MCP server “{name}” answered with more than 16 MB, which was not read. Ask for less at once."
        "MCP 服务器“{name}”的回答超过了 16 MB，未被读取。请减少单次请求的内容。"
    NoServersThere no_servers_there()
        "No MCP server was found in this text. Paste the whole JSON from the server's instructions, with its “command” or “url”."
        "这段文字里没有找到 MCP 服务器。请粘贴服务器说明中完整的 JSON，其中应有 command 或 url。"
    BadBundle bad_bundle(path)
        "{path} is not an MCP bundle that can run on this PC. Ask its maker for one that does."
        "{path} 不是可在这台电脑上运行的 MCP 安装包。请向制作方索取适用的版本。"
    NameTaken name_taken(name)
        "The name “{name}” is in use already. Choose another."
        "名称“{name}”已被使用。请换一个。"
    BadName bad_name(name)
        "“{name}” cannot be used as a name. Use up to 64 letters, digits, - and _."
        "“{name}”不能用作名称。请使用不超过 64 个字母、汉字、数字、- 或 _。"
    BadValues bad_values()
        "Some of these values are missing or do not fit. Correct them and try again."
        "有些内容未填写或不符合要求。请更正后重试。"
    FormUnanswered form_unanswered(message)
        "The tool asked “{message}”, and nobody was there to answer. Run it in the window."
        "工具询问“{message}”，但无人可以回答。请在窗口中运行。"
    BadSkill bad_skill(file, line)
        "{file} has a mistake on line {line}, so this skill is not in use. Correct it and save it."
        "{file} 的第 {line} 行有错误，因此该技能未启用。请更正并保存。"
    PythonMissing python_missing()
        "This skill needs Python, which is not on this PC. Ask your administrator to install it, then restart Deskhand."
        "此技能需要 Python，但这台电脑上没有安装。请联系管理员安装，然后重启 Deskhand。"
    SkillLacksTools skill_lacks_tools(skill, tools)
        "The skill “{skill}” needs tools that are missing or switched off: {tools}. Switch them on in Settings, or add the server or skill that has them."
        "技能“{skill}”需要的工具不存在或已关闭：{tools}。请在设置中开启，或添加提供这些工具的服务器或技能。"
    SkillOff skill_off(skill)
        "The skill “{skill}” is switched off. Switch it on, or fill in its settings, on the Skills page."
        "技能“{skill}”已关闭。请在“技能”页面开启它，或填写它的设置。"
    NoSkillThere no_skill_there(path)
        "There is no skill in {path}. A skill is a folder with a SKILL.md, or with a script and its YAML file."
        "{path} 中没有技能。技能是一个文件夹，其中有 SKILL.md，或有脚本及其 YAML 文件。"
    RoutineBroke routine_broke(skill, step)
        "Step {step} of the routine “{skill}” could not be worked out, so it stopped there. Edit it on the Skills page."
        "例行任务“{skill}”的第 {step} 步无法完成，已在此停止。请在“技能”页面编辑它。"
    NothingToRepeat nothing_to_repeat()
        "No tool was used successfully in this chat, so there are no steps to repeat."
        "此对话中没有成功使用过工具，因此没有可以重复的步骤。"
    OtherTool other_tool(tool, other)
        "{tool} failed, so {other} was used in its place."
        "{tool} 运行失败，已改用 {other}。"

    // Workers.
    NoVisionModel no_vision_model(model)
        "No installed model can read pictures. Download or import {model}, which reads Chinese too, in Settings."
        "已安装的模型都不能识别图片。请在设置中下载或导入 {model}，它也能识别中文。"
    NotAPicture not_a_picture(path)
        "{path} is not a picture that can be read. Save it as PNG or JPEG, with at most 100 million pixels."
        "{path} 不是可以读取的图片。请将它另存为 PNG 或 JPEG，且不超过 1 亿像素。"
    ReadFromPicture read_from_picture(path)
        "A vision model read {path} from pictures, and may have misread it. Check names and figures against the original."
        "{path} 的内容由视觉模型从图片中识别，可能有误。请对照原件核对名称和数字。"
    NoPictureThere no_picture_there()
        "There is no picture on the clipboard. Copy one, and ask again."
        "剪贴板里没有图片。请先复制一张图片，再提出要求。"
    NoScreenshot no_screenshot()
        "No screenshot was found in the Pictures or Desktop folders. Take one, or paste it here."
        "在“图片”和“桌面”文件夹中没有找到截图。请先截图，或把它粘贴到这里。"
    ScreenUnavailable screen_unavailable()
        "The screen could not be captured. Take a screenshot yourself, and paste it here."
        "无法截取屏幕。请自行截图，再粘贴到这里。"
    PartsFailed parts_failed(parts)
        "The model could not do {parts}, so the result is not complete. Ask again, which goes on where it stopped, or choose another document model."
        "模型未能处理 {parts}，因此结果不完整。再试一次即可从中断处继续，也可以换一个文档模型。"
    NotRepaired not_repaired()
        "The reviewer asked for repairs that the local model could not make, so this is its first result. Check it, or use tier L3."
        "审核要求的修改，本地模型未能完成，因此这是它最初的结果。请自行核对，或改用 L3。"
    ContractBroken contract_broken(fields)
        "No model gave {fields} as it was asked for. Give the task the text that holds it, or leave it out."
        "没有模型能按要求给出 {fields}。请提供包含该内容的文字，或去掉这一项。"

    // The monitor.
    Replayed replayed()
        "The tool did not run. This is what it gave the first time."
        "工具没有实际运行，这是它上一次给出的结果。"
    NotSaved not_saved(path)
        "This is a replay, so {path} was not really saved."
        "这是回放，因此并没有真正保存 {path}。"
    NotRecorded not_recorded(tool)
        "The first turn made no such call of {tool}, and a replay changes nothing, so it was not made. Rerun with “Really run the tools” to make it."
        "原来的那一轮没有这样调用过 {tool}，而回放不会改动任何东西，因此没有执行。如需执行，请开启“实际运行工具”。"
    CannotRerun cannot_rerun()
        "This turn used another program's own tools, so it cannot be rerun here. Send it again from that program."
        "这一轮使用的是其他程序自带的工具，无法在这里重新运行。请从那个程序重新发送。"
    CheckupFailed checkup_failed()
        "The check-up found something that must be put right first. Its advice is above."
        "体检发现了必须先解决的问题，建议见上文。"

    // Serving other programs.
    BadRequest bad_request(cause)
        "This request cannot be used: {cause}. Correct it and send it again."
        "无法处理此请求：{cause}。请更正后重新发送。"
    TokenRefused token_refused()
        "This needs Deskhand's token, sent as “Authorization: Bearer TOKEN”. It is shown in Settings, or set by DESKHAND_TOKEN."
        "需要 Deskhand 的令牌，请以“Authorization: Bearer 令牌”的形式发送。令牌显示在设置中，或由 DESKHAND_TOKEN 指定。"
    ForeignCaller foreign_caller()
        "Only programs on this PC may call Deskhand, at 127.0.0.1 or localhost. Web pages from elsewhere may not."
        "只有本机的程序可以通过 127.0.0.1 或 localhost 调用 Deskhand，其他网站的页面不能调用。"
    PortTaken port_taken(port)
        "Port {port} cannot be used. Close the program that has it, or choose another port."
        "无法使用端口 {port}。请关闭占用它的程序，或改用其他端口。"
    NoValidCall no_valid_call()
        "The model could not make a valid call of a tool. Put the request another way, or choose another model."
        "模型未能给出有效的工具调用。请换一种说法，或选择其他模型。"

    // Stored data.
    BadSettings bad_settings(path, line)
        "{path} has a mistake on line {line}. Correct it, or delete the file to go back to the standard settings."
        "{path} 的第 {line} 行有错误。请更正，或删除该文件以恢复默认设置。"
    SettingOverridden setting_overridden(variable)
        "This setting is fixed by the variable {variable}. Remove the variable to change it."
        "此设置由环境变量 {variable} 指定。如需更改，请先移除该变量。"
    NewerDatabase newer_database(path)
        "{path} was written by a newer Deskhand and has been left as it is. Install the newer version to open it."
        "{path} 由更新版本的 Deskhand 写入，未作任何改动。请安装新版本后再打开。"
    DatabaseUnusable database_unusable()
        "The chats could not be read or saved. Check that the data folder can be written to; if deskhand.db is damaged, move it elsewhere to start afresh."
        "无法读取或保存对话。请确认数据文件夹可以写入；如果 deskhand.db 已损坏，请把它移到别处以重新开始。"
    NotFound not_found(id)
        "There is no chat or record “{id}”. It may have been deleted."
        "找不到对话或记录“{id}”。它可能已被删除。"
    Internal internal()
        "Deskhand ran into a fault of its own. Try again; if it repeats, send the logs folder to your administrator."
        "Deskhand 自身出现了故障。请重试；如果反复出现，请把 logs 文件夹发给管理员。"
}
