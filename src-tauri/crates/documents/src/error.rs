//! Why a file cannot be read, queried or changed.

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

/// The texts inside are technical evidence, in English. The caller words the message for people.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Error {
    /// Its pages are pictures, with no text.
    Scanned,
    PasswordProtected,
    Damaged(String),
    /// It is not what its name says, nor a document of another kind. The text says what it is.
    WronglyNamed(String),
    /// A kind of file that is not read.
    Unsupported,
    /// It would unpack to more than [`UNPACKED_BYTES`].
    UnpacksTooLarge,
    /// It is larger than [`FILE_BYTES`].
    TooLarge,
    TooManyCells,
    /// The system would not give its bytes.
    Unreadable(String),
    /// The copy of its tables could not be kept.
    Storage(String),
    /// What was asked does not fit the file. The text says how to ask instead.
    Unfit(String),
}

pub const FILE_BYTES: u64 = 300 << 20;
/// The most that one compressed file may unpack to.
pub const UNPACKED_BYTES: u64 = 2 << 30;

impl Error {
    pub(crate) fn storage(cause: impl ToString) -> Self {
        Self::Storage(cause.to_string())
    }

    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}
