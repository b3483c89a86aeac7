//! The page on scenes and the fixtures of format 1, against what the reader takes.

use jostle_scene::Scene;
use serde_json::json;

use crate::support::{ACTION, CROWDS, FORMAT_1, GRIDS, TERRAIN, play};

fn page() -> String {
    std::fs::read_to_string("../../docs/scenes.md").unwrap()
}

/// Every key and command, as the reader lists them when it meets one that it does not know.
fn vocabulary() -> Vec<String> {
    let wrong = [
        (json!({"?": 0}), "expected one of "),
        (json!({"bounds": {"?": 0}}), "has the keys "),
        (json!({"bodies": [{"chase": {"?": 0}}]}), "has the keys "),
        (json!({"bodies": [{"?": 0}]}), "has the keys "),
        (json!({"grids": [{"?": 0}]}), "has the keys "),
        (json!({"script": [{"?": 0}]}), "has the keys "),
        (json!({"script": [{"tick": 1, "do": "?"}]}), "is one of "),
    ];
    let mut words = Vec::new();
    for (mut scene, lead) in wrong {
        scene["format"] = json!(1);
        let cause = Scene::parse(&scene.to_string()).unwrap_err().cause;
        let (_, list) = cause.split_once(lead).expect(&cause);
        words.extend(list.split(", ").map(|word| word.trim_matches('`').to_owned()));
    }
    words
}

#[test]
fn the_fixtures_and_the_page_have_every_key_and_command() {
    let (page, fixtures) = (page(), [FORMAT_1, CROWDS, ACTION, GRIDS, TERRAIN].concat());
    for word in vocabulary() {
        assert!(fixtures.contains(&format!("\"{word}\"")), "the fixtures lack `{word}`");
        assert!(page.contains(&format!("`{word}`")), "the page lacks `{word}`");
    }
}

#[test]
fn each_scene_on_the_page_plays() {
    let page = page();
    let blocks = Vec::from_iter(page.split("```json").skip(1).filter_map(|rest| rest.split("```").next()));
    assert!(!blocks.is_empty());
    for text in blocks {
        play(&mut Scene::parse(text).unwrap(), 60);
    }
}
