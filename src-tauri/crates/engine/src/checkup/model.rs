//! The chosen model, its latest test, and what that says about models of other sizes.

use deskhand_protocol::{CheckupSection, Finding, ModelTest, Score, Text, Verdict, Whereabouts, text};

use super::{gigabytes, good_if, section};
use crate::engine::Core;
use crate::model::{ChatModel, fits, memory_bytes};
use crate::net::whereabouts;
use crate::tools::Toolbox;
use crate::{Result, agent};

/// Tokens a second, below which an ordinary request takes minutes.
const SLOW: (f64, f64) = (15.0, 3.0);
/// Billions of parameters, then the gigabytes of a 4-bit file and of what is read for each token.
const SIZES: [(&str, f64, f64); 6] = [
    ("1.7B", 1.4, 1.4),
    ("4B", 2.5, 2.5),
    ("8B", 5.2, 5.2),
    ("14B", 9.3, 9.3),
    ("30B-A3B", 19.0, 2.1),
    ("32B", 20.0, 20.0),
];

pub struct Chosen {
    model: ChatModel,
    bytes: Option<u64>,
    is_here: bool,
    on_gpu: Option<f64>,
    is_guided: bool,
    pub test: Option<ModelTest>,
}

impl Chosen {
    pub async fn find(core: &Core, toolbox: &Toolbox) -> Result<Self> {
        let (server, model) = core.servers.chat_model().await?;
        let test = core.store.model_test(core.settings.get().server.as_deref(), model.short_name()).await?;
        let listed =
            server.models().await?.into_iter().find(|one| one.name.eq_ignore_ascii_case(model.short_name()));
        Ok(Self {
            bytes: listed.and_then(|listed| listed.bytes),
            is_here: whereabouts(server.address()) == Whereabouts::ThisPc,
            on_gpu: server.on_gpu(&model).await.or(test.as_ref().and_then(|test| test.on_gpu)),
            is_guided: agent::is_guided(core, &model, toolbox, None).await?,
            model,
            test,
        })
    }

    /// Its size, if it runs on this PC.
    pub fn bytes_here(&self) -> Option<u64> {
        self.bytes.filter(|_| self.is_here)
    }

    pub fn section(&self) -> CheckupSection {
        let (context, size) =
            (self.model.context, self.bytes.map(|bytes| format!(" ({})", gigabytes(bytes))));
        let gpu = match self.on_gpu.map(|share| (share * 100.0).round() as u32) {
            None => text!(
                "Not known: the server tells only while the model is loaded, if at all",
                "未知：只有模型加载后，服务器才可能告知"
            ),
            Some(0) => text!("Not in use: the processor does the work", "未使用，由处理器运算"),
            Some(percent) => text!("In use, for {percent}% of the model", "正在使用，承担模型的 {percent}%"),
        };
        let help = match self.is_guided {
            true => text!("Guided step by step", "逐步引导"),
            false => text!("The model plans for itself", "由模型自行规划"),
        };
        let findings = vec![
            Finding::new(text!("Model", "模型"), Text::verbatim(self.model.name.clone() + &size.unwrap_or_default()), Verdict::Good),
            Finding::new(text!("Context", "上下文"), text!("{context} tokens at once", "一次 {context} 个词元"), good_if(context >= 4096))
                .or_else(text!(
                    "That is too little for most files. Raise “context” in settings.toml, or choose another model.",
                    "这对多数文件来说太小。请调高 settings.toml 中的 context，或换一个模型。"
                )),
            Finding::new(text!("Graphics card (GPU)", "显卡（GPU）"), gpu, Verdict::Info),
            Finding::new(text!("Help", "辅助方式"), help, Verdict::Info),
        ];
        section("model", text!("Model", "模型"), findings)
    }

    pub fn test_section(&self) -> CheckupSection {
        let title = text!("Test of the model", "模型测试");
        let Some(test) = &self.test else {
            return CheckupSection {
                note: Some(text!("It has not been tested yet.", "尚未测试。")),
                ..section("test", title, Vec::new())
            };
        };
        let speed = |name: Text, speed: Option<f64>, slow: f64| {
            let speed = speed?;
            let finding = Finding::new(
                name,
                text!("{speed:.1} tokens a second", "每秒 {speed:.1} 个词元"),
                good_if(speed >= slow),
            );
            Some(finding.or_else(text!(
                "That is slow. Close other programs, or choose a smaller model.",
                "速度较慢。请关闭其他程序，或选择更小的模型。"
            )))
        };
        // Guidance makes up for decision and format, but not for understanding.
        let score =
            |name: Text, Score { passed, of }: Score, matters: bool| {
                let verdict = match () {
                    () if passed == of => Verdict::Good,
                    () if matters && passed * 2 < of => Verdict::Warning,
                    () => Verdict::Info,
                };
                let finding = Finding::new(
                    name,
                    text!("{passed} of {of} right, unaided", "无辅助时 {of} 题答对 {passed} 题"),
                    verdict,
                );
                Some(finding.or_else(text!(
                    "Choose a larger model, if one fits.",
                    "如果内存允许，请选择更大的模型。"
                )))
            };
        let findings = [
            speed(text!("Reading", "阅读速度"), test.reading, SLOW.0),
            speed(text!("Writing", "书写速度"), test.writing, SLOW.1),
            score(text!("Understanding", "理解"), test.understanding, true),
            score(text!("Decision", "决策"), test.decision, !self.is_guided),
            score(text!("Format", "格式"), test.format, !self.is_guided),
        ];
        section("test", title, findings.into_iter().flatten().collect())
    }
}

/// Writing a token reads all the weights once, so speed times size is about the same for every model.
pub fn sizes(chosen: Option<&Chosen>) -> CheckupSection {
    let bandwidth =
        chosen.and_then(|chosen| Some(chosen.test.as_ref()?.writing? * chosen.bytes_here()? as f64 / 1e9));
    let finding = |(name, file, read): (&str, f64, f64)| {
        let bytes = (file * 1e9) as u64;
        let (value, verdict) = match bandwidth.map(|bandwidth| bandwidth / read) {
            _ if !fits(bytes, memory_bytes()) => {
                (text!("Too large for this PC", "这台电脑装不下"), Verdict::Info)
            }
            None => (text!("Fits", "可以运行"), Verdict::Good),
            Some(speed) if speed < SLOW.1 => (
                text!(
                    "Fits, but too slow: about {speed:.1} tokens a second (estimate)",
                    "可以运行，但太慢：每秒约 {speed:.1} 个词元（估算）"
                ),
                Verdict::Info,
            ),
            Some(speed) => (
                text!(
                    "Fits, at about {speed:.0} tokens a second (estimate)",
                    "可以运行，每秒约 {speed:.0} 个词元（估算）"
                ),
                Verdict::Good,
            ),
        };
        Finding::new(Text::verbatim(format!("{name} ({})", gigabytes(bytes))), value, verdict)
    };
    let note = match bandwidth {
        Some(_) => text!(
            "Estimates for 4-bit models, scaled by size from the writing speed that was measured.",
            "以下是 4 位量化模型的估算值，根据实测的书写速度按模型大小换算。"
        ),
        None => text!(
            "Estimates for 4-bit models. Speeds are added once a model has been tested on this PC.",
            "以下是 4 位量化模型的估算值。在这台电脑上测试过模型后，还会给出速度。"
        ),
    };
    CheckupSection {
        note: Some(note),
        ..section("sizes", text!("Models that fit this PC", "适合这台电脑的模型"), SIZES.map(finding).into())
    }
}
