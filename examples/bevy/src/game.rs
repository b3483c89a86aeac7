//! A hero, some crates to push and coins to take. Units are pixels, with y up.

use bevy::prelude::*;
use jostle::{Body, EventKind, Side};

use crate::physics::{Collision, HasBody, NewBody, Physics, PhysicsPlugin, PhysicsStep};

const RUN: f32 = 240.0;
const JUMP: f32 = 620.0;

/// What the player is asking for.
#[derive(Resource, Default)]
pub struct Controls {
    /// From -1, left, to 1.
    pub run: f32,
    pub jump: bool,
}

#[derive(Resource, Default)]
pub struct Score(pub u32);

#[derive(Component)]
pub struct Hero;

#[derive(Component)]
pub struct Coin;

pub fn plugin(app: &mut App) {
    let world = jostle::World::builder().gravity([0, -1500]).bounds([-640, -480], [1280, 2000]).build();
    app.add_plugins(PhysicsPlugin(world.expect("the settings are in range")))
        .init_resource::<Controls>()
        .init_resource::<Score>()
        .add_systems(Startup, spawn_level)
        .add_systems(FixedUpdate, (steer.before(PhysicsStep), take_coins.after(PhysicsStep)))
        .add_systems(FixedPostUpdate, spawn_hero.run_if(not(any_with_component::<Hero>)));
}

fn spawn_level(mut commands: Commands) {
    commands.spawn(NewBody(Body::fixed([-400, -232], [800, 32])));
    commands.spawn(NewBody(Body::fixed([-200, -110], [160, 10]).one_way(Side::PosY)));
    let chest = Body::dynamic([0, 0], [40, 40]).friction(0.3);
    for y in [-200, -120, -40] {
        commands.spawn(NewBody(chest.min([120, y])));
    }
    let coin = Body::fixed([0, 0], [14, 14]).sensor();
    for center in [[-200, -180], [-120, -180], [-40, -180], [-120, -70]] {
        commands.spawn((Coin, NewBody(coin.center(center))));
    }
}

/// At the start, and after each fall: with its events on, a body that leaves the bounds takes its entity along.
fn spawn_hero(mut commands: Commands) {
    commands.spawn((Hero, NewBody(Body::dynamic([-340, -100], [24, 40]).mass(3).events())));
}

fn steer(
    controls: Res<Controls>,
    hero: Single<&HasBody, With<Hero>>,
    mut physics: ResMut<Physics>,
) -> Result {
    let hero = ***hero;
    physics.set_velocity_x(hero, controls.run * RUN)?;
    if controls.jump && physics.body(hero)?.is_grounded() {
        physics.set_velocity_y(hero, JUMP)?;
    }
    Ok(())
}

fn take_coins(
    mut collisions: MessageReader<Collision>,
    heroes: Query<(), With<Hero>>,
    coins: Query<(), With<Coin>>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    for &Collision { entity, other, event } in collisions.read() {
        if event.kind == EventKind::Enter && heroes.contains(entity) && coins.contains(other) {
            commands.entity(other).despawn();
            score.0 += 1;
        }
    }
}
