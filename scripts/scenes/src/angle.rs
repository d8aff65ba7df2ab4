//! Trigonometry from plain arithmetic, since the last bits of the platform's own differ between systems.

/// The sine and cosine of an angle in degrees. Exact at multiples of 90.
pub fn sin_cos(degrees: f32) -> (f32, f32) {
    let degrees = f64::from(degrees);
    let quarter_turns = (degrees / 90.0).round();
    let (sin, cos) = taylor_series((degrees - quarter_turns * 90.0).to_radians());
    match (quarter_turns as i64).rem_euclid(4) {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// Accurate to `f32` within an eighth of a turn of zero.
fn taylor_series(radians: f64) -> (f32, f32) {
    let (mut sin, mut cos) = (1.0, 1.0);
    for n in [12.0, 10.0, 8.0, 6.0, 4.0, 2.0] {
        sin = 1.0 - sin * radians * radians / (n * (n + 1.0));
        cos = 1.0 - cos * radians * radians / (n * (n - 1.0));
    }
    ((sin * radians) as f32, cos as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_platform() {
        for degrees in -720..=720 {
            let (sin, cos) = sin_cos(degrees as f32);
            let expected = f64::from(degrees).to_radians().sin_cos();
            assert!((f64::from(sin) - expected.0).abs() < 1e-7, "sine of {degrees}");
            assert!((f64::from(cos) - expected.1).abs() < 1e-7, "cosine of {degrees}");
        }
    }
}
