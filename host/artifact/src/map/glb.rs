//! The GLB container, and packing a glTF with its outside files into one.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use runhost_model::bounds::{GLTF_OBJECTS, GLTF_VALUES};
use serde_json::{Value, json};

use super::plain::{self, Draft};
use crate::Problem;
use crate::problems::without_panic;
use crate::text::{NotText, decode_text};

/// Extensions that change what a file's geometry or textures mean, and that the host or its pages can't decode.
const REFUSED: &[(&str, &str)] =
    &[("KHR_draco_mesh_compression", "Draco compression"), ("KHR_texture_basisu", "Basis Universal textures")];
/// Those that a build undoes, so that no artifact has them.
pub(super) const UNDONE: &[(&str, &str)] = &[
    ("EXT_meshopt_compression", "meshopt compression"),
    ("KHR_meshopt_compression", "meshopt compression"),
    ("KHR_mesh_quantization", "quantised meshes"),
    ("EXT_mesh_gpu_instancing", "GPU instances"),
];

/// Parts a GLB into its JSON and its binary chunk. A glTF is all JSON.
fn open(file: &[u8]) -> Result<(Value, Cow<'_, [u8]>), Problem> {
    let (text, binary) = if file.starts_with(b"glTF") {
        let declared = file.get(8..12).and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes);
        if declared.is_none_or(|declared| declared < 20) {
            return Err(Problem("it is not a whole GLB".to_owned()));
        }
        let glb = gltf::Glb::from_slice(file).map_err(|error| format!("it is not a whole GLB of glTF 2: {error}"))?;
        (decode_text(&glb.json), glb.bin.unwrap_or_default())
    } else {
        (decode_text(file), Cow::default())
    };
    let text =
        text.map_err(|NotText(line)| format!("it is neither GLB nor glTF: line {line} of it is not UTF-8 text"))?;
    let count = |signs: &[u8]| text.bytes().filter(|byte| signs.contains(byte)).count();
    if count(b"{") > GLTF_OBJECTS || count(b"[,") > GLTF_VALUES {
        return Err(Problem(format!(
            "its JSON is over the limit of {GLTF_OBJECTS} objects or {GLTF_VALUES} values; join meshes"
        )));
    }
    let root: Value = serde_json::from_str(&text).map_err(|error| format!("it is neither GLB nor glTF: {error}"))?;
    if !root["asset"]["version"].as_str().is_some_and(|version| version.starts_with("2.")) {
        return Err(Problem("it is not glTF 2".to_owned()));
    }
    refuse(&root, REFUSED).map(|()| (root, binary))
}

fn refuse(root: &Value, extensions: &[(&str, &str)]) -> Result<(), Problem> {
    let used = || items(&root["extensionsUsed"]).iter().chain(items(&root["extensionsRequired"]));
    match extensions.iter().find(|(extension, _)| used().any(|name| name == extension)) {
        Some((extension, what)) => {
            Err(Problem(format!("it uses {what} ({extension}), which can't be read; export it without")))
        }
        None => Ok(()),
    }
}

/// Opens a GLB that must hold all that it needs: a client must never be sent elsewhere for a buffer or an image.
pub(super) fn open_packed(file: &[u8]) -> Result<(Value, Cow<'_, [u8]>), Problem> {
    let (root, binary) = open(file)?;
    refuse(&root, UNDONE)?;
    let mut files = items(&root["buffers"]).iter().chain(items(&root["images"]));
    if !file.starts_with(b"glTF") || files.any(|file| file.get("uri").is_some()) {
        return Err(Problem("it is not one self-contained GLB".to_owned()));
    }
    Ok((root, binary))
}

/// Gives the names of its clips.
pub fn check_model(glb: &[u8]) -> Result<Vec<String>, Problem> {
    let (root, _) = open_packed(glb)?;
    if items(&root["meshes"]).is_empty() {
        return Err(Problem("it has no mesh".to_owned()));
    }
    Ok(items(&root["animations"]).iter().filter_map(|clip| clip["name"].as_str()).map(str::to_owned).collect())
}

