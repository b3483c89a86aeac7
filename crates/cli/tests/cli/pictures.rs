use std::fs::{self, File};
use std::io::BufReader;

use serde_json::json;

use crate::support::Folder;

/// A picture 200 pixels wide or high, as indices into its palette, of which 0 is the background.
fn picture(folder: &Folder, input: &str) -> Vec<u8> {
    folder.run(&format!("run {input} --ticks 0 --pixels 200 --png a.png"));
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(folder.path("a.png")).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    assert_eq!(info.width.max(info.height), 200);
    pixels
}

/// How much of the top and of the bottom quarter of a picture is not background.
fn ink(folder: &Folder, input: &str) -> [usize; 2] {
    let pixels = picture(folder, input);
    let quarter = pixels.len() / 4;
    [&pixels[..quarter], &pixels[3 * quarter..]].map(|part| part.iter().filter(|&&index| index != 0).count())
}

#[test]
fn the_floor_is_at_the_bottom_whichever_way_y_points() {
    let folder = Folder::new();
    for input in ["drop.json", "cave.tmx"] {
        let [top, bottom] = ink(&folder, input);
        assert!(bottom > 2 * top, "{input}: {top} above, {bottom} below");
    }
}

/// Writes a scene of one slope, whose box fills the picture but for a border of 4 pixels.
fn write_slope(folder: &Folder, gravity: i32, [x, y]: [&str; 2], sensor: bool) {
    let body = json!({"kind": "static", "min": [0, 0], "size": [8, 8], "slope": [x, y], "sensor": sensor});
    let scene = json!({"format": 1, "gravity": [0, gravity], "bodies": [body]});
    fs::write(folder.path("slope.json"), scene.to_string()).unwrap();
}

#[test]
fn a_slope_lacks_the_corner_that_it_faces_whichever_way_y_points() {
    let folder = Folder::new();
    for (gravity, [top, bottom]) in [(-10, ["+y", "-y"]), (10, ["-y", "+y"])] {
        let corners = [["-x", top], ["+x", top], ["-x", bottom], ["+x", bottom]];
        for facing in corners {
            write_slope(&folder, gravity, facing, false);
            let pixels = picture(&folder, "slope.json");
            let blank = [[50, 50], [150, 50], [50, 150], [150, 150]].map(|[x, y]| {
                (y - 40..y + 40).all(|y| pixels[200 * y..][x - 40..x + 40].iter().all(|&index| index == 0))
            });
            assert_eq!(blank, corners.map(|corner| corner == facing), "{facing:?} under {gravity}");
        }
    }
}

#[test]
fn a_slope_has_three_edges_and_a_sensor_nothing_else() {
    let folder = Folder::new();
    let [solid, sensor] = [false, true].map(|sensor| {
        write_slope(&folder, -10, ["+x", "+y"], sensor);
        let pixels = picture(&folder, "slope.json");
        let mut row = pixels[200 * 100..][..200].to_vec();
        let mut column: Vec<_> = pixels[100..].iter().step_by(200).copied().collect();
        row.dedup();
        column.dedup();
        assert_eq!(row, column);
        row
    });
    assert_eq!((solid, sensor), (vec![0, 3, 2, 3, 0], vec![0, 7, 0, 7, 0]));
}

#[test]
fn an_animation_draws_a_slope_as_a_picture_does() {
    let folder = Folder::new();
    write_slope(&folder, 10, ["-x", "-y"], false);
    folder.run("run slope.json --ticks 1 --pixels 200 --gif a.gif");
    let mut frames = gif::Decoder::new(File::open(folder.path("a.gif")).unwrap()).unwrap();
    assert!(*frames.read_next_frame().unwrap().unwrap().buffer == picture(&folder, "slope.json"));
}

#[test]
fn an_empty_world_is_a_blank_picture() {
    let folder = Folder::new();
    fs::write(folder.path("empty.json"), r#"{"format": 1}"#).unwrap();
    assert_eq!(ink(&folder, "empty.json"), [0, 0]);
}

#[test]
fn an_animation_has_a_bounded_number_of_frames_and_none_of_stillness() {
    let folder = Folder::new();
    let frames = |input| {
        folder.run(&format!("run {input} --pixels 100 --gif a.gif"));
        gif::Decoder::new(File::open(folder.path("a.gif")).unwrap())
            .unwrap()
            .into_iter()
            .map(Result::unwrap)
            .count()
    };
    assert_eq!(frames("stress:gas --bodies 20 --ticks 5000"), 201);
    assert!((5..20).contains(&frames("drop.json")));
}
