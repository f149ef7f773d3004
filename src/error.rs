//! The one error type: a file, a cause and a next step.

use crate::{Warning, WarningKind};
use std::fmt;

use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file cannot be read or written, or its content is not what it should be.
    File,
    /// The request makes no sense, whatever the files hold.
    Usage,
    /// The files are sound, but the rig needs a person: a red slot, or no humanoid.
    Rig,
}

/// A failure, with the file it concerns and what to do about it.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    path: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
    next_step: Option<String>,
    is_not_humanoid: bool,
}

impl Error {
    /// An error of this kind. `cause` is a lower-case clause with no full stop.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, path: None, line: None, cause: cause.into(), next_step: None, is_not_humanoid: false }
    }

    pub(crate) fn file(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::File, cause)
    }

    pub(crate) fn usage(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    pub(crate) fn rig(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Rig, cause)
    }

    pub(crate) fn not_humanoid(cause: impl Into<String>) -> Self {
        Self { is_not_humanoid: true, ..Self::rig(cause) }
    }

    /// A model file whose content contradicts its format.
    pub(crate) fn damaged(cause: impl Into<String>) -> Self {
        Self::file(cause).next("export or download it again")
    }

    #[cfg(not(all(feature = "fbx", feature = "draco", feature = "pictures", feature = "textures")))]
    #[allow(dead_code, reason = "without `pictures`, only `batch` has a use for it")]
    pub(crate) fn needs_feature(job: &str, feature: &str) -> Self {
        Self::file(format!("{job} is left out of this build of rigmap"))
            .next(format!("build it with the cargo feature `{feature}`"))
    }

    /// Says what the user should do next.
    #[must_use]
    pub fn next(mut self, step: impl Into<String>) -> Self {
        self.next_step = Some(step.into());
        self
    }

    /// Names the file, unless the error names one already.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }

    #[must_use]
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line of that file, from 1, if it is text.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The cause alone, with no file and no next step.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The same as a warning, where a kind of warning stands for it: [`WarningKind::NotHumanoid`].
    pub fn as_warning(&self) -> Option<Warning> {
        let subject = self.path().map(Path::to_string_lossy).unwrap_or_default();
        let message = format!("{}; {}", self.cause, self.next_step().unwrap_or_default());
        self.is_not_humanoid.then(|| Warning::new(WarningKind::NotHumanoid, subject, message))
    }

    /// What the user should do next.
    pub fn next_step(&self) -> Option<&str> {
        self.next_step.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)?;
        self.next_step.iter().try_for_each(|step| write!(f, "\n  {step}"))
    }
}

impl std::error::Error for Error {}
