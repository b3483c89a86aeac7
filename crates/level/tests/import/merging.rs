use jostle_level::Import;

use crate::support::*;

fn map_of(side: u64, gids: &[u32]) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    tmx(&packed_layer(side, side, "", &bytes))
}

#[test]
fn merged_boxes_cover_each_filled_cell_once_and_no_other() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let gids: Vec<u32> = (0..144).map(|_| random.u32(0..3)).collect();
        let merged = solids(&read(&solid("layer:A"), &map_of(12, &gids)));
        for (index, &gid) in (0..).zip(&gids) {
            let [x, y] = [index % 12, index / 12].map(|cell| f64::from(cell * 10 + 5));
            let covers = merged.iter().filter(|b| b[0] < x && x < b[0] + b[2] && b[1] < y && y < b[1] + b[3]);
            assert_eq!(covers.count(), usize::from(gid != 0));
        }
    }
}

#[test]
fn a_million_tiles_become_one_box() {
    let level = read(&solid("layer:A"), &map_of(1000, &vec![1; 1_000_000]));
    assert_eq!(solids(&level), [[0.0, 0.0, 10_000.0, 10_000.0]]);
}

#[test]
fn shapes_merge_where_they_share_a_side() {
    let slab = "<tile id='0'><objectgroup><object width='10' height='4'/></objectgroup></tile>";
    let map = tmx(&format!("<tileset firstgid='1'>{slab}</tileset>{}", layer("A", "1,1 1,0")));
    assert_eq!(solids(&read(&solid("shapes"), &map)), [[0.0, 0.0, 20.0, 4.0], [0.0, 10.0, 10.0, 4.0]]);
}

#[test]
fn tiles_with_different_properties_stay_apart() {
    let level = Import::new().read(CAVE).unwrap();
    let breakable = level.pieces().iter().filter(|piece| piece.source.property("breakable").is_some());
    assert_eq!(
        Vec::from_iter(breakable.map(|it| (it.size.to_array(), it.source.cell()))),
        [([16.0, 32.0], Some([5, 1]))]
    );
}
