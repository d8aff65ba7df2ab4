use godot::prelude::*;
use navbake_bake::AgentSpec;

/// A kind of body to bake for, such as a soldier or a drone.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct NavbakeAgentType {
    /// What agents and queries call it.
    #[export]
    #[var(get = get_type_name, set = set_type_name)]
    #[init(val = "walker".into())]
    name: GString,

    /// A flyer is a sphere that goes wherever it fits. It has only a radius.
    #[export]
    flies: bool,

    /// What it keeps from walls and drops.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.25)]
    radius: f32,

    /// The headroom that it needs.
    #[export_group(name = "Walking")]
    #[export(range = (0.1, 4.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.8)]
    height: f32,

    /// The most that the floor may rise or fall at once. At most half the height.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.3)]
    step: f32,

    /// The steepest ramp.
    #[export(range = (0.0, 90.0, 0.1, degrees))]
    #[init(val = AgentSpec::DEFAULT_SLOPE)]
    slope: f32,

    /// The bake finds links of the kind `drop` off ledges up to this high.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    drop: f32,

    /// The bake finds links of the kind `climb` onto ledges up to this high.
    #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "m"))]
    climb: f32,

    /// The bake finds links of the kind `jump` over gaps up to this wide.
    #[export(range = (0.0, 6.0, 0.01, or_greater, suffix = "m"))]
    jump: f32,

    base: Base<Resource>,
}

// Not `get_name` and `set_name`, which every resource has for its `resource_name`.
#[godot_api]
impl NavbakeAgentType {
    #[func]
    fn get_type_name(&self) -> GString {
        self.name.clone()
    }

    #[func]
    fn set_type_name(&mut self, name: GString) {
        self.name = name;
    }
}

impl NavbakeAgentType {
    fn spec(&self) -> AgentSpec {
        let name = self.name.to_string();
        if self.flies {
            return AgentSpec::flyer(&name, self.radius);
        }
        let walker = AgentSpec::walker(&name, self.radius, self.height, self.step);
        walker.slope(self.slope).drop(self.drop).climb(self.climb).jump(self.jump)
    }
}

/// With no types, a walker and a flyer of the default size.
pub fn agent_specs(types: &Array<Option<Gd<NavbakeAgentType>>>) -> Vec<AgentSpec> {
    let specs: Vec<_> = types.iter_shared().flatten().map(|kind| kind.bind().spec()).collect();
    if !specs.is_empty() {
        return specs;
    }
    let walker = NavbakeAgentType::new_gd().bind().spec();
    let flyer = AgentSpec::flyer("flyer", walker.radius);
    vec![walker, flyer]
}
