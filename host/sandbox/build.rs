//! `bindgen!` takes its WIT from a literal, and a packaged crate can't reach the file in another crate's folder.

#![allow(clippy::disallowed_methods, reason = "a build script is no part of a room")]

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = "world: \"mission\", additional_derives: [serde::Serialize, serde::Deserialize]";
    let call = format!("wasmtime::component::bindgen!({{ {options}, inline: {:?} }});", runhost_sdk::sources::WIT);
    std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("bindings.rs"), call)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
