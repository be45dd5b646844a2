//! Emails: who wrote to whom, the body, and the names of the attachments.

use mail_parser::{AddressList, MessageParser, MessagePart, PartKind};

use super::{blocks, html};
use crate::{Error, Result, text};

pub fn read(bytes: &[u8]) -> Result<String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let message = MessageParser::default().parse(bytes).ok_or_else(|| Error::damaged("it has no headers"))?;
    // Older Chinese mail programs put bare GBK in headers, which the parser takes only as text.
    let head = bytes.get(..message.root_part().offset_body() as usize).unwrap_or_default();
    let head = text::decode(head);
    let envelope = MessageParser::default().parse_headers(&head).unwrap_or_default();

    let attachments: Vec<&str> = message.attachments().filter_map(name).collect();
    let fields = [
        ("From", envelope.from().map(people)),
        ("To", envelope.to().map(people)),
        ("Cc", envelope.cc().map(people)),
        ("Date", envelope.date().map(|date| date.to_rfc3339())),
        ("Subject", envelope.subject().map(Into::into)),
        ("Attachments", (!attachments.is_empty()).then(|| attachments.join(", "))),
    ];
    let lines = fields.into_iter().filter_map(|(label, value)| Some(format!("{label}: {}\n", value?)));
    let bodies = message.text_body().filter_map(body);
    let mut bodies: Vec<String> = bodies.filter(|body| !body.is_empty()).collect();
    if bodies.is_empty() {
        bodies.extend(message.html_body().filter_map(body));
    }
    Ok(format!("{}\n{}", lines.collect::<String>(), bodies.join("\n\n")).trim().into())
}

fn name(attachment: MessagePart<'_>) -> Option<&str> {
    attachment.attachment_name().or_else(|| attachment.nested()?.subject())
}

fn people(address: AddressList) -> String {
    let people = address.mailboxes().map(|person| match (person.name(), person.address()) {
        (Some(name), Some(address)) if name != address => format!("{name} <{address}>"),
        (name, address) => address.or(name).unwrap_or_default().into(),
    });
    people.collect::<Vec<_>>().join(", ")
}

fn body(part: MessagePart) -> Option<String> {
    let declared = part.text()?;
    let has_charset = part.content_type().is_some_and(|kind| kind.has_attribute("charset"));
    let text = if has_charset { declared.into_owned() } else { text::decode(&part.decoded()) };
    Some(match part.kind() {
        PartKind::Html => blocks::markdown(&html::blocks(&text)),
        _ => text.replace("\r\n", "\n").trim().into(),
    })
}
