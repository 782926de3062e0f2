//! What a manifest may say. It is checked when it is typed, and again whenever an artifact is opened.

use std::ops::RangeInclusive;

use runhost_model::bounds::MANIFEST_ENTRIES;
use runhost_model::scene::Mode;
use runhost_model::{Timing, bounds};

use super::{Manifest, fit};

#[derive(Default)]
pub(super) struct Findings(Vec<(String, String)>);

impl Findings {
    pub fn require(&mut self, holds: bool, path: &str, complaint: impl std::fmt::Display) {
        if !holds {
            self.0.push((path.to_owned(), format!("`{}` {complaint}", path.escape_debug())));
        }
    }

    pub fn within(&mut self, path: &str, value: f32, range: RangeInclusive<f32>) {
        self.require(range.contains(&value), path, format_args!("must be from {} to {}", range.start(), range.end()));
    }

    pub fn text(&mut self, path: &str, text: &str, bytes: usize) {
        let fits = text.len() <= bytes && !text.contains(char::is_control);
        self.require(fits, path, format_args!("must be one line of at most {bytes} bytes"));
    }

    pub fn name(&mut self, path: &str, name: &str) {
        let fits = (1..=bounds::KEY_BYTES).contains(&name.len()) && crate::text::is_name(name);
        self.require(fits, path, "must be named with letters, digits, `-` and `_`, in at most 64 bytes");
    }

    pub fn count(&mut self, path: &str, count: usize, fewest: usize) {
        let fits = (fewest..=MANIFEST_ENTRIES).contains(&count);
        self.require(fits, path, format_args!("must have from {fewest} to {MANIFEST_ENTRIES} entries"));
    }

    pub fn looks(&mut self, path: &str, size: [f32; 3], sides: RangeInclusive<f32>, color: Option<&String>) {
        let complaint = format_args!("must have sides from {} to {} m", sides.start(), sides.end());
        self.require(size.iter().all(|side| sides.contains(side)), &format!("{path}.size"), complaint);
        let is_color = |color: &String| color.strip_prefix('#').and_then(crate::map::parse_color).is_some();
        self.require(color.is_none_or(is_color), &format!("{path}.color"), "must be like \"#ff8800\"");
    }
}

impl Manifest {
    /// Each problem, with the dotted path of the key that it is about.
    pub(crate) fn problems(&self) -> Vec<(String, String)> {
        let mut found = Findings::default();
        self.check_identity(&mut found);
        self.check_play(&mut found);
        self.check_kinds(&mut found);
        found.0
    }

    fn check_identity(&self, found: &mut Findings) {
        let info = &self.info;
        let legal = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let is_id = (1..=64).contains(&info.id.len()) && info.id.chars().all(legal) && !info.id.starts_with('-');
        found.require(is_id, "id", "must be 1 to 64 of a-z, 0-9 and `-`, and not start with `-`");
        let is_version = info.version.len() <= 64 && semver::Version::parse(&info.version).is_ok();
        found.require(is_version, "version", "must be like \"1.0.0\"");
        found.text("title", &info.title, bounds::TEXT_BYTES);
        found.text("description", &info.description, 4 * bounds::TEXT_BYTES);
    }

    fn check_play(&self, found: &mut Findings) {
        let teams = &self.info.teams;
        if self.info.mode == Mode::Versus {
            found.count("teams", teams.len(), 2);
        } else {
            found.require(teams.len() == 1, "teams", "must have one entry, unless the mode is versus");
        }
        for (index, team) in teams.iter().enumerate() {
            found.text(&format!("teams.{index}.name"), &team.name, bounds::KEY_BYTES);
            found.within(&format!("teams.{index}.max"), team.max as f32, 1.0..=1024.0);
            found.within(&format!("teams.{index}.min"), team.min as f32, 1.0..=team.max.max(1) as f32);
        }
        found.within("retries", self.info.retries as f32, 0.0..=1000.0);
        found.within("round.limitS", self.round.limit_s, 0.0..=86_400.0);
        found.within("round.hasteS", self.round.haste_s, 0.0..=self.round.limit_s.max(0.0));

        for problem in Timing::default().with(&self.timing).err().unwrap_or_default() {
            found.0.push((problem.split(' ').next().unwrap_or_default().to_owned(), problem));
        }
        let timing = &self.timing;
        let platforms = [("reportForS", timing.report_for_s), ("closeAfterS", timing.close_after_s)];
        for (name, value) in platforms.into_iter().chain([("noShowS", timing.no_show_s)]) {
            found.require(value.is_none(), &format!("timing.{name}"), "is for a run to set, not for a manifest");
        }

        found.count("params", self.params.len(), 0);
        for (name, param) in &self.params {
            found.name(&format!("params.{name}"), name);
            found.text(&format!("params.{name}.description"), &param.description, 4 * bounds::TEXT_BYTES);
            let small = param.default.to_string().len() <= bounds::DATA_BYTES;
            found.require(small, &format!("params.{name}.default"), "is too large");
            if let Err(wanted) = fit(param, &param.default) {
                found.require(false, &format!("params.{name}.default"), format_args!("must be {wanted}"));
            }
        }
        // Each keeps a hundred recordings, and is written for every seat of a result.
        found.require(self.boards.len() <= 16, "boards", "must have at most 16 entries");
        for (name, board) in &self.boards {
            let path = format!("boards.{name}");
            found.name(&path, name);
            found.require(self.info.mode != Mode::Level, &path, "needs results, and a level has none");
            found.text(&format!("{path}.score"), &board.score, bounds::KEY_BYTES);
            for (name, value) in &board.params {
                let path = format!("{path}.params.{name}");
                match self.params.get(name).map(|param| fit(param, value)) {
                    Some(Ok(_)) => {}
                    Some(Err(wanted)) => found.require(false, &path, format_args!("must be {wanted}")),
                    None => found.require(false, &path, "is no param of this mission"),
                }
            }
        }
        found.count("maps", self.maps.len(), 1);
        self.maps.iter().for_each(|name| found.name(&format!("maps.{name}"), name));
        found.count("sounds", self.sounds.len(), 0);
        self.sounds.iter().for_each(|name| found.name(&format!("sounds.{name}"), name));
        found.count("scores", self.info.scores.len(), 0);
        for score in &self.info.scores {
            let path = format!("scores.{}.{}", format!("{:?}", score.of).to_lowercase(), score.name);
            found.text(&path, &score.name, bounds::KEY_BYTES);
            found.text(&path, &score.label, bounds::KEY_BYTES);
        }
    }
}