/// Clients show a model's default scene, or else its first.
pub fn shows_nothing(glb: &[u8]) -> bool {
    open_packed(glb).is_ok_and(|(root, _)| !plain::shown_nodes(&root).any(|(_, node)| node.get("mesh").is_some()))
}

/// Makes one plain, self-contained GLB of a glTF or GLB. `load` reads a file that it names, by relative path.
pub fn pack_gltf(file: &[u8], mut load: impl FnMut(&str) -> Result<Vec<u8>, Problem>) -> Result<Vec<u8>, Problem> {
    let (mut root, own) = open(file)?;
    let mut fetch = |uri: &str| match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, data)) => {
            BASE64_STANDARD.decode(data).map_err(|error| Problem(format!("an embedded file is damaged: {error}")))
        }
        None if uri.contains("://") => Err(format!("it names {uri:?}; only files beside it can be packed").into()),
        None => load(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    };
    let mut binary = Vec::new();
    let mut starts = Vec::new();
    for buffer in items(&root["buffers"]) {
        // It stands for what the compressed views decode to, and has no bytes.
        if plain::meshopt_of(buffer).is_some_and(|meshopt| meshopt["fallback"] == true) {
            starts.push(binary.len());
            continue;
        }
        let bytes = buffer["uri"].as_str().map(&mut fetch).transpose()?.map_or(Cow::Borrowed(&*own), Cow::Owned);
        if buffer["byteLength"].as_u64().is_none_or(|length| length > bytes.len() as u64) {
            return Err(Problem(format!("buffer {} is shorter than it says", starts.len())));
        }
        starts.push(append(&mut binary, &bytes));
    }
    let mut views = items(&root["bufferViews"]).to_vec();
    let offset_of = |view: &Value| -> Result<usize, Problem> {
        let start = view["buffer"].as_u64().and_then(|buffer| starts.get(buffer as usize));
        Ok(start
            .ok_or("a buffer view names no buffer")?
            .saturating_add(view["byteOffset"].as_u64().unwrap_or(0) as usize))
    };
    for view in views.iter_mut().filter(|view| view.is_object()) {
        view["byteOffset"] = match plain::meshopt_of(view) {
            Some(meshopt) => {
                let packed = binary.get(offset_of(meshopt)?..).unwrap_or_default();
                let decoded = without_panic(|| plain::decode_meshopt(meshopt, packed))?;
                view["byteLength"] = decoded.len().into();
                view.as_object_mut().map(|view| view.remove("extensions"));
                append(&mut binary, &decoded)
            }
            None => offset_of(view)?,
        }
        .into();
        view["buffer"] = 0.into();
    }
    let images = root.get_mut("images").and_then(Value::as_array_mut).into_iter().flatten();
    for image in images.filter_map(Value::as_object_mut) {
        let Some(Value::String(uri)) = image.remove("uri") else { continue };
        let bytes = fetch(&uri)?;
        let declared = uri.strip_prefix("data:").and_then(|data| data.split(';').next());
        let media_type = declared.or_else(|| mime_guess::from_path(&uri).first_raw()).unwrap_or("image/png");
        image.entry("mimeType").or_insert(media_type.into());
        image.insert("bufferView".to_owned(), views.len().into());
        views.push(json!({"buffer": 0, "byteOffset": append(&mut binary, &bytes), "byteLength": bytes.len()}));
    }
    if !views.is_empty() {
        root["bufferViews"] = views.into();
    }
    without_panic(|| Draft { root, binary }.made_plain()?.write())
}

pub(super) fn write(mut root: Value, binary: Vec<u8>) -> Result<Vec<u8>, Problem> {
    let bin = (!binary.is_empty()).then(|| {
        root["buffers"] = json!([{"byteLength": binary.len()}]);
        Cow::Owned(binary)
    });
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: root.to_string().into_bytes().into(), bin }
        .to_vec()
        .map_err(|error| error.to_string())
        .map_err(Problem)
}

/// Appends at a multiple of four, as accessors need, and says where.
pub(super) fn append(binary: &mut Vec<u8>, bytes: &[u8]) -> usize {
    binary.resize(binary.len().next_multiple_of(4), 0);
    binary.extend_from_slice(bytes);
    binary.len() - bytes.len()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
