//! Carries the engine's events to the page, and to the system when the user is looking elsewhere.

use std::time::Duration;

use deskhand_protocol::{CallStatus, Event, Language, Text, TurnStatus, text};
use tauri::{AppHandle, Emitter, Manager};
use tauri_plugin_notification::NotificationExt;
use tokio::sync::mpsc::UnboundedReceiver;

/// Text that arrives within this time is drawn together, which leaves the cores to the model.
const BEAT: Duration = Duration::from_millis(50);

pub async fn relay(app: AppHandle, mut events: UnboundedReceiver<Event>, mut language: Language) {
    let mut waiting = Vec::new();
    while events.recv_many(&mut waiting, usize::MAX).await > 0 {
        let mut batch = std::mem::take(&mut waiting);
        batch.dedup_by(join_deltas);
        for event in &batch {
            if let Event::StatusChanged { status } = event {
                language = status.language;
            }
            app.emit("engine", event).ok();
            if let Some(news) = news(event).filter(|_| is_in_background(&app)) {
                app.notification().builder().title("Deskhand").body(news.get(language)).show().ok();
            }
        }
        if matches!(batch.last(), Some(Event::Delta { .. })) {
            tokio::time::sleep(BEAT).await;
        }
    }
}

fn join_deltas(next: &mut Event, previous: &mut Event) -> bool {
    match (previous, next) {
        (
            Event::Delta { turn_id, content, thinking, .. },
            Event::Delta { turn_id: same, content: more, thinking: more_thinking, .. },
        ) if turn_id == same => {
            content.push_str(more);
            thinking.push_str(more_thinking);
            true
        }
        _ => false,
    }
}

/// A notification can show on a locked screen, so it repeats nothing from the chat.
fn news(event: &Event) -> Option<Text> {
    match event {
        Event::TurnFinished { turn } => match turn.status {
            TurnStatus::Done => Some(text!("Your answer is ready.", "回答已完成。")),
            TurnStatus::Failed => Some(text!("Your request could not be finished.", "请求未能完成。")),
            TurnStatus::Running | TurnStatus::Cancelled | TurnStatus::Interrupted => None,
        },
        Event::CallChanged { call } if call.status == CallStatus::AwaitingApproval => {
            Some(text!("A step needs your approval.", "有一步操作需要你批准。"))
        }
        _ => None,
    }
}

fn is_in_background(app: &AppHandle) -> bool {
    app.get_webview_window(crate::WINDOW)
        .is_some_and(|window| window.is_focused().is_ok_and(|focused| !focused))
}
