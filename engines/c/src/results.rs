//! Results

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use navbake_runtime::{CoverError, CrowdError, FieldError, InvalidCost, LoadError, SaveError, WorldError};

/// How a call went. All but the first two are errors, which `nb_error_message` explains.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NbResult {
    /// It did what was asked.
    Ok = 0,
    /// The question was sound and has no answer, as for a ray that hits nothing.
    NoAnswer = 1,
    /// A pointer is null.
    NullPointer = 2,
    /// A value is out of its range, or makes no sense here.
    InvalidArgument = 3,
    /// A struct of options was not filled by its init function.
    Uninitialized = 4,
    /// An id is all zeros, or names something that is gone.
    StaleId = 5,
    /// An id belongs to another map, world or crowd.
    ForeignId = 6,
    /// A buffer is too short.
    ShortBuffer = 7,
    /// Nothing has that name.
    NotFound = 8,
    /// A file could not be read.
    IoError = 9,
    /// The bytes are no map or save, or are damaged.
    BadData = 10,
    /// The file or the program is of a later release than this library, or needs a part that it was built without.
    Unsupported = 11,
    /// Something is past one of navbake's limits.
    TooLarge = 12,
    /// A point is out of bounds, or the agent fits nowhere near it.
    Blocked = 13,
    /// The game cancelled it.
    Cancelled = 14,
    /// A call from within a callback would have had to wait.
    Busy = 15,
    /// navbake has a bug. An object that the call needed alone can then only be destroyed.
    InternalError = 16,
}

/// What the last error on this thread was, in words for people. It lasts until the thread's next error.
///
/// Threads: each has its own.
#[unsafe(no_mangle)]
pub extern "C" fn nb_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The release of the library, such as "0.1.0".
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub extern "C" fn nb_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

pub(crate) struct Failure {
    result: NbResult,
    message: String,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    #[cold]
    pub(crate) fn new(result: NbResult, message: impl Display) -> Self {
        Self { result, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(NbResult::InvalidArgument, message)
    }

    pub(crate) fn is(&self, result: NbResult) -> bool {
        self.result == result
    }

    /// Puts where it happened before the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self::new(self.result, format_args!("{place}: {}", self.message))
    }
}

/// Ends a call with [`NbResult::NoAnswer`] if there is none.
pub(crate) fn answer<T>(value: Option<T>) -> Outcome<T> {
    value.ok_or(Failure { result: NbResult::NoAnswer, message: String::new() })
}

pub(crate) fn found<T>(value: Option<T>, kind: &str, name: &str) -> Outcome<T> {
    value
        .ok_or_else(|| Failure::new(NbResult::NotFound, format_args!("the map has no {kind} named {name:?}")))
}

/// The body of every function. No panic gets past it.
pub(crate) fn call(body: impl FnOnce() -> Outcome) -> NbResult {
    // What a panic leaves half changed is behind a lock, which it poisons.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => NbResult::Ok,
        Ok(Err(failure)) => report(failure),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            report(Failure::new(NbResult::InternalError, format_args!("navbake has a bug: {text}")))
        }
    }
}

fn report(failure: Failure) -> NbResult {
    if failure.result != NbResult::NoAnswer {
        // A C++ destructor can call in after the thread's own storage is gone.
        let _ = MESSAGE.try_with(|message| message.replace(c_text(&failure.message)));
    }
    failure.result
}

/// C would stop reading at a zero, so one within the text becomes U+FFFD.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let result = match error {
            LoadError::Io(_) => NbResult::IoError,
            LoadError::Newer { .. } | LoadError::CompressionUnsupported => NbResult::Unsupported,
            LoadError::TooLarge { .. } | LoadError::OutOfMemory { .. } => NbResult::TooLarge,
            _ => NbResult::BadData,
        };
        Self::new(result, error)
    }
}

impl From<WorldError> for Failure {
    fn from(error: WorldError) -> Self {
        let result = match error {
            WorldError::Stale { .. } | WorldError::StaleTraversal { .. } => NbResult::StaleId,
            WorldError::TooLarge | WorldError::Full | WorldError::TooComplex => NbResult::TooLarge,
            _ => NbResult::InvalidArgument,
        };
        Self::new(result, error)
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        Self::new(NbResult::TooLarge, error)
    }
}

impl From<InvalidCost> for Failure {
    fn from(error: InvalidCost) -> Self {
        Self::invalid(error)
    }
}

impl From<FieldError> for Failure {
    fn from(error: FieldError) -> Self {
        match error {
            FieldError::SourceOutOfBounds { .. } | FieldError::SourceBlocked { .. } => {
                Self::new(NbResult::Blocked, error)
            }
            _ => Self::invalid(error),
        }
    }
}

impl From<CoverError> for Failure {
    fn from(error: CoverError) -> Self {
        match error {
            CoverError::StartOutOfBounds | CoverError::StartBlocked => Self::new(NbResult::Blocked, error),
            _ => Self::invalid(error),
        }
    }
}

impl From<CrowdError> for Failure {
    fn from(error: CrowdError) -> Self {
        match error {
            CrowdError::UnknownBot | CrowdError::UnknownField => Self::new(NbResult::StaleId, error),
            _ => Self::invalid(error),
        }
    }
}
