//! A value that is worked out when it is first wanted, by code that its owner does not know.

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

/// Each memo is asked for one type only. Clones share the value.
#[derive(Clone, Default)]
pub struct Memo(OnceLock<Arc<dyn Any + Send + Sync + RefUnwindSafe>>);

impl Memo {
    pub fn get<T: Any + Send + Sync + RefUnwindSafe>(&self, work_out: impl FnOnce() -> T) -> Arc<T> {
        let value: Arc<dyn Any + Send + Sync> = self.0.get_or_init(|| Arc::new(work_out())).clone();
        value.downcast().expect("a memo is asked for one type only")
    }
}
