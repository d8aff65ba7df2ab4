//! The navbake runtime.
