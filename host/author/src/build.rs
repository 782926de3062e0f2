//! From a mission's folder to its artifact.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use runhost_artifact::manifest::read_toml_leniently;
use runhost_artifact::map::{blockout_to_glb, hull_of, pack_gltf};
use runhost_artifact::{Artifact, Files, Problem, Problems, assemble, componentize};
use runhost_protocol::Limits;
use runhost_protocol::kinds::Shape;

use crate::{Failure, read_file, toolchain};

pub struct Built {
    pub file: Bytes,
    pub artifact: Artifact,
}

impl Built {
    /// Opens an artifact, and says all that would stop it from playing.
    pub fn check(file: Bytes, limits: &Limits) -> Result<Self, Problems> {
        let artifact = Artifact::read(file.clone(), limits)?;
        artifact.check(limits).map(|()| Self { file, artifact })
    }

    /// Where `mission build` puts it unless told otherwise.
    pub fn default_path(&self, folder: &Path) -> PathBuf {
        folder.join("dist").join(format!("{}.artifact.wasm", self.artifact.manifest.info.id))
    }
}

/// Builds the code, the maps, the models and the sounds, and reports the problems of all of them together.
///
/// `component` is code that another toolchain built. With `quiet`, the tools' output is kept for the error.
pub fn build(folder: &Path, component: Option<&Path>, limits: &Limits, quiet: bool) -> Result<Built, Failure> {
    let manifest_path = folder.join("mission.toml");
    if !manifest_path.exists() {
        return Err(Failure::Unusable(format!(
            "{} has no mission.toml; `runhost mission new NAME` starts a mission",
            folder.display()
        )));
    }
    let (source, mut problems) = read_toml_leniently(&read_file(&manifest_path)?);
    let Some(mut source) = source else { return Err(problems.into()) };
    let mut read_all = |files: &BTreeMap<String, String>, read: fn(&Path, &str) -> Result<Vec<u8>, Problems>| {
        let one = |(name, file): (&String, &String)| Some((name.clone(), problems.absorb(read(folder, file))?.into()));
        files.iter().filter_map(one).collect()
    };
    let files = Files {
        maps: read_all(&source.map_files, to_glb),
        models: read_all(&source.model_files, to_glb),
        sounds: read_all(&source.sound_files, |folder, file| Ok(read(&path_of(folder, file))?)),
    };
    for (name, prop) in source.manifest.kinds.props.iter_mut().filter(|(_, prop)| prop.shape == Shape::Hull) {
        let Some(model) = files.models.get(name) else { continue };
        let hull = hull_of(model, prop.size, limits).map_err(|why| format!("model `{name}`: {why}").into());
        prop.hull = problems.absorb(hull).unwrap_or_default();
    }
    let code = match component.map(Path::to_path_buf).or_else(|| Some(folder.join(source.component_file.as_ref()?))) {
        Some(path) => read_file(&path),
        None => toolchain::build_code(folder, quiet),
    };
    let code = match code {
        Ok(wasm) => problems.absorb(componentize(&wasm)),
        Err(Failure::Wrong(more)) => problems.absorb(Err(more)),
        Err(unusable) => return Err(if problems.0.is_empty() { unusable } else { problems.into() }),
    };
    if let Some(code) = code.clone().filter(|_| problems.0.is_empty()) {
        let file = Bytes::from(assemble(code, &source.manifest, &files));
        let artifact = Artifact::read(file.clone(), limits)?;
        problems.absorb(artifact.check(limits));
        problems.absorb(artifact.check_sources(limits));
        return Ok(problems.or(Built { file, artifact })?);
    }
    // The parts that could be made are still checked, so that one run of the command tells everything.
    let digest = runhost_protocol::Digest::of(&[]);
    let partial = Artifact { digest, code: code.clone().unwrap_or_default().into(), files, manifest: source.manifest };
    problems.absorb(code.map_or(Ok(()), |_| partial.check_interface()));
    problems.absorb(partial.check_assets(limits));
    problems.absorb(partial.check_sources(limits));
    Err(problems.into())
}

/// A manifest typed on Windows should build anywhere.
fn path_of(folder: &Path, file: &str) -> PathBuf {
    folder.join(file.replace('\\', "/"))
}

fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    read_file(path).map_err(|failure| Problem(failure.to_string()))
}

fn to_glb(folder: &Path, file: &str) -> Result<Vec<u8>, Problems> {
    let path = path_of(folder, file);
    match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        Some("blockout" | "txt") => blockout_to_glb(file, &read(&path)?),
        Some("glb" | "gltf") => pack_gltf(&read(&path)?, |uri| read(&path.with_file_name(uri)))
            .map_err(|why| format!("{file}: {why}").into()),
        _ => {
            Err(format!("{file}: a map or model is a .glb, a .gltf or a .blockout; in Blender, export as glTF 2.0")
                .into())
        }
    }
}
