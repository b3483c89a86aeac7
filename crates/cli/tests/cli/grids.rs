use std::fs;

use serde_json::{Value, json};

use crate::support::Folder;

const CELL: [f64; 2] = [2.0, 1.5];

fn kinds() -> [Value; 6] {
    [
        json!({"min": [0, 0], "size": CELL}),
        json!({"min": [0, 0], "size": CELL, "slope": ["-x", "+y"]}),
        json!({"min": [0, 1.25], "size": [2, 0.25], "one_way": "+y"}),
        json!({"min": [0, 0], "size": CELL, "sensor": true}),
        json!({"min": [0.5, 0], "size": [1, 1], "surface_velocity": [1, 0]}),
        json!({"min": [1.75, 0], "size": [0.25, 1.5], "slope": ["+x", "-y"], "sensor": true}),
    ]
}

/// Two grids that overlap, with random edits, and the same as static bodies.
struct Twins {
    rng: fastrand::Rng,
    size: [i32; 2],
    /// By grid, row and column, which is the order in which cells are drawn.
    cells: std::collections::BTreeMap<[i32; 3], usize>,
}

impl Twins {
    const ORIGINS: [[f64; 2]; 2] = [[0.0, 0.0], [0.75, -0.5]];

    fn random_fill(&mut self, grid: i32, most: i32) -> Value {
        let at = self.size.map(|size| self.rng.i32(-size / 2..size / 2));
        let count = [0, 1].map(|axis| self.rng.i32(1..=most).min(self.size[axis] / 2 - at[axis]));
        let kind = Some(self.rng.usize(..8)).filter(|&kind| kind < kinds().len());
        for place in (0..count[1]).flat_map(|y| (0..count[0]).map(move |x| [grid, at[1] + y, at[0] + x])) {
            match kind {
                Some(kind) => self.cells.insert(place, kind),
                None => self.cells.remove(&place),
            };
        }
        json!({"at": at, "count": count, "kind": kind})
    }

    fn bodies(&self) -> Vec<Value> {
        let kinds = kinds();
        let body = |(&[grid, y, x], &kind): (&[i32; 3], &usize)| {
            let mut body: Value = kinds[kind].clone();
            for (axis, at) in [x, y].into_iter().enumerate() {
                let corner = Self::ORIGINS[grid as usize][axis] + f64::from(at) * CELL[axis];
                body["min"][axis] = (corner + body["min"][axis].as_f64().unwrap()).into();
            }
            body["kind"] = "static".into();
            body
        };
        self.cells.iter().map(body).collect()
    }
}

/// The pixels of an animation's last frame.
fn last_frame(folder: &Folder, scene: &Value, flags: &str) -> Vec<u8> {
    fs::write(folder.path("a.json"), scene.to_string()).unwrap();
    folder.run(&format!("run a.json {flags} --gif a.gif"));
    let frames = gif::Decoder::new(fs::File::open(folder.path("a.gif")).unwrap()).unwrap().into_iter();
    let over = |old: Vec<u8>, new: Vec<u8>| {
        old.into_iter().zip(new).map(|(old, new)| if new == 1 { old } else { new }).collect()
    };
    frames.map(|frame| frame.unwrap().buffer.into_owned()).reduce(over).unwrap()
}

#[test]
fn cells_are_drawn_as_the_same_static_bodies_at_any_scale_and_after_edits() {
    let folder = Folder::new();
    for (seed, (size, pixels)) in (0..).zip([([16, 12], 400), ([40, 40], 130), ([150, 90], 64)].repeat(2)) {
        let mut twins = Twins { rng: fastrand::Rng::with_seed(seed), size, cells: Default::default() };
        let grids = [0, 1].map(|grid| {
            let fills = Vec::from_iter((0..40).map(|_| twins.random_fill(grid, size[0] / 4)));
            json!({"min": Twins::ORIGINS[grid as usize], "cell": CELL, "kinds": kinds(), "fills": fills})
        });
        let script = Vec::from_iter((0..40).map(|index| {
            let mut edit = twins.random_fill(index % 2, 1 + index % 5);
            (edit["do"], edit["grid"], edit["tick"]) =
                ("set_cells".into(), (index % 2).into(), (1 + index / 4).into());
            edit
        }));
        // The first lies under the cells and keeps the view the same; the second lies over them.
        let reach = size.map(|size| f64::from(size) + 2.0);
        let others = vec![
            json!({"kind": "static", "min": reach.map(|it| -it), "size": reach.map(|it| 2.0 * it), "one_way": "+y"}),
            json!({"kind": "kinematic", "min": [0, 0], "size": [5, 5]}),
        ];
        let gravity = [0, if seed < 3 { -10 } else { 10 }];
        let gridded =
            json!({"format": 1, "gravity": gravity, "grids": grids, "bodies": others, "script": script});
        let plain = json!({"format": 1, "gravity": gravity, "bodies": ([others, twins.bodies()].concat())});
        let wanted = last_frame(&folder, &plain, &format!("--ticks 0 --pixels {pixels}"));
        assert!(
            last_frame(&folder, &gridded, &format!("--ticks 12 --pixels {pixels}")) == wanted,
            "seed {seed}"
        );
    }
}

