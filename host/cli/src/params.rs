//! `--param NAME=VALUE`.

use serde_json::Value;

#[derive(clap::Args)]
pub struct ParamArgs {
    /// Set a param; the value is JSON, or else text
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parse)]
    pub params: Vec<(String, Value)>,
}

fn parse(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("--param takes NAME=VALUE")?;
    Ok((name.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}
