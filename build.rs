//! The embedded folders are not Rust, so Cargo must be told to watch them.

fn main() {
    println!("cargo::rerun-if-changed=knowledge");
}
