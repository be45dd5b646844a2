//! The check-up, which answers "will this work on my PC?".

mod addresses;
mod exam;
mod model;
mod pc;

use deskhand_protocol::{
    Checkup, CheckupSection, Fault, Finding, McpServer, ServiceState, Skill, Text, Verdict, text,
};
pub use exam::test;

use crate::Result;
use crate::engine::Core;

/// It asks the model nothing. What only a test can tell comes from the latest one.
pub async fn report(core: &Core) -> Result<Checkup> {
    let (toolbox, _) = core.toolbox().await;
    let (status, chosen) = (core.status(), model::Chosen::find(core, &toolbox).await);
    let mut sections = vec![pc::section(core, chosen.as_ref().ok()).await?];
    match &chosen {
        Ok(chosen) => sections.extend([chosen.section(), chosen.test_section()]),
        Err(fault) => sections.push(section(
            "model",
            text!("Model", "模型"),
            vec![faulty(text!("Model", "模型"), fault, Verdict::Bad)],
        )),
    }
    sections.push(model::sizes(chosen.as_ref().ok()));
    let file =
        status.mcp_error.iter().map(|fault| faulty(Text::verbatim("mcp.json"), fault, Verdict::Warning));
    sections.extend([
        section(
            "servers",
            text!("MCP servers", "MCP 服务器"),
            file.chain(status.mcp_servers.iter().map(server)).collect(),
        ),
        section("skills", text!("Skills", "技能"), status.skills.iter().map(skill).collect()),
        addresses::section(core, &status),
    ]);

    let verdicts = || sections.iter().flat_map(|section| &section.findings).map(|finding| finding.verdict);
    let count = verdicts().filter(|verdict| *verdict == Verdict::Warning).count();
    let test = chosen.ok().and_then(|chosen| chosen.test);
    let (verdict, summary) = match verdicts().max() {
        Some(Verdict::Bad) => {
            (Verdict::Bad, text!("Deskhand cannot work here yet.", "Deskhand 目前还不能在这台电脑上工作。"))
        }
        Some(Verdict::Warning) => (
            Verdict::Warning,
            text!(
                "Deskhand works here, but {count} thing(s) need a look.",
                "Deskhand 可以工作，但有 {count} 项需要留意。"
            ),
        ),
        _ if test.is_none() => (
            Verdict::Good,
            text!(
                "Nothing is amiss. Test the model to see how fast it is.",
                "没有发现问题。测试模型即可了解它的速度。"
            ),
        ),
        _ => (Verdict::Good, text!("Deskhand works on this PC.", "Deskhand 可以在这台电脑上正常工作。")),
    };
    Ok(Checkup { sections, verdict, summary, test })
}

fn server(server: &McpServer) -> Finding {
    let (name, count) = (Text::verbatim(&server.name), server.tools);
    match (&server.service.error, server.service.state) {
        _ if !server.enabled => Finding::new(name, text!("Switched off", "已关闭"), Verdict::Info),
        (_, ServiceState::Ready) => Finding::new(
            name,
            text!("Ready, with {count} tool(s)", "已就绪，有 {count} 个工具"),
            Verdict::Good,
        ),
        (Some(fault), _) => faulty(name, fault, Verdict::Warning),
        (None, _) => faulty(name, &Fault::mcp_slow(&server.name), Verdict::Warning),
    }
}

fn skill(skill: &Skill) -> Finding {
    let name = skill.title.clone();
    match skill.errors.first() {
        _ if skill.needs_settings => {
            Finding::new(name, text!("Off until it is set up", "填写设置后才会启用"), Verdict::Info)
        }
        _ if !skill.enabled => Finding::new(name, text!("Switched off", "已关闭"), Verdict::Info),
        Some(fault) => faulty(name, fault, Verdict::Warning),
        None => Finding::new(name, text!("Ready", "已就绪"), Verdict::Good),
    }
}

fn section(id: &str, title: Text, findings: Vec<Finding>) -> CheckupSection {
    CheckupSection {
        id: id.into(),
        title,
        note: findings.is_empty().then(|| text!("None.", "无。")),
        findings,
    }
}

fn faulty(name: Text, fault: &Fault, verdict: Verdict) -> Finding {
    Finding {
        advice: fault.detail.clone().map(Text::verbatim),
        ..Finding::new(name, (*fault.message).clone(), verdict)
    }
}

fn good_if(is_good: bool) -> Verdict {
    if is_good { Verdict::Good } else { Verdict::Warning }
}

/// In the units that Windows shows.
fn gigabytes(bytes: u64) -> String {
    format!("{:.1} GB", bytes as f64 / f64::from(1 << 30))
}
