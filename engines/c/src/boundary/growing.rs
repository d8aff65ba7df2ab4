//! Structs that can gain members at their end. A program knows only the start of one, and says how much.

use std::marker::PhantomData;
use std::ptr;

use bytemuck::CheckedBitPattern;

use super::pointers::{check_count, check_pointer};
use crate::results::{Failure, NbResult, Outcome};
use crate::values::NbHeader;

/// A struct for which a program may have less room than the library.
pub trait Growing: Copy {
    const NAME: &str;
    /// Where its last member ended when it was first released.
    const FIRST_SIZE: usize;

    fn check_size(size: i32) -> Outcome<usize> {
        let (name, own) = (Self::NAME, size_of::<Self>());
        match usize::try_from(size) {
            Ok(size) if (Self::FIRST_SIZE..=own).contains(&size) => Ok(size),
            Ok(size) if size > own => Err(Failure::new(
                NbResult::Unsupported,
                format_args!(
                    "an {name} has {own} bytes, not {size}: that is not its sizeof, or the header is newer than the library"
                ),
            )),
            _ => Err(Failure::invalid(format_args!("the size must be sizeof({name}), not {size}"))),
        }
    }
}

/// One that starts with an [`NbHeader`], and that the program fills.
pub trait Options: Growing + Default {
    const COOKIE: u32 = cookie_of(Self::NAME);

    /// C can put any number in an enum, which Rust must not so much as load.
    unsafe fn check_enums(options: *const Self) -> Outcome;
}

/// Takes the struct and its last member *as first released*. That stays when members are added.
macro_rules! growing {
    ($name:ident, $last:ident) => {
        impl $crate::boundary::Growing for $name {
            const NAME: &str = stringify!($name);
            const FIRST_SIZE: usize = std::mem::offset_of!($name, $last)
                + $crate::boundary::size_of_member(|own: &$name| &own.$last);
        }
    };
}

/// The same for options, and then each member that is an enum.
macro_rules! options {
    ($name:ident, $last:ident $(, $($member:ident).+)*) => {
        $crate::boundary::growing!($name, $last);

        // A later member would lie in the padding, which C need not copy.
        #[cfg(target_pointer_width = "64")]
        const _: () = assert!(<$name as $crate::boundary::Growing>::FIRST_SIZE.is_multiple_of(align_of::<$name>()));

        impl $crate::boundary::Options for $name {
            unsafe fn check_enums(_options: *const Self) -> $crate::results::Outcome {
                $($crate::boundary::check_enum(&raw const (*_options).$($member).+, stringify!($($member).+))?;)*
                Ok(())
            }
        }
    };
}

pub(crate) use {growing, options};

pub const fn size_of_member<T, M>(_: fn(&T) -> &M) -> usize {
    size_of::<M>()
}

/// FNV-1a of the struct's name, so that another struct's init function does not count.
const fn cookie_of(name: &str) -> u32 {
    let (mut hash, mut bytes) = (0x811c_9dc5_u32, name.as_bytes());
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        bytes = rest;
    }
    hash
}

pub unsafe fn check_enum<E: CheckedBitPattern<Bits = i32>>(member: *const E, name: &str) -> Outcome {
    let number = member.cast::<i32>().read();
    if E::is_valid_bit_pattern(&number) {
        Ok(())
    } else {
        Err(Failure::invalid(format_args!("`{name}` is {number}, which is none of its values")))
    }
}

pub unsafe fn init<T: Options>(options: *mut T, size: i32) -> Outcome {
    InfoOut::new(options, size, T::NAME)?.put(T::default())?;
    options.cast::<NbHeader>().write_unaligned(NbHeader { size, cookie: T::COOKIE ^ size as u32 });
    Ok(())
}

/// The members that the program does not know have their defaults.
pub unsafe fn read<T: Options>(options: *const T, name: &str) -> Outcome<T> {
    let size = size_in_header(options, name)?;
    let mut whole = std::mem::MaybeUninit::new(T::default());
    ptr::copy_nonoverlapping(options.cast::<u8>(), whole.as_mut_ptr().cast(), size);
    T::check_enums(whole.as_ptr())?;
    Ok(whole.assume_init())
}

/// Reads an array, whose items lie as far apart as the program's struct is long.
pub unsafe fn read_all<T: Options>(first: *const T, count: i32, name: &str) -> Outcome<Vec<T>> {
    let count = check_count(count, name)?;
    let stride = if count == 0 { 0 } else { size_in_header(first, name)? };
    let item = |index| {
        read(first.byte_add(index * stride), name).map_err(|why| why.at(format_args!("item {index}")))
    };
    (0..count).map(item).collect()
}

unsafe fn size_in_header<T: Options>(options: *const T, name: &str) -> Outcome<usize> {
    check_pointer(options, name)?;
    let header = options.cast::<NbHeader>().read_unaligned();
    if header.cookie != T::COOKIE ^ header.size as u32 {
        let message = format_args!("`{name}` was not filled by the init function of {}", T::NAME);
        return Err(Failure::new(NbResult::Uninitialized, message));
    }
    T::check_size(header.size)
}

/// Where to put as much of a struct as the program knows.
pub struct InfoOut<T> {
    start: *mut u8,
    size: usize,
    kind: PhantomData<T>,
}

impl<T: Growing> InfoOut<T> {
    pub unsafe fn new(info: *mut T, size: i32, name: &str) -> Outcome<Self> {
        check_pointer(info, name)?;
        Ok(Self { start: info.cast(), size: T::check_size(size)?, kind: PhantomData })
    }

    pub fn put(self, info: T) -> Outcome {
        // SAFETY: The caller of `new` has room for this many bytes, and they are no more than `info` has.
        unsafe { ptr::copy_nonoverlapping((&raw const info).cast(), self.start, self.size) };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boundary::List;
    use crate::results::call;

    /// As a later release would have it. The program knows only `[size, cookie, old]`.
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Grown {
        header: NbHeader,
        old: i32,
        new: i32,
    }

    impl Default for Grown {
        fn default() -> Self {
            Self { header: NbHeader::default(), old: 1, new: 2 }
        }
    }

    options!(Grown, old);

    #[test]
    fn an_earlier_program_gets_defaults_and_keeps_its_neighbours() {
        let mut memory = [-7_i32; 7];
        let first = memory.as_mut_ptr().cast::<Grown>();
        // SAFETY: The memory holds two of the program's structs.
        let result = call(|| unsafe {
            init(first.byte_add(12), 12)?;
            init(first, 12)?;
            first.cast::<i32>().add(5).write(9);
            let both = read_all(first, 2, "options")?;
            assert_eq!(Vec::from_iter(both.iter().map(|own| [own.old, own.new])), [[1, 2], [9, 2]]);
            List::of_infos(first, 12, 2, &mut 0, "infos")?.fill([3, 4].map(|old| Grown { old, ..both[0] }))
        });
        assert_eq!(result, NbResult::Ok);
        assert_eq!([memory[2], memory[5], memory[6]], [3, 4, -7]);
    }
}
