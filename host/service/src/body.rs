//! JSON bodies, read at a small multiple of their size.
//!
//! As a tree, JSON can take a hundred times its size. So a body is tidied a piece at a time, and then read straight
//! into its type, which skips the fields that it doesn't know.

use std::collections::BTreeMap;

use axum::extract::{FromRequest, Request};
use runhost_protocol::{ErrorCode, bounds, make_whole_numbers_integers};
use serde::de::{DeserializeOwned, Error as _};
use serde_json::value::RawValue;

use crate::http::{HttpError, HttpResult, read_body};

/// The most that is a tree at one time.
const PIECE_BYTES: usize = 16 * 1024;
/// serde_json's own limit.
const DEPTH: usize = 128;

/// A JSON body, whatever its content type says. An empty one, or `null`, is `{}`.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = HttpError;

    async fn from_request(request: Request, state: &S) -> HttpResult<Self> {
        JsonBody::from_request(request, state).await?.parse().map(Self)
    }
}

/// A [`Body`] that has yet to be given a type. It is compact, its keys are sorted, and each is there once.
pub struct JsonBody(Vec<u8>);

impl<S: Sync> FromRequest<S> for JsonBody {
    type Rejection = HttpError;

    async fn from_request(request: Request, _: &S) -> HttpResult<Self> {
        Self::new(&read_body(request, bounds::JSON_BYTES).await?)
    }
}

impl JsonBody {
    fn new(bytes: &[u8]) -> HttpResult<Self> {
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii();
        let text = if text.is_empty() || text == b"null" { b"{}" } else { text };
        let json: &RawValue = serde_json::from_slice(text).map_err(malformed)?;
        if !json.get().starts_with('{') {
            return Err(malformed("it must be a JSON object"));
        }
        let mut tidied = Vec::with_capacity(text.len());
        tidy(json.get(), 0, &mut 0, &mut tidied).map_err(malformed)?;
        Ok(Self(tidied))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> HttpResult<T> {
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(&self.0)).map_err(|error| {
            // The place is one in the tidied text, which its sender has never seen.
            let place = format!(" at line 1 column {}", error.inner().column());
            malformed(error.to_string().trim_end_matches(&place))
        })
    }
}

fn malformed(why: impl std::fmt::Display) -> HttpError {
    ErrorCode::BadRequest.because(format!("the body is not what this route takes: {why}")).into()
}

fn tidy(json: &str, depth: usize, scanned: &mut usize, out: &mut Vec<u8>) -> serde_json::Result<()> {
    *scanned += json.len();
    match json.as_bytes() {
        _ if depth == DEPTH || *scanned > bounds::JSON_SCAN_BYTES => {
            return Err(serde_json::Error::custom("it is nested too deeply"));
        }
        [b'[', ..] if json.len() > PIECE_BYTES => {
            out.push(b'[');
            for (index, item) in serde_json::from_str::<Vec<&RawValue>>(json)?.into_iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                tidy(item.get(), depth + 1, scanned, out)?;
            }
            out.push(b']');
        }
        [b'{', ..] if json.len() > PIECE_BYTES => {
            out.push(b'{');
            for (index, (name, value)) in serde_json::from_str::<BTreeMap<String, &RawValue>>(json)?.iter().enumerate()
            {
                out.extend((index > 0).then_some(b','));
                serde_json::to_writer(&mut *out, name)?;
                out.push(b':');
                let start = out.len();
                tidy(value.get(), depth + 1, scanned, out)?;
                if name == "params" {
                    check_params(&out[start..])?;
                }
            }
            out.push(b'}');
        }
        _ => {
            let mut value = serde_json::from_str(json)?;
            make_whole_numbers_integers(&mut value);
            serde_json::to_writer(out, &value)?;
        }
    }
    Ok(())
}

/// Params are the one part of any body that is kept as a tree. What is in strings is counted too, which errs high.
fn check_params(compact: &[u8]) -> serde_json::Result<()> {
    let objects = compact.windows(2).filter(|pair| pair == b"{\"").count();
    let values = compact.iter().filter(|byte| matches!(byte, b',' | b'[')).count();
    if objects > bounds::PARAM_OBJECTS || values > bounds::PARAM_VALUES {
        let (objects, values) = (bounds::PARAM_OBJECTS, bounds::PARAM_VALUES);
        return Err(serde_json::Error::custom(format!(
            "`params` is over the limit of {objects} objects or {values} values"
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_body_reads_as_it_would_in_one_piece() {
        let items = vec![r#" {"b": 1.0, "a": ["\u00e9", 2.5], "b": 3.0}"#; 2000].join(",");
        let text = format!(r#"{{"z": 1, "list": [{items}], "z": {{"long": "{}"}}}}"#, "x".repeat(PIECE_BYTES));
        let mut whole = serde_json::from_str(&text).unwrap();
        make_whole_numbers_integers(&mut whole);
        assert_eq!(JsonBody::new(text.as_bytes()).unwrap().0, whole.to_string().as_bytes());
    }

    #[test]
    fn a_body_that_is_nested_without_end_or_is_both_deep_and_large_is_refused() {
        for (depth, bytes) in [(100_000, 0), (9, 4_000_000)] {
            let text = format!(r#"{{"a": {}"{}"{}}}"#, "[".repeat(depth), "x".repeat(bytes), "]".repeat(depth));
            assert!(JsonBody::new(text.as_bytes()).is_err_and(|error| error.0.message.ends_with("nested too deeply")));
        }
    }
}
