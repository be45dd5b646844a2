//! Emails: who wrote to whom, the body, and the names of the attachments.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::{blocks, html};
use crate::{Error, Result, text};

pub fn read(bytes: &[u8]) -> Result<String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let message = MessageParser::default().parse(bytes).ok_or_else(|| Error::damaged("it has no headers"))?;
    // Older Chinese mail programs put bare GBK in headers, which the parser takes only as text.
    let head = bytes.get(..message.root_part().offset_body as usize).unwrap_or_default();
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
    let bodies = message.text_bodies().filter_map(|part| body(&message, part));
    let mut bodies: Vec<String> = bodies.filter(|body| !body.is_empty()).collect();
    if bodies.is_empty() {
        bodies.extend(message.html_bodies().filter_map(|part| body(&message, part)));
    }
    Ok(format!("{}\n{}", lines.collect::<String>(), bodies.join("\n\n")).trim().into())
}

fn name<'a>(attachment: &'a MessagePart) -> Option<&'a str> {
    attachment.attachment_name().or_else(|| attachment.message()?.subject())
}

fn people(address: &Address) -> String {
    let people = address.iter().map(|person| match (person.name(), person.address()) {
        (Some(name), Some(address)) if name != address => format!("{name} <{address}>"),
        (name, address) => address.or(name).unwrap_or_default().into(),
    });
    people.collect::<Vec<_>>().join(", ")
}

fn body(message: &Message, part: &MessagePart) -> Option<String> {
    let (PartType::Text(declared) | PartType::Html(declared)) = &part.body else { return None };
    let has_charset = part.content_type().is_some_and(|kind| kind.has_attribute("charset"));
    let text = if has_charset { declared.to_string() } else { text::decode(&content(message, part)?) };
    Some(match part.body {
        PartType::Html(_) => blocks::markdown(&html::blocks(&text)),
        _ => text.replace("\r\n", "\n").trim().into(),
    })
}

/// A part's bytes as they were before transport.
fn content(message: &Message, part: &MessagePart) -> Option<Vec<u8>> {
    let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize)?;
    match part.encoding {
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::None => Some(raw.into()),
    }
}
