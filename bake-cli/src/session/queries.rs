//! The requests that leave the world as it is.

use anyhow::{Context, Result, bail};
use navbake_runtime::{Area, PathRequest, Search, Status, World};
use serde_json::{Value, json};

use super::Session;
use super::answers;
use super::lookup::{self, Point, obstacle_name, sector_name};
use super::permits;
use super::request::{CutQuery, Length, PathQuery, RandomQuery, Trip};
use crate::text::{number, point};

impl Session {
    fn request(&self, trip: &Trip) -> Result<PathRequest> {
        let map = &self.map;
        let (agent, from) = (lookup::agent(map, trip.agent.as_deref())?, trip.from.locate(map)?);
        let mut request = match (&trip.to, trip.to_any.as_deref()) {
            (Some(to), None) => PathRequest::new(agent, from, to.locate(map)?),
            (None, Some([])) => bail!("`to_any` needs at least one goal"),
            (None, Some(goals)) => {
                let goals = goals.iter().map(|goal| goal.locate(map)).collect::<Result<Vec<_>>>()?;
                PathRequest::to_any(agent, from, &goals)
            }
            (None, None) => bail!("missing field `to`"),
            (Some(_), Some(_)) => bail!("give either `to` or `to_any`"),
        };
        request.costs = permits::costs(&trip.costs)?;
        request.may_use = permits::traversals(&trip.may_use);
        request.snap = trip.snap.map(|snap| snap.0);
        Ok(request.doors(lookup::access(map, &trip.may_open)?))
    }

    pub fn path(&mut self, query: PathQuery) -> Result<Value> {
        let request = (self.request(&query.trip)?.max_nodes(query.max_nodes.unwrap_or(u32::MAX)))
            .closest(query.closest)
            .corners(query.corners)
            .shortest(query.shortest)
            .back_off(query.back_off.0)
            .turn_radius(query.turn_radius.0)
            .preferred_height(query.preferred_height.0)
            .wall_distance(query.wall_distance.0);
        let mut slices = 1u64;
        self.clock.time(|| {
            self.search.start(&request);
            while self.search.advance(&self.world, query.slice.map_or(u32::MAX, u32::from))
                == Status::Searching
            {
                slices += 1;
            }
        });
        self.paths.extend(query.id.map(|id| (id, self.search.path().clone())));
        let mut answer = answers::path(&self.world, &self.search);
        answer["steps"] = slices.into();
        if query.trip.to_any.is_some() {
            answer["goal"] =
                (self.search.status() == Status::Found).then(|| self.search.path().goal()).into();
        }
        Ok(answer)
    }

    pub fn clear(&mut self, id: &str) -> Result<Value> {
        let path = self.paths.get(id).with_context(|| format!("no `path` request had the id {id:?}"))?;
        Ok(json!({ "clear": self.clock.time(|| self.world.is_path_clear(path)) }))
    }

    pub fn sight(&mut self, from: &Point, to: &Point, agent: Option<&str>) -> Result<Value> {
        let agent = lookup::agent(&self.map, agent)?;
        let (from, to) = (from.locate(&self.map)?, to.locate(&self.map)?);
        Ok(json!({ "clear": self.clock.time(|| self.world.line_of_sight(agent, from, to)) }))
    }

    pub fn ray(&mut self, from: &Point, to: &Point) -> Result<Value> {
        let (from, to) = (from.locate(&self.map)?, to.locate(&self.map)?);
        let hit = self.clock.time(|| self.world.ray_cast(from, to)).map(|hit| {
            let placed =
                self.ids.iter().find(|&(_, &id)| Some(id) == hit.obstacle).map(|(name, _)| name.as_str());
            json!({
                "position": point(hit.position),
                "distance": number(hit.distance),
                "normal": point(hit.normal),
                "obstacle": placed.or_else(|| obstacle_name(&self.map, hit.obstacle)),
            })
        });
        Ok(json!({ "hit": hit }))
    }

    pub fn free(&mut self, at: &Point, agent: Option<&str>) -> Result<Value> {
        let agent = lookup::agent(&self.map, agent)?;
        let at = at.locate(&self.map)?;
        Ok(json!({ "free": self.clock.time(|| self.world.is_free(agent, at)) }))
    }

    pub fn nearest(&mut self, at: &Point, agent: Option<&str>, within: Option<Length>) -> Result<Value> {
        let agent = lookup::agent(&self.map, agent)?;
        let at = at.locate(&self.map)?;
        let within = within.map_or(f32::INFINITY, |within| within.0);
        Ok(json!({ "point": self.clock.time(|| self.world.nearest_free(agent, at, within)).map(point) }))
    }

