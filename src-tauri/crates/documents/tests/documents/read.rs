//! Public sample files give their expected text or refusal. They are kept outside the repository.

use std::path::{Path, PathBuf};
use std::{env, fs};

use deskhand_documents::{Error, open};
use serde_json::Value;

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
        let opened = open(&folder.join(name));
        if let Some(reason) = case["must_refuse"].as_str() {
            let refusal =
                if reason.starts_with("scanned") { Error::Scanned } else { Error::PasswordProtected };
            assert_eq!(opened.err(), Some(refusal), "{name}");
            continue;
        }
        let opened = opened.unwrap();
        assert!(!opened.detected.misnamed, "{name}");
        let text = opened.text().split_whitespace().collect::<Vec<_>>().join(" ");
        for wanted in case["must_contain"].as_array().unwrap() {
            assert!(text.contains(wanted.as_str().unwrap()), "{name} lacks {wanted}: {text}");
        }
        if !name.ends_with(".txt") && !name.ends_with(".csv") {
            let (bytes, scratch) = (fs::read(folder.join(name)).unwrap(), tempfile::tempdir().unwrap());
            fs::write(scratch.path().join(name), &bytes[..bytes.len() * 2 / 3]).unwrap();
            let cut = open(&scratch.path().join(name));
            assert!(matches!(cut, Err(Error::Damaged(_))), "{name}, cut short, gave {cut:?}");
        }
    }
}
