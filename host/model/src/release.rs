//! Releases, as far as they differ in what they can do.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// This build's release, as servers announce it.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// `major.minor`, compared as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ReleaseLine(pub u64, pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("must be like \"1.4\"")]
pub struct NotAReleaseLine;

impl ReleaseLine {
    pub const FIRST: Self = Self(0, 1);
    pub const CURRENT: Self = Self(0, 2);

    /// For what was stored before it said.
    pub const fn first() -> Self {
        Self::FIRST
    }
}

impl FromStr for ReleaseLine {
    type Err = NotAReleaseLine;

    fn from_str(text: &str) -> Result<Self, NotAReleaseLine> {
        let number = |digits: &str| digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()));
        let (major, minor) = text.split_once('.').ok_or(NotAReleaseLine)?;
        number(major).zip(number(minor)).map(|(major, minor)| Self(major, minor)).ok_or(NotAReleaseLine)
    }
}

impl fmt::Display for ReleaseLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

impl TryFrom<String> for ReleaseLine {
    type Error = NotAReleaseLine;

    fn try_from(text: String) -> Result<Self, NotAReleaseLine> {
        text.parse()
    }
}

impl From<ReleaseLine> for String {
    fn from(line: ReleaseLine) -> Self {
        line.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_current_line_is_this_releases() {
        assert!(RELEASE.starts_with(&format!("{}.", ReleaseLine::CURRENT)));
    }
}
