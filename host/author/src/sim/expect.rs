//! Compares a result with the parts of it that a scenario expects.

use runhost_artifact::form::same_name;
use runhost_artifact::hint;
use serde_json::Value;

/// A line for each difference. TOML has no null, so the text "null" stands for it.
pub(super) fn differences(expected: &Value, actual: &Value) -> Vec<String> {
    if actual.is_null() {
        return vec!["a result was expected, but the room closed without one".to_owned()];
    }
    differences_in("", expected, actual)
}

pub(super) fn differences_in(path: &str, expected: &Value, actual: &Value) -> Vec<String> {
    let mut found = Vec::new();
    compare(path, expected, actual, &mut found);
    found
}

/// A whole number has no `.0`, as in the scenario.
pub(super) fn plainly(value: &Value) -> String {
    value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string())
}

/// A table of `min`, `max` or both.
fn range_in(expected: &Value) -> Option<std::ops::RangeInclusive<f64>> {
    let ends = expected.as_object().filter(|ends| !ends.is_empty())?;
    let is_end = |(key, value): (&String, &Value)| (key == "min" || key == "max") && value.is_number();
    let end = |key, otherwise| expected[key].as_f64().unwrap_or(otherwise);
    ends.iter().all(is_end).then(|| end("min", f64::MIN)..=end("max", f64::MAX))
}

fn compare(path: &str, expected: &Value, actual: &Value, found: &mut Vec<String>) {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => {
            for (key, expected) in expected {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                match actual
                    .get(key)
                    .or_else(|| actual.iter().find(|(own, _)| same_name(own, key)).map(|(_, value)| value))
                {
                    Some(actual) => compare(&path, expected, actual, found),
                    None => found.push(format!("{path}: there is no such field; {}", hint(key, actual.keys()))),
                }
            }
        }
        (Value::Array(expected), Value::Array(actual)) => {
            for (index, expected) in expected.iter().enumerate() {
                // A seat that gives its number is compared with that seat, wherever it stands in the list.
                let index = expected["seat"].as_u64().map_or(index, |seat| seat as usize);
                compare(&format!("{path}[{index}]"), expected, actual.get(index).unwrap_or(&Value::Null), found);
            }
        }
        (Value::Number(expected), Value::Number(actual)) if expected.as_f64() == actual.as_f64() => {}
        (_, Value::Number(number))
            if range_in(expected).zip(number.as_f64()).is_some_and(|(range, it)| range.contains(&it)) => {}
        (Value::String(word), Value::Null) if word == "null" => {}
        _ if expected == actual => {}
        _ => found.push(format!("{path}: expected {expected}, got {}", plainly(actual))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_is_expected_is_compared_and_each_difference_has_its_path() {
        let actual = json!({"outcome": "won", "winner": 1, "durationS": 60.0, "seats": [{"seat": 0, "leftS": null}, {"seat": 1, "idleS": 2.5}]});
        assert_eq!(differences(&json!({"duration_s": 60, "seats": [{"leftS": "null"}]}), &actual), [""; 0]);
        assert_eq!(
            differences(&json!({"outcome": "draw", "seats": [{"seat": 1, "idleS": 0}], "winer": 1}), &actual),
            [
                r#"outcome: expected "draw", got "won""#,
                "seats[1].idleS: expected 0, got 2.5",
                "winer: there is no such field; did you mean `winner`?",
            ]
        );
    }
}
