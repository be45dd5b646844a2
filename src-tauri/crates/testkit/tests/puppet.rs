//! The tests of process clean-up could not fail if `living` saw nobody. Having a test here also
//! makes `cargo test` build the puppet for the other crates.

use std::process::Command;

use deskhand_testkit::{living, puppet, until};

#[tokio::test]
async fn a_puppet_counts_as_living_until_it_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = Command::new(puppet()).arg("grandchild").current_dir(&folder).spawn().unwrap();
    until("it lives", || living(folder.path(), "grandchild") == [child.id()]).await;
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(living(folder.path(), "grandchild").is_empty());
}
