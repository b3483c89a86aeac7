//! Holds `include/jostle.h` to the source. With `JOSTLE_WRITE_HEADER` set, it writes it.

use std::path::Path;
use std::{env, fs};

use cbindgen::{Builder, Config};

/// Each uses only the types of those before it.
const SECTIONS: [&str; 12] = [
    "errors",
    "geometry",
    "worlds",
    "bodies",
    "queries",
    "edits",
    "events",
    "bulk",
    "grids",
    "levels",
    "rewinding",
    "scenes",
];

const TOP: &str = r#"// jostle: a multithreaded, deterministic 2D physics world for axis-aligned boxes. MIT or Apache-2.0.
//
// Errors       Nearly every call returns a jostle_status, and jostle_last_error says why one failed.
// Definitions  Start each from its jostle_default_ function, and then set the fields that you want.
// Handles      Worlds, checkpoints and levels are passed by value. One that is destroyed or zero gives JOSTLE_CLOSED.
// Lists        A call that lists takes your buffer and its capacity, and sets the count. If they do not all fit, it
//              gives JOSTLE_TOO_SMALL and sets only the count. With NULL and 0 it just counts.
// Threads      Any thread may make any call. Calls that only read a world run at once, and those that change it in turn.
// Versions     No struct ever changes its size or its layout. New fields take the place of `reserved` and get their
//              defaults from the library, so a built program keeps working. Leave `reserved` and `cookie` alone.
//
// This file is made from bindings/c/src, by `JOSTLE_WRITE_HEADER=1 cargo test -p jostle-c`.

#ifndef JOSTLE_H
#define JOSTLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
"#;

const BOTTOM: &str = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";

/// Its heading is the module's documentation.
fn section(file: &Path) -> String {
    let source = fs::read_to_string(file).unwrap();
    let mut config = Config::from_file(file.with_file_name("../cbindgen.toml")).unwrap();
    // A type is wanted even if only a later section uses it.
    let names = source.lines().filter_map(|line| line.strip_prefix("pub ")?.split(' ').nth(1));
    config.export.include = names.filter(|name| name.starts_with("jostle_")).map(String::from).collect();
    let mut items = Vec::new();
    Builder::new().with_config(config).with_src(file).generate().unwrap().write(&mut items);

    let heading = source.lines().map_while(|line| line.strip_prefix("//!")).map(|line| format!("//{line}\n"));
    let rule = format!("// {}\n", "-".repeat(117));
    format!("\n{rule}{}{rule}\n{}\n", String::from_iter(heading), String::from_utf8(items).unwrap().trim())
}

#[test]
fn the_header_is_that_of_the_source() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let sections = SECTIONS.map(|name| section(&folder.join(format!("src/{name}.rs"))));
    let (header, file) = ([TOP, &sections.concat(), BOTTOM].concat(), folder.join("include/jostle.h"));
    if env::var_os("JOSTLE_WRITE_HEADER").is_some() {
        fs::write(&file, &header).unwrap();
    }
    let is_current = fs::read_to_string(file).unwrap().lines().eq(header.lines());
    assert!(is_current, "if the change is meant, run JOSTLE_WRITE_HEADER=1 cargo test -p jostle-c");
}
