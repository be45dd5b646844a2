fn main() {
    // These are compiled in, and Cargo would not notice a new file.
    println!("cargo::rerun-if-changed=../../../skills");
    println!("cargo::rerun-if-changed=../../../migrations");
}
