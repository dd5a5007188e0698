//! Settings by name, as a command line, `BENCH.toml` or Python gives them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::marker::PhantomData;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::hint;
use crate::{Error, Result};

/// The values that were given for the settings `T`, as text and with no defaults among them.
///
/// Flattened into a clap command, it has `T`'s flags and keeps what was typed for them.
#[derive(Debug, Clone)]
pub struct Given<T> {
    /// By the name of the setting.
    values: BTreeMap<String, Vec<OsString>>,
    /// Of the `BENCH.toml` that gave some of them.
    pub(super) folder: Option<PathBuf>,
    of: PhantomData<T>,
}

impl<T> Default for Given<T> {
    fn default() -> Self {
        Self { values: BTreeMap::new(), folder: None, of: PhantomData }
    }
}

impl<T> Given<T> {
    pub(super) fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }
}

impl<T: Args> Given<T> {
    fn command() -> Command {
        T::augment_args(Command::new("asrmark").no_binary_name(true).disable_help_flag(true))
    }

    /// The declaration of a setting, whose name may be in any case and have `-` for `_`. For an
    /// unknown one, the error may suggest a name from `also`.
    pub(super) fn find(name: &str, also: &[&str]) -> Result<Arg> {
        let (command, plain) = (Self::command(), plain_name(name));
        command.get_arguments().find(|arg| name_of(arg) == plain).cloned().ok_or_else(|| {
            let names: Vec<_> = command.get_arguments().map(name_of).collect();
            let mut known: Vec<_> = names.iter().map(String::as_str).collect();
            known.extend(also);
            Error::usage(format!("unknown setting {name}; {}", hint(&plain, &known)))
        })
    }

    /// Sets one setting. A switch takes `true` or `false`; a repeatable flag takes any number.
    /// A flag whose value is optional takes either.
    pub fn set(&mut self, name: &str, mut values: Vec<OsString>) -> Result<()> {
        let arg = Self::find(name, &[])?;
        if has_optional_value(&arg) {
            match &values[..] {
                [one] if one == "false" => values.clear(),
                [one] if one == "true" => values[0].clear(),
                [] => values.push(OsString::new()),
                _ => {}
            }
        }
        let is_truth_value = matches!(&values[..], [one] if one == "true" || one == "false");
        match (arg.get_action().takes_values(), is_truth_value) {
            (false, false) => return Err(Error::usage(format!("{name} takes true or false"))),
            (true, true) => {
                return Err(Error::usage(format!("{name} takes a value, not true or false")));
            }
            _ => self.values.insert(name_of(&arg), values),
        };
        Ok(())
    }

    /// These values, with `base` filling in what is not given.
    pub(super) fn over<Base>(&self, mut base: Given<Base>) -> Given<Base> {
        base.values.extend(self.values.clone());
        base.folder = self.folder.clone().or(base.folder);
        base
    }

    /// The command-line arguments that give these values, in the order of `T`'s fields.
    pub(super) fn arguments(&self) -> Vec<OsString> {
        let (mut words, mut positional) = (Vec::new(), Vec::new());
        for arg in Self::command().get_arguments() {
            for value in self.values.get(&name_of(arg)).into_iter().flatten() {
                match arg.get_long().map(|long| OsString::from(format!("--{long}"))) {
                    None => positional.push(value.clone()),
                    Some(flag) if !arg.get_action().takes_values() => {
                        words.extend((value == "true").then_some(flag));
                    }
                    Some(flag)
                        if value.is_empty()
                            && has_optional_value(arg)
                            && !arg.is_require_equals_set() =>
                    {
                        words.push(flag)
                    }
                    Some(flag)
                        if arg.is_require_equals_set()
                            || value.as_encoded_bytes().starts_with(b"-") =>
                    {
                        words.push([flag, value.clone()].join("=".as_ref()));
                    }
                    Some(flag) => words.extend([flag, value.clone()]),
                }
            }
        }
        words.extend((!positional.is_empty()).then(|| "--".into()));
        [words, positional].concat()
    }

    /// Checks the values as the command line does, and fills in the defaults.
    pub fn parse(&self) -> Result<T> {
        let matches = Self::command().try_get_matches_from(self.arguments());
        matches.and_then(|matches| T::from_arg_matches(&matches)).map_err(|error| {
            // clap adds a prefix and the command's usage, which mean nothing in a file or in Python.
            let message = error.to_string();
            Error::usage(
                message.trim_start_matches("error: ").split("\n\n").next().unwrap_or("").trim(),
            )
        })
    }
}

fn has_optional_value(arg: &Arg) -> bool {
    arg.get_num_args().is_some_and(|count| count.takes_values() && count.min_values() == 0)
}

fn name_of(arg: &Arg) -> String {
    plain_name(arg.get_long().unwrap_or(arg.get_id().as_str()))
}

pub(super) fn plain_name(name: &str) -> String {
    name.trim().to_lowercase().replace('-', "_")
}

impl<T: Args> Args for Given<T> {
    fn augment_args(command: Command) -> Command {
        T::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        T::augment_args_for_update(command)
    }
}

impl<T: Args> FromArgMatches for Given<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Self::default();
        given.update_from_arg_matches(matches).map(|()| given)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for arg in Self::command().get_arguments() {
            let id = arg.get_id().as_str();
            if matches.value_source(id) == Some(ValueSource::CommandLine) {
                let typed = matches.get_raw(id).into_iter().flatten().map(OsString::from);
                self.values.insert(name_of(arg), typed.collect());
            }
        }
        Ok(())
    }
}
