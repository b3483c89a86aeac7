//! Properties and classes, wherever they are written.

use jostle_level::{Import, Role};

use crate::support::*;

const FIRST_CELL: [[f64; 4]; 1] = [[0.0, 0.0, 10.0, 10.0]];

#[test]
fn a_property_with_an_empty_value_is_true() {
    let xml = |property| {
        tmx(&format!(
            "<tileset><tile id='0'><properties>{property}</properties></tile></tileset>{}",
            layer("A", "1,2")
        ))
    };
    let json =
        tmj(r#"{"tileproperties": {"0": {"solid": ""}}}"#, r#"{"width": 2, "height": 1, "data": [1, 2]}"#);
    for map in [xml("<property name='solid' value=''/>"), xml("<property name='solid'/>"), json] {
        assert_eq!(solids(&read(&solid("property:solid"), &map)), FIRST_CELL);
        assert_eq!(solids(&read(&Import::new(), &map)), FIRST_CELL);
    }
}

#[test]
fn a_property_of_a_group_reaches_all_in_it_that_do_not_deny_it() {
    let denial = flag("collides").replace("true", "false") + "<data";
    let members = layer("A", "1,0")
        + &layer("B", "0,1").replace("<data", &denial)
        + &object_layer("C", "<object y='20' width='1' height='1'/>");
    let map =
        tmx(&format!("<group>{}<group>{members}</group></group>{}", flag("collides"), layer("D", "0,0,1")));
    for import in [solid("property:collides"), Import::new()] {
        let level = read(&import, &map);
        assert_eq!(solids(&level), [FIRST_CELL[0], [0.0, 20.0, 1.0, 1.0]]);
        assert_eq!(level.pieces()[0].source.property("collides").unwrap(), true);
    }
}

#[test]
fn a_property_of_a_collision_group_or_shape_selects_shapes() {
    let shapes = format!(
        "{}<object width='10' height='2'>{}</object><object y='5' width='1' height='1'/>",
        flag("hard"),
        flag("hot")
    );
    let map = tmx(&(shaped_tiles(&[&shapes]) + &layer("A", "1,2")));
    assert_eq!(solids(&read(&solid("property:hard"), &map)), [[0.0, 0.0, 10.0, 2.0], [0.0, 5.0, 1.0, 1.0]]);
    assert_eq!(solids(&read(&solid("property:hot"), &map)), [[0.0, 0.0, 10.0, 2.0]]);
}

#[test]
fn a_collision_shape_answers_to_its_own_class() {
    let shapes = "<object type='lip' width='10' height='2'/><object y='8' width='10' height='2'/>";
    let map = tmx(&(shaped_tiles(&[shapes]) + &layer("A", "1,1")));
    for solids_by in ["shapes", "layer:A"] {
        let level = read(&solid(solids_by).one_way(selector("class:lip")), &map);
        assert_eq!(
            (boxes(&level, Role::OneWay), solids(&level)),
            (vec![[0.0, 0.0, 20.0, 2.0]], vec![[0.0, 8.0, 20.0, 2.0]])
        );
        assert_eq!(level.pieces()[0].source.class(), Some("lip"));
    }
    let level = read(&solid("layer:A").sensor(selector("class:lip")), &map);
    assert_eq!((boxes(&level, Role::Sensor).len(), solids(&level)), (1, vec![[0.0, 0.0, 20.0, 10.0]]));
}

#[test]
fn the_properties_of_objects_and_layers_select_them() {
    let object = object_layer("B", &format!("<object y='20' width='1' height='1'>{}</object>", flag("hard")));
    let map =
        tmx(&(layer("A", "1,0").replace("<data", &(flag("hard") + "<data")) + &object + &layer("C", "0,1")));
    for text in ["has:hard", "property:hard"] {
        assert_eq!(solids(&read(&solid(text), &map)), [FIRST_CELL[0], [0.0, 20.0, 1.0, 1.0]]);
    }
}
