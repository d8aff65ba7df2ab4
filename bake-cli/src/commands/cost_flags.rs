//! The flags that price areas and allow traversals, shared by `path` and `view`.

use anyhow::Error;
use navbake_runtime::{PathRequest, World};

use super::tell;
use crate::session::permits::{self, CostTable, LEAP_KINDS};

#[derive(clap::Args)]
pub struct CostFlags {
    /// Make a metre in this area cost so many; repeat for more areas
    #[arg(long, value_name = "AREA:FACTOR", value_parser = price)]
    cost: Vec<(String, f32)>,
    /// Keep out of this area, whatever --cost says
    #[arg(long, value_name = "AREA")]
    avoid: Vec<String>,
    /// Let the agent use the traversals of this kind or name, such as drop; '*' for all
    #[arg(long, value_name = "KIND")]
    may_use: Vec<String>,
}

fn price(text: &str) -> Result<(String, f32), &'static str> {
    let parts =
        text.rsplit_once(':').and_then(|(area, factor)| Some((area.to_owned(), factor.trim().parse().ok()?)));
    parts.ok_or("expected an area and what a metre in it costs, such as Mud:3")
}

impl CostFlags {
    /// Refuses the names that a world does not have.
    pub fn check(&self, world: &World) -> anyhow::Result<()> {
        permits::check_areas(world, &self.table()).map_err(Error::msg)?;
        for word in &self.may_use {
            match permits::check_traversal(world, word) {
                // It is no slip, and one command may serve maps with and without.
                Err(message) if LEAP_KINDS.contains(&word.as_str()) => tell("warning", &message),
                outcome => outcome.map_err(Error::msg)?,
            }
        }
        Ok(())
    }

    pub fn add_to(&self, request: PathRequest) -> anyhow::Result<PathRequest> {
        Ok(request.costs(permits::costs(&self.table())?).may_use(permits::traversals(&self.may_use)))
    }

    fn table(&self) -> CostTable {
        let priced = self.cost.iter().map(|(area, factor)| (area.clone(), Some(*factor)));
        priced.chain(self.avoid.iter().map(|area| (area.clone(), None))).collect()
    }
}
