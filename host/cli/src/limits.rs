//! A flag and a variable for every limit.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};
use runhost_protocol::Limits;

#[derive(Clone, Copy, Default)]
pub struct LimitArgs(pub Limits);

impl Args for LimitArgs {
    fn augment_args(command: Command) -> Command {
        Limits::default().fields_mut().into_iter().fold(command, |command, (name, meaning, default)| {
            let arg = Arg::new(name)
                .long(format!("max-{}", name.replace('_', "-")))
                .env(format!("RUNHOST_MAX_{}", name.to_uppercase()));
            // A seat's index shares a word with its room's key when sockets are polled.
            let parser = value_parser!(u64).range(1..=if name == "seats" { 4096 } else { 1 << 40 });
            command.arg(
                arg.value_name("N")
                    .value_parser(parser)
                    .default_value(default.to_string())
                    .help(meaning)
                    .help_heading("Limits")
                    .hide_short_help(true),
            )
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for LimitArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut limits = Self::default();
        limits.update_from_arg_matches(matches).map(|()| limits)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0
            .fields_mut()
            .into_iter()
            .for_each(|(name, _, value)| *value = matches.get_one(name).copied().unwrap_or(*value));
        Ok(())
    }
}
