//! Writes an email that Outlook opens as an unsent draft. It has no sender, date or message ID: the
//! mail program adds those when the user sends it.

use mail_builder::headers::Header;
use mail_builder::headers::address::Address;
use mail_builder::headers::content_type::ContentType;
use mail_builder::headers::text::Text;
use mail_builder::mime::MimePart;

use crate::Result;

/// The most bytes that mail allows in a line.
const LINE_BYTES: usize = 998;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    /// Each is `a@b`, `Name <a@b>` or only a name.
    pub to: Vec<String>,
    pub cc: Vec<String>,
    pub subject: String,
    pub body: String,
    /// File names and contents.
    pub attachments: Vec<(String, Vec<u8>)>,
}

pub fn eml(draft: &Draft) -> Result<Vec<u8>> {
    let body = draft.body.replace('\0', "").replace("\r\n", "\n").replace('\r', "\n").replace('\n', "\r\n");
    let legible = body.lines().all(|line| line.len() <= LINE_BYTES);
    let mut message = MimePart::new(ContentType::new("text/plain").attribute("charset", "utf-8"), body);
    if legible {
        message = message.transfer_encoding("8bit");
    }
    if !draft.attachments.is_empty() {
        let files = draft.attachments.iter().map(|(name, bytes)| {
            MimePart::new("application/octet-stream", bytes.as_slice()).attachment(one_line(name))
        });
        message = MimePart::new("multipart/mixed", std::iter::once(message).chain(files).collect::<Vec<_>>());
    }
    let mut head = b"X-Unsent: 1\r\n".to_vec();
    for (label, people) in [("To: ", &draft.to), ("Cc: ", &draft.cc)] {
        let people: Vec<_> =
            people.iter().flat_map(|text| recipients(&one_line(text))).map(address).collect();
        if !people.is_empty() {
            head.extend(label.bytes());
            Address::new_list(people).write_header(&mut head, label.len());
        }
    }
    // An encoded name must be followed by a space, which the library omits after a group's name.
    let mut bytes = String::from_utf8_lossy(&head).replace("?=:;", "?= :;").into_bytes();
    bytes.extend(b"Subject: ");
    Text::new(one_line(&draft.subject)).write_header(&mut bytes, "Subject: ".len());
    bytes.extend(b"MIME-Version: 1.0\r\n");
    message.write_part(&mut bytes);
    Ok(bytes)
}

impl Draft {
    /// Reads leading `To:`, `Cc:` and `Subject:` lines, in English or Chinese. The rest is the body.
    pub fn parse(text: &str) -> Self {
        let mut draft = Self::default();
        let mut rest = text.trim_start_matches('\u{feff}');
        loop {
            let (line, after) = rest.trim_start().split_once('\n').unwrap_or((rest.trim_start(), ""));
            let Some((label, value)) = line.split_once([':', '：']) else { break };
            let value = value.trim_start_matches('*').trim();
            match &*label.trim_matches(['*', ' ']).to_lowercase() {
                "to" | "收件人" | "收件者" if draft.to.is_empty() => draft.to = recipients(value),
                "cc" | "抄送" | "副本" if draft.cc.is_empty() => draft.cc = recipients(value),
                "subject" | "主题" | "主題" | "主旨" if draft.subject.is_empty() => {
                    draft.subject = value.into()
                }
                _ => break,
            }
            rest = after;
        }
        draft.body = rest.trim_start_matches(['\r', '\n']).into();
        draft
    }
}

/// Splits a list of people, except inside a quoted name.
fn recipients(list: &str) -> Vec<String> {
    let mut quoted = false;
    let people = list.split(|c| {
        quoted ^= c == '"';
        !quoted && ",;，；、".contains(c)
    });
    people.map(str::trim).filter(|person| !person.is_empty()).map(str::to_owned).collect()
}

fn address(person: String) -> Address<'static> {
    let edge = |c: char| c.is_whitespace() || "<>()（）[]\":：".contains(c);
    let is_address =
        |word: &&str| word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty());
    let Some(email) = person.rsplit(edge).find(is_address) else {
        // An empty group is the only valid way to name someone without an address.
        return Address::new_group(Some(person), Vec::new());
    };
    let name = person.replace(email, "").trim_matches(edge).to_owned();
    Address::new_address(Some(name).filter(|name| !name.is_empty()), email.to_owned())
}

fn one_line(text: &str) -> String {
    text.split(char::is_control).filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ")
}
