//! The window: keys in, sprites out.

use bevy::prelude::*;
use jostle::Kind;
use jostle_bevy::game::{self, Coin, Controls, Hero, Score};
use jostle_bevy::physics::{HasBody, Physics, to_bevy};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, game::plugin))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(RunFixedMainLoop, read_keys.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .add_systems(Update, (add_sprites, show_score.run_if(resource_changed::<Score>)))
        .run()
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut controls: ResMut<Controls>) {
    let held = |key| f32::from(keys.pressed(key));
    controls.run = held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft);
    controls.jump = keys.pressed(KeyCode::Space);
}

type Role = (Has<Hero>, Has<Coin>);

fn add_sprites(
    new: Query<(Entity, &HasBody, Role), Added<HasBody>>,
    physics: Res<Physics>,
    mut commands: Commands,
) {
    for (entity, id, role) in &new {
        let Ok(body) = physics.body(**id) else { continue };
        let color = match (role, body.kind()) {
            ((true, _), _) => Color::srgb(0.3, 0.7, 1.0),
            ((_, true), _) => Color::srgb(1.0, 0.8, 0.2),
            (_, Kind::Dynamic) => Color::srgb(0.7, 0.45, 0.25),
            _ => Color::srgb(0.5, 0.5, 0.55),
        };
        commands.entity(entity).insert(Sprite::from_color(color, to_bevy(body.size())));
    }
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    window.title = format!("Coins: {}. The arrows run, and space jumps", score.0);
}
