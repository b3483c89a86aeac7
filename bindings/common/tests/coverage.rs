//! Holds each package to `api/jostle.txt`, so that what is added in Rust cannot be left out of one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use jostle_bindings::Property;

type Spelling = fn(&str) -> String;

/// Where each language declares its API, and how it spells a name.
const PACKAGES: [(&str, Spelling); 3] =
    [("python/python/jostle", str::to_owned), ("js/src", camel_case), ("c/include", str::to_owned)];

/// What Python, JavaScript and C call a method whose name they do not share. With `""`, that one has none.
const RENAMED: &[(&str, [&str; 3])] = &[
    ("aabb", ["box", "size", "jostle_get_state"]),
    ("add_cell_kind", ["add_kind", "addKind", "jostle_add_cell_kind"]),
    ("apply", ["", "", ""]),
    ("body", ["body", "body", "jostle_get_body"]),
    ("builder", ["", "", "jostle_default_world_def"]),
    ("checkpoint", ["checkpoint", "checkpoint", "jostle_save_checkpoint"]),
    ("contains", ["__contains__", "contains", "jostle_contains"]),
    ("excerpt", ["", "", ""]),
    ("from_snapshot", ["from_snapshot", "fromSnapshot", "jostle_load_snapshot"]),
    ("is_empty", ["__len__", "bodyCount", "body_count"]),
    ("len", ["__len__", "bodyCount", "body_count"]),
    ("max", ["max", "max", ""]),
    ("past_aabb", ["past_box", "pastBox", "jostle_get_past_box"]),
    ("past_ticks", ["past_ticks", "pastTicks", "first_past_tick"]),
    ("profile", ["profile", "", "step_seconds"]),
    ("set", ["set", "set", "jostle_set_body"]),
    ("set_cell", ["__setitem__", "set", "jostle_set_cell"]),
    ("set_cells", ["fill", "fill", "jostle_set_cells"]),
    ("set_threads", ["threads", "", "jostle_set_threads"]),
    ("snapshot_with", ["", "", ""]),
    ("target", ["target", "target", "point"]),
    ("to_body", ["properties", "properties", "jostle_get_body"]),
    ("remove_grid", ["remove", "remove", "jostle_remove_grid"]),
    ("write_cells", ["write", "write", "jostle_write_cells"]),
];

fn read(path: impl AsRef<Path>) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    match fs::read_dir(&path) {
        Ok(files) => files.map(|file| file.unwrap().path()).filter(|file| file.is_file()).map(read).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The name after `prefix` on each line of the API that starts so.
fn listed(prefix: &str) -> BTreeSet<String> {
    let api = read("../api/jostle.txt");
    let names = api.lines().filter_map(|line| line.strip_prefix(prefix)?.split(|it| !is_in_word(it)).next());
    let names = BTreeSet::from_iter(names.map(String::from));
    assert!(!names.is_empty(), "the API has no {prefix}");
    names
}

/// The words of a package's code, less its comments and docstrings.
fn words(folder: &str) -> BTreeSet<String> {
    let code = String::from_iter(read(folder).split(r#"""""#).step_by(2));
    let lines = code.lines().filter(|line| !line.trim_start().starts_with(['/', '*', '#']));
    lines.flat_map(|line| line.split(|it| !is_in_word(it))).map(String::from).collect()
}

fn camel_case(name: &str) -> String {
    let mut parts = name.split('_');
    let first = parts.next().unwrap_or_default().to_owned();
    first + &String::from_iter(parts.map(|part| part[..1].to_uppercase() + &part[1..]))
}

#[test]
fn the_shared_list_has_every_property() {
    let shared = BTreeSet::from_iter(Property::ALL.iter().map(|property| property.name.to_owned()));
    assert_eq!(shared, listed("pub jostle::Body::"), "add it to `with_properties!`");
}

#[test]
fn every_property_is_declared_with_its_type() {
    let python = ["_properties.py", "_body.py"].map(|file| read(format!("python/python/jostle/{file}")));
    let js = read("js/src/properties.ts");
    for Property { name, .. } in Property::ALL {
        assert!(python[0].contains(&format!("\n    {name}: ")), "Python's `Properties` lacks {name}");
        let is_attribute =
            [format!("\n    {name} = _"), format!("@{name}.setter")].map(|it| python[1].contains(&it));
        assert!(is_attribute.contains(&true), "Python's `Body` lacks {name}");
        assert!(
            js.contains(&format!("\n  {}: ", camel_case(name))),
            "JavaScript's `Properties` lacks {name}"
        );
    }
}

#[test]
fn every_method_and_field_is_in_every_package() {
    let methods = ["pub fn jostle::World::", "pub fn jostle::BodyRef<'a>::"].into_iter().flat_map(listed);
    let records = ["Chase", "Contact", "Event", "Filter", "Hit", "Nearby"];
    let fields = records.into_iter().flat_map(|record| listed(&format!("pub jostle::{record}::")));
    let names = Vec::from_iter(methods.chain(fields).filter(|name| !name.ends_with("_into")));

    let mut missing = Vec::new();
    for (index, (folder, spelled)) in PACKAGES.into_iter().enumerate() {
        let words = words(folder);
        for name in &names {
            let is_there = match RENAMED.iter().find(|(own, _)| own == name) {
                Some((_, others)) => others[index].is_empty() || words.contains(others[index]),
                None => {
                    let plain = [spelled(name), spelled(name.trim_start_matches("set_"))];
                    let in_c = [format!("jostle_{name}"), format!("jostle_get_{name}")];
                    plain.iter().chain(&in_c).any(|word| words.contains(word))
                }
            };
            missing.extend((!is_there).then(|| format!("{name} in {folder}")));
        }
    }
    assert_eq!(missing, [""; 0], "add each, or list its other name in `RENAMED`");
}

/// `bindings/check` holds each package's log of the tour to Rust's.
#[test]
fn the_tour_uses_every_property_and_command() {
    let tour = read("tour.json");
    for key in listed("pub jostle::Body::").into_iter().chain(listed("pub jostle::Filter::")) {
        assert!(tour.contains(&format!("\"{key}\": ")), "tour.json lacks the key {key}");
    }
    let verbs = tour.replace('_', "");
    for command in listed("pub jostle::Command::") {
        assert!(
            verbs.contains(&format!("\"do\": \"{}\"", command.to_lowercase())),
            "tour.json lacks {command}"
        );
    }
}
