use std::fmt;
use std::panic::Location;

/// What a hook returns, and every call that the host can refuse. A refused call changes nothing.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// A refusal by the host, or a mistake of the mission's. If a hook returns one, the run ends as an error with
/// its message and the place of the `?` that first passed it on.
#[derive(Debug)]
pub struct Error {
    message: String,
    place: &'static Location<'static>,
}

impl Error {
    /// An error of the mission's own, with the place of this call.
    #[track_caller]
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: Location::caller() }
    }

    /// What went wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, at {}", self.message, self.place)
    }
}

impl<E: std::error::Error> From<E> for Error {
    #[track_caller]
    fn from(error: E) -> Self {
        Self::new(error.to_string())
    }
}

/// Gives a refusal the place in the mission's code that asked.
#[track_caller]
pub(super) fn asked<T>(answer: std::result::Result<T, String>) -> Result<T> {
    match answer {
        Ok(value) => Ok(value),
        Err(message) => Err(Error::new(message)),
    }
}
