//! Every address that the app is set to contact. None is contacted or looked up for this list.

use deskhand_protocol::{CheckupSection, Finding, Status, Text, Verdict, Whereabouts, text};
use reqwest::Url;

use super::good_if;
use crate::engine::Core;
use crate::model;
use crate::net::whereabouts;

/// These fetch the package that they run, unless it is in their cache.
const FETCHERS: [&str; 5] = ["npx", "uvx", "pipx", "bunx", "pnpx"];

pub fn section(core: &Core, status: &Status) -> CheckupSection {
    let server = status.model_server.address.as_deref().and_then(|address| model::normalise(address).ok());
    let mut findings =
        Vec::from_iter(server.and_then(|address| finding(text!("Model server", "模型服务器"), &address)));
    let stronger = core.settings.get().stronger_server.and_then(|address| model::normalise(&address).ok());
    findings.extend(stronger.and_then(|address| finding(text!("Stronger model", "更强的模型"), &address)));
    for server in status.mcp_servers.iter().filter(|server| server.enabled) {
        let name = &server.name;
        let title = text!("MCP server {name}", "MCP 服务器 {name}");
        let words = || server.place.split([' ', '=']);
        findings.extend(words().filter_map(|word| finding(title.clone(), word)));
        let program = words()
            .filter_map(|word| std::path::Path::new(word).file_stem()?.to_str())
            .find(|stem| FETCHERS.contains(stem));
        findings.extend(program.map(|program| {
            let value = text!(
                "{program} may fetch it from a package registry: outside",
                "{program} 可能从软件仓库下载它：外部"
            );
            Finding::new(title, value, Verdict::Warning).or_else(text!(
                "Install the server on this PC, and name its program.",
                "请把该服务器安装到本机，并直接填写它的程序。"
            ))
        }));
    }
    for skill in status.skills.iter().filter(|skill| skill.enabled) {
        let (values, Text { en, zh }) = (core.skills.options(&skill.id), &skill.title);
        let texts = values.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
        findings.extend(texts.filter_map(|value| finding(text!("Skill {en}", "技能 {zh}"), value)));
    }
    let note = text!(
        "Ollama's library is contacted only when you start a download. What a server's or a skill's own code contacts is not known here.",
        "只有在你发起下载时才会连接 Ollama 的模型库。服务器或技能自己的代码会连接哪里，这里无法得知。"
    );
    CheckupSection {
        note: Some(note),
        ..super::section("addresses", text!("Addresses", "连接的地址"), findings)
    }
}

/// Only the host is shown, since the rest may hold a password.
fn finding(name: Text, address: &str) -> Option<Finding> {
    let url = Url::parse(address).ok()?;
    let host = url.host_str()?.to_owned() + &url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let place = whereabouts(address);
    let value = match place {
        Whereabouts::ThisPc => text!("{host}: this PC", "{host}：本机"),
        Whereabouts::Intranet => text!("{host}: the intranet", "{host}：内网"),
        Whereabouts::Outside => text!("{host}: outside", "{host}：外部"),
    };
    Some(Finding::new(name, value, good_if(place != Whereabouts::Outside)).or_else(text!(
        "Going by its address, what is sent there may leave your network. Ask your administrator whether that is meant.",
        "从地址来看，发往那里的内容可能会离开内网。请向管理员确认是否应当如此。"
    )))
}
