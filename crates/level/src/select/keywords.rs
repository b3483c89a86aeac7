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

/// Each is written as one word or as two.
const LEDGE: &str = "dropthrough dropthru fallthrough fallthru jumpthrough jumpthru oneway semisolid solidtop \
    toponly topsolid";
/// Words of `PASSABLE` that are at home in the name of a ledge.
const OPEN: &str = "cloud oneway passable passthrough through thru way";
const SLOPE: &str = "ramp slope";
/// What is drawn to be followed or stood at.
const ROUTE: &str = "location marker path patrol route track waypoint";
/// What has collision shapes so that it can move or be picked up.
const ACTOR: &str = "actor character collectable collectible enemies entities entity gem hero key mob monster npc \
    player powerup";

/// Words that leave a flag's meaning as it is: `isSolid` marks solids, but `solidTop` does not.
const FILLER: &str = "is has can tile";

pub(crate) fn meaning(name: &str) -> Meaning {
    let words = words(name);
    [
        (PASSABLE, Meaning::Passable),
        (SOLID, Meaning::Solid),
        ("wall", Meaning::Wall),
        (TERRAIN, Meaning::Terrain),
        ("floor", Meaning::Floor),
    ]
    .into_iter()
    .find_map(|(list, meaning)| says(&words, list).then_some(meaning))
    .unwrap_or(Meaning::Unknown)
}

/// Whether a property of this name says "solid" and nothing more.
pub(crate) fn is_solid_flag(name: &str) -> bool {
    let mut words = words(name);
    words.retain(|word| !is_among(word, FILLER));
    matches!(words.as_slice(), [word] if is_among(word, SOLID) || is_among(word, "wall"))
}

/// Whether a name says "solid" and nothing else, as `MovingPlatform` does and `Wall torch` does not.
pub(crate) fn is_plainly_solid(name: &str) -> bool {
    let mut words = words(name);
    words.retain(|word| !is_among(word, "invisible moving static"));
    let is_solid =
        |word: &String| [SOLID, TERRAIN, SLOPE, "wall floor"].iter().any(|list| is_among(word, list));
    !words.is_empty() && words.iter().all(is_solid)
}

/// Whether a name says "blocks only from above": `OneWayPlatforms`, `jump_thru`, but not `OneWayDoor`.
pub(crate) fn is_ledge(name: &str) -> bool {
    let words = words(name);
    let mut phrases = words.iter().cloned().chain(words.windows(2).map(<[String]>::concat));
    let says_so = phrases.any(|phrase| LEDGE.split_whitespace().any(|known| phrase.starts_with(known)))
        || says(&words, "ledge")
        || says(&words, OPEN) && says(&words, "platform");
    let is_something_else = |word: &String| is_among(word, PASSABLE) && !is_among(word, OPEN);
    says_so && !words.iter().any(is_something_else) && !says(&words, "grab hang") && !says(&words, ROUTE)
}

pub(crate) fn is_slope(name: &str) -> bool {
    says(&words(name), SLOPE) && meaning(name) != Meaning::Passable
}

pub(crate) fn is_route(name: &str) -> bool {
    says(&words(name), ROUTE)
}

/// Whether a name is that of something which no level is built from.
pub(crate) fn is_loose(name: &str) -> bool {
    meaning(name) == Meaning::Passable || says(&words(name), ACTOR)
}

fn says(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_among(word, list))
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
