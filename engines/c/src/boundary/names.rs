//! Text that C can keep a pointer to.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::{Mutex, PoisonError};

use crate::results::c_text;

/// One copy of each text that was asked for. They last as long as this does.
#[derive(Default)]
pub struct Names(Mutex<BTreeMap<String, CString>>);

impl Names {
    pub fn get(&self, name: &str) -> *const c_char {
        let mut names = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = names.get(name) {
            return known.as_ptr();
        }
        names.entry(name.to_owned()).or_insert(c_text(name)).as_ptr()
    }
}
