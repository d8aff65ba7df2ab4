//! The `field` request.

use anyhow::{Result, bail, ensure};
use navbake_runtime::{FieldError, FieldRequest, Metric, Reading};
use serde_json::{Value, json};

use super::Session;
use super::answers;
use super::lookup::{self, Point};
use super::permits;
use super::request::{self, FieldQuery};
use crate::text::{number, point};

impl Session {
    pub fn field(&mut self, query: &FieldQuery) -> Result<Value> {
        let locate =
            |points: &[Point]| points.iter().map(|at| at.locate(&self.map)).collect::<Result<Vec<_>>>();
        let (sources, at) = (locate(&query.sources)?, locate(&query.at)?);
        let route_to = query.route_to.as_ref().map(|to| to.locate(&self.map)).transpose()?;
        let request = self.field_request(query)?;
        if let Some(id) = &query.id {
            ensure!(
                self.cast.has_field(id) || !self.is_in_use(id),
                "the id {id:?} is in use, and not by a field"
            );
        }
        let mut route = Vec::new();
        let (field, world) = (&mut self.field, &self.world);
        let readings = self.clock.time(|| {
            field.run(world, &request, &sources)?;
            if let Some(to) = route_to {
                // Without a route, the answer has an empty one.
                _ = field.waypoints(world, to, &mut route);
            }
            Ok::<Vec<_>, FieldError>(at.iter().map(|&at| field.at(world, at)).collect())
        })?;
        let mut answer = json!({
            "distances": readings.iter().map(|reading| distance(*reading, request.metric)).collect::<Value>(),
            "readings": readings.iter().map(|reading| reading_name(*reading)).collect::<Value>(),
            "visited": field.visited(),
        });
        if route_to.is_some() {
            if !request.outward {
                route.reverse();
            }
            answer["route"] = route.iter().map(|waypoint| point(waypoint.position)).collect();
            answer["traversals"] = answers::traversals(world, &route);
        }
        if let Some(id) = &query.id {
            self.cast.keep_field(id, field, request, sources);
        }
        Ok(answer)
    }

    fn field_request(&self, query: &FieldQuery) -> Result<FieldRequest> {
        let metric = match query.metric {
            request::Metric::Steps => Metric::Steps,
            request::Metric::Metres => Metric::Metres,
        };
        let diagonals = match query.neighbours {
            Some(4) => false,
            Some(8) | None => true,
            Some(other) => bail!("`neighbours` must be 4 or 8, not {other}"),
        };
        let mut request = FieldRequest::new(lookup::agent(&self.map, query.agent.as_deref())?, metric);
        request.limit = query.limit.map(|limit| limit.0);
        request.costs = permits::costs(&query.costs)?;
        request.may_use = permits::traversals(&query.may_use);
        request.outward = query.outward;
        request.close_in = query.close_in;
        if let Some(distance) = query.close_in_distance {
            ensure!(query.close_in, "`close_in_distance` needs \"close_in\": true");
            request.close_in_distance = distance.0;
        }
        Ok(request.diagonals(diagonals).doors(lookup::access(&self.map, &query.may_open)?))
    }
}

fn distance(reading: Reading, metric: Metric) -> Value {
    match (reading.distance(), metric) {
        (None, _) => Value::Null,
        (Some(steps), Metric::Steps) if steps.fract() == 0.0 => (steps as u64).into(),
        (Some(distance), _) => number(distance),
    }
}

fn reading_name(reading: Reading) -> &'static str {
    match reading {
        Reading::Distance(_) => "distance",
        Reading::Blocked => "blocked",
        Reading::BeyondLimit => "beyond_limit",
        Reading::CutOff => "cut_off",
        _ => unreachable!("the field was computed to its end"),
    }
}
