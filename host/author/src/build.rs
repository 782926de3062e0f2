//! From a mission's folder to its artifact.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use runhost_artifact::manifest::{Source, read_toml_leniently};
use runhost_artifact::map::{Map, blockout_to_glb, hull_of, pack_gltf, prepare_map};
use runhost_artifact::{Artifact, Files, Manifest, Problem, Problems, assemble, componentize};
use runhost_protocol::kinds::Shape;
use runhost_protocol::{Digest, Limits};
use unicode_normalization::is_nfc;

use crate::watched::Watched;
use crate::{Failure, Language, toolchain};

pub struct Built {
    pub file: Bytes,
    pub artifact: Artifact,
    /// What plays, and is probably not meant.
    pub warnings: Vec<String>,
}

impl Built {
    /// Opens an artifact, and says all that would stop it from playing.
    pub fn check(file: Bytes, limits: &Limits) -> Result<Self, Problems> {
        let artifact = Artifact::read(file.clone(), limits)?;
        artifact.check(limits)?;
        let warnings = artifact.check_sources(limits).err().unwrap_or_default().0;
        Ok(Self { file, artifact, warnings })
    }

    /// Where `mission build` puts it unless told otherwise.
    pub fn default_path(&self, folder: &Path) -> PathBuf {
        folder.join("dist").join(format!("{}.artifact.wasm", self.artifact.manifest.info.id))
    }
}

/// Builds a mission once. `component` is code that another toolchain built. With `quiet`, the tools' output is kept
/// for the error.
pub fn build(folder: &Path, component: Option<&Path>, limits: &Limits, quiet: bool) -> Result<Built, Failure> {
    Builder::new(folder, component, limits, quiet).build()
}

/// Builds a mission again and again, and its code only when that has changed.
pub struct Builder {
    folder: PathBuf,
    component: Option<PathBuf>,
    limits: Limits,
    quiet: bool,
    /// All that the last build read, but for the code's sources.
    assets: Watched,
    sources: Watched,
    code: Option<Code>,
}

#[derive(Clone)]
struct Code {
    /// The file that another toolchain built, if it is from one.
    from: Option<PathBuf>,
    component: Vec<u8>,
    warnings: Vec<String>,
}

impl Builder {
    pub fn new(folder: &Path, component: Option<&Path>, limits: &Limits, quiet: bool) -> Self {
        Self {
            folder: folder.to_owned(),
            component: component.map(Path::to_owned),
            limits: *limits,
            quiet,
            assets: Watched::default(),
            sources: Watched::default(),
            code: None,
        }
    }

    /// Whether a file that the last build read, or missed, has changed.
    pub fn is_stale(&self) -> bool {
        self.assets.has_changed() || self.sources.has_changed()
    }

    /// Builds the code, the maps, the models and the sounds, and reports the problems of all of them together.
    pub fn build(&mut self) -> Result<Built, Failure> {
        if self.sources.has_changed() {
            self.code = None;
            self.sources.look_again();
        }
        let manifest_path = self.folder.join("mission.toml");
        self.assets = Watched::default();
        self.assets.add(&manifest_path);
        if !manifest_path.exists() {
            let folder = self.folder.display();
            return Err(Failure::Unusable(format!(
                "{folder} has no mission.toml; `runhost mission new NAME` starts a mission"
            )));
        }
        let (source, mut problems) = read_toml_leniently(&self.assets.read(&manifest_path)?);
        let Some(mut source) = source else { return Err(problems.into()) };
        let (files, mut warnings) = self.read_files(&mut source, &mut problems);

        let from = self.component.clone().or_else(|| Some(self.path_of(source.component_file.as_ref()?)));
        source.manifest.is_typescript = from.is_none() && Language::of(&self.folder) == Some(Language::TypeScript);
        let code = match self.code(from) {
            Ok(code) => Some(code),
            Err(Failure::Wrong(more)) => problems.absorb(Err(more)),
            Err(unusable) => return Err(if problems.0.is_empty() { unusable } else { problems.into() }),
        };
        // What could be made is checked even so, so that one run of the command tells everything.
        let (file, artifact) = match code.as_ref().filter(|_| problems.0.is_empty()) {
            Some(code) => {
                let file = Bytes::from(assemble(code.component.clone(), &source.manifest, &files));
                (file.clone(), Artifact::read(file, &self.limits)?)
            }
            None => {
                let (digest, code) =
                    (Digest::of(&[]), code.clone().map(|code| code.component).unwrap_or_default().into());
                (Bytes::new(), Artifact { digest, code, files, manifest: source.manifest })
            }
        };
        problems.absorb(code.as_ref().map_or(Ok(()), |_| artifact.check_interface()));
        problems.absorb(artifact.check_assets(&self.limits));
        problems.absorb(artifact.check_sources(&self.limits));
        warnings.extend(code.into_iter().flat_map(|code| code.warnings));
        Ok(problems.or(Built { file, artifact, warnings })?)
    }

