//! Who may open which version, and on which servers.

use runhost_protocol::platform::{VersionEntry, VersionState};
use runhost_protocol::{ErrorCode, Labels, Placement};
use runhost_service::HttpResult;

use crate::Shared;
use crate::creators::not_for_creators;
use crate::missions::Mission;
use crate::runs::bad_run;
use crate::store::Standing;

impl Shared {
    /// To a creator, another's mission is just like one that doesn't exist.
    pub async fn visible_mission(&self, name: &str, creator: Option<&str>) -> HttpResult<(Mission, Standing)> {
        let unknown = || ErrorCode::UnknownMission.because(format!("you have no mission or version {name:?}")).into();
        let mission = match self.mission_to_open(name).await {
            Err(error) if creator.is_some() && error.0.code == ErrorCode::UnknownMission => return Err(unknown()),
            found => found?,
        };
        let standing = self.store.standing(mission.digest).await?;
        if creator.is_some() && standing.creator.as_deref() != creator {
            return Err(unknown());
        }
        Ok((mission, standing))
    }

    /// The version that a new room is to play, and the labels that its server must have.
    pub async fn admit(
        &self,
        name: &str,
        creator: Option<&str>,
        is_practice: bool,
        placement: &Placement,
    ) -> HttpResult<(Mission, Labels)> {
        if creator.is_some() && !placement.labels.is_empty() {
            return Err(not_for_creators("`placement`").into());
        } else if let Some(problem) = placement.problem() {
            return Err(bad_run(problem));
        }
        let (mission, standing) = self.visible_mission(name, creator).await?;
        let name = format!("{}@{}", mission.manifest.info.id, mission.manifest.info.version);
        match standing.state {
            VersionState::Disabled => {
                return Err(ErrorCode::VersionDisabled.because(format!("{name} is disabled")).into());
            }
            VersionState::Held if !is_practice => {
                let why =
                    format!("{name} is held for review, and opens only as `practice`, in a run or a `private` room");
                return Err(ErrorCode::VersionHeld.because(why).into());
            }
            VersionState::Held | VersionState::Live => {}
        }
        let mut labels = placement.labels.clone();
        for (label, value) in self.labels_for(standing.creator.is_some()) {
            if labels.insert(label.clone(), value.clone()).is_some_and(|asked| asked != value) {
                return Err(bad_run(format!("`placement`: a creator's mission is played only where {label}={value}")));
            }
        }
        Ok((mission, labels))
    }

    pub fn labels_for(&self, is_a_creators: bool) -> Labels {
        if is_a_creators { self.config.creator_labels.clone() } else { Labels::new() }
    }

    pub async fn version(&self, id: &str, version: &str, creator: Option<&str>) -> HttpResult<VersionEntry> {
        let (Mission { digest, .. }, Standing { state, creator }) =
            self.visible_mission(&format!("{id}@{version}"), creator).await?;
        let trial = self.store.trial_of(digest).await?;
        Ok(VersionEntry { mission: id.to_owned(), version: version.to_owned(), digest, creator, state, trial })
    }

    pub async fn set_state(&self, id: &str, version: &str, state: VersionState) -> HttpResult<VersionEntry> {
        let entry = self.version(id, version, None).await?;
        self.store.set_state(id, version, entry.digest, state).await?;
        Ok(VersionEntry { state, ..entry })
    }
}
