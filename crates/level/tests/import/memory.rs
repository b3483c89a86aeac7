//! Maps that are not on the disk.

use std::io::ErrorKind;
use std::path::Path;

use jostle_level::{Import, Selector};

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="tiles/rock.tsx"/>
    <layer name="Ground" width="2" height="1"><data encoding="csv">1,1</data></layer>
</map>"#;
const TILESET: &str =
    r#"<tileset name="rock" tilewidth="8" tileheight="8"><tile id="0" type="rock"/></tileset>"#;

#[test]
fn referenced_files_come_from_the_same_reader() {
    let files = [("maps/cave.tmx", MAP), ("maps/tiles/rock.tsx", TILESET)];
    let read = |files: &[(&str, &str)]| {
        Import::new().solid(Selector::class("rock")).read_with("maps/cave.tmx", |path| {
            let found = files.iter().find(|(name, _)| Path::new(name) == path);
            found.map(|(_, text)| *text).ok_or(ErrorKind::NotFound.into())
        })
    };
    assert_eq!(read(&files).unwrap().pieces().len(), 1);
    assert!(read(&files[..1]).unwrap_err().to_string().contains("rock.tsx"));
}