    fn code(&mut self, from: Option<PathBuf>) -> Result<Code, Failure> {
        if let Some(kept) = self.code.as_ref().filter(|kept| kept.from == from) {
            return Ok(kept.clone());
        }
        self.code = None;
        let before = std::mem::take(&mut self.sources);
        let wasm = match &from {
            Some(path) => self.sources.read(path),
            None => toolchain::build_code(&self.folder, self.quiet, &mut self.sources),
        };
        // A build that fails doesn't say what it read, and the mistake may be outside the folder.
        let wasm = wasm.inspect_err(|_| self.sources.keep(before))?;
        let warnings = toolchain::unheard_prints(&self.folder, &self.sources);
        Ok(self.code.insert(Code { from, component: componentize(&wasm)?, warnings }).clone())
    }

    /// Gives warnings too, and fills in what the manifest takes from the files.
    fn read_files(&mut self, source: &mut Source, problems: &mut Problems) -> (Files, Vec<String>) {
        let (mut files, mut maps) = (Files::default(), Vec::new());
        for (name, file) in &source.map_files {
            let Some(glb) = problems.absorb(self.read_glb(file)) else { continue };
            let prepared = prepare_map(&glb, &self.limits).map_err(|why| format!("map `{name}`: {why}").into());
            let Some((glb, map)) = problems.absorb(prepared) else { continue };
            files.maps.insert(name.clone(), glb.into());
            maps.push(map);
        }
        let mut read_all = |names: &BTreeMap<String, String>,
                            read: fn(&mut Self, &str) -> Result<Vec<u8>, Problems>| {
            let one =
                |(name, file): (&String, &String)| Some((name.clone(), problems.absorb(read(self, file))?.into()));
            names.iter().filter_map(one).collect()
        };
        files.models = read_all(&source.model_files, Self::read_glb);
        files.sounds = read_all(&source.sound_files, |builder, file| Ok(builder.read(&builder.path_of(file))?));

        let manifest = &mut source.manifest;
        manifest.shares_zone_names = maps.iter().any(Map::shares_zone_names);
        for (name, prop) in manifest.kinds.props.iter_mut().filter(|(_, prop)| prop.shape == Shape::Hull) {
            let Some(model) = files.models.get(name) else { continue };
            let hull = hull_of(model, prop.size, &self.limits).map_err(|why| format!("model `{name}`: {why}").into());
            prop.hull = problems.absorb(hull).unwrap_or_default();
        }
        (files, decomposed_names(manifest, &maps))
    }

    /// A manifest typed on Windows should build anywhere.
    fn path_of(&self, file: &str) -> PathBuf {
        self.folder.join(file.replace('\\', "/"))
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Problem> {
        self.assets.read(path).map_err(|failure| Problem(failure.to_string()))
    }

    fn read_glb(&mut self, file: &str) -> Result<Vec<u8>, Problems> {
        let path = self.path_of(file);
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("blockout" | "txt") => blockout_to_glb(file, &self.read(&path)?),
            Some("glb" | "gltf") => pack_gltf(&self.read(&path)?, |uri| self.read(&path.with_file_name(uri)))
                .map_err(|why| format!("{file}: {why}").into()),
            _ => {
                Err(format!("{file}: a map or model is a .glb, a .gltf or a .blockout; in Blender, export as glTF 2.0")
                    .into())
            }
        }
    }
}

/// Names are compared by their bytes, and these look like others that they aren't.
fn decomposed_names(manifest: &Manifest, maps: &[Map]) -> Vec<String> {
    let kinds = &manifest.kinds;
    let of_kinds = kinds.people.keys().chain(kinds.cars.keys()).chain(kinds.props.keys()).chain(kinds.weapons.keys());
    let of_manifest = of_kinds.chain(manifest.params.keys()).chain(&manifest.maps).chain(&manifest.sounds);
    let of_maps = maps.iter().flat_map(|map| {
        let of_geometry =
            map.geometry.zones.iter().map(|zone| &zone.name).chain(map.geometry.parts.iter().map(|part| &part.name));
        of_geometry.chain(map.markers.keys()).chain(map.routes.keys())
    });
    let names = of_manifest.chain(kinds.abilities.iter().map(|ability| &ability.name)).chain(of_maps);
    let warning = |name| {
        format!("the name `{name}` has its accents as separate characters, {name:?}; code must spell it the same way")
    };
    names.filter(|name| !is_nfc(name)).map(warning).collect()
}
