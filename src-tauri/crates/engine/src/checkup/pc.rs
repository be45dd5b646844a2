//! This PC's memory, processor and disk.

use deskhand_protocol::{CheckupSection, Finding, Text, Verdict, text};
use sysinfo::{Disks, MemoryRefreshKind, RefreshKind, System};

use super::model::Chosen;
use super::{gigabytes, good_if};
use crate::engine::Core;
use crate::{Result, disk, model};

/// Below the first, chats may fail to be saved. Below the second, no model could be added.
const LEAST_DISK: (u64, u64) = (200 << 20, 3 << 30);

pub async fn section(core: &Core, chosen: Option<&Chosen>) -> Result<CheckupSection> {
    let home = core.config.home.clone();
    let (available, space) = disk::blocking(move || {
        let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let available = System::new_with_specifics(memory).map(|system| system.available_memory()).ok();
        let (home, disks) =
            (dunce::canonicalize(&home).unwrap_or(home), Disks::new_with_refreshed_list().ok());
        let holding = disks.iter().flatten().filter(|disk| home.starts_with(disk.mount_point()));
        let space = holding
            .max_by_key(|disk| disk.mount_point().as_os_str().len())
            .map(|disk| disk.available_space());
        Ok((available, space))
    })
    .await?;

    let total = model::memory_bytes();
    let fits = chosen.and_then(Chosen::bytes_here).is_none_or(|bytes| model::fits(bytes, total));
    let (all, free) = (gigabytes(total), available.map_or("?".into(), gigabytes));
    let memory = Finding::new(
        text!("Memory", "内存"),
        text!("{all}, of which {free} is free", "共 {all}，可用 {free}"),
        good_if(fits),
    );
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (system, version) = (std::env::consts::OS, env!("CARGO_PKG_VERSION"));
    let mut findings = vec![
        memory.or_else(text!(
            "The chosen model leaves too little for other programs. Choose a smaller one.",
            "所选模型会让其他程序内存不足。请选择更小的模型。"
        )),
        Finding::new(
            text!("Processor", "处理器"),
            text!("{cores} thread(s)", "{cores} 个线程"),
            Verdict::Info,
        ),
    ];
    findings.extend(space.map(|bytes| {
        let (free, verdict) = (
            gigabytes(bytes),
            if bytes < LEAST_DISK.0 { Verdict::Bad } else { good_if(bytes >= LEAST_DISK.1) },
        );
        Finding::new(
            text!("Disk", "磁盘"),
            text!("{free} free for the data folder", "数据文件夹所在磁盘可用 {free}"),
            verdict,
        )
        .or_else(text!(
            "Free some space. A model takes 1 to 20 GB.",
            "请释放一些空间。一个模型需要 1 到 20 GB。"
        ))
    }));
    findings.push(Finding::new(
        text!("Version", "版本"),
        Text::verbatim(format!("Deskhand {version} ({system})")),
        Verdict::Info,
    ));
    Ok(super::section("pc", text!("This PC", "这台电脑"), findings))
}
