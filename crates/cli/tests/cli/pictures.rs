use std::fs::{self, File};
use std::io::BufReader;

use crate::support::Folder;

/// How much of the top and of the bottom quarter of a picture is not background.
fn ink(folder: &Folder, input: &str) -> [usize; 2] {
    folder.run(&format!("run {input} --ticks 0 --pixels 200 --png a.png"));
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(folder.path("a.png")).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    assert_eq!(info.width.max(info.height), 200);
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
