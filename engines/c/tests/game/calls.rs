//! The patterns of the API, each once.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use navbake::{NbResult, nb_error_message};

#[track_caller]
pub fn ok(result: NbResult) {
    assert_eq!(result, NbResult::Ok, "{}", text(nb_error_message()));
}

pub fn text(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_str().unwrap().to_owned()
}

#[track_caller]
pub fn get<T>(call: impl FnOnce(*mut T) -> NbResult) -> T {
    let mut value = MaybeUninit::uninit();
    ok(call(value.as_mut_ptr()));
    unsafe { value.assume_init() }
}

#[track_caller]
pub fn info<T>(call: impl FnOnce(*mut T, i32) -> NbResult) -> T {
    get(|value| call(value, size_of::<T>() as i32))
}

#[track_caller]
pub fn new<T>(init: unsafe extern "C" fn(*mut T, i32) -> NbResult) -> T {
    info(|options, size| unsafe { init(options, size) })
}

/// Asks for the length first.
#[track_caller]
pub fn list<T>(call: impl Fn(*mut T, i32, i32, *mut i32) -> NbResult) -> Vec<T> {
    let (size, mut count) = (size_of::<T>() as i32, 0);
    call(null_mut(), size, 0, &mut count);
    let mut items = Vec::with_capacity(count as usize);
    ok(call(items.as_mut_ptr(), size, count, &mut count));
    unsafe { items.set_len(count as usize) };
    items
}

#[track_caller]
pub fn bytes(call: impl Fn(*mut u8, i64, *mut i64) -> NbResult) -> Vec<u8> {
    let mut count = 0;
    assert_eq!(call(null_mut(), 0, &mut count), NbResult::ShortBuffer);
    let mut bytes = vec![0; count as usize];
    ok(call(bytes.as_mut_ptr(), count, &mut count));
    bytes
}
