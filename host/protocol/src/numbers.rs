//! What makes two texts of the same JSON the same.

use serde_json::Value;

/// JSON has one kind of number, and some languages write a team as `1.0`.
pub fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 9e15) {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}
