//! The `cover` request.

use anyhow::Result;
use navbake_runtime::CoverRequest;
use serde_json::{Value, json};

use super::request::CoverQuery;
use super::{Session, lookup, permits};
use crate::text::{number, point};

impl Session {
    pub fn cover(&mut self, query: &CoverQuery) -> Result<Value> {
        let map = &self.map;
        let agent = lookup::agent(map, query.agent.as_deref())?;
        let mut request =
            CoverRequest::new(agent, query.from.locate(map)?, query.threat.locate(map)?, query.within.0)
                .doors(lookup::access(map, &query.may_open)?)
                .costs(permits::costs(&query.costs)?)
                .may_use(permits::traversals(&query.may_use));
        request.count = query.count.unwrap_or(request.count);
        request.spacing = query.spacing.map_or(request.spacing, |spacing| spacing.0);
        request.height = query.height.map(|height| height.0);
        let found = self.clock.time(|| self.world.cover(&request, &mut self.cover))?;
        Ok(json!({
            "points": found.iter().map(|found| point(found.position)).collect::<Value>(),
            "distances": found.iter().map(|found| number(found.distance)).collect::<Value>(),
        }))
    }
}
