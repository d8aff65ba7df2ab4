//! What a bake must know of scenes that come from files.

#[cfg(feature = "gltf")]
pub(super) use with_gltf::Scenes;
#[cfg(not(feature = "gltf"))]
pub(super) use without_gltf::Scenes;

#[cfg(feature = "gltf")]
mod with_gltf {
    use bevy_asset::{AssetServer, LoadState};
    use bevy_ecs::prelude::*;
    use bevy_ecs::system::SystemParam;
    use bevy_mesh::Mesh3d;
    use bevy_world_serialization::{WorldAssetRoot, WorldInstance, WorldInstanceSpawner};

    #[derive(SystemParam)]
    pub(crate) struct Scenes<'w, 's> {
        roots: Query<'w, 's, (&'static WorldAssetRoot, Option<&'static WorldInstance>)>,
        meshes: Query<'w, 's, (&'static Mesh3d, &'static Name)>,
        mesh_names: Query<'w, 's, &'static bevy_gltf::GltfMeshName>,
        spawner: Option<Res<'w, WorldInstanceSpawner>>,
        server: Res<'w, AssetServer>,
    }

    impl Scenes<'_, '_> {
        /// True too for an entity that has no scene.
        pub fn is_spawned(&self, entity: Entity) -> Result<bool, String> {
            let Ok((WorldAssetRoot(scene), instance)) = self.roots.get(entity) else { return Ok(true) };
            let spawning = self.spawner.as_ref().zip(instance);
            if spawning.is_some_and(|(spawner, instance)| spawner.instance_is_ready(**instance)) {
                return Ok(true);
            }
            match self.server.load_state(scene) {
                LoadState::Failed(error) => Err(error.to_string()),
                _ => Ok(false),
            }
        }

        /// Bevy gives a glTF node a child for each material. It is named after its mesh, or `Mesh` if that has no name.
        pub fn is_primitive(&self, entity: Entity) -> bool {
            self.meshes.get(entity).is_ok_and(|(mesh, name)| {
                let is_nameless = mesh.path().is_some() && name.split('.').next() == Some("Mesh");
                is_nameless || self.mesh_names.contains(entity)
            })
        }
    }
}

#[cfg(not(feature = "gltf"))]
mod without_gltf {
    use std::marker::PhantomData;

    use bevy_ecs::prelude::*;
    use bevy_ecs::system::SystemParam;

    #[derive(SystemParam)]
    pub(crate) struct Scenes<'w, 's>(PhantomData<(&'w (), &'s ())>);

    impl Scenes<'_, '_> {
        pub fn is_spawned(&self, _: Entity) -> Result<bool, String> {
            Ok(true)
        }

        pub fn is_primitive(&self, _: Entity) -> bool {
            false
        }
    }
}
