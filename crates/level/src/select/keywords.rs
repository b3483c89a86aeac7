//! What the names that authors give to layers, classes and properties usually mean.

/// How strongly a name says "solid", weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Meaning {
    /// Decoration, or something to move through: `Wall_shadows`, `ladder`, `NoCollision`.
    Passable,
    Unknown,
    /// Solid when seen from the side, but walked over when seen from above.
    Floor,
    /// `Platforms`, `Ground`.
    Terrain,
    Wall,
    /// `Collisions`, `isSolid`.
    Solid,
}

const PASSABLE: &str = "acid air back backdrop background bg bush checkpoint climb climbable cloud coin \
    damage death deco decor decoration decorative detail door empty enemy exit false fire goal hazard item \
    kill ladder lava light liquid no non none not oneway passable passthrough pickup rope sensor shadow sky \
    spawn spike start through thru trigger vine walkable water way";
const SOLID: &str = "blocked blocker blocking collidable collide collideable collider colliding collision \
    colision impassable obstacle solid unwalkable";
const TERRAIN: &str = "block brick ground platform terrain";

/// Words that leave a flag's meaning as it is: `isSolid` marks solids, but `solidTop` does not.
const FILLER: &str = "is has can tile";

pub(crate) fn meaning(name: &str) -> Meaning {
    let words = words(name);
    let says = |list| words.iter().any(|word| is_among(word, list));
    [
        (PASSABLE, Meaning::Passable),
        (SOLID, Meaning::Solid),
        ("wall", Meaning::Wall),
        (TERRAIN, Meaning::Terrain),
        ("floor", Meaning::Floor),
    ]
    .into_iter()
    .find_map(|(list, meaning)| says(list).then_some(meaning))
    .unwrap_or(Meaning::Unknown)
}

/// Whether a property of this name says "solid" and nothing more.
pub(crate) fn is_solid_flag(name: &str) -> bool {
    let mut words = words(name);
    words.retain(|word| !is_among(word, FILLER));
    matches!(words.as_slice(), [word] if is_among(word, SOLID) || is_among(word, "wall"))
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| word == known || word.strip_suffix('s') == Some(known))
}

/// Splits at anything but a letter, and where camel case starts a word.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for letter in name.chars() {
        if after_lowercase && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        after_lowercase = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
