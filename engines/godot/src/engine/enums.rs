//! Enums as properties.

/// Does what `#[derive(Var)]` does, but logs a number that is none of the enum's where that would panic.
macro_rules! enum_property {
    ($enum:ty, $property:literal) => {
        impl Var for $enum {
            type PubType = Self;

            fn var_get(field: &Self) -> i64 {
                *field as i64
            }

            fn var_set(field: &mut Self, value: i64) {
                match Self::try_from_godot(value) {
                    Ok(value) => *field = value,
                    Err(_) => godot_error!("There is no {} {value}, so it stays as it was.", $property),
                }
            }

            fn var_pub_get(field: &Self) -> Self {
                *field
            }

            fn var_pub_set(field: &mut Self, value: Self) {
                *field = value;
            }
        }
    };
}

pub(crate) use enum_property;
