//! Lets a bot that stands at a traversal, and has its turn there, go once the far end is clear.
//!
//! From when it stands there until it has landed, a *stand-in* holds that end: a body that is not steered, which
//! the others make way for and avoid like any other.

use super::member::Member;
use super::mind::unsteered;
use super::narrows::{Claim, Ride};
use super::nearby::{Presence, Role, Shape};

/// A body may reach into the landing by this share of the two radii, as into a neighbour.
const OVERLAP: f32 = 0.03;
/// While others wait, a bot loses its turn after so many seconds for which the far end was not clear, and for
/// which the game did not carry it.
const FORFEIT: [f32; 2] = [3.0, 10.0];

/// `bodies` are the presences of the slots. Leaves the stand-ins for the next tick in `stand_ins`.
pub fn board(
    members: &mut [Option<Member>],
    claims: &[Claim],
    bodies: &[Presence],
    now: f64,
    stand_ins: &mut Vec<Presence>,
) {
    stand_ins.clear();
    for claim in claims.iter().filter(|claim| claim.ride != Ride::None) {
        let Some(own) = &members[claim.bot as usize] else { continue };
        let Some(crossing) = own.mind.pilot.crossing() else { continue };
        let body = &bodies[claim.bot as usize];
        let landing = Shape { position: crossing.passage.ends[1], ..body.shape };
        let rivals = || {
            let others = claims.iter().filter(|other| other.bot != claim.bot && other.is_near(claim));
            others
                .filter_map(|other| members[other.bot as usize].as_ref())
                .filter(|other| other.mind.queuing.stretch.shares_an_end_with(&own.mind.queuing.stretch))
        };
        let is_in_the_way = |(index, other): (usize, &Presence)| {
            other.role != Role::Absent
                && index != claim.bot as usize
                && landing.gap_to(&other.shape) < -OVERLAP * (landing.radius + other.shape.radius)
        };
        let is_ready = claim.ride == Ride::Ready;
        let is_in_use = is_ready && rivals().any(|other| other.ride > Ride::Ready);
        let may_go = is_ready && !is_in_use && !bodies.iter().enumerate().any(is_in_the_way);
        let forfeits = claim.ride != Ride::UnderWay
            && own.waited_to_ride() > FORFEIT[usize::from(!is_ready)]
            && !(may_go || is_in_use)
            && rivals().next().is_some();
        let Some(own) = &mut members[claim.bot as usize] else { continue };
        if forfeits {
            own.forfeit_ride(now);
            continue;
        }
        if may_go {
            own.clear_to_ride();
        } else if is_in_use {
            // The one before it has a stand-in there.
            own.mind.pilot.restart_wait();
            continue;
        }
        stand_ins.push(unsteered(&Presence { shape: landing, ..Presence::default() }));
    }
}
