fn main() {
    // The front end is compiled in, and Cargo would not notice a new build of it.
    println!("cargo::rerun-if-changed=../ui/dist");
    tauri_build::build();
}
