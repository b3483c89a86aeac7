//! A command's place in a script.

use jostle::Tick;
use serde::Serialize;

use super::Command;
use super::form::Spell;

/// One entry of a script: a command, with `tick` and `until` among its keys.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Cue {
    /// The command applies just before this step.
    #[serde(with = "Spell")]
    pub(crate) tick: Tick,
    /// It applies again before each later step, up to and including this one.
    #[serde(with = "Spell", skip_serializing_if = "Option::is_none")]
    pub(crate) until: Option<Tick>,
    /// What to do.
    #[serde(flatten)]
    pub(crate) command: Command,
}

impl Cue {
    pub(crate) fn last_tick(&self) -> Tick {
        self.until.unwrap_or(self.tick)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Cue;
    use crate::Scene;

    #[test]
    fn cues_read_back_as_they_were_written() {
        let scene = Scene::parse(include_str!("../../tests/fixtures/format-1.json")).unwrap();
        for cue in scene.director.script() {
            assert_eq!(json!(cue)["do"], cue.command.verb());
            assert_eq!(&serde_json::from_str::<Cue>(&serde_json::to_string(cue).unwrap()).unwrap(), cue);
        }
    }
}
