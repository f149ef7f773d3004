//! Choosing and renaming clips by name.

use super::Options;
use crate::pattern;
use crate::scene::Clip;
use crate::text::{did_you_mean, nearest};
use crate::{Error, Result, Warning, WarningKind};

/// Which clips to take, and what to call them. The default takes all, as they are named.
///
/// A pattern is a clip's name, or failing that a name in any case in which `*` stands for any text. One that matches
/// no clip is an error.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Patterns for the clips to take; none takes all.
    pub clips: Vec<String>,
    /// Patterns for the clips to leave out.
    pub skip: Vec<String>,
    /// A pattern that matches one of the clips taken, and its new name.
    pub rename: Vec<(String, String)>,
}

impl Selection {
    /// Each list holds the clips of one file.
    pub(crate) fn apply(&self, mut lists: Vec<&mut Vec<Clip>>) -> Result<()> {
        let names = names_in(&lists);
        let mut is_taken = vec![self.clips.is_empty(); names.len()];
        for (patterns, verdict) in [(&self.clips, true), (&self.skip, false)] {
            for pattern in patterns {
                find(pattern, &names)?.into_iter().for_each(|index| is_taken[index] = verdict);
            }
        }
        if !is_taken.contains(&true) {
            return Err(Error::usage("every clip is skipped").next("skip fewer"));
        }
        let mut verdicts = is_taken.into_iter();
        lists.iter_mut().for_each(|clips| clips.retain(|_| verdicts.next() == Some(true)));

        let mut names = names_in(&lists);
        let old_names = names.clone();
        for (pattern, name) in &self.rename {
            names[find_one(pattern, name, &old_names)?].clone_from(name);
        }
        lists.into_iter().flatten().zip(names).for_each(|(clip, name)| clip.name = name);
        Ok(())
    }
}

/// Keeps those of a character's own clips that the options choose, which may be none.
pub(super) fn choose_own(clips: &mut Vec<Clip>, options: &Options, warnings: &mut Vec<Warning>) -> Result<()> {
    let names = names_in(&[clips]);
    let mut is_taken = vec![options.clips.is_empty(); names.len()];
    for (key, patterns, verdict) in [("clip", &options.clips, true), ("skip", &options.skip, false)] {
        for pattern in patterns {
            match find(pattern, &names) {
                Ok(places) => places.into_iter().for_each(|index| is_taken[index] = verdict),
                Err(_) if pattern == "*" => {}
                Err(error) if options.is_for_a_set => {
                    let message = format!("{}; {}", error.cause(), error.next_step().unwrap_or_default());
                    warnings.push(Warning::new(WarningKind::Ignored, pattern::subject(key, pattern), message));
                }
                Err(error) => return Err(error),
            }
        }
    }
    let mut verdicts = is_taken.into_iter();
    clips.retain(|_| verdicts.next() == Some(true));
    Ok(())
}

fn names_in(lists: &[&mut Vec<Clip>]) -> Vec<String> {
    lists.iter().flat_map(|clips| clips.iter()).map(|clip| clip.name.clone()).collect()
}

/// The one name that is to become `new_name`.
pub(crate) fn find_one(pattern: &str, new_name: &str, names: &[String]) -> Result<usize> {
    match find(pattern, names)?[..] {
        _ if new_name.trim().is_empty() => Err(Error::usage("a clip's new name is empty").next("give it one")),
        [index] => Ok(index),
        ref several => {
            let cause = format!("{} clips would be called {new_name:?}", several.len());
            Err(Error::usage(cause).next(format!("say which one; {}", listing(names))))
        }
    }
}

/// The places of the names that a pattern matches: one at least.
pub(crate) fn find(pattern: &str, names: &[String]) -> Result<Vec<usize>> {
    Some(pattern::places(pattern, names)).filter(|places| !places.is_empty()).ok_or_else(|| {
        let near = did_you_mean(&nearest(pattern, names.iter().map(String::as_str), 3));
        Error::usage(format!("no clip is called {pattern:?}")).next(near.unwrap_or_else(|| listing(names)))
    })
}

fn listing(names: &[String]) -> String {
    const LISTED: usize = 12;
    if names.is_empty() {
        return "the file has no clip".into();
    }
    let first: Vec<_> = names.iter().take(LISTED).map(|name| format!("{name:?}")).collect();
    format!("the clips are {}{}", first.join(", "), if names.len() > LISTED { ", …" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_name_wins_and_a_star_is_any_text() {
        let names = ["Walk", "walk", "Walk_Back", "a*b", "aXb"].map(String::from);
        assert_eq!(find("walk", &names).unwrap(), [1]);
        assert_eq!(find("WALK", &names).unwrap(), [0, 1]);
        assert_eq!(find("w*k", &names).unwrap(), [0, 1, 2]);
        assert_eq!(find("*_*", &names).unwrap(), [2]);
        assert_eq!(find("a*b", &names).unwrap(), [3]);
        assert!(find("Wlak_Back", &names).unwrap_err().to_string().contains("did you mean \"Walk_Back\""));
    }
}
