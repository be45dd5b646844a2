//! Public sample files give their expected text or refusal. They are kept outside the repository.

use std::path::{Path, PathBuf};
use std::{env, fs};

use deskhand_documents::{Error, kind};
use serde_json::Value;

use crate::build::{open, text_of};

#[test]
fn shared_documents_give_their_text_or_refusal() {
    let beside_repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared");
    let folder =
        env::var_os("DESKHAND_SHARED").map_or(beside_repository, PathBuf::from).join("data/documents");
    let Ok(expected) = fs::read(folder.join("expected.json")) else {
        return eprintln!("skipped: {} is absent; DESKHAND_SHARED can name its place", folder.display());
    };
    for case in serde_json::from_slice::<Vec<Value>>(&expected).unwrap() {
        let name = case["file"].as_str().unwrap();
        let bytes = fs::read(folder.join(name)).unwrap();
        if let Some(reason) = case["must_refuse"].as_str() {
            let refusal =
                if reason.starts_with("scanned") { Error::Scanned } else { Error::PasswordProtected };
            assert_eq!(open(name, &bytes), Err(refusal), "{name}");
            continue;
        }
        let detected = kind::detect(name, &bytes).unwrap();
        assert!(!detected.misnamed, "{name}");
        if detected.kind.is_table() {
            continue;
        }
        let text = text_of(name, &bytes).split_whitespace().collect::<Vec<_>>().join(" ");
        for wanted in case["must_contain"].as_array().unwrap() {
            assert!(text.contains(wanted.as_str().unwrap()), "{name} lacks {wanted}: {text}");
        }
        if !name.ends_with(".txt") {
            let cut = open(name, &bytes[..bytes.len() * 2 / 3]);
            assert!(matches!(cut, Err(Error::Damaged(_))), "{name}, cut short, gave {cut:?}");
        }
    }
}
