//! The commands other than `ask`.

use std::path::{Path, PathBuf};

use deskhand_engine::{Config, Engine, direct};
use deskhand_protocol::{
    CallStatus, Event, Fault, JobStage, Language, Reply, Request, ToolCall, ToolInfo, Verdict, text,
};
use serde_json::{Value, json};

use crate::{AddModel, console};

/// Sends a request and takes its reply out of the variant of the same name.
macro_rules! request {
    ($engine:expr, $method:ident $fields:tt) => {
        match $engine.handle(Request::$method $fields).await? {
            Reply::$method(reply) => reply,
            _ => return Err(Fault::internal()),
        }
    };
}

pub fn read(config: &Config, file: &Path, language: Language) -> Result<(), Fault> {
    let (text, notices) = direct::read(config, file)?;
    console::print_line(&text);
    notices.iter().for_each(|notice| console::note(&notice.describe(language)));
    Ok(())
}

pub fn query(config: &Config, files: Vec<PathBuf>, sql: String, language: Language) -> Result<(), Fault> {
    let (csv, working) = direct::query(config, files, sql)?;
    console::print(&csv);
    working.iter().for_each(|line| console::note(line.get(language)));
    Ok(())
}

pub async fn tools(engine: &Engine, as_json: bool) -> Result<(), Fault> {
    let tools = request!(engine, ListTools {});
    if as_json {
        console::print_json(&tools.iter().map(ToolInfo::definition).collect::<Value>());
    } else {
        let width = tools.iter().map(|tool| tool.name.len()).max().unwrap_or(0);
        for tool in &tools {
            console::print_line(&format!(
                "{:width$}  {}",
                tool.name,
                tool.description.lines().next().unwrap_or_default()
            ));
        }
    }
    explain_missing_tools(engine).await
}

pub async fn call(engine: &Engine, name: &str, arguments: String) -> Result<(), Fault> {
    let arguments = serde_json::from_str(&arguments)
        .map_err(|error| Fault::bad_arguments().because(format!("JSON: {error}")))?;
    let (call, notices) = attend(engine, engine.call(name, arguments)).await?;
    call.log.iter().for_each(|log| console::note(log.trim_end()));
    notices.iter().for_each(|notice| console::note(&notice.describe(engine.language())));
    if call.provider.is_none() {
        explain_missing_tools(engine).await?;
    }
    call.error.map_or(Ok(()), Err).map(|()| console::print_line(&call.result.unwrap_or_default()))
}

/// Serves until Ctrl+C. A token that the caller did not choose is shown, on standard error.
pub async fn serve(engine: &Engine, port: Option<u16>) -> Result<(), Fault> {
    let gateway = engine.serve(port)?;
    console::print_line(&gateway.address.unwrap_or_default());
    if let Some(token) =
        gateway.token.filter(|token| Config::from_environment().token.as_ref() != Some(token))
    {
        console::note(text!("Token: {token}", "令牌：{token}").get(engine.language()));
    }
    tokio::signal::ctrl_c().await.map_err(|error| Fault::internal().because(error))
}

pub async fn whole_call(engine: &Engine, call_id: i64) -> Result<ToolCall, Fault> {
    Ok(*request!(engine, GetCall { call_id }))
}

pub async fn sessions(engine: &Engine, search: Option<String>, as_json: bool) -> Result<(), Fault> {
    let sessions = request!(engine, ListSessions { search });
    if as_json {
        console::print_json(
            &sessions
                .iter()
                .map(|session| json!({"id": session.id, "title": session.title}))
                .collect::<Value>(),
        );
    } else {
        console::print(
            &sessions
                .iter()
                .map(|session| format!("{}  {}\n", session.id, session.title))
                .collect::<String>(),
        );
    }
    Ok(())
}

pub async fn doctor(engine: &Engine, is_quick: bool, as_json: bool) -> Result<(), Fault> {
    let test = async {
        if is_quick {
            Ok(())
        } else {
            engine.handle(Request::TestModel { job: "test".into() }).await.map(drop)
        }
    };
    // The rest of the report is wanted most when the model cannot be tested.
    let tested = attend(engine, test).await;
    let checkup = request!(engine, GetCheckup {});
    if as_json {
        console::print_json(&checkup)
    } else {
        console::print_line(&checkup.describe(engine.language()))
    }
    if checkup.verdict == Verdict::Bad { Err(Fault::checkup_failed()) } else { tested }
}

pub async fn models(engine: &Engine) -> Result<(), Fault> {
    let models = request!(engine, ListModels {});
    for model in &models.installed {
        let mark = if models.current.as_ref() == Some(&model.name) { '*' } else { ' ' };
        console::print_line(&format!("{mark} {}", model.name));
    }
    if models.installed.is_empty() { Err(Fault::no_model()) } else { Ok(()) }
}

pub async fn add_model(engine: &Engine, add: AddModel) -> Result<(), Fault> {
    let job = String::from("add");
    let name = attend(engine, async {
        Ok(match add {
            AddModel::Download { name } => request!(engine, DownloadModel { job, name }),
            AddModel::Import { file } => {
                request!(engine, ImportModel { job, path: file.display().to_string() })
            }
        })
    });
    name.await.map(|name| console::print_line(&name))
}

/// Waits for some work, showing its progress and putting its questions to the user.
async fn attend<T>(engine: &Engine, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
    let mut events = engine.subscribe();
    let follow = async {
        while let Some(event) = events.recv().await {
            match event {
                Event::CallChanged { call } if call.status == CallStatus::AwaitingApproval => {
                    console::approve(engine, &call).await
                }
                Event::FormChanged { call_id, form: Some(form) } => {
                    console::fill(engine, call_id, &form).await
                }
                Event::JobProgress { stage, done, total, .. } => {
                    let stage = match stage {
                        JobStage::Connecting => text!("Connecting", "正在连接"),
                        JobStage::Downloading => text!("Downloading", "正在下载"),
                        JobStage::Checking => text!("Checking", "正在校验"),
                        JobStage::Copying => text!("Copying", "正在复制"),
                        JobStage::Finishing => text!("Finishing", "即将完成"),
                        JobStage::Testing => text!("Testing the model", "正在测试模型"),
                    };
                    let share = (done * 100)
                        .checked_div(total)
                        .map(|percent| format!(" {percent}%"))
                        .unwrap_or_default();
                    console::progress(&format!("{}…{share}", stage.get(engine.language())));
                }
                _ => {}
            }
        }
    };
    let outcome = tokio::select! { outcome = work => outcome, () = follow => Err(Fault::internal()) };
    console::progress("");
    outcome
}

async fn explain_missing_tools(engine: &Engine) -> Result<(), Fault> {
    let status = request!(engine, GetStatus {});
    let servers = status.mcp_servers.into_iter().filter(|server| server.tools == 0).filter_map(|server| {
        let is_starting = server.service.state == deskhand_protocol::ServiceState::Starting;
        server.service.error.or_else(|| is_starting.then(|| Fault::mcp_slow(server.name)))
    });
    let skills = status.skills.into_iter().filter(|skill| skill.enabled).flat_map(|skill| skill.errors);
    status
        .mcp_error
        .into_iter()
        .chain(servers)
        .chain(skills)
        .for_each(|fault| console::note(&fault.describe(status.language)));
    Ok(())
}
