//! Keeps a jostle world in step with Bevy's: one body for each entity, whose `user` is that entity.

use bevy::prelude::*;
use jostle::{Body, BodyId, DVec2, EventKind};

/// Steps this world in `FixedUpdate`, at its tick rate.
pub struct PhysicsPlugin(pub jostle::World);

/// The world, for edits and queries.
#[derive(Resource, Deref, DerefMut)]
pub struct Physics(jostle::World);

/// Edit the world before this, and read [`Collision`]s after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PhysicsStep;

/// Gives an entity a body, and is then replaced by its [`HasBody`].
#[derive(Component)]
#[require(Transform)]
pub struct NewBody(pub Body);

/// An entity's body, which is removed with it.
#[derive(Component, Clone, Copy, Deref)]
pub struct HasBody(BodyId);

/// An event, with the entities of its bodies. Either may have been despawned.
#[derive(Message, Clone, Copy, Debug)]
pub struct Collision {
    pub entity: Entity,
    pub other: Entity,
    pub event: jostle::Event,
}

impl Plugin for PhysicsPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Time::<Fixed>::from_hz(self.0.tick_rate()))
            .insert_resource(Physics(self.0.clone()))
            .add_message::<Collision>()
            .add_observer(spawn_body)
            .add_observer(remove_body)
            .add_systems(FixedUpdate, step.in_set(PhysicsStep))
            .add_systems(RunFixedMainLoop, interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
    }
}

/// Bevy has another version of glam, so vectors cross as arrays. The other way is `to_array` alone.
pub fn to_bevy(vector: DVec2) -> Vec2 {
    vector.as_vec2().to_array().into()
}

fn spawn_body(
    added: On<Add, NewBody>,
    new: Query<&NewBody>,
    mut physics: ResMut<Physics>,
    mut commands: Commands,
) -> Result {
    let id = physics.spawn(new.get(added.entity)?.0.user(added.entity.to_bits()))?;
    commands.entity(added.entity).remove::<NewBody>().insert(HasBody(id));
    Ok(())
}

fn remove_body(lost: On<Discard, HasBody>, bodies: Query<&HasBody>, mut physics: ResMut<Physics>) -> Result {
    let id = **bodies.get(lost.entity)?;
    // One that left the bounds is gone already.
    if physics.contains(id) {
        physics.remove(id)?;
    }
    Ok(())
}

fn step(mut physics: ResMut<Physics>, mut collisions: MessageWriter<Collision>, mut commands: Commands) {
    physics.step();
    // Each step replaces the events, and a frame may hold several steps.
    for event in physics.events() {
        let [entity, other] = [event.user, event.other_user].map(Entity::from_bits);
        collisions.write(Collision { entity, other, event });
        if event.kind == EventKind::Left {
            commands.entity(entity).try_despawn();
        }
    }
}

/// Draws each body as far through its last move as the frame is through the next tick.
fn interpolate(physics: Res<Physics>, time: Res<Time<Fixed>>, mut drawn: Query<(&HasBody, &mut Transform)>) {
    for (id, mut transform) in &mut drawn {
        let Ok(body) = physics.body(**id) else { continue };
        let min = body.previous_min().lerp(body.min(), time.overstep_fraction_f64());
        let translation = to_bevy(min + body.size() / 2.0).extend(transform.translation.z);
        transform.set_if_neq(transform.with_translation(translation));
    }
}