#[test]
fn an_animation_follows_grids_that_come_and_go() {
    let folder = Folder::new();
    let grid = |at: [i32; 2]| json!({"cell": [1, 1], "kinds": [{}], "fills": [{"at": at, "kind": 0}]});
    let frame = json!([{"kind": "static", "min": [0, 0], "size": [4, 4], "sensor": true}]);
    let add = json!({"tick": 5, "do": "add_grid", "grid": grid([2, 2])});
    let script = json!([{"tick": 1, "do": "remove_grid", "grid": 0}, add]);
    let changing = json!({"format": 1, "bodies": frame, "grids": [grid([1, 1])], "script": script});
    let still = json!({"format": 1, "bodies": frame, "grids": [grid([2, 2])]});
    assert!(last_frame(&folder, &changing, "--ticks 8") == last_frame(&folder, &still, "--ticks 0"));
}

#[test]
fn a_map_is_framed_and_drawn_alike_as_a_grid_and_as_single_tiles() {
    let folder = Folder::new();
    let pictures = ["--grid", "--unmerged layer:Ground"].map(|flag| {
        folder.run(&format!(
            "run cave.tmx --solid layer:Ground --one-way class:plank {flag} --ticks 0 --png a.png"
        ));
        fs::read(folder.path("a.png")).unwrap()
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn cells_that_are_far_apart_are_drawn_without_the_space_between() {
    let folder = Folder::new();
    let fills = [-100_000_000, 100_000_000].map(|at| json!({"at": [at, at], "kind": 0}));
    let scene = json!({"format": 1, "grids": [{"cell": [1, 1], "kinds": [{}], "fills": fills}]});
    assert_eq!(last_frame(&folder, &scene, "--ticks 0").iter().filter(|&&index| index != 0).count(), 2);
}

#[test]
fn summaries_count_cells_only_where_there_are_grids() {
    let folder = Folder::new();
    for line in ["run cave.tmx --grid --ticks 2 --record a.recording", "replay a.recording"] {
        assert!(folder.run(line)[0].starts_with("bodies   0\ncells    18\nticks    2"), "{line}");
        assert_eq!(folder.json(&format!("{line} --json"))["cells"], 18);
    }
    for line in ["run cave.tmx --ticks 2 --record a.recording", "replay a.recording"] {
        assert!(!(folder.run(line)[0].clone() + &folder.run(&format!("{line} --json"))[0]).contains("cells"));
    }
}

#[test]
fn a_brick_of_an_imported_layer_is_broken_by_one_command_and_diff_names_it() {
    let folder = Folder::new();
    let [text, notes] = folder.run("import cave.tmx --grid");
    assert!(!notes.contains("warning"), "{notes}");
    fs::write(folder.path("whole.json"), &text).unwrap();
    let mut scene: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(scene["grids"][0]["kinds"], json!([{"user": 1}, {"user": 2}, {"user": 3}]));
    scene["script"] = json!([{"tick": 1, "do": "set_cells", "grid": "Ground", "at": [5, 2], "count": [1, 1], "kind": null}]);
    fs::write(folder.path("a.json"), scene.to_string()).unwrap();
    folder.run("run a.json --ticks 1 --out broken.json");
    let output = folder.command("diff whole.json broken.json").output().unwrap();
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "grid 0 \"Ground\" at [5, 2]: cell: kind 2 != empty\n"
    );
}

#[test]
fn dropped_boxes_and_their_bounds_are_the_same_with_a_grid() {
    let folder = Folder::new();
    let [plain, gridded] = ["", " --grid"].map(|flag| {
        let scene = folder.json(&format!("run cave.tmx --drop 20 --ticks 0 --out -{flag}"));
        let boxes = scene["bodies"].as_array().unwrap().iter().filter(|body| body["kind"] != "static");
        (scene["bounds"].clone(), Vec::from_iter(boxes.cloned()))
    });
    assert_eq!((plain.1.len(), &plain), (20, &gridded));
}
