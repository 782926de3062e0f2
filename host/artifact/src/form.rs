//! Reads TOML that a person typed, and reports every mistake at once, each with its line and column.
//!
//! A reader asks a [`Table`] for each key that it knows, and carries on with a default after a mistake.
//! The keys that it never asked for are the unknown ones. `join_in_progress` and `join-in-progress` both
//! answer to `joinInProgress`.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::{NotText, decode_text, hidden_cause};
use crate::{Problems, hint};

pub fn read<T>(file_name: &str, bytes: &[u8], reader: impl FnOnce(&Form, Table<'_>) -> T) -> Result<T, Problems> {
    let (value, problems) = read_leniently(file_name, bytes, reader);
    value.filter(|_| problems.0.is_empty()).ok_or(problems)
}

/// Also gives what could be read despite the problems; nothing if the text isn't TOML.
pub fn read_leniently<T>(
    file_name: &str,
    bytes: &[u8],
    reader: impl FnOnce(&Form, Table<'_>) -> T,
) -> (Option<T>, Problems) {
    let text = match decode_text(bytes) {
        Ok(text) => text,
        Err(NotText(line)) => return (None, format!("{file_name}:{line}: {}", NotText::ADVICE).into()),
    };
    let form = Form::default();
    let value = match DeTable::parse(&text) {
        Ok(root) => Some(reader(&form, Table::new(&form, root.get_ref(), String::new()))),
        Err(error) => {
            let offset = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(text.get(..offset).unwrap_or(&text).matches('\n').count()).unwrap_or_default();
            let cause = hidden_cause(line, error.message()).unwrap_or_else(|| error.message().to_owned());
            form.problems.borrow_mut().push((offset, cause));
            None
        }
    };
    let mut problems = form.problems.into_inner();
    problems.sort_by_key(|(offset, _)| *offset);
    let located = problems.into_iter().map(|(offset, message)| {
        let before = text.get(..offset).unwrap_or(&text);
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{file_name}:{}:{column}: {message}", before.matches('\n').count() + 1)
    });
    (value, Problems(located.collect()))
}

#[derive(Default)]
pub struct Form {
    /// Where each path that was read stands in the text.
    offsets: RefCell<BTreeMap<String, usize>>,
    problems: RefCell<Vec<(usize, String)>>,
    faulty: RefCell<Vec<String>>,
}

impl Form {
    /// Reports a problem at a dotted path, or at the nearest thing round it that was written. One a path is enough.
    pub fn problem(&self, path: &str, message: impl Into<String>) {
        if self.faulty.borrow().iter().any(|faulty| faulty == path) {
            return;
        }
        self.faulty.borrow_mut().push(path.to_owned());
        let mut around = std::iter::successors(Some(path), |path| path.rsplit_once('.').map(|(parent, _)| parent));
        let offset = around.find_map(|path| self.offsets.borrow().get(path).copied());
        self.problems.borrow_mut().push((offset.unwrap_or(0), message.into()));
    }
}

pub struct Table<'a> {
    form: &'a Form,
    path: String,
    /// The entries not yet asked for, in the file's order, each with its key's offset.
    unread: Vec<(usize, &'a str, &'a Spanned<DeValue<'a>>)>,
    asked: Vec<&'static str>,
}

impl<'a> Table<'a> {
    fn new(form: &'a Form, table: &'a DeTable<'a>, path: String) -> Self {
        let mut unread: Vec<_> = table.iter().map(|(key, value)| (key.span().start, &**key.get_ref(), value)).collect();
        unread.sort_by_key(|(offset, ..)| *offset);
        Self { form, path, unread, asked: Vec::new() }
    }

    pub fn get(&mut self, key: &'static str) -> Option<Field<'a>> {
        self.asked.push(key);
        let index = self.unread.iter().position(|(_, given, _)| same_name(given, key))?;
        let (_, _, value) = self.unread.remove(index);
        Some(Field::new(self.form, value, join(&self.path, key)))
    }

    pub fn was_asked(&self, key: &str) -> bool {
        self.asked.contains(&key)
    }

    pub fn require(&mut self, key: &'static str) -> Option<Field<'a>> {
        let field = self.get(key);
        if field.is_none() {
            let path = join(&self.path, key);
            self.form.problem(&path, format!("`{path}` is missing"));
        }
        field
    }

    /// The value of `key`, if it is given and is a `T`.
    pub fn value<T: Typed>(&mut self, key: &'static str) -> Option<T> {
        self.get(key)?.value()
    }

    /// Overwrites `target` if `key` is given.
    pub fn update<T: Typed>(&mut self, key: &'static str, target: &mut T) {
        if let Some(value) = self.value(key) {
            *target = value;
        }
    }

    pub fn table(&mut self, key: &'static str) -> Option<Self> {
        self.get(key)?.table()
    }

    /// The entries of a table whose keys the writer chooses.
    pub fn entries(mut self) -> Vec<(String, Field<'a>)> {
        let entries = std::mem::take(&mut self.unread).into_iter();
        entries.map(|(_, key, value)| (key.to_owned(), Field::new(self.form, value, join(&self.path, key)))).collect()
    }

    /// Gives up on the table, after a mistake that leaves its other keys without a meaning.
    pub fn abandon(mut self) {
        self.unread.clear();
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        for (offset, key, _) in &self.unread {
            let path = join(&self.path, key);
            let message = match self.asked.iter().find(|asked| same_name(key, asked)) {
                Some(asked) => format!("`{path}` gives `{asked}` a second time"),
                None => format!("unknown key `{path}`; {}", hint(key, &self.asked)),
            };
            self.form.problems.borrow_mut().push((*offset, message));
        }
    }
}

pub struct Field<'a> {
    form: &'a Form,
    value: &'a DeValue<'a>,
    path: String,
}

impl<'a> Field<'a> {
    fn new(form: &'a Form, value: &'a Spanned<DeValue<'a>>, path: String) -> Self {
        form.offsets.borrow_mut().insert(path.clone(), value.span().start);
        Self { form, value: value.get_ref(), path }
    }

    /// Reports that the field `complaint`: "must be above 0", say.
    pub fn complain<T>(&self, complaint: impl std::fmt::Display) -> Option<T> {
        self.form.problem(&self.path, format!("`{}` {complaint}", self.path));
        None
    }

    pub fn value<T: Typed>(&self) -> Option<T> {
        let json = self.json()?;
        T::deserialize(&json).ok().or_else(|| self.complain(format_args!("must be {}, not {json}", T::WANTED)))
    }

    /// The value that goes with the name that was written.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        let given: String = self.value()?;
        let chosen = choices.iter().find(|(name, _)| same_name(&given, name)).map(|(_, value)| *value);
        chosen.or_else(|| {
            self.complain(format_args!("can't be {given:?}; {}", hint(&given, choices.iter().map(|c| c.0))))
        })
    }

    pub fn is_table(&self) -> bool {
        self.value.is_table()
    }

    pub fn table(&self) -> Option<Table<'a>> {
        match self.value {
            DeValue::Table(table) => Some(Table::new(self.form, table, self.path.clone())),
            _ => self.complain("must be a table"),
        }
    }

    pub fn list(&self) -> Vec<Self> {
        let DeValue::Array(items) = self.value else { return self.complain("must be a list").unwrap_or_default() };
        items.iter().enumerate().map(|(i, item)| Self::new(self.form, item, join(&self.path, &i.to_string()))).collect()
    }

    /// The value as JSON. `60.0` becomes `60`, so that it serves where a whole number is wanted.
    pub fn json(&self) -> Option<Value> {
        match self.value {
            DeValue::String(text) => Some(text.as_ref().into()),
            DeValue::Boolean(flag) => Some((*flag).into()),
            DeValue::Integer(integer) => i64::from_str_radix(integer.as_str(), integer.radix())
                .map(Value::from)
                .or_else(|_| u64::from_str_radix(integer.as_str(), integer.radix()).map(Value::from))
                .map_or_else(|_| self.complain("is too large"), Some),
            DeValue::Float(float) => match float.as_str().parse::<f64>() {
                Ok(number) if number.is_finite() => Some(tidy_number(number)),
                _ => self.complain("must be a finite number"),
            },
            DeValue::Datetime(_) => self.complain("can't be a date; put it in quotes"),
            DeValue::Array(_) => self.list().iter().map(Field::json).collect(),
            DeValue::Table(_) => {
                self.table()?.entries().into_iter().map(|(key, field)| Some((key, field.json()?))).collect()
            }
        }
    }
}

/// A whole number as a JSON integer, and any other as a float.
pub fn tidy_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 { (number as i64).into() } else { number.into() }
}

/// A type that a field can hold, with the words for it.
pub trait Typed: DeserializeOwned {
    const WANTED: &str;
}

macro_rules! typed {
    ($($($type:ty),+ => $wanted:literal;)*) => {$($(
        impl Typed for $type {
            const WANTED: &str = $wanted;
        }
    )+)*};
}

typed! {
    String => "text in quotes";
    bool => "true or false";
    f32, f64 => "a number";
    u32, u64 => "a whole number that isn't negative";
    [f64; 2] => "a list of two numbers";
    [f32; 3] => "a list of three numbers";
    runhost_model::JsonObject => "a table";
}

impl<T: Typed> Typed for Option<T> {
    const WANTED: &str = T::WANTED;
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

pub fn same_name(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
    letters(a) == letters(b)
}
