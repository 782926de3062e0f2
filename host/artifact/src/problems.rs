//! Saying what is wrong with what people wrote.

use std::fmt;

/// One thing that is wrong, in words for whoever wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(pub String);

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Problem {}

impl From<String> for Problem {
    fn from(words: String) -> Self {
        Self(words)
    }
}

impl From<&str> for Problem {
    fn from(words: &str) -> Self {
        Self(words.to_owned())
    }
}

impl From<Problem> for String {
    fn from(problem: Problem) -> Self {
        problem.0
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem.0])
    }
}

/// All that is wrong with something, a line each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problems(pub Vec<String>);

impl Problems {
    pub fn push(&mut self, problem: impl Into<String>) {
        self.0.push(problem.into());
    }

    /// Takes the problems of `result`, or hands its value on.
    pub fn absorb<T>(&mut self, result: Result<T, Self>) -> Option<T> {
        result.map_err(|problems| self.0.extend(problems.0)).ok()
    }

    /// `value` if there are no problems.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }

    pub fn one_line(&self) -> String {
        self.0.join("; ")
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

impl std::error::Error for Problems {}

impl From<String> for Problems {
    fn from(problem: String) -> Self {
        Self(vec![problem])
    }
}

/// The end of a message about an unknown name: the nearest right one, or else all of them.
pub fn hint<S: AsRef<str>>(given: &str, known: impl IntoIterator<Item = S>) -> String {
    const LISTED: usize = 12;
    // A mission chooses all these names and can ask over and over, so the work is bounded.
    let known: Vec<S> = known.into_iter().take(256).collect();
    let folded = |name: &str| name.chars().take(24).flat_map(char::to_lowercase).collect::<String>();
    let likeness = |name: &S| strsim::normalized_damerau_levenshtein(&folded(given), &folded(name.as_ref()));
    let candidates = known.iter().filter(|name| name.as_ref().len().abs_diff(given.len()) <= 6).take(32);
    let scored = candidates.map(|name| (likeness(name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        _ if known.is_empty() => "there are none".to_owned(),
        Some((likeness, name)) if likeness >= 0.6 => format!("did you mean `{}`?", name.as_ref()),
        _ => {
            let names: Vec<String> = known.iter().take(LISTED).map(|name| format!("`{}`", name.as_ref())).collect();
            format!("the choices are {}{}", names.join(", "), if known.len() > LISTED { " and more" } else { "" })
        }
    }
}

/// Runs a parser that is not ours on a stranger's bytes.
pub(crate) fn without_panic<T>(
    parse: impl FnOnce() -> Result<T, Problem> + std::panic::UnwindSafe,
) -> Result<T, Problem> {
    std::panic::catch_unwind(parse).unwrap_or_else(|_| Err(Problem("it is malformed".to_owned())))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hint_looks_at_only_the_first_of_very_many_names() {
        assert!(super::hint("x", std::iter::repeat("walk")).ends_with("`walk` and more"));
    }
}
