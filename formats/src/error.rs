//! Why a file could not be read or written.

/// Why a map or a saved world could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be opened or mapped.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The bytes are some other kind of file.
    #[error("this is not a navbake {expected}")]
    #[non_exhaustive]
    Foreign {
        /// What the file was opened as.
        expected: &'static str,
    },
    /// A later release wrote the file.
    #[error("the file has format version {found} and this release reads up to {supported}; update navbake")]
    #[non_exhaustive]
    Newer {
        /// The file's version.
        found: u32,
        /// The highest version that this release reads.
        supported: u32,
    },
    /// The file is shorter or longer than its header says.
    #[error("the file has {found} bytes where {expected} were expected; it was cut short or added to")]
    #[non_exhaustive]
    WrongLength {
        /// The length in bytes that the header gives.
        expected: u64,
        /// The length in bytes that the file has.
        found: u64,
    },
    /// A checksum or a consistency check failed.
    #[error("the file is damaged: {part} {problem}")]
    #[non_exhaustive]
    Damaged {
        /// The header, or the name of a section.
        part: &'static str,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// The file is compressed and the `zstd` feature is off.
    #[error("the file is compressed; enable the `zstd` feature or bake without --compress")]
    CompressionUnsupported,
    /// The file asks for more than any real one does.
    #[error("{found} {what} is past the limit of {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// How many the file asks for.
        found: u64,
        /// How many it may.
        limit: u64,
    },
    /// There is not enough memory to unpack the file.
    #[error("not enough memory to unpack {bytes} bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the allocation that failed.
        bytes: u64,
    },
}

impl LoadError {
    #[doc(hidden)]
    pub fn damaged(part: &'static str, problem: &'static str) -> Self {
        Self::Damaged { part, problem }
    }

    #[doc(hidden)]
    pub fn too_large(what: &'static str, found: u64, limit: u64) -> Self {
        Self::TooLarge { what, found, limit }
    }
}

/// Why a file could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The destination refused the bytes.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// No reader would unpack the file.
    #[error("the map shrinks by more than the limit of 1,000 times; bake it without --compress")]
    TooRepetitive,
    /// One rkyv archive holds at most 2 GiB.
    #[error("the {section} section needs {bytes} bytes and the limit is 2 GiB")]
    #[non_exhaustive]
    SectionTooLarge {
        /// The name of the section.
        section: &'static str,
        /// Its size.
        bytes: u64,
    },
}
