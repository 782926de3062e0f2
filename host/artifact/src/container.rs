//! The file itself: a component, with runhost's custom sections at its top level.

use std::collections::BTreeMap;

use bytes::Bytes;
use runhost_model::{Digest, Limits, ReleaseLine, bounds};
use wasm_encoder::{ComponentSection, CustomSection};
use wasmparser::{BinaryReader, Parser};

use crate::Problem;
use crate::problems::without_panic;
use crate::{Artifact, Manifest, Problems};

/// The versions of the file's layout and of its manifest's JSON. The second only adds keys to the manifest, and an
/// artifact that has none of them is written as the first, so that release 0.1 plays it.
const FORMATS: [u64; 2] = [1, 2];
const PREFIX: &str = "runhost.";
const MANIFEST: &str = "runhost.manifest";
const MAP: &str = "runhost.map.";
const MODEL: &str = "runhost.model.";
const SOUND: &str = "runhost.sound.";
const HEADER_BYTES: usize = 8;
const CUSTOM_SECTION: u8 = 0;

/// Turns a core module from wit-bindgen into a component. A component is left as it is.
pub fn componentize(wasm: &[u8]) -> Result<Vec<u8>, Problems> {
    if Parser::is_component(wasm) {
        return Ok(split(&Bytes::copy_from_slice(wasm))?.0);
    }
    if !Parser::is_core_wasm(wasm) {
        return Err("the code is not WebAssembly".to_owned().into());
    }
    crate::interface::check_core_imports(wasm)?;
    Ok(without_panic(|| {
        let encoder = wit_component::ComponentEncoder::default().validate(true).module(wasm);
        encoder.and_then(|mut encoder| encoder.encode()).map_err(|error| format!("{error:#}")).map_err(Problem)
    })
    .map_err(|why| format!("the module can't be made into a component: {why}"))?)
}

/// What goes into an artifact besides its code and manifest, each by the manifest's name for it.
#[derive(Clone, Default)]
pub struct Files {
    /// GLB files, as the models are.
    pub maps: BTreeMap<String, Bytes>,
    pub models: BTreeMap<String, Bytes>,
    /// Ogg, MP3 or WAV files.
    pub sounds: BTreeMap<String, Bytes>,
}

pub fn assemble(mut component: Vec<u8>, manifest: &Manifest, files: &Files) -> Vec<u8> {
    let mut add = |name: String, data: &[u8]| {
        CustomSection { name: name.into(), data: data.into() }.append_to_component(&mut component);
    };
    let mut json = serde_json::json!(manifest);
    json["format"] = FORMATS[usize::from(manifest.release_needed() > ReleaseLine::FIRST)].into();
    add(MANIFEST.to_owned(), json.to_string().as_bytes());
    for (prefix, files) in [(MAP, &files.maps), (MODEL, &files.models), (SOUND, &files.sounds)] {
        files.iter().for_each(|(name, file)| add(format!("{prefix}{name}"), file));
    }
    component
}

pub(crate) fn read(file: &Bytes, limits: &Limits) -> Result<Artifact, Problems> {
    within("the artifact", file.len(), limits.artifact_bytes)?;
    if !Parser::is_component(file) {
        let what = if Parser::is_core_wasm(file) { "a bare WebAssembly module" } else { "not WebAssembly" };
        return Err(format!("the file is not an artifact: it is {what}; `runhost mission build` makes one").into());
    }
    let (code, sections) = split(file)?;
    within("the artifact's code", code.len(), limits.code_bytes)?;
    let manifest = read_manifest(sections.get(MANIFEST).ok_or_else(|| {
        "the file is not an artifact: it is a component with no manifest; `runhost mission build` adds one".to_owned()
    })?)?;
    let mut problems = Problems(manifest.problems().into_iter().map(|(_, message)| message).collect());
    let mut files = |prefix: &str, names: Vec<&String>| -> BTreeMap<String, Bytes> {
        let found = names.into_iter().filter_map(|name| {
            let file = sections.get(&format!("{prefix}{name}")).cloned();
            let file = problems.absorb(file.ok_or_else(|| format!("section `{prefix}{name}` is missing").into()))?;
            Some((name.clone(), file))
        });
        found.collect()
    };
    let (maps, models) = (files(MAP, manifest.maps.iter().collect()), files(MODEL, manifest.models().collect()));
    let sounds = files(SOUND, manifest.sounds.iter().collect());
    problems.or(Artifact {
        digest: Digest::of(file),
        code: code.into(),
        files: Files { maps, models, sounds },
        manifest,
    })
}

