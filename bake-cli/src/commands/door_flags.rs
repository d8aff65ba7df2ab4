//! The flags that set doors and windows, shared by `path` and `view`.

use navbake_runtime::{Change, Doors, Map, World};

use crate::session::lookup;

#[derive(clap::Args)]
pub struct DoorFlags {
    /// Open this door or window first; '*' opens every door
    #[arg(long, value_name = "DOOR")]
    open: Vec<String>,
    /// Keep this door or window closed, whatever --open says
    #[arg(long, value_name = "DOOR")]
    close: Vec<String>,
    /// Let the agent open this door on its way; '*' for every door
    #[arg(long, value_name = "DOOR")]
    may_open: Vec<String>,
}

impl DoorFlags {
    pub fn apply(&self, world: &mut World) -> anyhow::Result<()> {
        let opened = lookup::doors(world.map(), &self.open)?.into_iter().map(Change::Open);
        let closed = lookup::doors(world.map(), &self.close)?.into_iter().map(Change::Close);
        world.apply(opened.chain(closed))?;
        Ok(())
    }

    pub fn may_open(&self, map: &Map) -> anyhow::Result<Doors> {
        lookup::access(map, &self.may_open)
    }
}
