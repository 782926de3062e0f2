//! What the crates of a room need to save their state with serde, in a format that has no names.
//!
//! A saved room is read only by the build that wrote it, so any field may change at any time.

use std::any::Any;
use std::cell::RefCell;

thread_local! {
    static LENT: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Lets what is read or written within `work` reach something that rooms share, since serde passes no context.
pub fn lend<T>(shared: impl Any, work: impl FnOnce() -> T) -> T {
    struct Loan;

    impl Drop for Loan {
        fn drop(&mut self) {
            LENT.with_borrow_mut(Vec::pop);
        }
    }

    LENT.with_borrow_mut(|lent| lent.push(Box::new(shared)));
    let _loan = Loan;
    work()
}

/// For `#[serde(skip, default = "lent")]`.
pub fn lent<T: Any + Clone>() -> T {
    LENT.with_borrow(|lent| lent.iter().rev().find_map(|shared| shared.downcast_ref().cloned())).expect("it was lent")
}

/// For `#[serde(with = "as_json")]`, on a type of the wire that leaves fields out or has a tag.
pub mod as_json {
    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&serde_json::to_string(value).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'a, T: DeserializeOwned, D: Deserializer<'a>>(from: D) -> Result<T, D::Error> {
        serde_json::from_str(<&str>::deserialize(from)?).map_err(de::Error::custom)
    }
}