fn within(what: &str, bytes: usize, limit: u64) -> Result<(), Problem> {
    if bytes as u64 > limit {
        Err(Problem(format!("{what} is {bytes} bytes, over the limit of {limit}")))
    } else {
        Ok(())
    }
}

fn read_manifest(json: &[u8]) -> Result<Manifest, Problem> {
    within("the manifest", json.len(), bounds::MANIFEST_BYTES as u64)?;
    let unreadable = |error: serde_json::Error| format!("the manifest can't be read: {error}");
    let value: serde_json::Value = serde_json::from_slice(json).map_err(unreadable)?;
    if FORMATS.iter().all(|&format| value["format"] != format) {
        let format = value["format"].as_u64().map_or("unknown".to_owned(), |format| format.to_string());
        return Err(Problem(format!(
            "the artifact's format is {format}; this release of runhost reads formats 1 and 2"
        )));
    }
    serde_json::from_value(value).map_err(unreadable).map_err(Problem)
}

/// Parts a component into its code and runhost's sections.
fn split(file: &Bytes) -> Result<(Vec<u8>, BTreeMap<String, Bytes>), Problem> {
    let damaged = |error: wasmparser::BinaryReaderError| format!("the file is cut short or damaged: {error}");
    let mut reader = BinaryReader::new(file, 0);
    let mut code = reader.read_bytes(HEADER_BYTES).map_err(damaged)?.to_vec();
    let mut sections = BTreeMap::new();
    while !reader.eof() {
        let start = reader.current_position();
        let id = reader.read_u8().map_err(damaged)?;
        let mut body = reader.read_reader().map_err(damaged)?;
        let name = if id == CUSTOM_SECTION { body.read_string().map_err(damaged)? } else { "" };
        let end = reader.current_position();
        if !name.starts_with(PREFIX) {
            code.extend_from_slice(&file[start..end]);
        } else if sections.insert(name.to_owned(), file.slice(end - body.bytes_remaining()..end)).is_some() {
            return Err(Problem(format!("section {name:?} is there twice")));
        }
    }
    Ok((code, sections))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let toml = "id = 'm'\nversion = '1.0.0'\nmode = 'coop'\nteams = [{ max = 4 }]\n[maps]\nyard = 'y.blockout'";
        let manifest = crate::manifest::read_toml(toml.as_bytes()).unwrap().manifest;
        let maps = [("yard".to_owned(), Bytes::from("glb"))].into();
        assemble(wat::parse_str("(component)").unwrap(), &manifest, &Files { maps, ..Files::default() })
    }

    fn problem(file: &[u8], limits: &Limits) -> String {
        read(&Bytes::copy_from_slice(file), limits).err().unwrap().to_string()
    }

    #[test]
    fn an_artifact_reads_back() {
        let artifact = read(&sample().into(), &Limits::default()).unwrap();
        assert_eq!((artifact.manifest.info.id.as_str(), &artifact.files.maps["yard"][..]), ("m", &b"glb"[..]));
        assert_eq!((artifact.digest, artifact.code.len()), (Digest::of(&sample()), HEADER_BYTES));
    }

    #[test]
    fn a_file_that_is_no_artifact_is_told_what_it_is() {
        let limits = Limits::default();
        assert!(problem(b"<html>", &limits).contains("not WebAssembly"));
        assert!(problem(&wat::parse_str("(module)").unwrap(), &limits).contains("a bare WebAssembly module"));
        assert!(problem(&wat::parse_str("(component)").unwrap(), &limits).contains("no manifest"));
        assert!(problem(&sample()[..100], &limits).contains("cut short"));
    }

    #[test]
    fn a_later_format_is_refused_by_number() {
        let mut file = sample();
        let at = file.windows(10).position(|bytes| bytes == b"\"format\":1").unwrap();
        file[at + 9] = b'3';
        assert!(problem(&file, &Limits::default()).contains("format is 3"));
    }

    #[test]
    fn a_manifest_is_bounded_before_it_is_parsed() {
        let of_size = |bytes| read_manifest(&vec![b' '; bytes]).unwrap_err();
        assert!(of_size(1 << 20).0.contains("can't be read") && of_size((1 << 20) + 1).0.contains("over the limit"));
    }

    #[test]
    fn the_size_limits_hold_at_their_edges() {
        let exact = Limits { artifact_bytes: sample().len() as u64, code_bytes: 8, ..Limits::default() };
        assert!(read(&sample().into(), &exact).is_ok());
        assert!(problem(&sample(), &Limits { artifact_bytes: exact.artifact_bytes - 1, ..exact }).contains("limit"));
        assert!(problem(&sample(), &Limits { code_bytes: 7, ..exact }).contains("code is 8 bytes"));
    }
}