    pub fn floor(&mut self, at: &Point, agent: Option<&str>) -> Result<Value> {
        let agent = lookup::agent(&self.map, agent)?;
        let at = at.locate(&self.map)?;
        Ok(json!({ "height": self.clock.time(|| self.world.floor(agent, at)).map(number) }))
    }

    pub fn slide(&mut self, from: &Point, to: &Point, agent: Option<&str>) -> Result<Value> {
        let agent = lookup::agent(&self.map, agent)?;
        let (from, to) = (from.locate(&self.map)?, to.locate(&self.map)?);
        Ok(json!({ "point": self.clock.time(|| self.world.slide(agent, from, to)).map(point) }))
    }

    pub fn wall(&mut self, at: &Point, agent: Option<&str>, within: Option<Length>) -> Result<Value> {
        let agent = lookup::agent(&self.map, agent)?;
        let at = at.locate(&self.map)?;
        let within = within.map_or(f32::INFINITY, |within| within.0);
        let wall = self.clock.time(|| self.world.wall(agent, at, within));
        Ok(json!({
            "distance": wall.map(|wall| number(wall.distance)),
            "normal": wall.map(|wall| point(wall.normal)),
        }))
    }

    pub fn reachable(&mut self, trip: &Trip) -> Result<Value> {
        let request = self.request(trip)?;
        Ok(json!({ "reachable": self.clock.time(|| self.world.is_reachable(&request)) }))
    }

    pub fn sector(&mut self, at: &Point) -> Result<Value> {
        let at = at.locate(&self.map)?;
        Ok(
            json!({ "sector": self.clock.time(|| self.world.sector_at(at)).and_then(|id| sector_name(&self.map, id)) }),
        )
    }

    pub fn neighbours(&mut self, sector: &str, agent: Option<&str>) -> Result<Value> {
        let map = &self.map;
        let agent = lookup::agent(map, agent)?;
        let sector = lookup::sector(map, sector)?;
        let links = self.clock.time(|| self.world.neighbours(agent, sector));
        let mut others: Vec<_> = links.iter().map(|link| sector_name(map, link.other_side(sector))).collect();
        others.sort_unstable();
        others.dedup();
        Ok(
            json!({ "sectors": others, "links": links.iter().map(|link| answers::link(map, link)).collect::<Value>() }),
        )
    }

    pub fn route(&mut self, trip: &Trip) -> Result<Value> {
        let map = &self.map;
        let request = self.request(trip)?;
        let route = self.clock.time(|| self.world.sector_route(&request));
        let sectors = route
            .as_ref()
            .map(|route| route.iter().map(|step| sector_name(map, step.sector)).collect::<Value>());
        let doors = route
            .map(|route| route.iter().filter_map(|step| obstacle_name(map, step.door)).collect::<Value>());
        let mut answer = json!({ "sectors": sectors, "doors": doors });
        if sectors.is_none() {
            answer["reason"] = why_no_route(&self.world, &request).into();
        }
        Ok(answer)
    }

    pub fn random(&mut self, query: &RandomQuery) -> Result<Value> {
        let map = &self.map;
        let area = match (query.within, &query.sector) {
            (Some(within), None) => Area::Within(within.0),
            (None, Some(name)) => Area::Sector(lookup::sector(map, name)?),
            _ => bail!("give either `within` or `sector`"),
        };
        let agent = lookup::agent(map, query.agent.as_deref())?;
        let from = query.from.locate(map)?;
        let request = PathRequest::new(agent, from, from)
            .doors(lookup::access(map, &query.may_open)?)
            .costs(permits::costs(&query.costs)?)
            .may_use(permits::traversals(&query.may_use));
        let found = self.clock.time(|| self.world.random_point_for(&request, area, query.seed));
        Ok(json!({ "point": found.map(point) }))
    }

    pub fn would_cut(&mut self, query: CutQuery) -> Result<Value> {
        let request = self.request(&query.trip)?;
        let obstacle = self.obstacle(query.shape)?;
        Ok(json!({ "cuts": self.clock.time(|| self.world.would_cut(&obstacle, &request))? }))
    }
}

/// A route of sectors takes no traversals, so there can be none to a goal that is reachable.
fn why_no_route(world: &World, request: &PathRequest) -> &'static str {
    if world.is_reachable(request) {
        return "needs_traversal";
    }
    let mut search = Search::new();
    search.start(request);
    while search.advance(world, u32::MAX) == Status::Searching {}
    answers::status_name(search.status())
}
