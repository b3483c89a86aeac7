use crate::support::{Folder, json_lines};

#[test]
fn the_table_has_each_scene_with_its_hash() {
    let folder = Folder::new();
    let [table, _] = folder.run("bench --bodies 50 --ticks 5 --threads 1");
    let rows = json_lines(&folder.run("bench --bodies 50 --ticks 5 --threads 2 --json")[0]);
    assert_eq!(rows.len(), 15);
    for row in rows {
        let [scene, hash] = ["scene", "hash"].map(|key| row[key].as_str().unwrap());
        assert!(table.lines().any(|line| line.starts_with(scene) && line.ends_with(hash)), "{table}");
    }
}

#[test]
fn scenes_are_chosen_by_name() {
    let folder = Folder::new();
    assert_eq!(folder.json("bench Pile --bodies 50 --ticks 0 --json")["scene"], "pile");
    folder.assert_refused("bench soup", "horde");
}
