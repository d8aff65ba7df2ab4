//! The property `open_angle`.

/// The degrees that a door's `open_angle` stands for.
///
/// Blender shows an angle in degrees and exports it in radians, so a round angle in radians, such as 1.57, is taken
/// for that. Any other number is returned as it is.
pub fn open_angle_in_degrees(written: f64) -> f64 {
    // People type whole degrees, and round radians to two decimals or more.
    let may_be_radians = written.abs() <= std::f64::consts::TAU + 0.01 && written.fract() != 0.0;
    let as_radians = written.to_degrees();
    let round = (as_radians / 5.0).round() * 5.0;
    if may_be_radians && round != 0.0 && (as_radians - round).abs() < 0.3 { round } else { written }
}
