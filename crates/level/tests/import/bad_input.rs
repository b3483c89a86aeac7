use std::fs;

use jostle_level::Import;

use crate::support::*;

#[track_caller]
fn refuses(text: &str, naming: &[&str]) {
    assert_refused(read_files(&solid("layer:A"), &[("bad.tmx", text)]), &[naming, &["bad.tmx"]].concat());
}

#[test]
fn other_orientations_are_refused_by_name() {
    for orientation in ["isometric", "staggered", "hexagonal", "oblique"] {
        refuses(&tmx("").replace("orthogonal", orientation), &[orientation]);
    }
}

#[test]
fn other_files_are_refused() {
    refuses("", &["empty"]);
    refuses("{\n,}", &["malformed JSON", "line 2"]);
    refuses("<tileset/>", &["<tileset>"]);
    refuses(r#"{"format": 1}"#, &["scene"]);
    assert_refused(Import::new().read("nowhere.tmx"), &["nowhere.tmx"]);
    assert_refused(Import::new().level("One").read(CAVE), &["`One`", "LDtk"]);
}

#[test]
fn a_name_in_another_encoding_is_refused_with_its_line() {
    let latin = b"<map tilewidth='1' tileheight='1'>\n<objectgroup name='h\xe9ros'/></map>";
    assert_refused(Import::new().read_with("old.tmx", |_| Ok(latin)), &["old.tmx", "line 2", "UTF-8"]);
}

#[test]
fn bad_numbers_are_refused_with_their_place() {
    refuses(&tmx("<objectgroup>\n<object x='NaN'/></objectgroup>"), &["line 3", "`x`"]);
    refuses(&tmj("", "\n{\"offsetx\": 1e300}"), &["line 2", "1e300"]);
    refuses(&tmx(&layer("A", "1,1.5")), &["layer `A`", "cell 2", "1.5"]);
    refuses(&tmx("").replace("'10'", "'0'"), &["tilewidth"]);
}

#[test]
fn numbers_reach_ten_billion_and_no_further() {
    let map = |x| tmx(&format!("<objectgroup name='A'><object x='{x}' width='1' height='1'/></objectgroup>"));
    assert_eq!(solids(&read(&solid("layer:A"), &map("-1e10"))), [[-1e10, 0.0, 1.0, 1.0]]);
    refuses(&map("-10000000001"), &["`x`", "±1e10"]);
}

#[test]
fn data_must_fill_its_layer_exactly() {
    refuses(&tmx(&packed_layer(2, 2, "", &[1; 12])), &["layer `A`", "3 cells"]);
    for how in ["gzip", "zlib", "zstd"] {
        refuses(
            &tmx(&packed_layer(2, 2, how, &compress(how, &vec![0; 1 << 20]))),
            &["more than the 4 cells"],
        );
        refuses(&tmx(&packed_layer(2, 2, how, b"not compressed")), &["layer `A`", how]);
    }
}

#[test]
fn huge_layers_are_refused_before_they_are_decoded() {
    refuses(&tmx(&packed_layer(4_000_000_000, 4_000_000_000, "zlib", &[])), &["layer `A`", "limit"]);
    let chunk = r#"{"x": 2147483647, "y": 0, "width": 2, "height": 1, "data": [1, 1]}"#;
    refuses(&tmj("", &format!(r#"{{"name": "A", "chunks": [{chunk}]}}"#)), &["chunk at"]);
}

#[test]
fn deep_nesting_is_refused() {
    let nest = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    refuses(&tmx(&nest("<group>", "</group>")), &["limit"]);
    refuses(&tmj("", &nest("{\"layers\": [", "]}")), &["limit"]);
    let classes = nest("<properties><property type='class'>", "</property></properties>");
    refuses(&tmx(&format!("<objectgroup>{classes}</objectgroup>")), &["limit"]);
}

#[test]
fn xml_entities_are_refused() {
    refuses(&format!("<!DOCTYPE map [<!ENTITY a 'b'>]>{}", tmx("")), &["entity"]);
}

#[test]
fn files_that_include_each_other_are_refused() {
    let map = tmx("<objectgroup name='A'><object template='a.tx'/></objectgroup>");
    let files = [("map", map.as_str()), ("a.tx", "<template><object template='a.tx'/></template>")];
    assert_refused(read_files(&Import::new(), &files), &["layer `A`", "a.tx", "another template"]);
    let map = tmx("<tileset source='a.tsx'/>");
    let files = [("map", map.as_str()), ("a.tsx", "<tileset source='a.tsx'/>")];
    assert_refused(read_files(&Import::new(), &files), &["a.tsx", "another tileset"]);
}

#[test]
fn a_tileset_and_a_template_may_use_each_other() {
    let map = tmx("<objectgroup name='A'><object template='a.tx'/></objectgroup>");
    let template = "<template><tileset firstgid='1' source='a.tsx'/><object gid='1'/></template>";
    let shape = "<objectgroup><object template='a.tx'/></objectgroup>";
    let tileset = format!("<tileset tilewidth='4' tileheight='4'><tile id='0'>{shape}</tile></tileset>");
    let files = [("map", map.as_str()), ("a.tx", template), ("a.tsx", &tileset)];
    let level = read_files(&Import::new().unmerged(selector("layer:A")), &files).unwrap();
    assert_eq!(solids(&level), [[0.0, -4.0, 4.0, 4.0]]);
}

#[test]
fn a_reference_must_be_a_regular_file() {
    refuses(&tmx("<tileset source='gone.tsx'/>"), &["gone.tsx"]);
    refuses(&tmx("<tileset source='.'/>"), &["not a regular file"]);
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let (clean, folder) = (fs::read(CAVE).unwrap(), folder(&[]));
    let (path, mut random) = (folder.path().join("map"), fastrand::Rng::with_seed(2));
    for index in 0..clean.len() {
        let mut damaged = clean.clone();
        damaged[index] = *random.choice(b"09-e.,<\"\xff").unwrap();
        fs::write(&path, damaged).unwrap();
        let _ = Import::new().read(&path);
    }
}
